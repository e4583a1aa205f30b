package filtertest

import (
	"bytes"
	"fmt"
	"iter"
	"math"
	"runtime/metrics"
	"slices"
)

const (
	// damageLimit is c.Limit() for damaged input: more than any sample needs, and
	// less than most damaged sizes claim.
	damageLimit = 4 << 20
	// greedy is how much Go memory a call must take to count as ignoring that limit.
	greedy = 128 << 20
)

func (k *kit) checkDamage() error {
	for _, s := range k.few() {
		stored := k.stored(s)
		for how, data := range damaged(stored) {
			if err := k.survives(decode, data, s.params); err != nil {
				return fmt.Errorf("%v, %s: %w", s, how, err)
			}
		}
		for params := range damagedParams(s.params) {
			err := k.survives(decode, stored, params)
			if err == nil && !k.readOnly() {
				err = k.survives(encode, s.data, params)
			}
			if err != nil {
				return fmt.Errorf("%v, with the parameters %v, which a file may hold in place of %v: %w", s, params, s.params, err)
			}
		}
	}
	return nil
}

// stored returns a sample's encoding or, where there is none, the sample itself.
func (k *kit) stored(s *sample) []byte {
	if !k.readOnly() {
		if o := k.call(encode, s.data, s.params); o.data != nil {
			return o.data
		}
	}
	return s.data
}

// survives checks a call on bad input, for which any error or result will do.
func (k *kit) survives(dir direction, data []byte, params []uint32) error {
	taken, fault := k.leastAllocation(3, greedy, damageLimit, dir, data, params)
	if fault == nil && taken >= greedy {
		return errGreedy(dir, taken, damageLimit)
	}
	return fault
}

func allocated() uint64 {
	total := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(total)
	return total[0].Value.Uint64()
}

// damaged yields spoiled copies of a chunk, and what was done to each.
//
// The order matters. Flipping one bit of each byte in turn makes a size field
// claim hundreds of megabytes, or so much that make panics, before it claims the
// terabytes for which Go would end the process.
func damaged(chunk []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		places := places(len(chunk))
		for _, mask := range []byte{0x10, 0x01, 0xff} {
			for _, i := range places {
				data := bytes.Clone(chunk)
				data[i] ^= mask
				if !yield(fmt.Sprintf("with byte %d of its %d stored bytes changed to %#02x", i, len(chunk), data[i]), data) {
					return
				}
			}
		}
		for _, n := range places {
			if !yield(fmt.Sprintf("cut to %d of its %d stored bytes", n, len(chunk)), chunk[:n]) {
				return
			}
		}
		_ = yield("with bytes added", slices.Concat(chunk, noise(9))) &&
			yield("overwritten with 0x00", make([]byte, len(chunk))) &&
			yield("overwritten with 0xff", bytes.Repeat([]byte{0xff}, len(chunk)))
	}
}

// places returns the positions to damage: a header, a trailer, and some between.
func places(size int) (list []int) {
	const header, trailer, between = 24, 4, 8
	for i := range size {
		if i < header || i >= size-trailer || i%(size/between) == 0 {
			list = append(list, i)
		}
	}
	return list
}

// damagedParams yields parameters with some missing, or with one changed.
func damagedParams(params []uint32) iter.Seq[[]uint32] {
	return func(yield func([]uint32) bool) {
		const first = 16
		for i := range min(len(params), first) {
			if !yield(params[:i]) {
				return
			}
			for _, value := range []uint32{0, params[i] + 1, 1 << 28, math.MaxUint32} {
				if !yield(slices.Concat(params[:i], []uint32{value}, params[i+1:])) {
					return
				}
			}
		}
	}
}
