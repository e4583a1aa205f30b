// Package codectest holds what the tests of all codecs share: sample data,
// buffers that fault on a stray access, and checks of the codec.Func contract.
package codectest

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
)

// Kind names a kind of sample data.
type Kind string

// The kinds of sample data. Numbers are little-endian.
const (
	Zeros  Kind = "zeros"
	Random Kind = "random" // incompressible
	Text   Kind = "text"   // words from a small vocabulary
	Runs   Kind = "runs"   // literals and repeats of all lengths and distances
	Counts Kind = "counts" // small uint16 values, as from a detector
	Field  Kind = "field"  // a smooth float32 signal with some noise
	Ticks  Kind = "ticks"  // rising int64 timestamps
)

// Kinds lists every kind of sample data.
var Kinds = []Kind{Zeros, Random, Text, Runs, Counts, Field, Ticks}

// ElemSize returns the size in bytes of the kind's values.
func (k Kind) ElemSize() int {
	return max(1, map[Kind]int{Counts: 2, Field: 4, Ticks: 8}[k])
}

// Sample returns n bytes of the given kind, the same ones on every call.
func Sample(kind Kind, n int) []byte {
	rng := rand.New(rand.NewPCG(1, uint64(n)))
	data := make([]byte, 0, n+8)
	tick := uint64(1) << 60
	for len(data) < n {
		switch kind {
		case Zeros:
			data = data[:n]
		case Random:
			data = binary.LittleEndian.AppendUint64(data, rng.Uint64())
		case Text:
			data = append(data, words[rng.IntN(len(words))]...)
		case Runs:
			data = appendRun(data, rng)
		case Counts:
			data = binary.LittleEndian.AppendUint16(data, uint16(rng.ExpFloat64()*6))
		case Field:
			value := 280 + 20*math.Sin(float64(len(data))/3000) + rng.NormFloat64()/20
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(math.Round(value*64)/64)))
		case Ticks:
			tick += uint64(rng.ExpFloat64() * 1e5)
			data = binary.LittleEndian.AppendUint64(data, tick)
		default:
			panic("codectest: no sample data of kind " + kind)
		}
	}
	return data[:n:n]
}

var words = []string{
	"chunk ", "filter ", "the ", "of ", "dataset ", "a ", "pipeline, ", "element ", "reads ", "writes ",
	"and ", "group.\n", "température ", "with ", "every ", "block ", "1024 ", "is ", "stored ", "header; ",
}

// appendRun appends random bytes or a repeat. Lengths and distances are spread
// over orders of magnitude, so that every token form of an LZ format occurs.
func appendRun(data []byte, rng *rand.Rand) []byte {
	length := 1 + rng.IntN(1<<rng.IntN(11))
	if len(data) == 0 || rng.IntN(3) == 0 {
		for range length {
			data = append(data, byte(rng.Uint32()))
		}
		return data
	}
	distance := 1 + rng.IntN(min(len(data), 1<<rng.IntN(18)))
	for range length {
		data = append(data, data[len(data)-distance])
	}
	return data
}
