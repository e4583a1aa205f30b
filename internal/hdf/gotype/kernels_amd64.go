//go:build !purego && !noasm

package gotype

import "golang.org/x/sys/cpu"

var useVector = cpu.X86.HasAVX2

// castEights converts groups of eight numbers, at least one, if it has a loop for
// their reflect.Kinds, and reports that. First it rearranges every 16 bytes of
// the source by order. From Uint32 to Uint32 it does nothing else. If it streams,
// its stores pass the cache by, and to must be a multiple of streamAlignment.
//
//go:noescape
func castEights(to, from *byte, groups int, toKind, fromKind uint, order *[16]byte, streams bool) bool

// permuteRecords applies a list of windows, in order, to each of count records, at least one.
//
//go:noescape
func permuteRecords(to, from *byte, toSize, fromSize, count int, windows *byte, windowBytes int)
