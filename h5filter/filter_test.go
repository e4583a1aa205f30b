package h5filter_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/zstd"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

var errBoom = errors.New("boom")

const testID = 40100

func filterOf(encode, decode h5filter.Func) h5filter.Filter {
	return h5filter.Filter{ID: testID, Name: "probe", Encode: encode, Decode: decode}
}

func setLimit(t *testing.T, n int) {
	previous := h5filter.SetMaxChunkSize(n)
	t.Cleanup(func() { h5filter.SetMaxChunkSize(previous) })
}

// oneChunk creates a dataset of n bytes in one chunk, whose filters run within each call.
func oneChunk(t testing.TB, n int, stages ...h5filter.Stage) ID {
	t.Helper()
	file, _ := File(t, false)
	return Spec{Shape: []int{n}, Chunk: []int{n}, Stages: stages, NoCache: true}.Create(t, file, "d")
}

func write(ds ID, data []byte) error { return h5filter.Do(func() error { return Write(ds, data) }) }

func read(ds ID, n int) ([]byte, error) {
	data := make([]byte, n)
	return data, h5filter.Do(func() error { return Read(ds, data) })
}

func holds(t testing.TB, ds ID, want []byte) {
	t.Helper()
	got, err := read(ds, len(want))
	OK(t, err)
	Equal(t, got, want)
}

func roundTrip(t testing.TB, ds ID, data []byte) {
	t.Helper()
	OK(t, write(ds, data))
	holds(t, ds, data)
}

func TestRegisterRefuses(t *testing.T) {
	Register(t, filterOf(Identity, Identity))
	for want, f := range map[string]h5filter.Filter{
		"already has this id":   {ID: testID, Name: "other", Decode: Identity},
		"already has this name": {ID: testID + 1, Name: "PROBE", Decode: Identity},
		"libhdf5's own":         {ID: 255, Name: "low", Decode: Identity},
		"no Decode":             {ID: testID + 1, Name: "blind", Encode: Identity},
		"reserved":              {ID: testID + 1, Name: "Shuffle", Decode: Identity},
	} {
		Fails(t, h5filter.Register(f), nil, want)
	}
	for _, name := range []string{"", "123", "two words", "a|b", "a,b", "a=b", "a\x00", "a\n", strings.Repeat("x", 64)} {
		Fails(t, h5filter.Register(h5filter.Filter{ID: testID + 1, Name: name, Decode: Identity}), nil, "one word")
	}
	if _, ok := h5filter.Lookup(testID + 1); ok {
		t.Error("a refused filter was registered")
	}
	defer func() { Fails(t, recover().(error), nil, "already has this id") }()
	h5filter.MustRegister(filterOf(nil, Identity))
}

func TestUnregister(t *testing.T) {
	OK(t, h5filter.Register(filterOf(Invert, Invert)))
	ds := oneChunk(t, 8, h5filter.Stage{ID: testID})
	Fails(t, h5filter.Unregister(testID), nil, "close the datasets")
	roundTrip(t, ds, Noise(8, 1))
	Must(t, "H5Dclose", ds)
	OK(t, h5filter.Unregister(testID))
	Fails(t, h5filter.Unregister(testID), h5filter.ErrUnknownFilter)
	Fails(t, h5filter.Unregister(0), h5filter.ErrUnknownFilter)
	Fails(t, h5filter.Apply(Spec{}.List(t), h5filter.Stage{ID: testID}), h5filter.ErrUnknownFilter)

	// The id now runs the new functions.
	ds = oneChunk(t, 3, Register(t, filterOf(Identity, Identity)))
	roundTrip(t, ds, []byte("abc"))
	stored, _ := ReadChunk(t, ds, 0)
	Equal(t, stored, []byte("abc"))
}

// tagger appends a byte, and checks that it gets its own back.
func tagger(i int) h5filter.Filter {
	return h5filter.Filter{
		ID: h5filter.ID(41000 + i), Name: fmt.Sprint("tag", i),
		Encode: func(c *h5filter.Chunk) ([]byte, error) { return append(c.Data, byte(i)), nil },
		Decode: func(c *h5filter.Chunk) ([]byte, error) {
			if data, ok := bytes.CutSuffix(c.Data, []byte{byte(i)}); ok {
				return data, nil
			}
			return nil, h5filter.ErrCorrupt
		},
	}
}

func TestEverySlotReachesItsOwnFilter(t *testing.T) {
	const slots, builtIn = 128, 1
	var stages []h5filter.Stage
	for i := range slots - builtIn {
		stages = append(stages, Register(t, tagger(i)))
	}
	Fails(t, h5filter.Register(tagger(slots)), nil, "128", "limit")
	for first := 0; first < len(stages); first += 32 {
		pipeline, want := stages[first:min(first+32, len(stages))], []byte("x")
		for i := range pipeline {
			want = append(want, byte(first+i))
		}
		ds := oneChunk(t, 1, pipeline...)
		roundTrip(t, ds, []byte("x"))
		stored, _ := ReadChunk(t, ds, 0)
		Equal(t, stored, want)
	}
}

func TestRegisterAndUseFromManyGoroutines(t *testing.T) {
	file, _ := File(t, false)
	space := New(t, "H5Screate_simple", 1, []int{64}, nil)
	// These are bare calls, so they must be over before the goroutines start.
	lists := make([]ID, 16)
	for g := range lists {
		lists[g] = Spec{Chunk: []int{16}, Stages: []h5filter.Stage{{ID: tagger(g).ID}, zstd.Options{}.Stage()}}.List(t)
	}
	var all sync.WaitGroup
	for g, list := range lists {
		all.Go(func() {
			for round := range 5 {
				data, back := Noise(64, byte(g)), make([]byte, 64)
				err := errors.Join(h5filter.Register(tagger(g)), h5filter.Do(func() error {
					ds := Open("H5Dcreate2", file, fmt.Sprint(g, "-", round), Global("H5T_NATIVE_UINT8_g"), space, 0, list, 0)
					return errors.Join(Write(ds, data), Status("H5Dflush", ds), Read(ds, back), Status("H5Dclose", ds))
				}), h5filter.Unregister(tagger(g).ID))
				if err != nil || !bytes.Equal(data, back) {
					t.Errorf("goroutine %d: %v, or other data", g, err)
				}
			}
		})
	}
	all.Wait()
}

func TestRunCopiesAndAppends(t *testing.T) {
	f := filterOf(func(c *h5filter.Chunk) ([]byte, error) {
		if cap(c.Data) != len(c.Data) {
			return nil, errors.New("spare capacity")
		}
		c.Params[0]++
		return Invert(c)
	}, Invert)
	data, params := make([]byte, 2, 8), []uint32{7}
	got, err := f.RunEncode([]byte{1}, data, params)
	OK(t, err)
	Equal(t, got, []byte{1, 0xff, 0xff})
	Equal(t, data, []byte{0, 0})
	Equal(t, params, []uint32{7})
	got, err = f.RunDecode(nil, got[1:], nil)
	OK(t, err)
	Equal(t, got, data)

	_, err = filterOf(nil, Invert).RunEncode(nil, data, nil)
	Fails(t, err, h5filter.ErrUnsupported, "read-only")
	_, err = filterOf(Invert, nil).RunDecode(nil, data, nil)
	Fails(t, err, h5filter.ErrUnsupported, "no Decode")
}

func TestLookupRunsBuiltInFilters(t *testing.T) {
	f, ok := h5filter.Lookup(zstd.ID)
	if !ok || f.Name != "zstd" {
		t.Fatalf("got %v, %v", f, ok)
	}
	params, err := f.Setup(h5filter.DatasetInfo{Chunk: []int{100}, Type: h5filter.Type{Size: 1}}, nil)
	OK(t, err)
	Equal(t, params, []uint32{3})
	frame, err := f.Encode(&h5filter.Chunk{Data: make([]byte, 100), Params: params})
	OK(t, err)
	data, err := f.RunDecode(nil, frame, params)
	OK(t, err)
	Equal(t, data, make([]byte, 100))
}

func TestAlloc(t *testing.T) {
	setLimit(t, 1000)
	if h5filter.SetMaxChunkSize(0) != 1000 || h5filter.SetMaxChunkSize(-1) != 1000 {
		t.Error("a limit that is not positive was taken")
	}
	var kept *h5filter.Chunk
	check := func(c *h5filter.Chunk) ([]byte, error) {
		kept = c
		_, tooLarge := c.Alloc(1001)
		_, negative := c.Alloc(-1)
		empty, err := c.Alloc(0)
		if !errors.Is(tooLarge, h5filter.ErrTooLarge) || negative == nil || err != nil || len(empty) != 0 || c.Limit() != 1000 {
			return nil, fmt.Errorf("got %w, %w, %w and the limit %d", tooLarge, negative, err, c.Limit())
		}
		out, err := c.Alloc(1000)
		if cap(out) != 1000 || !bytes.Equal(out, make([]byte, 1000)) {
			return nil, errors.New("not zeroed, or with spare capacity")
		}
		copy(out, Noise(1000, 1)) // for the next call to find, if memory were not zeroed
		return c.Data, err
	}
	_, err := check(&h5filter.Chunk{})
	OK(t, err)
	ds := oneChunk(t, 10, Register(t, filterOf(check, check)))
	roundTrip(t, ds, Noise(10, 1))
	_, err = kept.Alloc(1)
	Fails(t, err, nil, "has returned")
	if kept.Data != nil {
		t.Error("a kept Chunk still points at freed memory")
	}
}

func TestErrorText(t *testing.T) {
	for want, e := range map[string]*h5filter.Error{
		`h5filter: decode dataset "/a\n" chunk [0 128]: filter 32004 (lz\x1b4): boom`: {
			Op: "decode", Filter: 32004, Name: "lz\x1b4", Dataset: "/a\n", Chunk: []int{0, 128}, Err: errBoom},
		"h5filter: read: filter 9: boom": {Op: "read", Filter: 9, Err: errBoom},
		"h5filter: read: boom":           {Op: "read", Err: errBoom},
	} {
		if e.Error() != want || !errors.Is(e, errBoom) {
			t.Errorf("got %s, want %s", e, want)
		}
	}
}
