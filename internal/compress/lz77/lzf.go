package lz77

import "slices"

// An LZF stream is a row of tokens, each led by a control byte. One below 32 is
// the length, less 1, of the literals that follow. In any other, the top three
// bits are a match's length less 2, to which the next byte is added if they are
// all set; the low five bits and the token's last byte are its distance less 1.
const (
	lzfMaxLiterals   = 32
	lzfMinMatch      = 3
	lzfMaxShortMatch = 8
	lzfMaxMatch      = 264
	lzfWindow        = 8192

	lzfLengthShift  = 5 // in a control byte
	lzfLengthBias   = 2
	lzfLongLength   = 7
	lzfDistanceMask = 1<<lzfLengthShift - 1

	// MaxRatioLZF bounds how many times longer than itself a stream's content is.
	MaxRatioLZF = lzfMaxMatch / 3
)

// LZF has cheap matches and a small window, so it pays to look closely.
var lzfTuning = tuning{hashBytes: lzfMinMatch, tableBits: 14, step: groupSize, patience: 6, maxSkip: 16}

// BoundLZF returns the room that CompressLZF needs for n bytes.
func BoundLZF(n int) int { return n + n/lzfMaxLiterals + 1 }

// CompressLZF writes src as a stream at the start of dst, which must be at least
// BoundLZF(len(src)) long, and returns its length. It may overwrite the rest of dst.
func CompressLZF(dst, src []byte) int { return compressLZF(dst, src, 0) }

// compressLZF writes the tokens for src[start:]. Matches may reach back before that.
func compressLZF(dst, src []byte, start int) int {
	dst = dst[:len(dst):len(dst)][:BoundLZF(len(src)-start)]
	s := newSearch(src, formatLZF, lzfWindow, lzfTuning)
	defer s.release()
	s.startAt(start, 1)
	d := 0
	for {
		literals, m, at := s.next(dst, d)
		d = len(appendLZF(dst[:at], literals, m))
		if m.length == 0 {
			return d
		}
	}
}

func appendLZF(dst, literals []byte, m match) []byte {
	for run := range slices.Chunk(literals, lzfMaxLiterals) {
		dst = append(dst, byte(len(run)-1))
		dst = append(dst, run...)
	}
	high, low := byte((m.distance-1)>>8), byte(m.distance-1)
	for left := m.length; left > 0; {
		n := left
		if n > lzfMaxMatch {
			n = min(lzfMaxMatch, left-lzfMinMatch) // what is left must make a match too
		}
		if n <= lzfMaxShortMatch {
			dst = append(dst, byte(n-lzfLengthBias)<<lzfLengthShift|high, low)
		} else {
			dst = append(dst, lzfLongLength<<lzfLengthShift|high, byte(n-lzfMaxShortMatch-1), low)
		}
		left -= n
	}
	return dst
}
