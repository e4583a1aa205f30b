package filtertest

import (
	"bytes"
	"encoding/binary"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/h5filter/h5go/h5filter"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

type (
	chunk  = h5filter.Chunk
	filter = h5filter.Filter
	info   = h5filter.DatasetInfo
)

func funcs(encode, decode h5filter.Func) filter { return filter{Encode: encode, Decode: decode} }

func withSetup(setup func(info, []uint32) ([]uint32, error)) filter {
	return filter{Encode: Invert, Decode: Invert, Setup: setup}
}

// after returns an Identity that first does something else.
func after(do func(c *chunk)) h5filter.Func {
	return func(c *chunk) ([]byte, error) {
		do(c)
		return c.Data, nil
	}
}

// sized returns a filter that puts a chunk's length before it. Its decoder calls
// onDamage if that is missing or wrong.
func sized(onDamage func(c *chunk, claimed int) ([]byte, error)) filter {
	return funcs(func(c *chunk) ([]byte, error) {
		return append(binary.LittleEndian.AppendUint64(nil, uint64(len(c.Data))), c.Data...), nil
	}, func(c *chunk) ([]byte, error) {
		if len(c.Data) < 8 {
			return onDamage(c, 0)
		}
		if n := int(binary.LittleEndian.Uint64(c.Data)); n != len(c.Data)-8 {
			return onDamage(c, n)
		}
		return c.Data[8:], nil
	})
}

// elementwise returns a filter whose parameter is the size of an element.
func elementwise(encode func(data []byte, size int) []byte) filter {
	f := withSetup(func(ds info, _ []uint32) ([]uint32, error) { return []uint32{uint32(ds.Type.Size)}, nil })
	f.Decode = Identity
	f.Encode = func(c *chunk) ([]byte, error) { return encode(c.Data, int(c.Params[0])), nil }
	return f
}

// forgetsFill subtracts the fill value's first byte, and never adds it again.
func forgetsFill() filter {
	f := withSetup(func(ds info, _ []uint32) ([]uint32, error) { return []uint32{uint32(ds.Fill[0])}, nil })
	f.Decode = Identity
	f.Encode = after(func(c *chunk) {
		if len(c.Params) == 1 {
			c.Data[0] -= byte(c.Params[0])
		}
	})
	return f
}

type brokenFilter struct {
	name   string
	filter filter
	check  string
	says   string
}

func brokenSetups() []brokenFilter {
	var calls atomic.Uint32
	return []brokenFilter{
		{"refuses all", withSetup(func(info, []uint32) ([]uint32, error) { return nil, errors.New("no table given") }),
			"setup", "no table given"},
		{"appends", withSetup(func(_ info, p []uint32) ([]uint32, error) { return append(p, 4), nil }),
			"setup", "turned [4] into [4 4]; it gets its own output"},
		{"refuses its own", withSetup(func(_ info, p []uint32) ([]uint32, error) {
			if len(p) > 0 {
				return nil, errors.New("no parameters, please")
			}
			return []uint32{4}, nil
		}), "setup", "then refused [4]"},
		{"counts datasets", withSetup(func(info, []uint32) ([]uint32, error) { return []uint32{calls.Add(1)}, nil }),
			"setup", "depend on its arguments alone"},
		{"takes two dimensions for granted", withSetup(func(ds info, _ []uint32) ([]uint32, error) { return []uint32{uint32(ds.Chunk[1])}, nil }),
			"setup", "index out of range"},
		{"stores too much", withSetup(func(info, []uint32) ([]uint32, error) { return make([]uint32, 257), nil }),
			"setup", "store the rest in each chunk"},
	}
}

func brokenKeepers(t *testing.T) []brokenFilter {
	keeper := func() func([]byte) {
		var last atomic.Pointer[[]byte]
		return func(data []byte) { last.Store(&data) }
	}
	keepData, keepTail, keepAlloc, keepFirst, keepBad := keeper(), keeper(), keeper(), keeper(), keeper()
	var once sync.Once
	var pool sync.Pool
	return []brokenFilter{
		{"keeps Data", funcs(after(func(c *chunk) { keepData(c.Data) }), Identity), "retention", "Encode keeps c.Data"},
		{"keeps part of Data", funcs(Identity, after(func(c *chunk) { keepTail(c.Data[len(c.Data)/2:]) })), "retention", "Decode keeps c.Data"},
		{"keeps Alloc", funcs(after(func(c *chunk) {
			scratch, _ := c.Alloc(1)
			keepAlloc(scratch)
		}), Identity), "retention", "Encode keeps a slice from c.Alloc"},
		{"keeps its first chunk", funcs(after(func(c *chunk) { once.Do(func() { keepFirst(c.Data) }) }), Identity), "retention", "bytes.Clone"},
		{"pools a reader", funcs(Identity, after(func(c *chunk) { pool.Put(bytes.NewReader(c.Data)) })), "retention", "reset any pooled reader"},
		{"keeps a bad chunk", sized(func(c *chunk, _ int) ([]byte, error) {
			keepBad(c.Data)
			return nil, h5filter.ErrCorrupt
		}), "retention", "Decode keeps c.Data"},
		{"leaves a goroutine", funcs(after(func(c *chunk) {
			if data := c.Data; len(data) == 1 {
				go func() {
					<-t.Context().Done()
					runtime.KeepAlive(data)
				}()
			}
		}), Identity), "retention", "wait for goroutines"},
	}
}

func brokenCodecs() []brokenFilter {
	var stamp, shared atomic.Uint32
	var mu sync.Mutex
	buffer, tooMuch := make([]byte, 1<<20), make([]byte, damageLimit+1)
	return []brokenFilter{
		{"does not undo", funcs(Invert, Identity), "round trip", "make Decode undo Encode"},
		{"counts in 16 bits", funcs(Identity, func(c *chunk) ([]byte, error) { return c.Data[:uint16(len(c.Data))], nil }),
			"round trip", "came back as"},
		{"fails on tiny chunks", funcs(func(c *chunk) ([]byte, error) {
			if len(c.Data) < 4 {
				return nil, errors.New("too short")
			}
			return c.Data, nil
		}, Identity), "round trip", "refuse the dataset in Setup: too short"},
		{"returns nothing", funcs(func(*chunk) ([]byte, error) { return nil, nil }, Identity), "round trip", "returned no bytes"},
		{"declines all", funcs(func(*chunk) ([]byte, error) { return nil, h5filter.ErrDecline }, Identity), "round trip", "declines every chunk"},
		{"calls Goexit", funcs(after(func(*chunk) { runtime.Goexit() }), Identity), "round trip", "return an error instead"},
		{"drops the tail", elementwise(func(data []byte, size int) []byte { return data[:len(data)/size*size] }),
			"lengths", "keep the bytes after the last whole element"},
		{"stamps chunks", funcs(
			func(c *chunk) ([]byte, error) { return binary.BigEndian.AppendUint32(c.Data, stamp.Add(1)), nil },
			func(c *chunk) ([]byte, error) { return c.Data[:max(len(c.Data)-4, 0)], nil }),
			"determinism", "clear reused buffers"},
		{"shares state", funcs(after(func(c *chunk) {
			shared.Store(uint32(c.Data[0]))
			runtime.Gosched()
			c.Data[0] = byte(shared.Load())
		}), Identity), "concurrency", "local variables"},
		{"returns its one buffer", funcs(func(c *chunk) ([]byte, error) {
			mu.Lock()
			defer mu.Unlock()
			return buffer[:copy(buffer, c.Data)], nil
		}, Identity), "concurrency", "Encode returns a buffer that a later call writes to"},
		{"trusts the length", sized(func(c *chunk, n int) ([]byte, error) { return c.Data[8 : 8+n], nil }), "damage", "must check lengths"},
		{"trusts its parameters", elementwise(func(data []byte, _ int) []byte { return data }), "damage", "with the parameters []"},
		{"returns past the limit", sized(func(_ *chunk, n int) ([]byte, error) { return tooMuch[:min(uint(n), damageLimit+1)], nil }),
			"damage", "take the output from c.Alloc"},
		{"allocates what is claimed", sized(func(c *chunk, n int) ([]byte, error) {
			copy(make([]byte, n), c.Data)
			return nil, h5filter.ErrCorrupt
		}), "damage", "compare a size with c.Limit() before make"},
		{"forgets the fill value", forgetsFill(), "libhdf5", "a fill value that is not zero"},
	}
}

func TestBrokenFiltersAreCaught(t *testing.T) {
	Library(t)
	for _, b := range slices.Concat(brokenSetups(), brokenKeepers(t), brokenCodecs()) {
		t.Run(b.name, func(t *testing.T) {
			err := Check(b.filter)
			Fails(t, err, nil, b.says)
			if !strings.HasPrefix(err.Error(), "filtertest: "+b.check+": ") {
				t.Errorf("the first check to fail should be %s: %v", b.check, err)
			}
		})
	}
}

func TestHangsAreCaught(t *testing.T) {
	Library(t)
	for check, hangs := range map[string]func(claimed int) bool{
		"retention": func(claimed int) bool { return claimed == 0 },
		"damage":    func(claimed int) bool { return claimed > 1<<24 },
	} {
		t.Run(check, func(t *testing.T) {
			t.Parallel()
			k, err := newKit(sized(func(_ *chunk, claimed int) ([]byte, error) {
				if hangs(claimed) {
					<-t.Context().Done()
				}
				return nil, h5filter.ErrCorrupt
			}), Config{})
			OK(t, err)
			k.patience = 2 * time.Second
			results := k.runChecks()
			i := slices.IndexFunc(results, func(r result) bool { return r.check == check })
			Fails(t, results[i].err, nil, "has not returned after 2s")
			if slices.ContainsFunc(results[i+1:], func(r result) bool { return !r.skipped }) {
				t.Errorf("checks ran after the hang: %v", results)
			}
		})
	}
}

func TestFuzzInputsFindFaults(t *testing.T) {
	Library(t)
	magic := []byte("magic")
	onMagic := func(do func(c *chunk)) h5filter.Func {
		return after(func(c *chunk) {
			if bytes.HasPrefix(c.Data, magic) {
				do(c)
			}
		})
	}
	for says, f := range map[string]filter{
		"surprise":     funcs(nil, onMagic(func(*chunk) { panic("surprise") })),
		"came back as": funcs(onMagic(func(c *chunk) { c.Data[0]++ }), Identity),
	} {
		k, err := newKit(f, Config{})
		OK(t, err)
		OK(t, k.checkSetup())
		OK(t, k.checkInput([]byte("plain"), 0))
		OK(t, k.checkInput(nil, 65535))
		Fails(t, k.checkInput(magic, 0), nil, says)
	}
}
