//go:build linux

package plugin_test

import (
	"math"
	"path/filepath"
	"testing"

	_ "github.com/h5filter/h5go/examples/encrypt"
	_ "github.com/h5filter/h5go/examples/quantise"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

func store[T any](t *testing.T, file *h5io.File, name, spec string, data []T) {
	t.Helper()
	stages, err := h5filter.Parse(spec)
	h5test.OK(t, err)
	ds, err := h5io.CreateDataset[T](file, name, h5io.Layout{Shape: []int{len(data)}, Stages: stages})
	h5test.OK(t, err)
	h5test.OK(t, h5io.Write(t.Context(), ds, data))
}

func TestPythonUsesTheExamples(t *testing.T) {
	const key = "000102030405060708090a0b0c0d0e0f"
	if testenv.Role() != "" { // a child, so that Python does not inherit the key
		field, counts := make([]float64, 4096), make([]int32, 4096)
		for i := range field {
			field[i], counts[i] = math.Sin(float64(i)/100)*50, int32(i/8)
		}
		file, err := h5io.Create(filepath.Join(testenv.Role(), "go.h5"))
		h5test.OK(t, err)
		store(t, file, "lossy", "quantise,bound=0.01|shuffle|deflate", field)
		store(t, file, "secret", "encrypt,key=7", counts)
		h5test.OK(t, file.Close())
		return
	}
	h5test.Library(t)
	s := newStage(t)
	testenv.Run(t, testenv.Child(t, s.dir, "H5_KEY_7="+key))
	for _, env := range pythons {
		t.Run(env, func(t *testing.T) { stage{t, s.dir, s.env}.play(env, "examples", key) })
	}
}
