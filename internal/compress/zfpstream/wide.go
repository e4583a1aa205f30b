package zfpstream

import "math/bits"

// writeWidePlanes is writePlanes for four dimensions, where a plane has four words.
func writeWidePlanes(buf []byte, w writer, words *[maxBlock]uint64, planes int, end uint) writer {
	var seen uint
	for done := 0; done < planes && w.pos < end; done++ {
		k := uint(63 - done)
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
