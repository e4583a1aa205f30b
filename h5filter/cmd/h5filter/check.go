package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/pipeline"
)

const (
	// Chunks go to the workers in batches of up to this size and number.
	batchBytes  = 1 << 20
	batchChunks = 256
	// flightBytes bounds the decoded chunks of all workers together.
	flightBytes = 1 << 30
)

// check reads all that a dataset stores in its file.
func check(ctx context.Context, d *dataset, show meter) verdict {
	switch {
	case d.Elsewhere:
		return verdict{Status: statusSkipped, Note: d.elsewhere()}
	case d.storedBytes == 0 && d.storedChunks == 0:
		return verdict{Status: statusOK, Note: "no data is stored"}
	case d.Chunk == nil && d.Type.Variable:
		return verdict{Status: statusSkipped, Note: "it has no chunks, and variable-length values and references are not followed"}
	case d.Chunk == nil:
		return checkUnchunked(ctx, d, show)
	}
	c, err := newChecker(d)
	if err != nil {
		return failedVerdict(err)
	}
	return c.run(ctx, show)
}

func (d *dataset) elsewhere() string {
	if d.layout == virtual {
		return "a virtual dataset, whose sources are not opened"
	}
	return "its data is in external files, which are not opened"
}

func checkUnchunked(ctx context.Context, d *dataset, show meter) verdict {
	if _, err := withinLimit("an element", nil, d.Type.Size); err != nil {
		return failedVerdict(err)
	}
	progress := h5io.Progress(func(done, total int64) { show(float64(done) / float64(total)) })
	for _, err := range h5io.Blocks[byte](ctx, d, h5io.Raw(), progress) {
		if err != nil {
			return failedVerdict(err)
		}
	}
	return verdict{Status: statusOK, Note: fmt.Sprintf("%s, and readable", d.layout)}
}

// withinLimit returns the size of an array that is held in memory as a whole.
func withinLimit(what string, shape []int, elemSize int) (int, error) {
	size, err := grid.Bytes(shape, elemSize)
	if err != nil || size > codec.Limit() {
		return 0, codec.Unsupportedf("%s is larger than the limit of %d bytes", what, codec.Limit())
	}
	return size, nil
}

// A checker decodes the chunks of one dataset.
type checker struct {
	*index
	chunkBytes int
	inGo       bool
	pipe       *pipeline.Pipeline // nil without filters, or unless inGo

	mu        sync.Mutex
	good      int
	bad       []badChunk
	undecoded error // the first chunk that may be sound, but needs something that is not here
}

func newChecker(d *dataset) (c *checker, err error) {
	c = &checker{inGo: d.inGo()}
	switch {
	case d.missing != nil:
		return nil, d.missing
	case d.Type.Variable && !c.inGo:
		return nil, codec.Unsupportedf("variable-length data or references behind a filter that has no Go version")
	}
	if c.chunkBytes, err = withinLimit("a chunk", d.Chunk, d.Type.Size); err != nil {
		return nil, err
	}
	c.pipe, _ = pipeline.New(d.Filters, c.chunkBytes)
	c.index, err = newIndex(d)
	return c, err
}

func (c *checker) run(ctx context.Context, show meter) verdict {
	batches := make(chan [][]int)
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), max(flightBytes/c.chunkBytes, 1), c.storedChunks) {
		workers.Go(func() {
			w := new(worker)
			for batch := range batches {
				for _, at := range batch {
					if ctx.Err() == nil {
						c.record(at, c.decode(ctx, w, at), show)
					}
				}
			}
		})
	}
	err := c.feed(ctx, batches)
	close(batches)
	workers.Wait()
	return c.verdict(err)
}

func (c *checker) feed(ctx context.Context, batches chan<- [][]int) error {
	var batch [][]int
	defer func() { batches <- batch }()
	for at, err := range c.all(ctx) {
		if err != nil {
			return err
		}
		if batch = append(batch, at); len(batch) >= min(batchBytes/c.chunkBytes, batchChunks) {
			batches <- batch
			batch = nil
		}
	}
	return nil
}

func (c *checker) record(at []int, err error, show meter) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case err == nil:
		c.good++
	case codeOf(err) == exitUnable:
		c.undecoded = cmp.Or(c.undecoded, err)
	default:
		c.bad = append(c.bad, badChunk{at, cause(err)})
	}
	show(float64(c.good+len(c.bad)) / float64(c.storedChunks))
}

func (c *checker) verdict(walkErr error) verdict {
	v := verdict{Status: statusOK}
	if err := cmp.Or(walkErr, c.undecoded); err != nil {
		v = failedVerdict(err)
	} else if c.Type.Variable {
		v.Note = "the variable-length values or references in them were not followed"
	}
	if len(c.bad) > 0 {
		v.Status = statusBad
	}
	slices.SortFunc(c.bad, func(a, b badChunk) int { return slices.Compare(a.Offset, b.Offset) })
	v.Chunks, v.BadChunks = c.good, c.bad
	return v
}

// A worker holds one goroutine's buffers.
type worker struct {
	stored csrc.Chunks
	runner pipeline.Runner
}

func (c *checker) decode(ctx context.Context, w *worker, at []int) error {
	part := c.part(at, c.Chunk)
	if !c.inGo {
		_, err := h5io.ReadBytes(ctx, c, h5io.Region(at, part))
		return err
	}
	data, mask, err := c.read(&w.stored, at)
	if err != nil {
		return err
	}
	if c.RawEdges && !slices.Equal(part, c.Chunk) {
		mask = math.MaxUint32
	}
	switch {
	case c.Type.Variable:
		return c.decodeVariable(data, mask)
	case c.pipe != nil:
		_, err = w.runner.Decode(c.pipe, data, mask, 0, nil)
	case len(data) != c.chunkBytes:
		err = codec.Corruptf("the chunk has %d bytes, not %d", len(data), c.chunkBytes)
	}
	return err
}

// read returns a chunk as it is stored.
func (c *checker) read(into *csrc.Chunks, at []int) (data []byte, mask uint32, err error) {
	into.List, into.Data = append(into.List[:0], csrc.Chunk{}), into.Data[:0]
	limit, done := int(min(int64(codec.Limit()), c.fileSize)), 0
	err = c.do(func(s *csrc.Scope) { done = s.ReadChunks(c.id, unsigned(at), into, 0, limit) })
	switch size := into.List[0].Size; {
	case err != nil:
		return nil, 0, err
	case size > uint64(c.fileSize):
		return nil, 0, codec.Corruptf("the index gives the chunk %d bytes, more than the file has", size)
	case done == 0:
		return nil, 0, codec.Unsupportedf("a stored chunk is larger than the limit of %d bytes", limit)
	case size == 0:
		return nil, 0, errors.New("the index lists the chunk, but a lookup does not find it")
	}
	return into.Bytes(0), into.List[0].Mask, nil
}

// decodeVariable decodes a chunk of handles to variable-length values. libhdf5
// does not tell their size in the file, so the length is only checked for
// holding a whole number of them.
func (c *checker) decodeVariable(data []byte, mask uint32) error {
	for i, f := range slices.Backward(c.Filters) {
		if mask&(1<<i) != 0 {
			continue
		}
		guarded := func(out codec.Output, src []byte, params []uint32) ([]byte, error) {
			return pipeline.Guard(pipeline.Codec(f.ID).Decode, out, src, params)
		}
		var err error
		if data, err = new(codec.Buffer).Decode(guarded, data, f.Params, codec.Limit(), 0, nil); err != nil {
			return &pipeline.Error{Op: "decode", Filter: f, Err: err}
		}
	}
	if count := c.chunkBytes / c.Type.Size; len(data)%count != 0 {
		return codec.Corruptf("the chunk decodes to %d bytes, which cannot be %d elements", len(data), count)
	}
	return nil
}
