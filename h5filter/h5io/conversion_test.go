package h5io_test

import (
	"slices"
	"testing"

	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

// A large result is stored in another way than a small one, which depends on where
// each row starts in a cache line.
func TestLargeReadWidens(t *testing.T) {
	Library(t)
	const rows, columns = 301, 7001
	values := make([]int16, rows*columns)
	want := make([]float64, len(values))
	for i := range values {
		values[i] = int16(i * 7)
		want[i] = float64(values[i])
	}
	for _, spec := range []string{"shuffle|lz4", "lz4"} {
		file, _ := newFile(t)
		ds := Spec{Type: Global("H5T_STD_I16BE_g"), Shape: []int{rows, columns}, Chunk: []int{40, 3001}, Stages: stages(t, spec)}.Create(t, file, "d")
		OK(t, h5io.Write(t.Context(), ds, values))
		got := make([]float64, len(values))
		OK(t, h5io.Read(t.Context(), ds, got))
		if !slices.Equal(got, want) {
			t.Errorf("%s: wrong values", spec)
		}
	}
}

func TestShuffledPackedRecords(t *testing.T) {
	Library(t)
	const rows, columns = 5, 1500
	want := make([]event, rows*columns)
	for i := range want {
		want[i] = event{uint8(i), float64(i) / 3, int16(-i), float32(i) * 7}
	}
	for _, chunk := range [][]int{{2, 1400}, {3, 7}} {
		file, _ := newFile(t)
		ds := Spec{Type: packedEvent(t), Shape: []int{rows, columns}, Chunk: chunk, Stages: stages(t, "shuffle|lz4")}.Create(t, file, "d")
		OK(t, h5io.Write(t.Context(), ds, want))
		got := slices.Repeat([]event{{1, 1, 1, 1}}, len(want))
		OK(t, h5io.Read(t.Context(), ds, got))
		if !slices.Equal(got, want) {
			t.Errorf("chunks of %v: wrong values", chunk)
		}
	}
}
