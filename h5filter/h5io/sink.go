package h5io

import (
	"fmt"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf/writes"
)

// A sink stores an Appender's slabs, in order, on one of the two paths. Each slab
// and the dataset's new length go into the file as one step, so that the length
// never covers a row that is not there.
type sink interface {
	// submit sends a slab on its way. The sink may store earlier ones meanwhile.
	submit(slab *span) error
	// drain stores every slab that was submitted.
	drain() error
	// takeSkipped returns and forgets the first failure of an optional filter.
	takeSkipped() error
	stop()
}

// A storedFunc hears that a slab is in the file.
type storedFunc func(slab *span) error

// checkRows fails the Scope unless the dataset has that length.
func (t *target) checkRows(s *csrc.Scope, rows int) {
	if s.Rows(t.id) != rows && s.Err() == nil {
		s.Fail(fmt.Errorf("something else has changed the dataset's length from %d", rows))
	}
}

// grow lengthens the dataset for store, and takes the rows back if that fails. It
// must run within a step of the file's owner, and reports whether it took them back.
func (t *target) grow(s *csrc.Scope, from, to int, store func()) (undone bool) {
	if s.Err() != nil {
		return false
	}
	s.SetRows(t.id, to)
	store()
	if s.Err() == nil {
		return false
	}
	if err := t.takeBack(s, from, to); err != nil {
		s.AddFailure(fmt.Errorf("and the rows from %d on could not be taken back: %w", from, err))
	}
	return true
}

// takeBack shortens the dataset after a failure. A cached chunk that could not be
// written makes libhdf5 give up halfway, but it drops that chunk first.
func (t *target) takeBack(s *csrc.Scope, from, to int) (err error) {
	rows := grid.Whole(t.info.Shape)
	rows.Start[0], rows.Count[0] = from, to-from
	beyond := make([]uint64, len(t.info.Chunk))
	beyond[0] = uint64((to/t.info.Chunk[0] + 1) * t.info.Chunk[0])
	err = s.Despite(func() { s.SetRows(t.id, from) })
	for left := t.tiles(rows).Len(); err != nil && left > 0; left-- {
		err = s.Despite(func() {
			s.SetRows(t.id, to)
			if s.OldIndex(t.id) {
				s.StoredSize(t.id, beyond) // or libhdf5 remembers the chunk that it has dropped
			}
			s.SetRows(t.id, from)
		})
	}
	return err
}

// putRows stores chunks that take the dataset from one length to another, as a putFunc does.
func (p *plan) putRows(s *csrc.Scope, chunks []writes.Chunk, from, to int) (stored int, replaced bool) {
	p.checkRows(s, from)
	// The chunks of an open layer go first. If one of them fails, or has been
	// changed, there are no rows to take back.
	open := slices.IndexFunc(chunks, func(c writes.Chunk) bool { return c.Offset[0] >= uint64(from) })
	if open < 0 {
		open = len(chunks)
	}
	stored, replaced = p.chunks.Write(s, chunks[:open])
	if stored < open {
		return stored, replaced
	}
	undone := p.grow(s, from, to, func() {
		more, _ := p.chunks.Write(s, chunks[open:]) // what these replace, no flush has covered
		stored += more
	})
	return stored, replaced || undone
}

// A directSink has workers encode slabs.
type directSink struct {
	*writer
	stored storedFunc
	jobs   []*writeJob // the encoded part of the oldest slab
}

func newDirectSink(p *plan, stored storedFunc) *directSink {
	d := &directSink{writer: newWriter(p, true), stored: stored}
	d.put = func(s *csrc.Scope, chunks []writes.Chunk) (int, bool) {
		slab := d.jobs[0].span
		return p.putRows(s, chunks, slab.shape[0], slab.end())
	}
	return d
}

func (d *directSink) submit(slab *span) error {
	share := d.chunkBytes / d.elements.fileSize * d.elements.size // of the slab, for each chunk
	return d.writer.submit(slab, share, d.finish)
}

func (d *directSink) drain() error { return d.pool.Drain(d.finish) }

func (d *directSink) finish(job *writeJob, err error) error {
	if err != nil {
		return d.fail(nil, err)
	}
	d.jobs = append(d.jobs, job)
	if !job.last() {
		return nil
	}
	slab := job.span
	err = d.store(d.jobs...)
	for _, job := range d.jobs {
		job.release()
	}
	d.jobs = d.jobs[:0]
	if err != nil {
		return err
	}
	return d.stored(slab)
}

func (d *directSink) takeSkipped() (err error) {
	err, d.skipped = d.skipped, nil
	return err
}

func (d *directSink) stop() {
	d.pool.Stop()
	d.jobs = nil
}

// A librarySink stores each slab at once, through H5Dwrite.
type librarySink struct {
	*libraryWriter
	stored storedFunc
}

func (l *librarySink) submit(slab *span) error {
	from := slab.shape[0]
	filtered := len(l.info.Filters) > 0
	err := l.step(slab, slab.box, func(s *csrc.Scope) bool {
		l.checkRows(s, from)
		undone := l.grow(s, from, slab.end(), func() { l.putSlab(s, slab) })
		return undone || filtered && from%l.info.Chunk[0] != 0
	})
	if err == nil {
		err = l.survey(slab.box)
	}
	if err != nil {
		return l.fail(nil, err)
	}
	return l.stored(slab)
}

func (l *librarySink) putSlab(s *csrc.Scope, slab *span) {
	pieces := l.pieces(slab.box, pieceBytes)
	var tile grid.Tile
	for i := range pieces.Len() {
		pieces.At(i, &tile)
		l.put(s, slab, tile.Part)
	}
	s.StoreCachedChunks(l.id) // the rows count only once they are in the file
}

func (l *librarySink) drain() error { return nil }

func (l *librarySink) takeSkipped() (err error) {
	err, l.skipped = l.skipped, nil
	return err
}

func (l *librarySink) stop() { l.scratch = nil }
