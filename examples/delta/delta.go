// Package delta is a complete custom filter. It stores each integer as its
// difference from the one before, which turns counters and timestamps into
// small numbers that a compressor after it does well on.
//
// Importing the package registers the filter, with the name "delta".
//
// The stored parameters are the size of an element in bytes, then 0 for
// little-endian or 1 for big-endian. Differences wrap around, and have the
// elements' own size and byte order.
package delta

import (
	"encoding/binary"
	"fmt"

	"github.com/h5filter/h5go/h5filter"
)

// ID is from the range for private use, 32768 to 65535.
const ID h5filter.ID = 40001

// Filter takes datasets of integers, and no parameters from its user.
var Filter = h5filter.Filter{ID: ID, Name: "delta", Setup: setup, Encode: encode, Decode: decode}

func init() { h5filter.MustRegister(Filter) }

// setup stores what encode and decode need, since they are told nothing of the
// dataset. It replaces any parameters that it gets: they may be its own, from
// a dataset of another type whose creation list was copied.
func setup(ds h5filter.DatasetInfo, _ []uint32) ([]uint32, error) {
	if ds.Type.Class != h5filter.ClassInteger || ds.Type.Size > 8 {
		return nil, fmt.Errorf("%w: it takes integers of up to 64 bits, not %v", h5filter.ErrUnsupported, ds.Type)
	}
	if ds.Type.Order == binary.BigEndian {
		return []uint32{uint32(ds.Type.Size), 1}, nil
	}
	return []uint32{uint32(ds.Type.Size), 0}, nil
}

// encode works in place, since c.Data is its own copy. Bytes after the last
// whole element, which an earlier stage may leave, stay as they are.
func encode(c *h5filter.Chunk) ([]byte, error) {
	f, err := formatOf(c.Params)
	if err != nil {
		return nil, err
	}
	var previous uint64
	for rest := c.Data; len(rest) >= f.size; rest = rest[f.size:] {
		value := f.load(rest)
		f.store(rest, value-previous)
		previous = value
	}
	return c.Data, nil
}

func decode(c *h5filter.Chunk) ([]byte, error) {
	f, err := formatOf(c.Params)
	if err != nil {
		return nil, err
	}
	var sum uint64
	for rest := c.Data; len(rest) >= f.size; rest = rest[f.size:] {
		sum += f.load(rest)
		f.store(rest, sum)
	}
	return c.Data, nil
}

// format is how a dataset stores an integer.
type format struct {
	size      int
	bigEndian bool
}

// formatOf checks the parameters, which come from a file and may be anything.
func formatOf(params []uint32) (format, error) {
	if len(params) != 2 || params[0] < 1 || params[0] > 8 || params[1] > 1 {
		return format{}, fmt.Errorf("%w: the parameters %v are not an element size and a byte order", h5filter.ErrCorrupt, params)
	}
	return format{size: int(params[0]), bigEndian: params[1] == 1}, nil
}

func (f format) load(src []byte) (value uint64) {
	for i, b := range src[:f.size] {
		value |= uint64(b) << f.shift(i)
	}
	return value
}

func (f format) store(dst []byte, value uint64) {
	for i := range dst[:f.size] {
		dst[i] = byte(value >> f.shift(i))
	}
}

// shift returns the position, in bits, of an element's byte number i.
func (f format) shift(i int) int {
	if f.bigEndian {
		return 8 * (f.size - 1 - i)
	}
	return 8 * i
}
