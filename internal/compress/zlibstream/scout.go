package zlibstream

const (
	scoutFactor    = 0x9e3779b185ebca87
	scoutStepBits  = 5  // steps are from 1 to 32 bytes
	scoutShortBits = 10 // few, so that the count of short repeats soon levels off
	scoutLongBits  = 12
	longRepeat     = 16 // bytes; a repeat this long is seldom there by chance
)

// A scout looks thinly through plain bytes for signs that a search would pay. Its
// tables hold the low bits of each hash's last position.
type scout struct {
	short [1 << scoutShortBits]uint16
	long  [1 << scoutLongBits]uint16
	// shortRepeats is how many the last scan met. Noise of few values has many too.
	shortRepeats int
}

// scan reports whether src[pos:end] has long repeats, or many more short ones than
// the last stretch. It also returns the distance of the farthest long one.
func (s *scout) scan(src []byte, pos, end int) (promising bool, farthest int) {
	end = min(end, len(src)-longRepeat)
	shortRepeats, longRepeats := 0, 0
	for pos = max(pos, 1); pos < end; {
		word := load64(src, pos)
		short := &s.short[uint32(word)*shortFactor>>(32-scoutShortBits)]
		distance := linkTo(*short, pos).nearest()
		*short = uint16(pos)
		if (load32(src, pos-distance)^uint32(word))<<8 == 0 {
			shortRepeats++
		}

		hash := word * scoutFactor
		long := &s.long[hash>>(64-scoutLongBits)]
		distance = linkTo(*long, pos).nearest()
		*long = uint16(pos)
		if load64(src, pos-distance) == word && load64(src, pos+8-distance) == load64(src, pos+8) {
			longRepeats++
			farthest = max(farthest, distance)
		}
		// The step depends on the data, so that the scans of a stretch and of its
		// repeat fall in line.
		pos += 1 + int(hash>>32%(1<<scoutStepBits))
	}
	const chance = 8
	promising = longRepeats >= 2 || shortRepeats > s.shortRepeats*3/2+chance
	s.shortRepeats = shortRepeats
	return promising, farthest
}
