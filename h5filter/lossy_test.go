package h5filter_test

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

const driftBound = 0.01

// drifting rounds float64s to a grid that starts at the chunk's largest value, as
// many quantisers do. A value that is encoded again may move again.
func drifting(c *h5filter.Chunk) ([]byte, error) {
	values := make([]float64, len(c.Data)/8)
	if _, err := binary.Decode(c.Data, binary.LittleEndian, values); err != nil {
		return nil, err
	}
	origin := slices.Max(values)
	const step = 1.999 * driftBound
	for i, x := range values {
		values[i] = origin + math.Round((x-origin)/step)*step
	}
	return binary.Append(nil, binary.LittleEndian, values)
}

func TestFlushingDoesNotAddToTheError(t *testing.T) {
	f := filterOf(drifting, Identity)
	f.Input = h5filter.Values
	f.Lossy = func([]uint32) bool { return true }
	const rows = 200
	layout := h5io.Layout{Shape: []int{0}, MaxShape: []int{h5io.Unlimited}, Chunk: []int{rows}, Stages: []h5filter.Stage{Register(t, f)}}
	ds, err := newDataset[float64](t, layout)
	OK(t, err)
	appender, err := h5io.NewAppender[float64](t.Context(), ds)
	OK(t, err)
	want := make([]float64, rows)
	for i := range want {
		want[i] = 1 + 0.0073*float64(i)
		OK(t, appender.Append(want[i:i+1]))
		OK(t, appender.Flush())
	}
	OK(t, appender.Close())

	got := make([]float64, rows)
	OK(t, h5io.Read(t.Context(), ds, got))
	if slices.Equal(got, want) {
		t.Error("the filter changed nothing, so this test shows nothing")
	}
	for i := range want {
		if math.Abs(got[i]-want[i]) > driftBound {
			t.Fatalf("row %d is %v, not within %v of %v", i, got[i], driftBound, want[i])
		}
	}
}
