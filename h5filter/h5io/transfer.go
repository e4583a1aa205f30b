package h5io

import (
	"context"
	"fmt"
	"reflect"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/hdf/padding"
	"github.com/h5filter/h5go/internal/pipeline"
)

const (
	opRead   = "read"
	opWrite  = "write"
	opAppend = "append"
)

// A transfer is one read or write: what is moved, and which way it goes. It
// holds no id of its own. Workers read it; only the caller's goroutine changes it.
type transfer struct {
	options
	ctx   context.Context
	op    string
	id    csrc.ID
	epoch uint
	info  *hdf.Dataset
	mpi   bool

	goType     reflect.Type // nil if the caller's bytes are in the file's datatype
	elemSize   int          // in the caller's memory
	converts   bool
	goPadding  padding.Map
	padding    padding.Map // of the file's datatype
	box        grid.Box
	size       int // of box in the caller's memory, in bytes
	chunkBytes int

	pipe   *pipeline.Pipeline // nil on the way through the library
	vetter *pipeline.Pipeline // see vet
	probe  []uint64           // see csrc.ChunkWriter
	room   room
	tally  Report
	// skipped is the first failure of an optional filter, which does not stop a write.
	skipped error
}

// checkLength checks that n of the caller's bytes are just the region.
func (t *transfer) checkLength(n int) error {
	if n == t.size {
		return nil
	}
	unit, size := "elements", t.elemSize
	if t.raw {
		unit, size = "bytes", 1
	}
	return t.fail(nil, fmt.Errorf("wrong length: the slice has %d %s, and the shape %v takes %d", n/size, unit, t.box.Count, t.size/size))
}

// do runs fn in libhdf5, provided that the dataset's id is still the same object.
func (t *transfer) do(fn func(s *csrc.Scope)) error {
	return csrc.Do(func(s *csrc.Scope) error {
		if csrc.Epoch() != t.epoch || s.Kind(t.id) != csrc.Dataset {
			return hdf.ErrClosed
		}
		fn(s)
		return nil
	})
}

func (t *transfer) fail(chunk []int, err error) error {
	return datasetError(t.op, t.info.Name, chunk, err)
}

// advance counts elements as done.
func (t *transfer) advance(elements int) {
	t.tally.RawBytes += int64(elements * t.elemSize)
	if t.progress == nil {
		return
	}
	total := int64(t.size)
	if t.op == opAppend {
		total = -1
	}
	t.progress(t.tally.RawBytes, total)
}

// countStored adds chunks to the report.
func (t *transfer) countStored(chunks []csrc.Chunk) {
	filters := uint32(1)<<len(t.info.Filters) - 1
	for _, chunk := range chunks {
		if chunk.Size == 0 {
			continue
		}
		t.tally.Chunks++
		t.tally.StoredBytes += int64(chunk.Size)
		if chunk.Mask&filters != 0 {
			t.tally.Unfiltered++
		}
	}
}

func (t *transfer) publish() {
	if t.report != nil {
		*t.report = t.tally
	}
}

// stopped returns the context's error, unless the work is complete.
func (t *transfer) stopped() error {
	if t.op != opAppend && t.tally.RawBytes == int64(t.size) && t.size > 0 {
		return nil
	}
	return t.fail(nil, t.ctx.Err())
}
