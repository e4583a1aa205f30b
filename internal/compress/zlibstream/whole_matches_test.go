//go:build cgo

package zlibstream

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/h5filter/h5go/internal/test/cpeer"
)

// shortMatches returns numbers of few values, which zlib's quick levels store as
// short matches and little else.
func shortMatches(n int) []byte {
	rng := rand.New(rand.NewPCG(5, 6))
	var data []byte
	for len(data) < n {
		data = binary.LittleEndian.AppendUint16(data, uint16(rng.IntN(6)))
	}
	return data
}

func TestWholeMatches(t *testing.T) {
	src, zlib := shortMatches(20_000), cpeer.Zlib(t, 1)
	good := zlib.Encode(t, src)
	d := new(decoder)
	if _, _, err := d.inflate(make([]byte, len(src)), good[headerSize:]); err != nil {
		t.Fatal(err)
	}
	if !slices.ContainsFunc(d.dynamic.literals.entries[:], entry.isWhole) {
		t.Fatal("the table has no entry for a whole match")
	}
	decodesTo(t, good, src)

	rng := rand.New(rand.NewPCG(7, 8))
	for _, guard := range guards {
		dst, stream := guard(t, src), guard(t, good)
		for range 500 {
			copy(stream, good)
			// Early damage gives distances that reach back before the start.
			stream[rng.IntN(1+rng.IntN(len(stream)))] ^= 1 << rng.IntN(8)
			agreesWithZlib(t, zlib, dst, stream)
		}
	}
}
