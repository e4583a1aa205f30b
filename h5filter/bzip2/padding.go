package bzip2

// A stream ends with endMagic, a checksum, and bits that fill the last byte.
// Nothing in it starts at a whole byte, and nothing records its length.
const (
	endMagic     = 0x177245385090
	endMagicBits = 48
	checksumSize = 4
)

// streamEnd returns the length of the stream that src starts with, or len(src)
// if it finds no end.
func streamEnd(src []byte) int {
	var recent uint64
	for i, b := range src {
		recent = recent<<8 | uint64(b)
		for later := range 8 { // the bits of this byte that follow the magic
			if recent>>later%(1<<endMagicBits) == endMagic {
				return min(i+1+checksumSize, len(src))
			}
		}
	}
	return len(src)
}
