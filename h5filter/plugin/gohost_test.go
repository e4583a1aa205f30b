//go:build linux

package plugin_test

import (
	"os"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// The host keeps preempting a loop while the core loads, and afterwards. If the
// core's runtime swallows one of those signals, a collection never ends.
func TestGoHost(t *testing.T) {
	if testenv.Role() == "" {
		s := newStage(t, "H5FILTER_LIBHDF5="+h5test.Library(t).Path)
		child := testenv.Child(t, "host", s.env...)
		s.env = child.Env
		for range 5 {
			s.mentions(s.run(os.Args[0], child.Args[1:]...), "--- PASS")
		}
		return
	}
	var stop atomic.Bool
	defer stop.Store(true)
	go func() {
		for !stop.Load() {
		}
	}()
	go func() {
		for !stop.Load() {
			runtime.GC()
		}
	}()

	file, _ := h5test.File(t, false)
	readBack := func(name string, stage h5filter.Stage) ([]int32, error) {
		if _, ok := h5filter.Lookup(stage.ID); ok {
			t.Fatalf("the host has filter %d itself", stage.ID)
		}
		data := sample()
		ds, err := h5io.CreateDataset[int32](file, name, h5io.Layout{Shape: []int{len(data)}, Stages: []h5filter.Stage{stage}})
		h5test.OK(t, err)
		h5test.OK(t, h5io.Write(t.Context(), ds, data))
		h5test.OK(t, ds.Close())
		ds, err = h5io.OpenDataset(file, name)
		h5test.OK(t, err)
		defer ds.Close()
		clear(data)
		return data, h5io.Read(t.Context(), ds, data)
	}
	got, err := readBack("busy", h5filter.Stage{ID: 40100})
	h5test.OK(t, err)
	h5test.Equal(t, got, sample())
	runtime.GC()

	// Each runtime makes panics of its own faults.
	if _, err := readBack("fault", h5filter.Stage{ID: 40101, Params: []uint32{2}}); err == nil {
		t.Error("a fault in the plugin gave no error")
	}
	defer func() {
		if _, ok := recover().(runtime.Error); !ok {
			t.Error("a fault in the host gave no panic")
		}
	}()
	*nowhere++
}

var nowhere *int
