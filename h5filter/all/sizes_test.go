package all_test

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// numberKinds give the bits of element i of a sample. On each kind, a search or a block
// size that differs a little from the C filter's makes a much larger file.
var numberKinds = map[string]func(random *rand.Rand, i int) uint64{
	"six values":  func(random *rand.Rand, _ int) uint64 { return random.Uint64N(6) },
	"ten values":  func(random *rand.Rand, _ int) uint64 { return random.Uint64N(10) },
	"indices":     func(_ *rand.Rand, i int) uint64 { return uint64(i) },
	"slow rise":   func(random *rand.Rand, i int) uint64 { return uint64(i) + random.Uint64N(2) },
	"four floats": func(random *rand.Rand, _ int) uint64 { return uint64(math.Float32bits(float32(random.IntN(4)))) },
	"tenths": func(random *rand.Rand, i int) uint64 {
		tenths := 150 + 50*math.Sin(float64(i)/300) + random.NormFloat64()
		return math.Float64bits(math.Round(tenths) / 10)
	},
}

// numbers returns the data of a sample of one of the numberKinds.
func (s sample) numbers() []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var data []byte
	for i := range s.count {
		data = binary.LittleEndian.AppendUint64(data, numberKinds[s.kind](random, i))[:(i+1)*s.size]
	}
	return data
}

func storedBytes(t *testing.T, path, name string) int64 {
	file, err := h5io.Open(path)
	OK(t, err)
	defer file.Close()
	ds, err := h5io.OpenDataset(file, name)
	OK(t, err)
	var report h5io.Report
	_, err = h5io.ReadBytes(t.Context(), ds, h5io.WithReport(&report))
	OK(t, err)
	return report.StoredBytes
}

func TestSizesAreNearTheCFilters(t *testing.T) {
	testenv.Peer(t)
	Library(t)
	const count = 1 << 17
	samples := []sample{
		{"six values", 4, count, count, false},
		{"six values", 2, count, 8 << 10, false},
		{"ten values", 1, count, 64 << 10, false},
		{"ten values", 2, count, count, false},
		{"indices", 8, count, count, false},
		{"slow rise", 2, count, count, false},
		{"four floats", 4, count, count, false},
		{"tenths", 8, count, count, false},
	}
	var cases []pairing
	for _, spec := range []string{
		"lzf", "lz4", "bitshuffle", "blosc", "blosc,level=3", "blosc,level=9", "blosc,shuffle=bit",
		"blosc,codec=blosclz,shuffle=bit", "blosc,codec=zstd,level=3",
		"blosc2,codec=lz4", "blosc2,codec=lz4,shuffle=bit", "blosc2,codec=blosclz,shuffle=bit",
	} {
		for _, s := range samples {
			cases = append(cases, pair(t, spec, s))
		}
	}
	ourFile, theirFile := writeBoth(t, cases)
	for _, c := range cases {
		ours, theirs := storedBytes(t, ourFile, c.Name), storedBytes(t, theirFile, c.Name)
		if ours > theirs*105/100 {
			t.Errorf("%s: %d bytes, and the C filter stores %d", c.Name, ours, theirs)
		}
	}
}
