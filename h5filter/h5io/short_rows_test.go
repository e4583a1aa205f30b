package h5io_test

import (
	"testing"

	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

// In an array of more than 1 MiB, a chunk's rows wait in a ring while they are prefetched.
// These chunks have fewer rows than wait, many more, and rows that are too long to wait.
func TestChunksWithShortRowsInALargeArray(t *testing.T) {
	shape := []int{11, 23, 1100}
	data := ramp[int32](shape[0] * shape[1] * shape[2])
	for _, chunk := range [][]int{{2, 3, 100}, {11, 20, 7}, {4, 5, 1000}, {4, 5, 1050}} {
		for _, spec := range []string{"lz4", "shuffle|lz4"} {
			ds := create[int32](t, h5io.Layout{Shape: shape, Chunk: chunk, Stages: stages(t, spec)})
			OK(t, h5io.Write(t.Context(), ds, data))
			holds(t, ds, data)
			holds(t, ds, ramp[int64](len(data)))
		}
	}
}
