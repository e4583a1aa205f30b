package quantise_test

import (
	"fmt"
	"math"
	"path/filepath"
	"testing"

	"github.com/h5filter/h5go/examples/quantise"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/filtertest"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/test/h5test"
)

var kit = filtertest.Config{Params: h5filter.FloatParams(0.01), MaxError: 0.01}

func TestQuantise(t *testing.T) { kit.Run(t, quantise.Filter) }

func FuzzQuantise(f *testing.F) { kit.Fuzz(f, quantise.Filter) }

func create[T any](t *testing.T, layout h5io.Layout) (*h5io.Dataset, error) {
	h5test.Library(t)
	file, err := h5io.Create(filepath.Join(t.TempDir(), "f.h5"))
	h5test.OK(t, err)
	t.Cleanup(func() { h5test.OK(t, file.Close()) })
	return h5io.CreateDataset[T](file, "d", layout)
}

func TestSparesTheFillValue(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(-1))
	data := []float32{1.3, nan, inf, -999.9, 0.1, math.MaxFloat32}
	for fill, want := range map[any]string{
		nil:    "[1.5 NaN -Inf -1000 0 3.4028235e+38]",
		-999.9: "[1.5 NaN -Inf -999.9 0 3.4028235e+38]",
		0:      "[1.5 NaN -Inf -1000 0.1 3.4028235e+38]", // 0.1 must not come to mean "missing"
	} {
		ds, err := create[float32](t, h5io.Layout{Shape: []int{len(data)}, Fill: fill, Stages: []h5filter.Stage{quantise.Stage(0.25)}})
		h5test.OK(t, err)
		h5test.OK(t, h5io.Write(t.Context(), ds, data))
		got := make([]float32, len(data))
		h5test.OK(t, h5io.Read(t.Context(), ds, got))
		if fmt.Sprint(got) != want {
			t.Errorf("with the fill value %v: got %v, want %s", fill, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	layout := func(stages ...h5filter.Stage) h5io.Layout { return h5io.Layout{Shape: []int{8}, Stages: stages} }
	_, err := create[float64](t, layout(h5filter.Shuffle(), quantise.Stage(0.01)))
	h5test.Fails(t, err, h5filter.ErrUnsupported, "first stage")
	_, err = create[int32](t, layout(quantise.Stage(0.01)))
	h5test.Fails(t, err, h5filter.ErrUnsupported, "int32")
	_, err = create[float64](t, layout(quantise.Stage(-1)))
	h5test.Fails(t, err, nil, "positive")
	_, err = h5filter.Parse("quantise")
	h5test.Fails(t, err, nil, "bound=0.01")
}

func Example() {
	fmt.Println(h5filter.Parse("quantise,bound=0.01|shuffle|deflate"))
	fmt.Println(h5filter.Parse("40010,0.5d")) // as netCDF's tools take it
	// Output:
	// [quantise,bound=0.01 shuffle deflate,level=4] <nil>
	// [quantise,bound=0.5] <nil>
}
