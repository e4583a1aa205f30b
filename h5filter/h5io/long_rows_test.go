package h5io_test

import (
	"testing"

	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

// The workers share the shuffle of one large chunk, and the pieces of its stream.
func TestWorkersShareOneLargeChunk(t *testing.T) {
	shape := []int{901, 1003}
	data := field(shape[0] * shape[1])
	for _, spec := range []string{"shuffle|deflate,level=1", "shuffle|lzf", "zstd,level=1"} {
		var first []byte
		for _, workers := range []int{1, 5} {
			ds := create[float32](t, h5io.Layout{Shape: shape, Chunk: shape, Stages: stages(t, spec)})
			OK(t, h5io.Write(t.Context(), ds, data, h5io.Workers(workers)))
			holds(t, ds, data, h5io.Workers(workers))
			holds(t, ds, data, h5io.ViaLibrary())
			chunk, err := h5io.ReadChunk(ds, []int{0, 0})
			OK(t, err)
			if first == nil {
				first = chunk.Data
			}
			Equal(t, chunk.Data, first)
		}
	}
}

// A result of 16 MiB is written past the cache, in whole cache lines. The rows here fill none evenly.
func TestLargeResults(t *testing.T) {
	shape := []int{1051, 4003}
	data := field(shape[0] * shape[1])
	for spec, chunk := range map[string][]int{
		"shuffle|lz4": {100, 1501}, "blosc": {100, shape[1]}, "blosc2,shuffle=bit": {1, shape[1]}, "bitshuffle": shape,
	} {
		ds := create[float32](t, h5io.Layout{Shape: shape, Chunk: chunk, Stages: stages(t, spec)})
		OK(t, h5io.Write(t.Context(), ds, data))
		holds(t, ds, data)
	}
}
