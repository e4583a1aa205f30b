package h5io

import (
	"fmt"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/bitround"
	"github.com/h5filter/h5go/internal/hdf"
)

// rounding is KeepBits for one dataset.
type rounding struct {
	bits int
	elem codec.Type
	fill []byte
}

func newRounding(info *hdf.Dataset, bits int) (*rounding, error) {
	elem := info.Type
	switch {
	case bits < 0:
		return nil, fmt.Errorf("KeepBits takes a number of bits, not %d", bits)
	case elem.Class != codec.Float || elem.Size != 4 && elem.Size != 8 || elem.Precision != 8*elem.Size:
		return nil, codec.Unsupportedf("KeepBits rounds float32 and float64, and the dataset holds %v", elem)
	}
	return &rounding{bits: bits, elem: elem, fill: info.Fill}, nil
}

// apply rounds elements of the file's datatype in place. A nil rounding does nothing.
func (r *rounding) apply(data []byte) {
	if r != nil {
		bitround.Round(data, r.elem.Size, r.elem.BigEndian, r.bits, r.fill)
	}
}
