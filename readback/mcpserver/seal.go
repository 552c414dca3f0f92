package mcpserver

import (
	"bytes"
	"compress/flate"
	"crypto/rand"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/seal"
)

// A sealed value is sealPrefix, then in URL-safe base64:
//
//	seal(expiry in Unix seconds, as a varint | deflated JSON)
//
// The value is encrypted because a statement may hold an identifier.
const (
	sealVersion = 1 // the digit of sealPrefix
	sealPrefix  = "rb1_"
)

var sealEncoding = base64.RawURLEncoding.Strict()

var (
	errBadSeal = errors.New("was altered, or is another viewer's or another server's")
	errNewer   = errors.New("is of a newer release than this server")
	errExpired = errors.New("has expired")
)

type sealer struct {
	key  seal.Key
	life time.Duration
	now  func() time.Time
}

func newSealer(key []byte, life time.Duration) (sealer, error) {
	if len(key) == 0 {
		key = make([]byte, minKeyBytes)
		rand.Read(key)
	}
	derived, err := seal.NewKey(key, "readback mcp handle")
	return sealer{derived, life, time.Now}, err
}

// seal makes text that opens only for the same purpose and viewer.
func (s sealer) seal(purpose string, viewer readback.Viewer, value any) (string, error) {
	plain := bytes.NewBuffer(binary.AppendVarint(nil, s.now().Add(s.life).Unix()))
	deflater, err := flate.NewWriter(plain, flate.BestCompression)
	if err != nil {
		return "", err
	}
	if err := errors.Join(json.NewEncoder(deflater).Encode(value), deflater.Close()); err != nil {
		return "", err
	}
	return sealPrefix + sealEncoding.EncodeToString(s.key.Seal(sealContext(purpose, viewer), plain.Bytes())), nil
}

// open fails with errNewer, errBadSeal or errExpired. Beyond the prefix, it
// parses nothing that the tag has not vouched for.
func (s sealer) open(purpose string, viewer readback.Viewer, sealed string, value any) error {
	var version uint8
	if _, err := fmt.Sscanf(sealed, "rb%d_", &version); err == nil && version > sealVersion {
		return errNewer
	}
	encoded, known := strings.CutPrefix(sealed, sealPrefix)
	raw, err := sealEncoding.DecodeString(encoded)
	plain, intact := s.key.Open(sealContext(purpose, viewer), raw)
	if !known || err != nil || !intact {
		return errBadSeal
	}
	rest := bytes.NewReader(plain)
	expiry, err := binary.ReadVarint(rest)
	if err != nil || json.NewDecoder(flate.NewReader(rest)).Decode(value) != nil {
		return errBadSeal
	}
	if s.now().Unix() > expiry {
		return errExpired
	}
	return nil
}

func sealContext(purpose string, viewer readback.Viewer) string {
	return seal.Fields(sealPrefix, purpose, seal.Identity(viewer))
}
