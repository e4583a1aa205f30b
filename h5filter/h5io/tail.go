package h5io

import (
	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/pipeline"
)

// A tail is an Appender's last layer of chunks after a Flush has stored it only
// partly filled. Later rows have it stored again, which needs care in three ways:
//
//   - The Report must count its chunks once.
//   - A lossy filter must get the caller's own values again, not the decoded ones.
//   - A live file never reuses space, so each version of the layer stays in it. Once
//     those take half as much as the bare layer, it is stored without the filters, and so
//     at one size and in one place, until it is full.
type tail struct {
	counted Report // what the meter has of it
	// rows are the caller's rows in it, if they are needed, and sum is the checksum
	// of the chunks that they went into.
	rows []byte
	sum  uint64

	live      bool
	discarded int64 // the bytes of all its versions
	bare      bool
}

// layerBox returns the rows of the layer that is open in a dataset of that length.
func (s *stream) layerBox(length int) grid.Box {
	box := grid.Whole(s.info.Shape)
	box.Count[0] = length % s.info.Chunk[0]
	box.Start[0] = length - box.Count[0]
	return box
}

// measure returns the figures and the checksum of the stored chunks of a box.
func (s *stream) measure(box grid.Box) (figures Report, sum uint64, err error) {
	err = s.eachStored(box, nil, func(b *batch) error {
		figures.countStored(b.stored.List, s.info.AllSkipped())
		for i, chunk := range b.stored.List {
			sum = 31*sum + checksum(b.stored.Bytes(i), chunk.Mask)
		}
		return nil
	})
	return figures, sum, err
}

// prepareTail is the last look at a slab before it goes to the sink.
func (s *stream) prepareTail(slab *span, mayGoOn bool) error {
	length := slab.shape[0]
	slab.bareEnd = false
	if length%s.info.Chunk[0] == 0 {
		return nil
	}
	layer := s.layerBox(length)
	sameLayer := slab.end() < layer.Start[0]+s.info.Chunk[0]
	bareBytes := int64(s.tiles(layer).Len()) * int64(s.chunkBytes)
	slab.bareEnd = mayGoOn && sameLayer && s.tail.live && 2*s.tail.discarded >= bareBytes

	kept := length - slab.box.Start[0]
	if kept == 0 {
		return nil
	}
	_, sum, err := s.measure(layer)
	if err == nil && sum != s.tail.sum { // a Write has changed those rows, and must not be undone
		slab.data = slab.data[:copy(slab.data, slab.data[kept*s.rowBytes:])]
		slab.box.Start[0] += kept
		slab.box.Count[0] -= kept
	}
	return err
}

// noteTail is the first look at a slab after it is stored.
func (s *stream) noteTail(slab *span) error {
	s.meter.uncountStored(s.tail.counted)
	earlier := s.tail
	s.tail = tail{rows: earlier.rows[:0]}
	if slab.end()%s.info.Chunk[0] == 0 || len(s.info.Filters) == 0 {
		return nil
	}
	layer := s.layerBox(slab.end())

	if s.meter.Direct && pipeline.Skippable(s.info.Filters) {
		err := s.do(func(scope *csrc.Scope) { s.tail.live = scope.AccessOf(scope.FileOf(s.id)).SWMR })
		if err != nil {
			return err
		}
	}
	keepsRows := s.tail.live || pipeline.Lossy(s.info.Filters)
	if !keepsRows && s.report == nil {
		return nil
	}
	figures, sum, err := s.measure(layer)
	if s.report != nil {
		s.tail.counted = figures
	}
	s.tail.sum, s.tail.bare, s.tail.discarded = sum, slab.bareEnd, figures.StoredBytes
	if layer.Start[0] < slab.shape[0] {
		s.tail.discarded += earlier.discarded
	}
	if keepsRows {
		rows := min(layer.Count[0], slab.box.Count[0])
		s.tail.rows = append(s.tail.rows, slab.data[len(slab.data)-rows*s.rowBytes:]...)
	}
	return err
}
