//go:build !purego && !noasm

package streamvbyte

import (
	"encoding/binary"

	"golang.org/x/sys/cpu"
)

var useKernels = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT

const (
	groupBytes = 2 * group
	halfBytes  = groupBytes / 2
	// window is the most groups for one call, since assembly cannot be preempted.
	window = 1 << 12
)

// A shuffleTable has a row of byte numbers for each choice of the integers in half a
// group that take two bytes. Bits 0, 2, 4 and 6 of a row's number stand for the
// first four integers, and the odd bits for the others.
type shuffleTable [256][halfBytes]byte

var packTable, unpackTable = makeTables()

func makeTables() (pack, unpack shuffleTable) {
	const zeroByte = 0x80
	for row := range len(pack) {
		pos := 0
		for place := range halfBytes {
			integer, isHigh := place/2, place%2 == 1
			isLong := row>>(integer%4*2+integer/4)&1 == 1
			if isHigh && !isLong {
				unpack[row][place] = zeroByte
				continue
			}
			pack[row][pos] = byte(place)
			unpack[row][place] = byte(pos)
			pos++
		}
	}
	return pack, unpack
}

// encodeSignal packs the whole groups of 16-bit differences at the start of src.
func encodeSignal(keys, data, src []byte) (at cursor) {
	for useKernels {
		groups := min(len(src)/groupBytes-at.index/group, window)
		if groups == 0 {
			break
		}
		at.pos += packGroups(&src[2*at.index], &keys[at.index/4], &data[at.pos], &packTable[0][0], groups, at.previous)
		at.pass(groups, src)
	}
	return at
}

// decodeSignal unpacks whole groups of 16-bit differences, from the start of a
// group on. It stops at a longer integer, and near the end of data.
func decodeSignal(dst, keys, data []byte, at cursor) cursor {
	for useKernels {
		groups := min(len(dst)/groupBytes-at.index/group, (len(data)-at.pos)/groupBytes, window)
		if groups == 0 {
			break
		}
		done, used := unpackGroups(&dst[2*at.index], &keys[at.index/4], &data[at.pos], &unpackTable[0][0], groups, at.previous)
		if done == 0 {
			break
		}
		at.pos += used
		at.pass(done, dst)
	}
	return at
}

// pass moves the cursor's index past groups of values.
func (at *cursor) pass(groups int, values []byte) {
	at.index += groups * group
	at.previous = uint32(binary.LittleEndian.Uint16(values[2*at.index-2:]))
}

// packGroups packs at least one group, and returns the bytes of data that it
// used. It writes up to groupBytes for each.
//
//go:noescape
func packGroups(values, keys, data, table *byte, groups int, previous uint32) (used int)

// unpackGroups is the inverse of packGroups. It stops before a group that has an
// integer of more than two bytes, and reads up to groupBytes for each of the others.
//
//go:noescape
func unpackGroups(values, keys, data, table *byte, groups int, previous uint32) (done, used int)
