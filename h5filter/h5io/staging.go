package h5io

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf/gotype"
	"github.com/h5filter/h5go/internal/hdf/writes"
)

// The engine moves elements as bytes, which a Go string must never be, since it
// holds a pointer. Such elements are staged: the engine moves them in the transit
// type of their gotype.Conversion, and this file converts them on the caller's
// goroutine. So are the elements that libhdf5 has to convert part of the way.

// checkCount is checkLength for a number of the caller's elements.
func (p *plan) checkCount(n int) error {
	if n == p.box.Len() {
		return nil
	}
	return p.fail(nil, fmt.Errorf("wrong length: the slice has %d elements, and the shape %v takes %d", n, p.box.Count, p.box.Len()))
}

func readStaged[T any](p *plan, dst []T) error {
	if err := p.checkCount(len(dst)); err != nil {
		return err
	}
	if p.size <= pieceBytes && !p.info.Type.Variable { // as one read, which may find its chunks decoded
		transit := make([]byte, p.size)
		if err := read(p, transit); err != nil {
			return err
		}
		return p.unstage(gotype.Bytes(dst), transit)
	}

	p.skipUnwritten = false
	var failure error
	err := readStagedBlocks(p, func(part grid.Box, data []T, err error) bool {
		if err != nil {
			failure = err
			return false
		}
		grid.Rows(part, part, p.box, func(from, to, n int) { copy(dst[to:], data[from:][:n]) })
		return true
	})
	return cmp.Or(failure, err)
}

func readStagedBlocks[T any](p *plan, yield func(part grid.Box, data []T, err error) bool) error {
	var data []T
	return readBlocks(p, func(part grid.Box, transit []byte, err error) bool {
		if err == nil {
			data = slices.Grow(data[:0], part.Len())[:part.Len()]
			err = p.unstage(gotype.Bytes(data), transit)
		}
		if err != nil {
			return yield(part, nil, err)
		}
		return yield(part, data, nil)
	})
}

// unstage converts elements that have been read, and frees their variable-length data.
func (p *plan) unstage(dst, transit []byte) error {
	err := p.elements.staging.Convert(dst, transit, nil)
	if !p.info.Type.Variable {
		return p.fail(nil, err)
	}
	defer clear(transit) // its memory is used for the next block
	freeErr := p.do(func(s *csrc.Scope) {
		s.Reclaim(p.elements.memoryType(s, p.record), len(transit)/p.elements.size, transit)
	})
	return p.fail(nil, cmp.Or(err, freeErr))
}

// writeStaged converts all of data first, so a string that is refused leaves the dataset as it was.
func writeStaged[T any](p *plan, data []T) error {
	if err := p.checkCount(len(data)); err != nil {
		return err
	}
	var texts csrc.Texts
	defer texts.Release()
	transit := make([]byte, p.size)
	if err := p.stage(transit, gotype.Bytes(data), &texts); err != nil {
		return err
	}
	return write(p, transit)
}

var errVariableLive = codec.Unsupportedf("writing variable-length strings to a live file, where HDF5 does not keep " +
	"them whole for readers; use strings of fixed length")

// stage converts elements that are to be written, and claims the space for their
// variable-length strings, which it adds to texts.
func (p *plan) stage(transit, src []byte, texts *csrc.Texts) error {
	before := texts.Size()
	err := p.elements.staging.Convert(transit, src, texts)
	if err != nil || !p.info.Type.Variable {
		return p.fail(nil, err)
	}
	need := writes.Need{Bytes: int64(texts.Size() - before), Cached: true}
	return p.fail(nil, p.do(func(s *csrc.Scope) {
		if s.AccessOf(s.FileOf(p.id)).SWMR {
			s.Fail(errVariableLive)
		}
		p.owner.Store(s, p.id, need, func() (replaced bool) { return false })
	}))
}

// maxWaitingText bounds the variable-length strings that wait in an Appender.
const maxWaitingText = 4 << 20

// stagedRows is what an Appender needs to stage its rows.
type stagedRows struct {
	mu      sync.Mutex
	transit []byte
	texts   csrc.Texts // which the rows in the stream point to
}

// append converts the caller's rows, and adds them to a stream.
func (r *stagedRows) append(s *stream, rows []byte) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	count := len(rows) / int(s.elements.goType.Size())
	size, err := grid.Bytes([]int{count}, s.elements.size)
	if err != nil {
		return s.fail(nil, err)
	}
	if err := checkRows(s, size); err != nil {
		return err
	}
	r.transit = slices.Grow(r.transit[:0], size)[:size]
	if err := s.stage(r.transit, rows, &r.texts); err != nil {
		return err
	}
	if err := s.append(r.transit); err != nil {
		return err
	}
	if r.texts.Size() < maxWaitingText {
		return nil
	}
	return r.releaseTexts(s)
}

// checkRows returns why a stream cannot take that many more bytes.
func checkRows(s *stream, size int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.check(size)
}

// releaseTexts stores the rows that wait, and then lets their strings go.
func (r *stagedRows) releaseTexts(s *stream) error {
	err := s.StoreRows()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.slab == nil && len(s.tail.rows) == 0 {
		r.texts.Release()
	}
	return err
}
