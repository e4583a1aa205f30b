package gotype

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"unsafe"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/hdf/padding"
)

// Loss says what to do where the target's type cannot hold every value of the source's.
type Loss int

const (
	// RefuseTypes refuses the conversion, whatever the values are.
	RefuseTypes Loss = iota
	// RefuseValues fails at the first value that would change.
	RefuseValues
	// AllowLoss stores the nearest that the target has.
	AllowLoss
)

// A Request asks for a Conversion.
type Request struct {
	Go      reflect.Type // which Check has accepted
	Writing bool         // from Go to the file, and not the other way
	Loss    Loss
}

// A Conversion turns a file's elements into Go's, or Go's into a file's. It is
// plain Go, and safe for concurrent use.
//
// Its other side is the transit type. That is the file's own type, except where
// libhdf5 has to convert between the two: for a number of a rare format, and for a
// read of variable-length data, where the transit type has only the members that are wanted.
type Conversion struct {
	// Verbatim says that the file's bytes are Go's, so no conversion is needed.
	Verbatim bool
	// NeedsLibrary says that the transit type is not the file's.
	NeedsLibrary bool
	// TransitSize is the size of one element of the transit type.
	TransitSize int
	// Sources is set for some records whose conversion only moves bytes. It has, for
	// each byte of the target, its offset in the source, or a negative number for a zero.
	Sources []int

	whole            part
	permuted         step // a faster whole.convert for records, or nil
	fromSize, toSize int
	toPadding        padding.Map
	toHoldsStrings   bool
	widens           bool // numbers become larger ones
}

// Match returns the Conversion for a file's type, given as an id and its
// description. If there is none it fails the Scope, and returns nil.
func Match(s *csrc.Scope, r Request, id csrc.ID, file codec.Type) *Conversion {
	if s.Err() != nil {
		return nil
	}
	m := matcher{s: s, Request: r, viaLibrary: file.Variable && !r.Writing}
	whole, err := m.match(r.Go, id, file)
	if errors.Is(err, errRareFormat) {
		m.viaLibrary = true
		whole, err = m.match(r.Go, id, file)
	}
	if err != nil {
		s.Fail(fmt.Errorf("wrong type: %w", err))
	}
	if s.Err() != nil {
		return nil
	}

	c := &Conversion{Verbatim: whole.verbatim && !m.viaLibrary, NeedsLibrary: m.viaLibrary, TransitSize: whole.size, whole: whole}
	c.fromSize, c.toSize = oriented(r.Writing, int(r.Go.Size()), whole.size)
	if !r.Writing && HoldsStrings(r.Go) {
		c.toPadding, c.toHoldsStrings = padding.OfGo(r.Go), true
		return c
	}
	isRecord := file.Class == codec.Compound && c.toSize <= maxMoves && c.fromSize < math.MaxInt32
	if useVector && isRecord && whole.moves != nil && !c.Verbatim {
		sources := sourcesOf(whole.moves, c.toSize)
		c.permuted = permuted(sources, whole.rest)
		if whole.rest == nil {
			c.Sources = sources
		}
	}
	isNumber := file.Class == codec.Integer || file.Class == codec.Float
	c.widens = useVector && isNumber && c.toSize > c.fromSize && !whole.leavesGaps
	return c
}

// Transit returns the transit type, given the file's.
func (c *Conversion) Transit(s *csrc.Scope, file csrc.ID) csrc.ID {
	if !c.NeedsLibrary {
		return file
	}
	return c.whole.transit(s, file)
}

// batchBytes bounds the elements that are converted together. A struct is
// converted one field at a time, so they should stay in the processor's cache.
const batchBytes = 8 << 10

// Convert converts all the elements of src into dst, and zeroes their padding.
// Memory with Go strings in it must have been allocated as their type. Only a
// write of variable-length strings needs texts.
//
// It can fail only for a write of strings, or with [RefuseValues].
func (c *Conversion) Convert(dst, src []byte, texts *csrc.Texts) error {
	total := len(src) / c.fromSize
	dst = dst[:total*c.toSize]
	fast := 0 // the elements that leave the permuted step its room at the end
	if c.permuted != nil {
		fast = max(total-1-vectorBytes/min(c.fromSize, c.toSize), 0)
	}
	batch := max(batchBytes/max(c.fromSize, c.toSize), 1)
	for first := 0; first < total; {
		convert, count := c.convertPlainly, min(batch, total-first)
		if first < fast {
			convert, count = c.permuted, min(batch, fast-first)
		}
		r := c.runOf(dst, src, first, count)
		r.texts = texts
		if err := convert(r); err != nil {
			return err
		}
		first += count
	}
	return nil
}

// streamBytes bounds what ConvertFar stores in one call of a kernel, which cannot be preempted.
const streamBytes = 256 << 10

// ConvertFar is Convert for a part of a target that is too large for the processor's
// cache. Widening is bound by its stores, which are faster if they pass the cache by.
func (c *Conversion) ConvertFar(dst, src []byte) error {
	total := len(src) / c.fromSize
	if !c.widens || total*c.toSize < batchBytes {
		return c.Convert(dst, src, nil)
	}
	dst = dst[:total*c.toSize]
	unaligned := int(-uintptr(unsafe.Pointer(&dst[0]))%streamAlignment) / c.toSize
	err := c.Convert(dst, src[:unaligned*c.fromSize], nil)
	batch := streamBytes / c.toSize
	for first := unaligned; first < total && err == nil; first += batch {
		r := c.runOf(dst, src, first, min(batch, total-first))
		r.streams = true
		err = c.whole.convert(r)
	}
	return err
}

// runOf returns the run of count whole elements, from number first on.
func (c *Conversion) runOf(dst, src []byte, first, count int) run {
	return run{
		to:    column{unsafe.Pointer(&dst[first*c.toSize]), c.toSize},
		from:  column{unsafe.Pointer(&src[first*c.fromSize]), c.fromSize},
		count: count,
	}
}

// convertPlainly is the step for whole elements, which touch.
func (c *Conversion) convertPlainly(r run) error {
	target := r.to.bytes(0, r.count*c.toSize)
	if c.toHoldsStrings {
		c.toPadding.Zero(target)
	} else if c.whole.leavesGaps {
		clear(target)
	}
	return c.whole.convert(r)
}

// A column is a row of values at even distances, such as one field of each struct in a slice.
type column struct {
	first  unsafe.Pointer
	stride int
}

// at returns the address of value i.
func (c column) at(i int) unsafe.Pointer { return unsafe.Add(c.first, i*c.stride) }

// bytes returns the memory of value i.
func (c column) bytes(i, size int) []byte { return unsafe.Slice((*byte)(c.at(i)), size) }

// moved returns the column that lies offset bytes further on.
func (c column) moved(offset int) column { return column{unsafe.Add(c.first, offset), c.stride} }

// A run is count values to convert.
type run struct {
	to, from column
	count    int
	texts    *csrc.Texts
	streams  bool // the stores may pass the cache by
}

// A step converts a run.
type step func(r run) error
