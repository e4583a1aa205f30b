package h5filter_test

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/zstd"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// Each of these returns content in memory of another kind.
var returnStyles = map[string]func(c *h5filter.Chunk, content []byte) ([]byte, error){
	"in place or appended": func(c *h5filter.Chunk, content []byte) ([]byte, error) {
		return append(c.Data[:0], content...), nil
	},
	"end of the input": func(c *h5filter.Chunk, content []byte) ([]byte, error) {
		return append(c.Data[max(len(c.Data)-len(content), 0):][:0], content...), nil
	},
	"Go slice": func(_ *h5filter.Chunk, content []byte) ([]byte, error) { return content, nil },
	"Alloc":    func(c *h5filter.Chunk, content []byte) ([]byte, error) { return allocAt(c, content, 0, 0) },
	"middle of an Alloc": func(c *h5filter.Chunk, content []byte) ([]byte, error) {
		return allocAt(c, content, 13, 100)
	},
	"first of many Allocs": func(c *h5filter.Chunk, content []byte) ([]byte, error) {
		out, err := allocAt(c, content, 0, 1)
		for i := 0; i < 20 && err == nil; i++ {
			_, err = c.Alloc(i)
		}
		return out, err
	},
	// libhdf5's allocator would deadlock there.
	"Alloc on another goroutine": func(c *h5filter.Chunk, content []byte) (out []byte, err error) {
		done := make(chan struct{})
		go func() {
			defer close(done)
			out, err = allocAt(c, content, 0, 0)
		}()
		<-done
		return out, err
	},
}

func allocAt(c *h5filter.Chunk, content []byte, before, after int) ([]byte, error) {
	out, err := c.Alloc(before + len(content) + after)
	if err != nil {
		return nil, err
	}
	return append(out[before:before], content...), nil
}

// swapEveryWay passes chunks that shrink, grow and keep their size through each
// style, on write, on read and as the fill chunk.
func swapEveryWay(t *testing.T) {
	const size = 1 << 20
	compressor, _ := h5filter.Lookup(zstd.ID)
	for style, give := range returnStyles {
		for name, transform := range map[string][2]func([]byte, []byte, []uint32) ([]byte, error){
			"zstd":   {compressor.RunEncode, compressor.RunDecode},
			"invert": {filterOf(Invert, Invert).RunEncode, filterOf(Invert, Invert).RunDecode},
			"grow":   {tagger(1).RunEncode, tagger(1).RunDecode},
		} {
			t.Run(style+"/"+name, func(t *testing.T) {
				var funcs [2]h5filter.Func
				for i := range funcs {
					funcs[i] = func(c *h5filter.Chunk) ([]byte, error) {
						content, err := transform[i](nil, c.Data, []uint32{3})
						if err != nil {
							return nil, err
						}
						return give(c, content)
					}
				}
				spec := Spec{Shape: []int{2 * size}, Chunk: []int{size}, NoCache: true, Tune: fillEarly(t, 7)}
				spec.Stages = []h5filter.Stage{Register(t, filterOf(funcs[0], funcs[1]))}
				file, _ := File(t, false)
				ds := spec.Create(t, file, "d")
				holds(t, ds, bytes.Repeat([]byte{7}, 2*size))
				roundTrip(t, ds, append(bytes.Repeat([]byte("0123456789abcdef"), size/16), Noise(size, 1)...))
				if stored, mask := ReadChunk(t, ds, 0); mask != 0 || name == "zstd" && len(stored) > 400 {
					t.Errorf("the first chunk has %d bytes and the mask %d", len(stored), mask)
				}
			})
		}
	}
}

func fillEarly(t testing.TB, value byte) func(ID) {
	return func(list ID) {
		const early = 1
		Must(t, "H5Pset_alloc_time", list, early)
		Must(t, "H5Pset_fill_value", list, Global("H5T_NATIVE_UINT8_g"), &value)
	}
}

func TestSwappingBuffers(t *testing.T) { swapEveryWay(t) }

// The crash that the module exists to prevent.
func TestForeignAllocator(t *testing.T) {
	switch role := testenv.Role(); role {
	case "go":
		swapEveryWay(t)
		return
	case "write", "read", "fill":
		useNaiveFilter(t, role)
		return
	}
	Library(t)
	if testenv.Sanitized {
		t.Skip("a sanitizer has its own malloc")
	}
	preload := "LD_PRELOAD=" + testenv.Skewalloc(t)
	for _, role := range []string{"write", "read", "fill"} {
		testenv.Run(t, testenv.Child(t, role, "LD_PRELOAD="))
		out, err := testenv.Child(t, role, preload).CombinedOutput()
		if err == nil || !strings.Contains(string(out), "FATAL: plain free() of a libhdf5 block") {
			t.Errorf("the naive C filter survived on %s: %v\n%s", role, err, out)
		}
	}
	out := testenv.Run(t, testenv.Child(t, "go", preload))
	if !regexp.MustCompile(`skewalloc: [1-9]\d+ skewed blocks`).MatchString(out) {
		t.Errorf("skewalloc was not in force:\n%s", out)
	}
}

func useNaiveFilter(t *testing.T, role string) {
	spec := Spec{Shape: []int{64}, Chunk: []int{64}, NoCache: true, Stages: []h5filter.Stage{CFilter(t, CNaive)}}
	if role == "fill" {
		spec.Tune = fillEarly(t, 7)
	}
	file, _ := File(t, false)
	switch ds := spec.Create(t, file, "d"); role {
	case "write":
		OK(t, write(ds, Noise(64, 1)))
	case "read":
		WriteChunk(t, ds, []int{0}, 0, Noise(64, 1))
		Must(t, "H5Dclose", ds) // until then, 1.10.5 does not see the chunk
		holds(t, New(t, "H5Dopen2", file, "d", 0), Noise(64, 1))
	}
}

func address(b []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(b))) }

func TestFilterSeesAPrivateExactCopy(t *testing.T) {
	data, calls := Noise(1000, 1), 0
	check := func(c *h5filter.Chunk) ([]byte, error) {
		calls++
		if libraryBuffer := LastSighting().Gave; address(c.Data)-libraryBuffer < 4*1000 {
			return nil, fmt.Errorf("got libhdf5's own buffer")
		}
		if !bytes.Equal(c.Data, data) || cap(c.Data) != len(data) || !slices.Equal(c.Params, []uint32{5, 6}) {
			return nil, fmt.Errorf("got %d bytes, cap %d, and %v", len(c.Data), cap(c.Data), c.Params)
		}
		c.Params[0] = 99
		return c.Data, nil
	}
	stage, spy := Register(t, filterOf(check, check)), CFilter(t, CSpy)
	stage.Params = []uint32{5, 6}
	roundTrip(t, oneChunk(t, len(data), spy, stage, spy), data)
	if calls != 2 {
		t.Errorf("%d calls, want 2", calls)
	}
}

func TestAllocResultIsNotCopied(t *testing.T) {
	const size = 1 << 20
	var given uintptr
	stage := Register(t, filterOf(
		func(c *h5filter.Chunk) ([]byte, error) { return c.Data[:1], nil },
		func(c *h5filter.Chunk) ([]byte, error) {
			out, err := c.Alloc(size)
			given = address(out)
			return out, err
		}))
	roundTrip(t, oneChunk(t, size, CFilter(t, CSpy), stage), make([]byte, size))
	if seen := LastSighting(); seen.Got != given || seen.Size != size || seen.Capacity < size {
		t.Errorf("the next filter saw %+v, want the block at %#x", seen, given)
	}
}

func TestEdgeChunksArriveWhole(t *testing.T) {
	var sizes []int
	stage := Register(t, filterOf(func(c *h5filter.Chunk) ([]byte, error) {
		sizes = append(sizes, len(c.Data))
		return c.Data, nil
	}, Identity))
	file, _ := File(t, false)
	roundTrip(t, Spec{Shape: []int{10}, Chunk: []int{8}, NoCache: true, Stages: []h5filter.Stage{stage}}.Create(t, file, "d"), Noise(10, 1))
	Equal(t, sizes, []int{8, 8})
}

func TestExtremeExpansion(t *testing.T) {
	stage := Register(t, filterOf(
		func(c *h5filter.Chunk) ([]byte, error) { return append(c.Data, make([]byte, 1e6)...), nil },
		func(c *h5filter.Chunk) ([]byte, error) { return c.Data[:16], nil }))
	for _, latest := range []bool{false, true} {
		file, _ := File(t, latest)
		ds := Spec{Shape: []int{32}, Chunk: []int{16}, NoCache: true, Stages: []h5filter.Stage{stage}}.Create(t, file, "d")
		if err := write(ds, Noise(32, 1)); err == nil {
			holds(t, ds, Noise(32, 1))
		} else {
			Fails(t, err, ErrFailed, "chunk size can't be encoded")
		}
	}
}

func TestCopyAndShrinkRunTheFilter(t *testing.T) {
	file, _ := File(t, false)
	data := Noise(100, 1)
	ds := Spec{Shape: []int{100}, MaxShape: []int{-1}, Chunk: []int{64}, NoCache: true,
		Stages: []h5filter.Stage{zstd.Options{}.Stage()}}.Create(t, file, "d")
	OK(t, write(ds, data))
	Must(t, "H5Ocopy", file, "d", file, "copy", 0, 0)
	holds(t, New(t, "H5Dopen2", file, "copy", 0), data)
	Must(t, "H5Dset_extent", ds, []int{30})
	Must(t, "H5Dset_extent", ds, []int{40})
	holds(t, ds, append(data[:30], make([]byte, 10)...))
}
