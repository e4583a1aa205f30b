package tune

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/grid"
)

// The bounds of a sample, and so of the time and memory that tuning takes.
const (
	sampleBytes  = 8 << 20
	sampleChunks = 256
	pieceBytes   = 2 << 20 // a larger chunk is represented by a piece of this size
)

var errNoData = codec.Unsupportedf("no data is stored")

// A sample is chunks from all over a dataset's stored data.
type sample struct {
	dataset    *source.Dataset
	shape      []int // of a chunk
	chunkBytes int
	chunks     [][]byte // padded with the fill value at the dataset's edges
	bytes      int      // without that padding
}

// takeSample reads up to budget bytes, and at least one chunk.
func takeSample(ctx context.Context, d *source.Dataset, budget int, show source.Meter) (*sample, error) {
	if err := checkTunable(d); err != nil {
		return nil, err
	}
	reader, err := d.NewReader()
	if err != nil {
		return nil, err
	}
	s := &sample{dataset: d, shape: reader.Tile}
	if reader.TileBytes > pieceBytes {
		first := d.Part(make([]int, len(d.Shape)), reader.Tile)
		s.shape = grid.Fit(first.Count, pieceBytes/d.Type.Size)
	}
	s.chunkBytes = grid.Box{Count: s.shape}.Len() * d.Type.Size

	count := min(max(budget/s.chunkBytes, 1), sampleChunks)
	boxes, err := chooseBoxes(ctx, d, s.shape, count)
	if err != nil {
		return nil, err
	}
	if len(boxes) == 0 {
		return nil, errNoData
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

func checkTunable(d *source.Dataset) error {
	switch {
	case d.Elsewhere:
		return codec.Unsupportedf("%s", d.WhyElsewhere())
	case d.Type.Variable:
		return codec.Unsupportedf("filters never see variable-length values or the targets of references")
	case len(d.Shape) == 0:
		return codec.Unsupportedf("a scalar cannot have filters")
	case d.StoredBytes == 0 || slices.Contains(d.Shape, 0):
		return errNoData
	case d.Missing != nil:
		return d.Missing
	case d.Type.Size > sampleBytes:
		return codec.Unsupportedf("an element is larger than the sample of %d bytes", sampleBytes)
	}
	return nil
}

// chooseBoxes returns up to n boxes of that shape, cut at the edges of the
// dataset and of its stored chunks. They are the same in every run.
func chooseBoxes(ctx context.Context, d *source.Dataset, shape []int, n int) ([]grid.Box, error) {
	random := rand.New(rand.NewPCG(1, 1))
	areas := []grid.Box{grid.Whole(d.Shape)}
	if d.Chunk != nil {
		positions, err := d.Index.Pick(ctx, spread(random, n, d.StoredChunks()))
		if err != nil {
			return nil, fmt.Errorf("cannot read the chunk index: %w", err)
		}
		areas = nil
		for _, at := range positions {
			areas = append(areas, d.Part(at, d.Chunk))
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
	size := s.dataset.Type.Size
	chunk := make([]byte, s.chunkBytes)
	s.dataset.FillWith(chunk)
	whole := grid.Box{Start: box.Start, Count: s.shape}
	grid.Rows(box, box, whole, func(from, to, n int) {
		copy(chunk[to*size:], data[from*size:][:n*size])
	})
	s.chunks = append(s.chunks, chunk)
	s.bytes += len(data)
}
