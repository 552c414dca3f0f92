package seal

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/readbackgo/readback-go/sqlguard"
)

// turnVersion is the first byte of a saved turn.
const turnVersion = 2

var errAltered = errors.New("it was altered, or is another viewer's or another key's")

// Turns seals saved turns.
type Turns struct {
	key Key
	// first opens version 1, which was AES-256-GCM. Saved turns do not expire.
	first func() cipher.AEAD
}

// NewTurns derives its keys from the host's secret.
func NewTurns(secret []byte) (*Turns, error) {
	key, err := NewKey(secret, "readback saved turn 2")
	if err != nil {
		return nil, err
	}
	derived, err := hkdf.Key(sha256.New, secret, nil, "readback saved turn", 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived)
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return &Turns{key, func() cipher.AEAD { return aead }}, err
}

// Seal binds a saved turn to its viewer.
func (t *Turns) Seal(v sqlguard.Viewer, plain []byte) []byte {
	return append([]byte{turnVersion}, t.key.Seal(Fields(Identity(v)), plain)...)
}

// Open opens a saved turn of any version so far.
func (t *Turns) Open(v sqlguard.Viewer, sealed []byte) ([]byte, error) {
	switch {
	case len(sealed) == 0:
		return nil, errors.New("it is empty")
	case sealed[0] == turnVersion:
		if plain, ok := t.key.Open(Fields(Identity(v)), sealed[1:]); ok {
			return plain, nil
		}
	case sealed[0] == 1:
		if plain, err := t.first().Open(nil, nil, sealed[1:], firstIdentity(v)); err == nil {
			return plain, nil
		}
	default:
		return nil, fmt.Errorf("this release reads up to version %d, not version %d", turnVersion, sealed[0])
	}
	return nil, errAltered
}

func firstIdentity(v sqlguard.Viewer) []byte {
	text := "i" + Fields(v.ID) + "k" + Fields(v.Kind) + "t" + Fields(v.Tenant)
	for _, name := range slices.Sorted(maps.Keys(v.Attributes)) {
		text += "a" + Fields(name) + "v" + Fields(v.Attributes[name])
	}
	return []byte(text)
}
