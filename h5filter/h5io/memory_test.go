package h5io_test

import (
	"errors"
	"math"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

func dies(t *testing.T, role, words string, env ...string) {
	t.Helper()
	if out, err := testenv.Child(t, role, env...).CombinedOutput(); err == nil || !strings.Contains(string(out), words) {
		t.Errorf("the control %q was not caught: %v\n%s", role, err, out)
	}
}

func TestNoZeroByteAllocation(t *testing.T) {
	switch testenv.Role() {
	case "control":
		Leak(0)
	case "empty things":
		TestScalarAndEmpty(t)
		allocNothing := func(c *h5filter.Chunk) ([]byte, error) {
			_, err := c.Alloc(0)
			return append(c.Data, 1)[:max(len(c.Data), 1)], err
		}
		list := probe(t, allocNothing, allocNothing) // with no parameters
		eachPath(t, func(t *testing.T, path h5io.Option) {
			ds := create[byte](t, h5io.Layout{Shape: []int{1}, Stages: list})
			OK(t, h5io.Write(t.Context(), ds, []byte{5}, path))
			holds(t, ds, []byte{5})
		})
		f, _ := h5filter.Lookup(testID)
		_, err := f.RunEncode(nil, nil, nil)
		OK(t, err)
	default:
		if Library(t); testenv.Sanitized {
			t.Skip("a sanitizer has its own malloc")
		}
		preload := "LD_PRELOAD=" + testenv.ElectricFence(t)
		dies(t, "control", "Allocating 0 bytes", preload)
		testenv.Run(t, testenv.Child(t, "empty things", preload))
	}
}

// The other tests show something under these two checkers only if they are in force.
func TestCheckersCatchTheirControls(t *testing.T) {
	switch testenv.Role() {
	case "overrun":
		Overrun()
		return
	case "pointer":
		StoreGoPointer()
		return
	}
	info, _ := debug.ReadBuildInfo()
	switch settings := info.String(); {
	case strings.Contains(settings, "-asan=true"):
		dies(t, "overrun", "heap-buffer-overflow")
	case strings.Contains(settings, "cgocheck2"):
		dies(t, "pointer", "Go pointer stored into non-Go memory")
	default:
		t.Skip("built with neither -asan nor GOEXPERIMENT=cgocheck2 (see make test-memory)")
	}
}

func TestNoAllocationPerChunk(t *testing.T) {
	if testenv.Sanitized {
		t.Skip("a sanitizer allocates too")
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a collection empties the pools
	const chunk, few, many = 64 << 10, 16, 144       // elements of 4 bytes, so each chunk is a batch
	data := ramp[int32](many * chunk)
	for _, spec := range []string{"shuffle|deflate,level=1|fletcher32", "shuffle|zstd", "lz4", "shuffle|lzf", "bitshuffle", "blosc", "blosc,codec=zstd"} {
		ds := create[int32](t, h5io.Layout{Shape: []int{len(data)}, MaxShape: []int{h5io.Unlimited}, Chunk: []int{chunk}, Stages: stages(t, spec)})
		appender := appendTo[int32](t, ds, h5io.Workers(2))
		allocations := func(chunks int) float64 {
			part, box := data[:chunks*chunk], region(0, chunks*chunk)
			return testing.AllocsPerRun(1, func() {
				OK(t, errors.Join(h5io.Write(t.Context(), ds, part, box, h5io.Workers(2)), appender.Append(part)))
				OK(t, h5io.Read(t.Context(), ds, part, box, h5io.Workers(2)))
				for _, err := range h5io.Blocks[int32](t.Context(), ds, box, h5io.Workers(2)) {
					OK(t, err)
				}
			})
		}
		// How soon the pools are full depends on the scheduler, so the best run
		// counts. One allocation per chunk would show in every run.
		const allowed = (many - few) / 4
		extra := math.Inf(1)
		for try := 0; try < 10 && extra > allowed; try++ {
			extra = allocations(many) - allocations(few)
		}
		if extra > allowed {
			t.Errorf("%s: %v more allocations for %d more chunks", spec, extra, many-few)
		}
		OK(t, ds.Close())
	}
}
