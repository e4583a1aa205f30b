package filtertest

import (
	"fmt"
	"runtime"
	"slices"
	"time"
)

// checkRetention lends the filter memory, and asks the garbage collector whether
// anything still points to it afterwards. It leaves other faults to the other checks.
func (k *kit) checkRetention() error {
	type input struct {
		data   []byte
		params []uint32
	}
	var plain, stored, truncated []input
	lendAll := func(dir direction, inputs []input) (loans []loan) {
		for _, in := range inputs {
			loans = append(loans, k.call(dir, in.data, in.params).loans...)
		}
		return loans
	}
	var first []loan // of the very first calls, which are all that some filters keep
	for s := range k.samples() {
		data := s.data
		if !k.readOnly() {
			o := k.call(encode, s.data, s.params)
			data, first = o.data, append(first, o.loans...)
			plain = append(plain, input{s.data, s.params})
		}
		if data != nil {
			stored = append(stored, input{data, s.params})
			truncated = append(truncated, input{data[:len(data)/2], s.params})
		}
	}
	dir := encode
	what := kept(first, func() []loan { return lendAll(encode, plain) })
	for _, inputs := range [][]input{stored, truncated} {
		if what != "" {
			break
		}
		again := func() []loan { return lendAll(decode, inputs) }
		dir = decode
		what = kept(again(), again)
	}
	switch {
	case what != "":
		return fmt.Errorf("%s keeps %s after it returns, when that memory is freed; copy what must last (bytes.Clone), "+
			"reset any pooled reader or writer that points to it, and wait for goroutines that use it", dir, what)
	case k.hung.Load():
		return fmt.Errorf("a call of Encode or Decode, on a whole or a truncated chunk, %w", k.errHung())
	}
	return nil
}

// kept returns what the filter has kept of some loans, or "". again makes the
// same calls again.
//
// One sighting proves nothing, since a goroutine of the filter's may be on its
// way out. Nor will it do to wait and look again, since a sync.Pool lets go at
// the second collection. So memory counts as kept if it stays, or if it is seen
// after most of several tries.
func kept(loans []loan, again func() []loan) string {
	what := reachable(loans)
	if what == "" {
		return ""
	}
	const tries = 5
	sightings := 0
	for range tries {
		if reachable(again()) != "" {
			sightings++
		}
		if sightings > tries/2 {
			return what
		}
	}
	time.Sleep(100 * time.Millisecond)
	return reachable(loans)
}

func reachable(loans []loan) string {
	runtime.GC()
	if i := slices.IndexFunc(loans, func(l loan) bool { return l.block.Value() != nil }); i >= 0 {
		return loans[i].what
	}
	return ""
}
