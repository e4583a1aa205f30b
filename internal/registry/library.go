package registry

import (
	"fmt"
	"math"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
)

// The ids of libhdf5's own filters.
const (
	Deflate = 1 + iota
	Shuffle
	Fletcher32
	Szip
	Nbit
	ScaleOffset
)

// The bits of szip's first parameter that H5Pset_szip sets or clears.
const (
	szipAllowK13 = 1
	szipChip     = 2
	szipLSB      = 8
	szipMSB      = 16
	szipRaw      = 128
)

// The number of parameters that these filters have in a file.
const (
	szipStored        = 4
	scaleOffsetStored = 20
)

// scaleOffsetInteger is the last of scale-offset's three kinds of scaling.
const scaleOffsetInteger = 2

// LibraryStage does for one of libhdf5's own filters what its H5Pset_ call does:
// it checks the parameters, and returns the entry to put after the stages before.
// H5Pset_filter does none of that, and libhdf5 would crash or lose the chunk much
// later. The parameters may also be as a file stores them. Any other filter is
// returned as it is.
func LibraryStage(f csrc.Filter, before []csrc.Filter) (csrc.Filter, error) {
	count := len(f.Params)
	switch f.ID {
	case Deflate:
		if count != 1 || f.Params[0] > 9 {
			return f, fmt.Errorf("it takes one level from 0 to 9, not %v", f.Params)
		}
	case Shuffle: // a file stores the element's size
		if count > 1 {
			return f, errTakesNone(f)
		}
	case Fletcher32:
		if count > 0 {
			return f, errTakesNone(f)
		}
	case Nbit: // what a file stores starts with its own length
		if count > 0 && (count < 3 || f.Params[0] != uint32(count)) {
			return f, errTakesNone(f)
		}
	case Szip:
		return szipStage(f)
	case ScaleOffset:
		return scaleOffsetStage(f, before)
	}
	return f, nil
}

func errTakesNone(f csrc.Filter) error {
	return fmt.Errorf("it takes no parameters, not %v", f.Params)
}

func szipStage(f csrc.Filter) (csrc.Filter, error) {
	if len(f.Params) != 2 && len(f.Params) != szipStored {
		return f, fmt.Errorf("it takes a coding (4 for entropy, 32 for nearest neighbour) and the pixels in a block, "+
			"as in szip,32,16, not %v", f.Params)
	}
	options, block := f.Params[0], f.Params[1]
	if block < 2 || block > 32 || block%2 != 0 {
		return f, fmt.Errorf("the pixels in a block must be an even number from 2 to 32, not %d", block)
	}
	options &^= szipChip | szipLSB | szipMSB
	options |= szipAllowK13 | szipRaw
	f.Params = []uint32{options, block}
	f.Optional = true // it fails on any chunk that it cannot shrink
	return f, nil
}

func scaleOffsetStage(f csrc.Filter, before []csrc.Filter) (csrc.Filter, error) {
	if len(f.Params) != 2 && len(f.Params) != scaleOffsetStored {
		return f, fmt.Errorf("it takes a kind (0 for floats, 2 for integers) and a factor, as in scaleoffset,2,0, not %v", f.Params)
	}
	kind, factor := f.Params[0], f.Params[1]
	if kind > scaleOffsetInteger {
		return f, fmt.Errorf("the kind is %d, not 0 for floats or 2 for integers", kind)
	}
	if factor > math.MaxInt32 {
		return f, fmt.Errorf("the factor is %d, and must not be negative", int32(factor))
	}
	// It reads a whole chunk of numbers, whatever it is given.
	lossless := kind == scaleOffsetInteger && factor == 0
	changesLength := slices.ContainsFunc(before, func(b csrc.Filter) bool { return b.ID == Fletcher32 || Compresses(b.ID) })
	if changesLength || len(before) > 0 && !lossless {
		return f, codec.Unsupportedf("it needs the dataset's own values, so it must be the first stage")
	}
	f.Params = f.Params[:2]
	f.Optional = true // it fails on every chunk if the kind does not suit the datatype
	return f, nil
}

// libraryUserParams strips what the set_local of one of libhdf5's own filters adds.
func libraryUserParams(id uint16, params []uint32) []uint32 {
	switch id {
	case Shuffle, Fletcher32, Nbit:
		return nil
	case Szip, ScaleOffset:
		return params[:min(len(params), 2)]
	}
	return params
}
