package filtertest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/h5filter/h5go/h5filter"
)

// roundTrip returns Encode's error, or else what is wrong with the way there and back.
func (k *kit) roundTrip(d *dataset, data []byte) (refusal, violation error) {
	stored := k.call(encode, data, d.params)
	if stored.fault != nil || stored.err != nil {
		return stored.err, stored.fault
	}
	back := k.call(decode, stored.data, d.params)
	if back.err != nil {
		return nil, fmt.Errorf("its own encoding makes Decode fail: %w", back.err)
	}
	if back.fault != nil {
		return nil, back.fault
	}
	return nil, k.compare(d, back.data, data)
}

// wholeTrip is roundTrip for a whole chunk, which Encode may refuse only by declining it.
func (k *kit) wholeTrip(d *dataset, data []byte) (declined bool, violation error) {
	refusal, violation := k.roundTrip(d, data)
	switch {
	case violation != nil && d.lossy:
		return false, violation
	case violation != nil:
		return false, fmt.Errorf("make Decode undo Encode exactly, from the chunk and c.Params alone, "+
			"or else set the filter's Lossy: %w", violation)
	case refusal != nil && !errors.Is(refusal, h5filter.ErrDecline):
		return false, fmt.Errorf("give Encode a form for any data, or refuse the dataset in Setup: %w", refusal)
	}
	return refusal != nil, nil
}

func (k *kit) checkRoundTrip() error {
	encoded := false
	for s := range k.samples() {
		declined, err := k.wholeTrip(s.dataset, s.data)
		if err != nil {
			return fmt.Errorf("%v: %w", s, err)
		}
		encoded = encoded || !declined
	}
	if !encoded {
		return errors.New("nothing was checked, since Encode declines every chunk, even zeros; pass parameters with which it encodes")
	}
	return nil
}

// mayGet reports whether a pipeline can give the filter n bytes that are not a whole chunk.
func (k *kit) mayGet(d *dataset, n int) bool {
	if k.filter.Input == h5filter.WholeElements {
		return n%d.elem.Size == 0
	}
	return k.filter.Input == h5filter.AnyBytes
}

// partialTrip is roundTrip for data of any length, which Encode may refuse.
func (k *kit) partialTrip(d *dataset, data []byte) error {
	if !k.mayGet(d, len(data)) {
		return nil
	}
	if _, err := k.roundTrip(d, data); err != nil {
		return fmt.Errorf("an earlier stage may leave any length, such as %d bytes, so keep the bytes after the last whole element, "+
			"return an error from Encode, or set the filter's Input: %w", len(data), err)
	}
	return nil
}

func (k *kit) checkLengths() error {
	for _, s := range k.few() {
		if _, err := k.roundTrip(s.dataset, s.data); err != nil {
			continue // checkRoundTrip has said so
		}
		const checksum = 4
		size := len(s.data)
		for _, n := range []int{1, 3, max(size-1, 1), size + 1, size + checksum, size + s.elem.Size, 2*size + 1} {
			if err := k.partialTrip(s.dataset, resized(s.data, n)); err != nil {
				return fmt.Errorf("%v: %w", s, err)
			}
		}
	}
	return nil
}

// resized cuts or repeats data, which must not be empty, to n bytes.
func resized(data []byte, n int) []byte { return bytes.Repeat(data, n/len(data)+1)[:n] }

// checkDeterminism encodes each chunk twice, after different chunks.
func (k *kit) checkDeterminism() error {
	samples := slices.Collect(k.samples())
	first := make([][]byte, len(samples))
	for i, s := range samples {
		first[i] = k.call(encode, s.data, s.params).data
	}
	for i, s := range slices.Backward(samples) {
		o := k.call(encode, s.data, s.params)
		if k.hung.Load() {
			return o.fault
		}
		if !bytes.Equal(o.data, first[i]) {
			return fmt.Errorf("%v: Encode gave different bytes the second time; clear reused buffers and tables, "+
				"and keep clocks, random numbers and map order out of the result, or set Config.Nondeterministic", s)
		}
	}
	return nil
}

func (k *kit) checkConcurrency() error {
	// Only chunks that pass on their own can show what company does.
	samples := slices.DeleteFunc(k.few(), func(s *sample) bool {
		return cmp.Or(k.roundTrip(s.dataset, s.data)) != nil
	})
	if err := k.checkSharedResults(samples); err != nil {
		return err
	}
	const goroutines, rounds = 8, 3
	var group errgroup.Group
	for g := range goroutines {
		group.Go(func() error {
			for i := range rounds * len(samples) {
				s := samples[(g+i)%len(samples)]
				if err := cmp.Or(k.roundTrip(s.dataset, s.data)); err != nil {
					return fmt.Errorf("%v: it passes alone, but not beside other calls; keep a call's state in local variables, "+
						"or in a sync.Pool: %w", s, err)
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// checkSharedResults finds, without a race, a result that a later call overwrites.
func (k *kit) checkSharedResults(samples []*sample) error {
	previous := map[direction]outcome{}
	for _, s := range samples {
		data := s.data
		for _, dir := range []direction{encode, decode} {
			o := k.call(dir, data, s.params)
			for earlier, p := range previous {
				if p.data != nil && !bytes.Equal(p.result, p.data) {
					return fmt.Errorf("%s returns a buffer that a later call writes to, perhaps before the result has been copied; "+
						"return c.Data, a slice from c.Alloc or a new slice", earlier)
				}
			}
			previous[dir], data = o, o.data
		}
	}
	return nil
}
