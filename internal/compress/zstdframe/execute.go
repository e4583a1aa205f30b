package zstdframe

import "io"

const (
	// step is how many bytes a fast copy moves at once.
	step = 16
	// slack is how far past the end of literals or a match a fast copy may go.
	slack = 64
)

// An output is a block under construction. The assembly shares its layout.
type output struct {
	dst      []byte // from the start of the frame
	pos      int
	literals []byte // their spare capacity may be read
	used     int    // of the literals
}

// execute carries out any sequence (section 3.1.1.4).
func (o *output) execute(s sequence) error {
	n, length := int(s.literals), int(s.length)
	switch {
	case n > len(o.literals)-o.used:
		return errSequences
	case n+length > len(o.dst)-o.pos:
		return io.ErrShortBuffer
	case s.distance == 0 || uint64(s.distance) > uint64(o.pos+n):
		return errDistance
	}
	copy(o.dst[o.pos:], o.literals[o.used:o.used+n])
	copyMatch(o.dst, o.pos+n, int(s.distance), length)
	o.used += n
	o.pos += n + length
	return nil
}

// executeRoomy is a faster execute. It does nothing, and says so, unless the
// sequence is valid and stays slack away from the ends of both buffers.
func (o *output) executeRoomy(s sequence) bool {
	n, length := int(s.literals), int(s.length)
	dst, match, used := o.dst, o.pos+n, o.used+n
	roomy := used <= len(o.literals) && used+slack <= cap(o.literals) && match+length+slack <= len(dst)
	if !roomy || s.distance == 0 || uint64(s.distance) > uint64(match) {
		return false
	}
	if n <= step {
		*(*[step]byte)(dst[o.pos:]) = [step]byte(o.literals[o.used : o.used+step])
	} else {
		copy(dst[o.pos:], o.literals[o.used:used])
	}
	distance := int(s.distance)
	if length <= step && length <= distance {
		*(*[step]byte)(dst[match:]) = [step]byte(dst[match-distance:])
	} else {
		copyMatch(dst, match, distance, length)
	}
	o.pos, o.used = match+length, used
	return true
}

// finish copies the literals that follow the last sequence.
func (o *output) finish() error {
	rest := o.literals[o.used:]
	if len(rest) > len(o.dst)-o.pos {
		return io.ErrShortBuffer
	}
	o.pos += copy(o.dst[o.pos:], rest)
	return nil
}

// copyMatch repeats length bytes from distance bytes before dst[pos].
func copyMatch(dst []byte, pos, distance, length int) {
	from, end := pos-distance, pos+length
	// Where the match overlaps its source, each copy doubles what the next can take.
	for pos < end {
		pos += copy(dst[pos:end], dst[from:pos])
	}
}

func fill(dst []byte, value byte) {
	switch {
	case value == 0:
		clear(dst)
	case len(dst) > 0:
		dst[0] = value
		copyMatch(dst, 1, 1, len(dst)-1)
	}
}
