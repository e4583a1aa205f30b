package zfpstream

import "math/bits"

// A coefficient is "seen" once it, or a later one, has had a 1. A plane starts
// with the bits of the seen coefficients, as they are. Then comes, for each 1
// among the others, a 1 that announces it, the zeros before it, and that 1 itself,
// which is left out for the last coefficient. A 0 ends the plane, unless all are seen.
//
// A block may be cut off anywhere. If that is among the zeros before an announced
// 1, the reader puts the 1 where it stopped.

// writePlanes writes that many planes from the top, cut off at the position end.
func writePlanes(buf []byte, w writer, words []uint64, planes int, end uint) writer {
	switch len(words) {
	case narrowBlock:
		return writeNarrowPlanes(buf, w, (*[narrowBlock]uint64)(words), planes, end)
	case maxBlock:
		return writeWidePlanes(buf, w, (*[maxBlock]uint64)(words), planes, end)
	}
	size := uint(len(words))
	all := lowBits(size)
	var seen uint
	var seenMask uint64
	for done := 0; done < planes && w.pos < end; done++ {
		k := uint(63 - done)
		word := k & (size - 1)
		plane := words[word] >> ((k - word) % 64) & all
		known := plane & seenMask
		if known == plane {
			w = w.put(buf, known, min(seen+1, size))
			continue
		}
		w = w.put(buf, known, seen)
		for ones := plane ^ known; ones != 0; ones &= ones - 1 {
			place := uint(bits.TrailingZeros64(ones))
			zeros := place - seen
			seen = place + 1
			if seen == size {
				w = w.put(buf, 1, zeros+1)
			} else {
				w = w.put(buf, 1|2<<(zeros%64), zeros+2)
			}
		}
		if seen < size {
			w = w.put(buf, 0, 1)
		}
		seenMask = lowBits(seen)
	}
	return w.cutAt(buf, end)
}

// readPlanes is the inverse of writePlanes, into words that are zero. It returns
// the new position, and how many planes it came to.
func readPlanes(buf []byte, pos uint, words []uint64, planes int, end uint) (uint, int) {
	var seen uint
	done := 0
	switch len(words) {
	case narrowBlock:
		pos, done, seen = readNarrowPlanes(buf, pos, (*[narrowBlock]uint64)(words), planes, end)
	case maxBlock:
		return readWidePlanes(buf, pos, (*[maxBlock]uint64)(words), planes, end)
	}
	size := uint(len(words))
	seenMask := lowBits(seen)
	for ; done < planes && pos < end; done++ {
		ahead := peek(buf, pos)
		plane := ahead & seenMask
		if pos+seen > end {
			plane &= lowBits(end - pos)
		}
		pos += seen
		announced := ahead>>(seen%64)&1 == 1
		for seen < size && pos < end {
			pos++
			if !announced {
				break
			}
			ahead = peek(buf, pos)
			most := min(size-1-seen, end-pos)
			zeros := uint(bits.TrailingZeros64(ahead | 1<<(most%64)))
			pos += min(zeros+1, most)
			seen += zeros
			plane |= 1 << (seen % 64)
			seenMask = 2<<(seen%64) - 1
			seen++
			announced = ahead>>(zeros%64)&2 != 0
		}
		k := uint(63 - done)
		word := k & (size - 1)
		words[word] |= plane << ((k - word) % 64)
	}
	return min(pos, end), done
}
