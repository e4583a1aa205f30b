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
	if len(words) == maxBlock {
		return writeWidePlanes(buf, w, (*[maxBlock]uint64)(words), planes, end)
	}
	size := uint(len(words))
	all := lowBits(size)
	var seen uint
	var seenMask uint64
	for k := uint(63); planes > 0 && w.pos < end; k, planes = k-1, planes-1 {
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
	if len(words) == maxBlock {
		return readWidePlanes(buf, pos, (*[maxBlock]uint64)(words), planes, end)
	}
	size := uint(len(words))
	var seen uint
	var seenMask uint64
	done := 0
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

// writeWidePlanes is writePlanes for four dimensions, where a plane has four words.
func writeWidePlanes(buf []byte, w writer, words *[maxBlock]uint64, planes int, end uint) writer {
	var seen uint
	for k := uint(63); planes > 0 && w.pos < end; k, planes = k-1, planes-1 {
		for first := uint(0); first < maxBlock; first += 64 {
			ones := words[first+k]
			if seen > first {
				count := min(seen-first, 64)
				w = w.put(buf, ones&lowBits(count), count)
				ones &^= lowBits(count)
			}
			for ; ones != 0; ones &= ones - 1 {
				place := first + uint(bits.TrailingZeros64(ones))
				w = w.put(buf, 1, 1)
				w = w.padTo(buf, w.pos+place-seen)
				seen = place + 1
				if seen < maxBlock {
					w = w.put(buf, 1, 1)
				}
			}
		}
		if seen < maxBlock {
			w = w.put(buf, 0, 1)
		}
	}
	return w.cutAt(buf, end)
}

// readWidePlanes is readPlanes for four dimensions.
func readWidePlanes(buf []byte, pos uint, words *[maxBlock]uint64, planes int, end uint) (uint, int) {
	var seen uint
	done := 0
	for ; done < planes && pos < end; done++ {
		k := uint(63 - done)
		for first := uint(0); first < seen; first += 64 {
			count := min(seen-first, 64, end-pos)
			words[first+k] = peek(buf, pos) & lowBits(count)
			pos += count
		}
		for seen < maxBlock && pos < end {
			announced := peek(buf, pos)&1 == 1
			pos++
			if !announced {
				break
			}
			most := min(maxBlock-1-seen, end-pos)
			zeros := countZeros(buf, pos, most)
			pos += min(zeros+1, most)
			seen += zeros
			words[seen/64*64+k] |= 1 << (seen % 64)
			seen++
		}
	}
	return pos, done
}

// countZeros returns how many zeros start at pos, up to most.
func countZeros(buf []byte, pos, most uint) uint {
	var zeros uint
	for zeros < most {
		ahead := peek(buf, pos+zeros)
		zeros += uint(bits.TrailingZeros64(ahead))
		if ahead != 0 {
			break
		}
	}
	return min(zeros, most)
}
