// Package seal encrypts and authenticates what leaves the process and must come
// back unaltered, for the same viewer: a saved turn, an MCP handle.
//
// A seal is a tag of 16 bytes, and then the plain bytes under AES-256-CTR. The tag
// is an HMAC-SHA256 of the context and the plain bytes. It is also the cipher's IV,
// as in SIV mode, which spares a model the copying of a nonce.
package seal

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/readbackgo/readback-go/sqlguard"
)

const tagBytes = aes.BlockSize

// A Key seals for one use. It is a function so that fmt cannot print it.
type Key func() (mac []byte, block cipher.Block)

// NewKey derives the key for a use from the host's secret.
func NewKey(secret []byte, use string) (Key, error) {
	derived, err := hkdf.Key(sha256.New, secret, nil, use, 64)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived[32:])
	return func() ([]byte, cipher.Block) { return derived[:32], block }, err
}

// Seal returns bytes that open only in the same context, which [Fields] makes.
func (k Key) Seal(context string, plain []byte) []byte {
	tag := k.Tag(context, plain)
	return slices.Concat(tag, k.crypt(tag, plain))
}

// Open returns the plain bytes, or false if the seal, the key or the context differs.
func (k Key) Open(context string, sealed []byte) ([]byte, bool) {
	if len(sealed) < tagBytes {
		return nil, false
	}
	tag := sealed[:tagBytes]
	plain := k.crypt(tag, sealed[tagBytes:])
	if !hmac.Equal(tag, k.Tag(context, plain)) {
		return nil, false
	}
	return plain, true
}

// Tag identifies plain bytes in a context, and tells nothing of them.
func (k Key) Tag(context string, plain []byte) []byte {
	key, _ := k()
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(context))
	mac.Write(plain)
	return mac.Sum(nil)[:tagBytes]
}

func (k Key) crypt(iv, in []byte) []byte {
	_, block := k()
	out := make([]byte, len(in))
	cipher.NewCTR(block, iv).XORKeyStream(out, in)
	return out
}

// Fields joins texts so that no two lists give the same one.
func Fields(fields ...string) string {
	var out []byte
	for _, field := range fields {
		out = fmt.Appendf(out, "%d:%s", len(field), field)
	}
	return string(out)
}

// Identity writes a viewer so that no two have the same text.
func Identity(v sqlguard.Viewer) string {
	fields := []string{v.ID, v.Kind, v.Tenant}
	for _, name := range slices.Sorted(maps.Keys(v.Attributes)) {
		fields = append(fields, name, v.Attributes[name])
	}
	return Fields(fields...)
}
