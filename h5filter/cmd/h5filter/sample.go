package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/grid"
)

// The bounds of a sample, and so of tune's time and memory.
const (
	sampleBytes  = 8 << 20
	sampleChunks = 256
	pieceBytes   = 2 << 20 // a larger chunk is represented by a piece of this size
	// unchunkedBytes is the chunk size that h5io chooses.
	unchunkedBytes = 1 << 20
)

// A sample is chunks from all over a dataset's stored data.
type sample struct {
	facts  codec.Dataset // what a filter's Setup is told
	chunks [][]byte      // padded with the fill value at the dataset's edges
	bytes  int           // without that padding
}

func takeSample(ctx context.Context, d *dataset, show meter) (*sample, error) {
	if err := d.checkTunable(); err != nil {
		return nil, err
	}
	size, shape := d.Type.Size, d.Chunk
	if shape == nil {
		shape = grid.Fit(d.Shape, unchunkedBytes/size)
	} else if elements(shape)*float64(size) > pieceBytes {
		shape = grid.Fit(d.part(make([]int, len(shape)), shape), pieceBytes/size)
	}
	s := &sample{facts: codec.Dataset{Chunk: shape, ChunkBytes: grid.Box{Count: shape}.Len() * size, Type: d.Type, Fill: d.Fill}}
	if s.facts.Fill == nil {
		s.facts.Fill = make([]byte, size)
	}
	boxes, err := chooseBoxes(ctx, d, shape, min(sampleBytes/s.facts.ChunkBytes, sampleChunks))
	if err != nil {
		return nil, err
	}
	for i, box := range boxes {
		show(float64(i) / float64(len(boxes)))
		data, err := h5io.ReadBytes(ctx, d, h5io.Region(box.Start, box.Count))
		if err != nil {
			return nil, err
		}
		s.add(box, data)
	}
	return s, nil
}

func (d *dataset) checkTunable() error {
	switch {
	case d.Elsewhere:
		return codec.Unsupportedf("%s", d.elsewhere())
	case d.Type.Variable:
		return codec.Unsupportedf("filters never see variable-length values or the targets of references")
	case len(d.Shape) == 0:
		return codec.Unsupportedf("a scalar cannot have filters")
	case d.storedBytes == 0 || slices.Contains(d.Shape, 0):
		return codec.Unsupportedf("no data is stored")
	case d.missing != nil:
		return d.missing
	case d.Type.Size > sampleBytes:
		return codec.Unsupportedf("an element is larger than the sample of %d bytes", sampleBytes)
	case d.Chunk == nil && elements(d.Shape)*float64(d.Type.Size) > float64(d.fileSize):
		return errors.New("the dataset is larger than its file")
	}
	_, err := withinLimit("a chunk", d.Chunk, d.Type.Size)
	return err
}

// chooseBoxes returns up to n boxes of that shape, cut at the edges of the
// dataset and of its stored chunks. They are the same in every run.
func chooseBoxes(ctx context.Context, d *dataset, shape []int, n int) ([]grid.Box, error) {
	random := rand.New(rand.NewPCG(1, 1))
	areas := []grid.Box{grid.Whole(d.Shape)}
	if d.Chunk != nil {
		x, err := newIndex(d)
		if err != nil {
			return nil, err
		}
		offsets, err := x.pick(ctx, spread(random, n, d.storedChunks))
		if err != nil {
			return nil, fmt.Errorf("cannot read the chunk index: %w", err)
		}
		areas = nil
		for _, at := range offsets {
			areas = append(areas, grid.Box{Start: at, Count: d.part(at, d.Chunk)})
		}
	}
	var boxes []grid.Box
	for _, area := range areas {
		pieces := grid.Tiling{Region: grid.Whole(area.Count), Shape: shape}
		for _, i := range spread(random, n/len(areas), pieces.Len()) {
			var piece grid.Tile
			pieces.At(i, &piece)
			for dim, start := range area.Start {
				piece.Part.Start[dim] += start
			}
			boxes = append(boxes, piece.Part)
		}
	}
	return boxes, nil
}

// spread returns up to n ascending numbers below total, one from each of n equal
// stretches. A fixed stride could hit the same column of a grid every time.
func spread(random *rand.Rand, n, total int) []int {
	n = min(n, total)
	numbers := make([]int, n)
	for i := range numbers {
		from, to := i*total/n, (i+1)*total/n
		numbers[i] = from + random.IntN(to-from)
	}
	return numbers
}

func (s *sample) add(box grid.Box, data []byte) {
	size := s.facts.Type.Size
	chunk := bytes.Repeat(s.facts.Fill, s.facts.ChunkBytes/size)
	grid.Rows(box, box, grid.Box{Start: box.Start, Count: s.facts.Chunk}, func(from, to, n int) {
		copy(chunk[to*size:], data[from*size:][:n*size])
	})
	s.chunks, s.bytes = append(s.chunks, chunk), s.bytes+len(data)
}
