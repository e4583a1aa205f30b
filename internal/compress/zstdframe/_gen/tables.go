package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

const vector = 16

// One block of constants has two tables, so that one register reaches both. A row
// is a shuffle of the bytes of a vector, and a second vector.
const (
	rowShift  = 5
	rowSecond = vector

	// A row for each offset from 1 to firstNew, first with literals and then without.
	movesTable = 0
	// A row for each distance from 0 to a vector.
	patternsTable = 2 * firstNew << rowShift
)

// A vector holds the three recent distances and a new offset.
const (
	newOffset = 3 // its place in the vector
	firstNew  = 4 // the least offset that chooses no recent distance
)

type row struct {
	shuffle [vector]uint8
	second  uint32 // the rest of that vector is zero
}

// move returns the row that puts the given places of the vector first, and adds to the newest.
func move(addend int32, from ...uint8) row {
	r := row{second: uint32(addend)}
	for i := range 4 * len(from) {
		r.shuffle[i] = 4*from[i/4] + uint8(i%4)
	}
	return r
}

// pattern returns the row that repeats so many bytes across a vector. Its second
// part is the longest step that is a multiple of them.
func pattern(distance int) row {
	r := row{second: uint32(vector - vector%distance)}
	for i := range r.shuffle {
		r.shuffle[i] = uint8(i % distance)
	}
	return r
}

func constants() Mem {
	newest, second, third, nearer := move(0, 0, 1, 2), move(0, 1, 0, 2), move(0, 2, 0, 1), move(-1, 0, 0, 1)
	fresh := move(1-firstNew, newOffset, 0, 1)
	rows := []row{newest, second, second, third, third, nearer, fresh, fresh}
	for distance := range vector + 1 {
		rows = append(rows, pattern(max(distance, 1)))
	}

	block := GLOBL("constants", RODATA|NOPTR)
	for i, r := range rows {
		words := [4]uint64{rowSecond / 8: uint64(r.second)}
		for j, from := range r.shuffle {
			words[j/8] |= uint64(from) << (j % 8 * 8)
		}
		for j, word := range words {
			DATA(i<<rowShift+8*j, U64(word))
		}
	}
	return block
}
