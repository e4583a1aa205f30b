// Package encrypt is a complete encrypting filter. It seals each chunk with
// AES-GCM, and belongs last in a pipeline, since its output does not compress:
//
//	shuffle|zstd|encrypt,key=7
//
// A file holds only the key's id. Key 7 is 16, 24 or 32 random bytes, in hex, in
// the environment variable H5_KEY_7, where a plugin can find it too.
//
// Only the contents of chunks are secret. Names, shapes, attributes, the fill value
// and the sizes of chunks are not. A changed chunk is noticed. One that was moved,
// removed, or replaced by plain text and marked as unfiltered is not, because a
// filter never learns of that. Change to a new key before it has sealed 2^32 chunks.
//
// Importing the package registers the filter. The stored parameters are the key's
// id and a check of the key. A chunk is a random nonce of 12 bytes, the encrypted
// bytes, and a tag of 16.
package encrypt

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/h5filter/h5go/h5filter"
)

// ID is from the range for private use, 32768 to 65535.
const ID h5filter.ID = 40011

// Filter takes the id of a key.
var Filter = h5filter.Filter{
	ID: ID, Name: "encrypt", Setup: setup, Encode: encode, Decode: decode,

	ParseOptions:  parseOptions,
	FormatOptions: formatOptions,
	Usage:         "key=ID (required; the key is in the variable H5_KEY_ID)",
}

func init() { h5filter.MustRegister(Filter) }

// Stage returns the filter as a mandatory stage.
func Stage(keyID uint32) h5filter.Stage { return h5filter.Stage{ID: ID, Params: []uint32{keyID}} }

// ErrKey means that a key is missing or wrong. It is not h5filter.ErrCorrupt, since
// the file may be perfectly good.
var ErrKey = errors.New("no usable key")

// loadKey returns the cipher for a key, and a number that tells it from other keys.
func loadKey(id uint32) (aead cipher.AEAD, check uint32, err error) {
	variable := fmt.Sprintf("H5_KEY_%d", id)
	key, hexErr := hex.DecodeString(os.Getenv(variable))
	block, err := aes.NewCipher(key)
	if hexErr != nil || err != nil { // their texts could quote the key
		return nil, 0, fmt.Errorf("%w: set %s to 16, 24 or 32 bytes in hex", ErrKey, variable)
	}
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte("key check"))
	aead, err = cipher.NewGCMWithRandomNonce(block)
	return aead, binary.BigEndian.Uint32(mac.Sum(nil)), err
}

func setup(ds h5filter.DatasetInfo, params []uint32) ([]uint32, error) {
	if ds.Optional {
		return nil, fmt.Errorf("%w: the stage must be mandatory, or a failure would store plain text", h5filter.ErrUnsupported)
	}
	if ds.Fill == nil {
		return nil, fmt.Errorf("%w: %v keeps its contents outside the chunks, in plain text", h5filter.ErrUnsupported, ds.Type)
	}
	if len(params) == 0 {
		return nil, errors.New("it needs the id of a key, as in encrypt,key=7")
	}
	_, check, err := loadKey(params[0])
	return []uint32{params[0], check}, err
}

// cipherFor returns the cipher that the stored parameters name.
func cipherFor(params []uint32) (cipher.AEAD, error) {
	if len(params) != 2 {
		return nil, fmt.Errorf("%w: the parameters %v did not come from Setup", h5filter.ErrCorrupt, params)
	}
	aead, check, err := loadKey(params[0])
	if err == nil && check != params[1] {
		return nil, fmt.Errorf("%w: key %d is not the one that the dataset was made with", ErrKey, params[0])
	}
	return aead, err
}

func encode(c *h5filter.Chunk) ([]byte, error) {
	aead, err := cipherFor(c.Params)
	if err != nil {
		return nil, err
	}
	sealed, err := c.Alloc(len(c.Data) + aead.Overhead())
	if err != nil {
		return nil, err
	}
	return aead.Seal(sealed[:0], nil, c.Data, nil), nil
}

func decode(c *h5filter.Chunk) ([]byte, error) {
	aead, err := cipherFor(c.Params)
	if err != nil {
		return nil, err
	}
	plain, err := aead.Open(c.Data[:0], nil, c.Data, nil)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", h5filter.ErrCorrupt, err)
	}
	return plain, nil
}

func parseOptions(options map[string]string) ([]uint32, error) {
	id, err := strconv.ParseUint(options["key"], 10, 32)
	if err != nil || len(options) != 1 {
		return nil, errors.New("it takes one option, the id of a key, as in encrypt,key=7")
	}
	return []uint32{uint32(id)}, nil
}

func formatOptions(params []uint32) string {
	if len(params) == 0 {
		return ""
	}
	return fmt.Sprintf("key=%d", params[0])
}
