package codectest

import (
	"encoding/binary"
	"math/rand/v2"
)

// FewValues describes an array of small random integers, such as the labels of classes.
type FewValues struct {
	ElemSize int // from 1 to 8
	Values   int
	// MeanRun is how often a value comes in a row, on average. 0 means 1.
	MeanRun int
}

// Sample returns n bytes of such an array, the same each time.
func (f FewValues) Sample(n int) []byte {
	random := rand.New(rand.NewPCG(3, 4))
	var data []byte
	var element [8]byte
	for len(data) < n {
		if random.IntN(max(f.MeanRun, 1)) == 0 {
			binary.LittleEndian.PutUint64(element[:], random.Uint64N(uint64(f.Values)))
		}
		data = append(data, element[:f.ElemSize]...)
	}
	return data[:n]
}
