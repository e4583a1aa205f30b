package filtertest

import (
	"fmt"
	"math"
	"slices"

	"github.com/h5filter/h5go/internal/codec"
)

const mebibyte = 1 << 20

// enlarged returns a dataset like one that Setup has taken, whose chunks are that
// one's stacked to just over size bytes. It is nil if Setup takes none.
func (k *kit) enlarged(size int) (larger, original *dataset) {
	if 2*size > codec.Limit() {
		return nil, nil
	}
	// The later shapes are the more elaborate, and real data is mostly wide numbers.
	var numbers, others []*dataset
	for _, d := range slices.Backward(k.datasets) {
		if isNumber(d.elem.Type) && d.elem.Size > 1 {
			numbers = append(numbers, d)
		} else {
			others = append(others, d)
		}
	}
	for _, d := range slices.Concat(numbers, others) {
		larger := &dataset{elem: d.elem, shape: stacked(d.shape, size/d.size()+1), authors: d.authors}
		refusal, fault := k.prepare(larger)
		if refusal == nil && fault == nil {
			return larger, d
		}
	}
	return nil, nil
}

// checkLargeChunks makes round trips with chunks of the sizes that real files have.
func (k *kit) checkLargeChunks() error {
	for _, size := range []int{mebibyte, 4 * mebibyte} {
		d, original := k.enlarged(size)
		if d == nil {
			k.note = fmt.Sprintf("Setup or the size limit refuses chunks of %d MiB", size/mebibyte)
			return nil
		}
		switch {
		case d.authors:
			d.add("your sample, repeated", resized(original.samples[0].data, d.size()))
		case size == mebibyte:
			d.add("noise", noise(d.size()))
		case isNumber(d.elem.Type):
			d.add("a noisy wave", wave(d.size(), d.elem.Type))
		default:
			d.add("a ramp", ramp(d.size(), d.elem.Type))
		}
		s := d.samples[0]
		if _, err := k.wholeTrip(d, s.data); err != nil {
			return fmt.Errorf("%v: %w", s, err)
		}
	}
	return nil
}

// checkLimit gives Decode a small, valid chunk that decodes to far more than the
// limit. A file can always hold one, and Decode must stop early.
func (k *kit) checkLimit() error {
	small, stored := k.storedZeros(mebibyte / 16)
	if stored != nil && len(stored) > small.size()/2 {
		k.note = "the filter does not shrink zeros, so the limit on its input bounds its output"
		return nil
	}
	// What the decoder needs for itself, such as a window, does not count.
	var overhead uint64
	if stored != nil {
		overhead, _ = k.leastAllocation(3, 0, codec.Limit(), decode, stored, small.params)
	}

	d, bomb := k.storedZeros(32 * mebibyte)
	if bomb == nil {
		k.note = "the filter takes no chunk of 32 MiB, so only damaged chunks have met the limit"
		return nil
	}
	limit := max(mebibyte, len(bomb))
	allowed := overhead + uint64(max(d.size()*3/4, 4*limit))
	taken, fault := k.leastAllocation(5, allowed, limit, decode, bomb, d.params)
	if fault == nil && taken >= allowed {
		fault = errGreedy(decode, taken, limit)
	}
	if fault != nil {
		return fmt.Errorf("%d stored bytes of zeros, as %v: %w; for a stream codec, use h5filter.DecodeWith", len(bomb), d, fault)
	}
	return nil
}

// storedZeros returns the encoding of just over size zeros, or nil.
func (k *kit) storedZeros(size int) (*dataset, []byte) {
	d, _ := k.enlarged(size)
	if d == nil {
		return nil, nil
	}
	return d, k.call(encode, make([]byte, d.size()), d.params).data
}

// leastAllocation returns how much Go memory a call takes. The count is the whole
// process's, so it tries again until the count is below enough.
func (k *kit) leastAllocation(tries int, enough uint64, limit int, dir direction, data []byte, params []uint32) (least uint64, fault error) {
	least = math.MaxUint64
	for range tries {
		before := allocated()
		fault = k.callWithin(limit, dir, data, params).fault
		least = min(least, allocated()-before)
		if fault != nil || least < enough {
			break
		}
	}
	return least, fault
}

func errGreedy(dir direction, taken uint64, limit int) error {
	return fmt.Errorf("%s allocated %d MiB when c.Limit() was %d MiB; get memory from c.Alloc, "+
		"or compare a size with c.Limit() before make", dir, taken/mebibyte, limit/mebibyte)
}
