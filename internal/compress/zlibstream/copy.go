package zlibstream

import "encoding/binary"

// copyMatch carries out a match of length bytes at dst[pos:]. It may change
// the bytes of dst that follow. The caller has checked that the match lies within dst.
func copyMatch(dst []byte, pos, distance, length int) {
	const step = 32
	from, end := pos-distance, pos+length
	if end+step <= len(dst) {
		switch {
		case distance == 1:
			word := uint64(dst[from]) * 0x0101010101010101
			for ; pos < end; pos += step {
				to := dst[pos : pos+step]
				binary.LittleEndian.PutUint64(to, word)
				binary.LittleEndian.PutUint64(to[8:], word)
				binary.LittleEndian.PutUint64(to[16:], word)
				binary.LittleEndian.PutUint64(to[24:], word)
			}
		case distance >= 16 && length <= 4*step:
			for ; pos < end; pos += 16 {
				*(*[16]byte)(dst[pos : pos+16]) = [16]byte(dst[pos-distance : pos-distance+16])
			}
		}
	}
	// Where the match overlaps its source, each copy doubles what the next can take.
	for pos < end {
		pos += copy(dst[pos:end], dst[from:pos])
	}
}
