package zstdframe

import "encoding/binary"

// A sequence says to copy some literals, and then length bytes from distance
// bytes back. Until it is resolved, distance holds the offset that the stream gave.
type sequence struct{ literals, length, distance uint32 }

// A sequenceDecoder decodes a block's stream of sequences. The assembly shares its layout.
type sequenceDecoder struct {
	stream bitReader
	states [3]uint32 // by field
	recent [3]uint32 // the distances last used, newest first
	next   sequence  // where a kernel leaves one that it has read and not carried out
	tables [3]fseTable

	hasTables bool
}

// reset prepares for a new frame.
func (d *sequenceDecoder) reset() {
	d.recent = [3]uint32{1, 4, 8}
	d.hasTables = false
}

// splitCount splits the number of sequences off their section (section 3.1.1.3.2.1).
func splitCount(section region) (count int, rest region, err error) {
	// The first byte says how many the number takes.
	const twoBytes, threeBytes, threeBytesBase = 128, 255, 0x7f00
	src := section.bytes()
	switch {
	case len(src) >= 1 && src[0] < twoBytes:
		return int(src[0]), section.skip(1), nil
	case len(src) >= 2 && src[0] < threeBytes:
		return int(src[0]-twoBytes)<<8 | int(src[1]), section.skip(2), nil
	case len(src) >= 3:
		return threeBytesBase + int(binary.LittleEndian.Uint16(src[1:])), section.skip(3), nil
	}
	return 0, rest, errSequences
}

// The ways in which a block gives a field's table (section 3.1.1.3.2.1).
const (
	modePredefined = iota
	modeRLE        // one symbol only
	modeDescribed
	modeRepeat // that of the block before
)

// readTables reads the three tables at the start of src, and returns the stream after them.
func (d *sequenceDecoder) readTables(src region) (stream region, err error) {
	if src.len() == 0 {
		return src, errTable
	}
	// The byte has two bits for each field, from the top, and two that must be zero.
	modes := src.bytes()[0]
	src = src.skip(1)
	for i, f := range sequenceFields {
		src, err = d.readTable(&d.tables[i], f, modes>>6, src)
		if err != nil {
			return src, err
		}
		modes <<= 2
	}
	if modes != 0 {
		return src, errTable
	}
	d.hasTables = true
	return src, nil
}

func (d *sequenceDecoder) readTable(t *fseTable, f *field, mode uint8, src region) (rest region, err error) {
	switch mode {
	case modePredefined:
		t.log = f.predefined.log
		copy(t.cells[:1<<t.log], f.predefined.cells[:])
	case modeRLE:
		if src.len() == 0 || int(src.bytes()[0]) >= f.symbols {
			return src, errTable
		}
		t.log = 0
		t.cells[0] = f.cells[src.bytes()[0]]
		return src.skip(1), nil
	case modeDescribed:
		return t.read(src, f)
	case modeRepeat:
		if !d.hasTables {
			return src, errTable
		}
	}
	return src, nil
}

// run decodes count sequences (section 3.1.1.3.2.1.2) and carries them out.
func (d *sequenceDecoder) run(out *output, stream region, count int) error {
	if !d.open(stream) {
		return errSequences
	}
	defer d.close()

	// No bits for further states follow the last sequence, so it is read apart.
	left := count - 1
	for left > 0 {
		done, hasNext := runEasySequences(d, out, left)
		left -= done
		if left == 0 {
			break
		}
		if !hasNext {
			d.next = d.resolve(d.readValues())
			d.readStates()
		}
		if d.stream.overrun() {
			return errSequences
		}
		if err := out.execute(d.next); err != nil {
			return err
		}
		left--
	}
	last := d.resolve(d.readValues())
	if !d.stream.finished() {
		return errSequences
	}
	if err := out.execute(last); err != nil {
		return err
	}
	return out.finish()
}

// open reads the first states of a stream.
func (d *sequenceDecoder) open(stream region) (ok bool) {
	d.stream, ok = newBitReader(stream)
	if !ok {
		return false
	}
	for i := range d.states {
		d.states[i] = d.stream.take(uint8(d.tables[i].log))
	}
	return true
}

// close lets go of the stream, since the decoder outlives the caller's memory.
func (d *sequenceDecoder) close() { d.stream.frame = nil }

func (d *sequenceDecoder) cell(field int) cell { return d.tables[field].cell(d.states[field]) }

// readValues reads the extra bits of the sequence that the states stand for.
func (d *sequenceDecoder) readValues() sequence {
	l, o, m := d.cell(literalsField), d.cell(offsetField), d.cell(matchField)
	offset := 1<<o.extra() + d.stream.take(o.extra())
	length := m.base() + d.stream.take(m.extra())
	literals := l.base() + d.stream.take(l.extra())
	return sequence{literals, length, offset}
}

// resolve gives a sequence its distance. It must get each of a frame's, in order.
func (d *sequenceDecoder) resolve(s sequence) sequence {
	s.distance = d.distance(s.distance, s.literals)
	return s
}

// readStates moves the states on to the next sequence.
func (d *sequenceDecoder) readStates() {
	for _, field := range [...]int{literalsField, matchField, offsetField} {
		c := d.cell(field)
		d.states[field] = c.next() + d.stream.take(c.width())
	}
}

// runEasySequencesGeneric reads and carries out up to count sequences, and returns
// how many. It stops before one that a single window does not hold. It also stops
// at one that is not roomy, which it has then read into d.next.
func runEasySequencesGeneric(d *sequenceDecoder, out *output, count int) (done int, hasNext bool) {
	for done = range count {
		s, ok := d.readEasy()
		if !ok {
			return done, false
		}
		if s = d.resolve(s); !out.executeRoomy(s) {
			d.next = s
			return done, true
		}
	}
	return count, false
}

// readEasy is readValues and readStates in one, for a sequence that a single window holds.
func (d *sequenceDecoder) readEasy() (s sequence, ok bool) {
	l, o, m := d.cell(literalsField), d.cell(offsetField), d.cell(matchField)
	total := l.total() + o.total() + m.total()
	if total > windowBits || d.stream.unread < windowBits {
		return s, false
	}
	// What is read last is lowest in the word.
	word := window(d.stream.frame, d.stream.unread) >> 1 >> (63 - total&63)
	d.stream.unread -= int(total)
	offsetStep, word := lowBits(word, o.width())
	matchStep, word := lowBits(word, m.width())
	literalsStep, word := lowBits(word, l.width())
	literals, word := lowBits(word, l.extra())
	length, word := lowBits(word, m.extra())
	offset := 1<<(o.extra()&31) + uint32(word)

	d.states[literalsField] = l.next() + literalsStep
	d.states[offsetField] = o.next() + offsetStep
	d.states[matchField] = m.next() + matchStep
	return sequence{l.base() + literals, m.base() + length, offset}, true
}

// distance returns the distance that an offset stands for, and makes it the
// newest (section 3.1.1.5). Offsets 1 to 3 choose a recent distance. After no
// literals they choose the next older one, and 3 is then one less than the newest.
func (d *sequenceDecoder) distance(offset, literals uint32) uint32 {
	const recentOffsets = 3
	recent := &d.recent
	distance := offset - recentOffsets
	if offset <= recentOffsets {
		age := offset - 1
		if literals == 0 {
			age++
		}
		switch age {
		case 0:
			return recent[0]
		case 1:
			recent[0], recent[1] = recent[1], recent[0]
			return recent[0]
		case 2:
			distance = recent[2]
		default:
			distance = recent[0] - 1
		}
	}
	recent[0], recent[1], recent[2] = distance, recent[0], recent[1]
	return distance
}
