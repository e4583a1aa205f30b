// Package trial registers filters that put a plugin's host to the test.
package trial

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync/atomic"

	"github.com/h5filter/h5go/h5filter"
)

func init() {
	// The host holds libhdf5's lock while it waits for this function.
	if err := h5filter.Do(func() error { return nil }); !errors.Is(err, h5filter.ErrNoLibrary) {
		panic(fmt.Sprint("Do in an init function returned ", err))
	}
	h5filter.MustRegister(h5filter.Filter{ID: 40100, Name: "busy", Setup: reenter, Encode: busy, Decode: busy})
	h5filter.MustRegister(h5filter.Filter{ID: 40101, Name: "faulty", Setup: refuse, Encode: busy, Decode: fail})
	h5filter.MustRegister(h5filter.Filter{ID: 40102, Name: "readonly", Decode: busy})
	h5filter.MustRegister(h5filter.Filter{ID: 40103, Name: "environment", Setup: tellEnvironment, Decode: busy, Encode: busy})
}

var atInit = os.Getenv("TRIAL")

// tellEnvironment refuses every dataset, and says what it sees of a variable.
func tellEnvironment(h5filter.DatasetInfo, []uint32) ([]uint32, error) {
	now, set := os.LookupEnv("TRIAL")
	return nil, fmt.Errorf("at init <%s>, now <%s> %v", atInit, now, set)
}

// busy inverts the bytes. It needs the whole runtime: goroutines, the collector,
// and a signal to preempt a loop.
func busy(c *h5filter.Chunk) ([]byte, error) {
	var stop atomic.Bool
	defer stop.Store(true)
	done := make(chan []byte)
	go func() {
		out := make([]byte, len(c.Data))
		for i, b := range c.Data {
			out[i] = ^b
		}
		done <- out
		for !stop.Load() {
		}
	}()
	out := <-done
	runtime.GC()
	return out, nil
}

// reenter does what makes an ordinary program call H5Zregister.
func reenter(_ h5filter.DatasetInfo, params []uint32) ([]uint32, error) {
	if _, ok := h5filter.Lookup(40199); !ok {
		h5filter.MustRegister(h5filter.Filter{ID: 40199, Name: "late", Decode: busy})
	}
	return params, h5filter.Do(func() error { return nil })
}

func refuse(ds h5filter.DatasetInfo, params []uint32) ([]uint32, error) {
	if ds.Type.Class == h5filter.ClassFloat {
		return nil, fmt.Errorf("no room for %v", ds.Type)
	}
	return params, nil
}

var nowhere *int

func fail(c *h5filter.Chunk) ([]byte, error) {
	switch c.Params[0] {
	case 1:
		panic("out of cheese")
	case 2:
		*nowhere++
	}
	return nil, errors.New("100%s of the café is closed")
}
