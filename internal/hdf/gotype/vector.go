package gotype

//go:generate go run -C _gen . -out ../kernels_amd64.s

import (
	"reflect"
	"slices"
)

// This file speeds up the commonest conversions with vector instructions. Each
// has a plain step too, which takes what the kernels leave.

// vectorBytes is how much a kernel rearranges at a time.
const vectorBytes = 16

// streamAlignment is the size of a cache line. Stores that pass the cache by are
// fast only if they fill whole lines.
const streamAlignment = 64

// byteOrder returns the rearrangement that brings numbers into the machine's order.
func byteOrder(size int, swapped bool) *[vectorBytes]byte {
	order := new([vectorBytes]byte)
	for i := range order {
		order[i] = byte(i)
		if swapped {
			order[i] ^= byte(size - 1)
		}
	}
	return order
}

// vectorized returns a step that does what plain does, which converts between two
// formats of number without loss. If their kinds differ, to is in the machine's byte order.
func vectorized(plain step, from, to number) step {
	fromKind, toKind := from.kind, to.kind
	order, groupValues := byteOrder(from.size, from.swapped), 8
	if fromKind == toKind { // only the byte order differs
		fromKind, toKind = reflect.Uint32, reflect.Uint32
		order, groupValues = byteOrder(from.size, true), 8*4/from.size
	}
	return func(r run) error {
		groups := r.count / groupValues
		touching := r.from.stride == from.size && r.to.stride == to.size
		if !useVector || !touching || groups == 0 {
			return plain(r)
		}
		streams := r.streams && uintptr(r.to.first)%streamAlignment == 0
		if !castEights((*byte)(r.to.first), (*byte)(r.from.first), groups, uint(toKind), uint(fromKind), order, streams) {
			return plain(r)
		}
		done := groups * groupValues
		if done == r.count {
			return nil
		}
		r.to, r.from = r.to.moved(done*to.size), r.from.moved(done*from.size)
		r.count -= done
		return plain(r)
	}
}

// A move copies one byte of a source element to the target. Both are offsets.
type move struct{ to, from int }

// maxMoves bounds the size of the values that are described as moves.
const maxMoves = 1 << 10

// copyMoves returns the moves that copy size bytes, or reverse them.
func copyMoves(size int, reversed bool) []move {
	moves := make([]move, size)
	for i := range moves {
		moves[i] = move{to: i, from: i}
		if reversed {
			moves[i].from = size - 1 - i
		}
	}
	return moves
}

// appendMoves appends moves for a value that lies at those offsets.
func appendMoves(list, moves []move, to, from int) []move {
	for _, m := range moves {
		list = append(list, move{to: to + m.to, from: from + m.from})
	}
	return list
}

// A window sets 16 bytes of a target element from 16 of the source. Those that
// it has no move for become zero, even past the element's end.
type window struct {
	order    [vectorBytes]byte
	to, from uint32
}

// none is the source of a byte that no move sets.
const none = -1

// sourcesOf returns, for each byte of a target of size bytes, where it moves from.
func sourcesOf(moves []move, size int) []int {
	sources := slices.Repeat([]int{none}, size)
	for _, m := range moves {
		sources[m.to] = m.from
	}
	return sources
}

// windowsFor returns windows that together fill a target from its sources.
func windowsFor(sources []int) []window {
	size := len(sources)
	var windows []window
	for start := 0; start < size; {
		taken := sources[start:min(start+vectorBytes, size)]
		low, high := spanOf(taken)
		for high-low >= vectorBytes {
			taken = taken[:len(taken)-1]
			low, high = spanOf(taken)
		}
		w := window{to: uint32(start), from: uint32(low)}
		for i := range w.order {
			w.order[i] = 0x80 // which gives zero
			if i < len(taken) && taken[i] != none {
				w.order[i] = byte(taken[i] - low)
			}
		}
		windows = append(windows, w)
		start += len(taken)
	}
	return windows
}

// spanOf returns the least and the greatest of the offsets that are not negative, or zeros.
func spanOf(offsets []int) (low, high int) {
	present := slices.DeleteFunc(slices.Clone(offsets), func(offset int) bool { return offset < 0 })
	if len(present) == 0 {
		return 0, 0
	}
	return slices.Min(present), slices.Max(present)
}

// permuted returns a step for whole records, which touch. It moves the bytes of
// most fields together, and then lets rest, unless it is nil, convert the others.
// It reads and writes up to vectorBytes past the last record.
func permuted(sources []int, rest step) step {
	windows := Bytes(windowsFor(sources))
	return func(r run) error {
		permuteRecords((*byte)(r.to.first), (*byte)(r.from.first), r.to.stride, r.from.stride, r.count, &windows[0], len(windows))
		if rest == nil {
			return nil
		}
		return rest(r)
	}
}
