package filtertest_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/filtertest"
	"github.com/h5filter/h5go/internal/registry"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

var invert = h5filter.Filter{ID: 40200, Name: "invert", Encode: Invert, Decode: Invert}

func TestUnusualFiltersPass(t *testing.T) {
	Library(t)
	picky := invert
	picky.Setup = func(ds h5filter.DatasetInfo, params []uint32) ([]uint32, error) {
		if ds.Type.String() != ">float64" || len(ds.Chunk) != 3 || slices.Max(ds.Fill) != 0 || !slices.Equal(params, []uint32{7}) {
			return nil, h5filter.ErrUnsupported
		}
		return params, nil
	}
	declining := invert
	declining.Encode = func(c *h5filter.Chunk) ([]byte, error) {
		if c.Data[0] != 0 {
			return nil, h5filter.ErrDecline
		}
		return Invert(c)
	}
	parallel := invert
	parallel.Encode = func(c *h5filter.Chunk) (out []byte, err error) {
		var wg sync.WaitGroup
		wg.Go(func() {
			if out, err = c.Alloc(len(c.Data)); err == nil {
				inverted, _ := Invert(c)
				copy(out, inverted)
			}
		})
		wg.Wait()
		return out, err
	}
	for name, f := range map[string]h5filter.Filter{"picky": picky, "declining": declining, "parallel": parallel} {
		t.Run(name, func(t *testing.T) { OK(t, filtertest.Check(f, 7)) })
	}
}

func TestRegistryIsLeftAlone(t *testing.T) {
	Library(t)
	never := func(*h5filter.Chunk) ([]byte, error) { return nil, errors.New("the wrong filter ran") }
	Register(t, h5filter.Filter{ID: invert.ID, Name: "other", Encode: never, Decode: never})
	Register(t, h5filter.Filter{ID: 64301, Name: invert.Name, Encode: never, Decode: never}) // the kit's first choice
	before := registry.All()
	errs := make([]error, 4)
	var wg sync.WaitGroup
	for i := range errs {
		wg.Go(func() { errs[i] = filtertest.Check(invert) })
	}
	wg.Wait()
	OK(t, errors.Join(errs...))
	Equal(t, registry.All(), before)
}

func TestViolationsAreJoined(t *testing.T) {
	Library(t)
	f := invert
	f.Setup = func(_ h5filter.DatasetInfo, params []uint32) ([]uint32, error) { return append(params, 1), nil }
	f.Decode = func(c *h5filter.Chunk) ([]byte, error) { return c.Data[1:], nil }
	Fails(t, filtertest.Check(f), h5filter.ErrPanic, "filtertest: setup: ", "filtertest: round trip: ", "filtertest: damage: ", "libhdf5: not checked")
	Fails(t, filtertest.Check(h5filter.Filter{Encode: Invert}), nil, "no Decode")
}

func TestReadOnlyFilter(t *testing.T) {
	Library(t)
	err := filtertest.Check(h5filter.Filter{Decode: Invert})
	Fails(t, err, h5filter.ErrUnsupported, "round trip: not checked", "libhdf5: not checked", "read-only")
	if strings.Contains(err.Error(), "damage") || strings.Contains(err.Error(), "retention") {
		t.Errorf("these checks need no Encode: %v", err)
	}
	careless := func(c *h5filter.Chunk) ([]byte, error) { return c.Data[1:], nil }
	Fails(t, filtertest.Check(h5filter.Filter{Decode: careless}), h5filter.ErrPanic, "damage: ")
}

func TestWhatRunReports(t *testing.T) {
	if role := testenv.Role(); role != "" {
		filtertest.Run(t, map[string]h5filter.Filter{
			"sound": invert, "read-only": {Decode: Invert}, "broken": {Encode: Invert, Decode: Identity},
		}[role])
		return
	}
	Library(t)
	const noLibrary = "H5FILTER_LIBHDF5=/nonexistent/libhdf5.so"
	for _, c := range []struct {
		role   string
		env    []string
		passes bool
		says   string
	}{
		{"sound", nil, true, "--- PASS: TestWhatRunReports/libhdf5"},
		{"broken", nil, false, "--- FAIL: TestWhatRunReports/round_trip"},
		{"read-only", []string{"CI=true"}, true, "--- SKIP: TestWhatRunReports/round_trip"},
		{"sound", []string{noLibrary, "CI="}, true, "--- SKIP: TestWhatRunReports "},
		{"sound", []string{noLibrary, "CI=true"}, false, "no usable libhdf5"},
	} {
		t.Run(fmt.Sprint(c.role, c.env), func(t *testing.T) {
			out, err := testenv.Child(t, c.role, c.env...).CombinedOutput()
			if (err == nil) != c.passes || !bytes.Contains(out, []byte(c.says)) {
				t.Errorf("it ended with %v, and should have said %q:\n%s", err, c.says, out)
			}
		})
	}
}
