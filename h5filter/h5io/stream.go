package h5io

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/grid"
)

// stream is an Appender for bytes.
type stream struct {
	mu sync.Mutex
	*transfer
	writer *writer // nil on the way through the library
	leave  func()
	err    error
	closed bool

	rowBytes int
	slabRows int     // whole layers of chunks
	slab     *span   // being filled; its data has the rows so far
	spare    []*span // slabs that have been stored
	accepted int     // the dataset's length once everything is stored
	stored   int     // its length so far; info.Shape[0] may be ahead of it
}

func (s *stream) start(t *transfer) (err error) {
	shape := t.info.Shape
	switch {
	case t.region != nil:
		return errors.New("an Appender takes no Region")
	case t.mpi:
		return codec.Unsupportedf("an Appender on an MPI file; use Extend and Write on every rank")
	case t.info.Chunk == nil || t.info.MaxShape[0] == shape[0]:
		return fmt.Errorf("the first dimension of %v cannot grow; create the dataset with Unlimited in Layout.MaxShape", shape)
	case slices.Contains(shape[1:], 0):
		return fmt.Errorf("the rows of %v are empty", shape)
	}
	layerBytes, err := grid.Bytes(append([]int{t.info.Chunk[0]}, shape[1:]...), t.elemSize)
	if err != nil {
		return err
	}
	s.transfer, s.accepted, s.stored = t, shape[0], shape[0]
	s.rowBytes, s.slabRows = layerBytes/t.info.Chunk[0], t.info.Chunk[0]*max(batchBytes/layerBytes, 1)
	if t.pipe != nil {
		s.writer = newWriter(t, true)
		s.writer.starting, s.writer.finished = s.grow, s.recycle
	}
	return nil
}

func (s *stream) append(rows []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.check(len(rows)); err != nil {
		return err
	}
	for err := s.stopped(); ; err = s.submit() {
		if err != nil {
			return s.abandon(err)
		}
		if len(rows) == 0 {
			return nil
		}
		room := s.slabRows - s.accepted%s.slabRows
		n := min(room, len(rows)/s.rowBytes)
		s.add(rows[:n*s.rowBytes])
		if rows = rows[n*s.rowBytes:]; n < room {
			return nil
		}
	}
}

func (s *stream) check(size int) error {
	limit := s.info.MaxShape[0]
	switch {
	case s.err != nil:
		return s.err
	case s.closed:
		return s.fail(nil, errors.New("the Appender is closed"))
	case size%s.rowBytes != 0:
		return s.fail(nil, fmt.Errorf("wrong length: %d bytes are not whole rows of %v elements (%d bytes)", size, s.info.Shape[1:], s.rowBytes))
	case limit != Unlimited && size/s.rowBytes > limit-s.accepted:
		return s.fail(nil, fmt.Errorf("%w: %d more rows after %d, and the maximum is %d", h5filter.ErrTooLarge, size/s.rowBytes, s.accepted, limit))
	}
	return nil
}

// add copies rows that fit into the slab, starting one if need be.
func (s *stream) add(rows []byte) {
	if s.slab == nil {
		if n := len(s.spare); n > 0 {
			s.slab, s.spare = s.spare[n-1], s.spare[:n-1]
		} else {
			s.slab = &span{Tiling: grid.Tiling{Region: grid.Whole(s.info.Shape), Shape: s.info.Chunk}}
		}
		s.slab.Region.Start[0], s.slab.data = s.accepted, s.slab.data[:0]
	}
	s.slab.data = append(s.slab.data, rows...)
	s.slab.Region.Count[0] = len(s.slab.data) / s.rowBytes
	s.accepted += len(rows) / s.rowBytes
}

// submit sends the slab, if there is one, on its way.
func (s *stream) submit() error {
	slab := s.slab
	s.slab = nil
	switch {
	case slab == nil:
		return nil
	case s.writer != nil:
		return s.writer.submit(slab)
	}
	if err := s.grow(slab); err != nil {
		return s.fail(nil, err)
	}
	if err := s.writeViaLibrary(slab); err != nil {
		return err
	}
	// The rows count as stored only once the filters have run.
	if err := s.do(func(scope *csrc.Scope) { scope.FlushDataset(s.id) }); err != nil {
		return s.fail(nil, err)
	}
	s.recycle(slab)
	return nil
}

// grow makes room for a slab just before it is stored, so that the dataset
// never has rows that are still on their way.
func (s *stream) grow(slab *span) error {
	return s.resize(slab.Region.Start[0] + slab.Region.Count[0])
}

func (s *stream) resize(rows int) error {
	err := s.do(func(scope *csrc.Scope) { scope.ResizeRows(s.id, s.info.Shape[0], rows) })
	if err == nil {
		s.info.Shape[0] = rows
	}
	return err
}

func (s *stream) recycle(slab *span) {
	s.stored = s.info.Shape[0]
	s.spare = append(s.spare, slab)
}

func (s *stream) flush(closing bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil
	}
	if closing {
		s.closed = true
		s.leave()
		defer s.release()
	}
	if s.err != nil {
		return s.err
	}
	if err := s.storeAll(); err != nil {
		return s.abandon(err)
	}
	s.publish()
	skipped := s.skipped
	s.skipped = nil
	return skipped
}

func (s *stream) storeAll() error {
	err := s.submit()
	if err == nil && s.writer != nil {
		err = s.writer.drain()
	}
	if err != nil {
		return err
	}
	return s.fail(nil, s.do(func(scope *csrc.Scope) { scope.FlushFile(s.id) }))
}

// abandon ends the work after an error, and takes back the rows of a slab that
// is only partly stored: they would read as the fill value.
func (s *stream) abandon(err error) error {
	s.release()
	if s.info.Shape[0] != s.stored {
		err = errors.Join(err, s.fail(nil, s.resize(s.stored)))
	}
	s.err = err
	s.publish()
	return err
}

func (s *stream) release() {
	if s.writer != nil {
		s.writer.engine.stop()
	}
	s.slab, s.spare = nil, nil
}
