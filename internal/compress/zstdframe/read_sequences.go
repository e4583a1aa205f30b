package zstdframe

import (
	"encoding/binary"
	"io"
	"math/bits"
)

// A cell is one state of a field's table.
type cell struct {
	base         uint32 // plus extra bits, it is the field's value
	next         uint16 // plus width bits, it is the next state
	extra, width uint8
}

type fseDecoder struct {
	log   int
	cells [1 << maxTableLog]cell
}

func (t *fseDecoder) build(d *distribution, f *field) {
	t.log = d.log
	var ranks [maxSymbols]uint32
	for symbol := range d.n {
		ranks[symbol] = d.states(symbol)
	}
	var symbols [1 << maxTableLog]uint8
	for state, symbol := range d.spread(&symbols) {
		symbol %= maxSymbols
		rank := ranks[symbol]
		ranks[symbol]++
		width := uint8(d.log + 1 - bits.Len32(rank))
		t.cells[state] = cell{f.base[symbol], uint16(rank<<(width&15) - 1<<(d.log&15)), f.extra[symbol], width}
	}
}

var predefinedDecoders = func() (tables [3]fseDecoder) {
	for i, f := range fields {
		tables[i].build(f.predefined, f)
	}
	return tables
}()

// A sequenceReader is the state of a block's stream of sequences. The assembly
// shares its layout.
//
// The stream is read backwards, eight bytes at a time. Those may begin before it
// does, in the headers of its frame, which are longer than that.
type sequenceReader struct {
	unread int // the bits of the frame before this one are still to be read
	end    int // what unread was after the last sequence's values
	states [3]uint32
	recent [3]uint32
	tables [3]fseDecoder
}

type sequenceDecoder struct {
	sequenceReader
	hasTables bool
	batch     [256]sequence
}

func (d *sequenceDecoder) reset() { d.recent, d.hasTables = firstOffsets, false }

// splitCount splits the number of sequences off their section.
func splitCount(src []byte) (count int, rest []byte, err error) {
	switch {
	case len(src) >= 1 && src[0] < 128:
		return int(src[0]), src[1:], nil
	case len(src) >= 2 && src[0] < 255:
		return int(src[0]-128)<<8 | int(src[1]), src[2:], nil
	case len(src) >= 3:
		return longCount + int(binary.LittleEndian.Uint16(src[1:])), src[3:], nil
	}
	return 0, nil, errSequences
}

// readTables reads the three tables at the start of src, and returns the stream after them.
func (d *sequenceDecoder) readTables(src []byte) (stream []byte, err error) {
	if len(src) == 0 || src[0]&3 != 0 {
		return nil, errTable
	}
	modes, src := src[0], src[1:]
	for i, f := range fields {
		switch t := &d.tables[i]; modes >> (6 - 2*i) & 3 {
		case modePredefined:
			t.log = predefinedDecoders[i].log
			copy(t.cells[:1<<t.log], predefinedDecoders[i].cells[:])
		case modeRLE:
			if len(src) == 0 || int(src[0]) >= f.symbols {
				return nil, errTable
			}
			t.log, t.cells[0], src = 0, cell{base: f.base[src[0]], extra: f.extra[src[0]]}, src[1:]
		case modeDescribed:
			var described distribution
			if src, err = described.read(src, f.maxLog, f.symbols); err != nil {
				return nil, err
			}
			t.build(&described, f)
		case modeRepeat:
			if !d.hasTables {
				return nil, errTable
			}
		}
	}
	d.hasTables = true
	return src, nil
}

// run decodes count sequences from frame[start:] and carries them out at
// dst[pos:]. It returns the new position.
func (d *sequenceDecoder) run(dst []byte, pos int, literals, frame []byte, start, count int) (_ int, err error) {
	last := len(frame) - 1
	if start > last || frame[last] == 0 {
		return 0, errSequences
	}
	d.unread = 8*last + bits.Len8(frame[last]) - 1
	w := load(frame, d.unread)
	for i := range d.states {
		w, d.states[i] = w.take(uint8(d.tables[i].log))
	}
	d.unread = w.unread()

	for count > 0 {
		batch := d.batch[:min(count, len(d.batch))]
		count -= len(batch)
		if !readSequences(&d.sequenceReader, batch, frame) || d.end < 8*start {
			return 0, errSequences
		}
		if pos, literals, err = execute(dst, pos, literals, batch); err != nil {
			return 0, err
		}
	}
	if d.end != 8*start {
		return 0, errSequences
	}
	if len(literals) > len(dst)-pos {
		return 0, io.ErrShortBuffer
	}
	return pos + copy(dst[pos:], literals), nil
}

// A window holds the next windowBits or more of a stream, in the low left bits of word.
type window struct {
	word        uint64
	first, left int // first is the place in the frame of the word's lowest bit
}

const windowBits = 56

func load(frame []byte, unread int) window {
	first := unread&^7 - windowBits
	return window{binary.LittleEndian.Uint64(frame[first>>3:]), first, unread - first}
}

func (w window) take(n uint8) (window, uint32) {
	w.left -= int(n)
	return w, uint32(w.word >> (w.left & 63) & (1<<(n&63) - 1))
}

func (w window) unread() int { return w.first + w.left }

// stateBits is the most that the three states take from one sequence to the next.
const stateBits = 9 + 9 + 8

// readSequencesGeneric fills batch, or reports that the frame has run out.
func readSequencesGeneric(r *sequenceReader, batch []sequence, frame []byte) bool {
	for i := range batch {
		if r.unread < windowBits {
			return false
		}
		l := &r.tables[literalsField].cells[r.states[literalsField]%(1<<maxTableLog)]
		o := &r.tables[offsetField].cells[r.states[offsetField]%(1<<maxTableLog)]
		m := &r.tables[matchField].cells[r.states[matchField]%(1<<maxTableLog)]
		w, offset := load(frame, r.unread).take(o.extra)
		w, length := w.take(m.extra)
		if w.left < int(l.extra)+stateBits {
			if w.unread() < windowBits {
				return false
			}
			w = load(frame, w.unread())
		}
		w, literals := w.take(l.extra)
		literals += l.base
		batch[i] = sequence{Literals: literals, Length: m.base + length, Distance: r.distance(o.base+offset, literals)}
		r.end = w.unread()

		w, step := w.take(l.width)
		r.states[literalsField] = uint32(l.next) + step
		w, step = w.take(m.width)
		r.states[matchField] = uint32(m.next) + step
		w, step = w.take(o.width)
		r.states[offsetField] = uint32(o.next) + step
		r.unread = w.unread()
	}
	return true
}

// distance is the inverse of sequenceEncoder.offsetValue. One case more exists:
// with no literals, 3 stands for one less than the newest distance.
func (r *sequenceReader) distance(value, literals uint32) uint32 {
	recent, distance := &r.recent, value-3
	if value <= 3 {
		switch value - min(literals, 1) {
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

// execute carries out a batch at dst[pos:], and returns the new position and the literals left.
func execute(dst []byte, pos int, literals []byte, batch []sequence) (int, []byte, error) {
	done, pos, used := executeRoomy(dst, pos, literals, batch)
	literals = literals[used:]
	for _, s := range batch[done:] {
		n, length := int(s.Literals), int(s.Length)
		switch {
		case n > len(literals):
			return 0, nil, errSequences
		case n+length > len(dst)-pos:
			return 0, nil, io.ErrShortBuffer
		case s.Distance == 0 || uint64(s.Distance) > uint64(pos+n):
			return 0, nil, errDistance
		case n <= 16 && len(literals) >= 16 && len(dst)-pos >= 16:
			*(*[16]byte)(dst[pos:]) = [16]byte(literals)
		default:
			copy(dst[pos:], literals[:n])
		}
		copyMatch(dst, pos+n, int(s.Distance), length)
		pos, literals = pos+n+length, literals[n:]
	}
	return pos, literals, nil
}

type sequence struct{ Literals, Length, Distance uint32 }

const longCount = 0x7f00

// copyMatch repeats length bytes from distance bytes before dst[pos].
func copyMatch(dst []byte, pos, distance, length int) {
	from, end := pos-distance, pos+length
	// Where the match overlaps its source, each copy doubles what the next can take.
	for pos < end {
		pos += copy(dst[pos:end], dst[from:pos])
	}
}
