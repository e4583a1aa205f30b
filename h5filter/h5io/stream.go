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

// A stream is an Appender for bytes. It gathers rows into slabs of whole layers of
// chunks, and hands those to a sink.
type stream struct {
	mu sync.Mutex
	*plan
	sink   sink
	leave  func() // takes it off its dataset's list
	err    error
	closed bool

	rowBytes int
	slabRows int
	slab     *span   // being filled; its data has the rows so far
	spare    []*span // slabs that have been stored
	accepted int     // the dataset's length once everything is stored
	tail     tail
}

func (s *stream) start(p *plan, ds h5filter.Handle) error {
	shape := p.info.Shape
	switch {
	case p.region != nil:
		return errors.New("an Appender takes no Region")
	case p.mpi:
		return codec.Unsupportedf("an Appender on an MPI file; use Extend and Write on every rank")
	case p.info.Chunk == nil || p.info.MaxShape[0] == shape[0]:
		return fmt.Errorf("the first dimension of %v cannot grow; create the dataset with Unlimited in Layout.MaxShape", shape)
	case slices.Contains(shape[1:], 0):
		return fmt.Errorf("the rows of %v are empty", shape)
	}
	layerRows := p.info.Chunk[0]
	layerBytes, err := grid.Bytes(append([]int{layerRows}, shape[1:]...), p.elements.size)
	if err != nil {
		return err
	}
	p.meter.total = unknownTotal
	s.plan, s.accepted = p, shape[0]
	s.rowBytes = layerBytes / layerRows
	s.slabRows = layerRows * max(batchBytes/layerBytes, 1)

	return handleOf(ds).adopt(s, func(leave func()) error {
		if err := p.do(p.owner.Protect); err != nil {
			return err
		}
		if p.meter.Direct {
			s.sink = newDirectSink(p, s.stored)
		} else {
			s.sink = &librarySink{libraryWriter: newLibraryWriter(p), stored: s.stored}
		}
		s.leave = leave
		p.owner.Join(s)
		return nil
	})
}

func (s *stream) append(rows []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.check(len(rows)); err != nil {
		return err
	}
	if err := s.ctx.Err(); err != nil {
		return s.abandon(s.fail(nil, err))
	}
	for len(rows) > 0 {
		room := s.slabRows - s.accepted%s.slabRows
		count := min(room, len(rows)/s.rowBytes)
		s.add(rows[:count*s.rowBytes])
		rows = rows[count*s.rowBytes:]
		if count < room {
			break
		}
		if err := s.submit(false); err != nil {
			return s.abandon(err)
		}
	}
	return nil
}

// check returns why that many more bytes cannot be appended.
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
		s.startSlab()
	}
	s.slab.data = append(s.slab.data, rows...)
	s.slab.box.Count[0] += len(rows) / s.rowBytes
	s.accepted += len(rows) / s.rowBytes
}

// startSlab begins a slab with the rows that the tail has kept.
func (s *stream) startSlab() {
	if last := len(s.spare) - 1; last >= 0 {
		s.slab, s.spare = s.spare[last], s.spare[:last]
	} else {
		s.slab = &span{window: window{box: grid.Whole(s.info.Shape)}, shape: slices.Clone(s.info.Shape)}
	}
	kept := len(s.tail.rows) / s.rowBytes
	s.slab.data = append(s.slab.data[:0], s.tail.rows...)
	s.slab.box.Start[0], s.slab.box.Count[0] = s.accepted-kept, kept
	s.slab.shape[0] = s.accepted
	s.tail.rows = s.tail.rows[:0]
}

// submit sends the slab, if there is one, on its way. mayGoOn says that more rows
// may follow it into the layer where it ends.
func (s *stream) submit(mayGoOn bool) error {
	slab := s.slab
	if slab == nil {
		return nil
	}
	s.slab = nil
	if err := s.prepareTail(slab, mayGoOn); err != nil {
		return s.fail(nil, err)
	}
	if slab.box.Count[0] == 0 {
		return nil
	}
	return s.sink.submit(slab)
}

// stored is the sink's storedFunc.
func (s *stream) stored(slab *span) error {
	if err := s.noteTail(slab); err != nil {
		return s.fail(nil, err)
	}
	s.spare = append(s.spare, slab)
	rows := slab.end() - slab.shape[0]
	return s.advance(rows * s.rowBytes / s.elements.size)
}

// storeAll stores every row so far, and ends the work if that fails.
func (s *stream) storeAll(mayGoOn bool) error {
	if s.err != nil {
		return s.err
	}
	if !mayGoOn && s.tail.bare && s.slab == nil {
		s.startSlab() // to filter the open layer at last
	}
	err := s.submit(mayGoOn)
	if err == nil {
		err = s.sink.drain()
	}
	if err != nil {
		return s.abandon(err)
	}
	s.meter.publish()
	return nil
}

// StoreRows implements writes.Appender.
func (s *stream) StoreRows() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil
	}
	if err := s.storeAll(true); err != nil {
		return err
	}
	return s.sink.takeSkipped()
}

func (s *stream) flush() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return s.err
	}
	return s.storeAndFlush(true, s.owner.Flush)
}

func (s *stream) storeAndFlush(mayGoOn bool, flush func(*csrc.Scope, csrc.ID)) error {
	if err := s.storeAll(mayGoOn); err != nil {
		return err
	}
	if err := s.do(func(scope *csrc.Scope) { flush(scope, s.id) }); err != nil {
		return s.abandon(s.fail(nil, err))
	}
	return s.sink.takeSkipped()
}

// Close implements io.Closer. A call that has to wait for another gives its result.
func (s *stream) Close() error {
	waited := !s.mu.TryLock()
	if waited {
		s.mu.Lock()
	}
	defer s.mu.Unlock()
	if s.closed && waited {
		return s.err
	}
	if s.closed {
		return nil
	}
	s.closed = true
	defer s.leave()
	defer s.owner.Leave(s)
	defer s.release()
	return s.storeAndFlush(false, s.owner.Finish)
}

// abandon ends the work after an error.
func (s *stream) abandon(err error) error {
	s.release()
	s.err = err
	s.meter.publish()
	return err
}

func (s *stream) release() {
	s.sink.stop()
	s.slab, s.spare, s.tail = nil, nil, tail{}
}
