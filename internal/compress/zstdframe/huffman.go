package zstdframe

import "encoding/binary"

// A huffmanDecoder decodes streams of literals.
type huffmanDecoder struct {
	code      huffmanCode
	single    singleTable
	packed    packedTable
	hasPacked bool // whether packed is built for this code
}

// readCode reads the description at the start of src, and returns what follows it.
func (d *huffmanDecoder) readCode(src region) (rest region, err error) {
	rest, err = d.code.read(src)
	if err != nil {
		return rest, err
	}
	d.single.build(&d.code)
	d.hasPacked = false
	return rest, nil
}

// A lane is the progress of one stream. The assembly shares its layout.
type lane struct {
	unread   int // as in a bitReader
	pos, end int // in the output
}

// decode fills dst from one stream or four (section 4.2.2).
func (d *huffmanDecoder) decode(dst []byte, src region, oneStream bool) error {
	streams, count := [4]region{src}, 1
	if !oneStream {
		count = len(streams)
		if !splitStreams(&streams, src) {
			return errLiterals
		}
	}
	// The last stream gives fewer literals than the others, by up to three.
	share := (len(dst) + count - 1) / count
	if share*(count-1) > len(dst) {
		return errLiterals
	}
	var readers [4]bitReader
	var lanes [4]lane
	for i, stream := range streams[:count] {
		r, ok := newBitReader(stream)
		if !ok {
			return errLiterals
		}
		readers[i] = r
		lanes[i] = lane{unread: r.unread, pos: i * share, end: min((i+1)*share, len(dst))}
	}

	if d.usePacked(len(dst), src.len()) {
		d.decodeBulk(dst, src.frame, lanes[:count], true)
	}
	d.decodeBulk(dst, src.frame, lanes[:count], false)
	for i, l := range lanes[:count] {
		r := &readers[i]
		r.unread = l.unread
		for pos := l.pos; pos < l.end; pos++ {
			length, symbol := d.single.lookUp(uint64(r.peek(uint8(d.code.longest))))
			dst[pos] = symbol
			r.unread -= int(length)
		}
		if !r.finished() {
			return errLiterals
		}
	}
	return nil
}

// splitStreams follows the jump table, which has the sizes of the first three
// streams (section 3.1.1.3.1.6).
func splitStreams(streams *[4]region, src region) (ok bool) {
	sizes, rest, ok := src.cut(3 * 2)
	for i := 0; ok && i < 3; i++ {
		size := binary.LittleEndian.Uint16(sizes.bytes()[2*i:])
		streams[i], rest, ok = rest.cut(int(size))
	}
	streams[3] = rest
	return ok
}

// usePacked reports whether the packed table pays for count literals that are
// stored in size bytes, and if so has it ready. It does for many short codes.
func (d *huffmanDecoder) usePacked(count, size int) bool {
	const manyLiterals, shortCodeBits = 8000, 6
	if count < manyLiterals || 8*size > shortCodeBits*count {
		return false
	}
	if !d.hasPacked {
		d.packed.build(&d.code)
		d.hasPacked = true
	}
	return true
}

// A round of decoding is one window of a stream, and one look-up fewer than that is
// sure to serve. The kernels start the next round on the bits that are left.
const roundLookups = windowBits/maxCodeBits - 1

// safeRounds returns how many rounds are sure to stay within the frame and the
// lane's output, if a look-up gives at most so many symbols.
func (l *lane) safeRounds(symbols int) int {
	const spareInput, spareOutput = windowBits + 8, 1 // loads and stores are wider than what they use
	byInput := (l.unread - spareInput) / (roundLookups * maxCodeBits)
	byOutput := (l.end - l.pos - spareOutput) / (roundLookups * symbols)
	return min(byInput, byOutput)
}

// decodeBulk takes each lane on for as long as whole rounds are safe.
//
// A kernel always runs four lanes, which costs little more than one, since each
// waits for its own look-ups. With fewer than four left, the last runs several times.
func (d *huffmanDecoder) decodeBulk(dst, frame []byte, lanes []lane, packed bool) {
	// The single table finishes what is left in fewer calls than the packed one would.
	symbols, leastRounds := 1, 1
	if packed {
		symbols, leastRounds = packedSymbols, 8
	}
	for {
		var active [4]*lane
		count, rounds := 0, maxBlock
		for i := range lanes {
			safe := lanes[i].safeRounds(symbols)
			if safe >= leastRounds {
				active[count] = &lanes[i]
				count++
				rounds = min(rounds, safe)
			}
		}
		if count == 0 {
			return
		}
		var four [4]lane
		for i := range four {
			four[i] = *active[min(i, count-1)]
		}
		if packed {
			decodePacked(&four, rounds, dst, frame, &d.packed.entries, maxCodeBits)
		} else {
			decodeSingle(&four, rounds, dst, frame, &d.single, d.code.longest)
		}
		for i, l := range active[:count] {
			*l = four[i]
		}
	}
}

// decodeSingleGeneric runs one or more safe rounds on all lanes, with a table for indexBits.
func decodeSingleGeneric(lanes *[4]lane, rounds int, dst, frame []byte, table *singleTable, indexBits int) {
	shift := (64 - indexBits) & 63
	for range rounds {
		for i := range lanes {
			l := &lanes[i]
			bits, used := window(frame, l.unread), 0
			out := (*[roundLookups]byte)(dst[l.pos:])
			for j := range out {
				length, symbol := table.lookUp(bits >> shift)
				out[j] = symbol
				bits <<= length & 63
				used += int(length)
			}
			l.pos += roundLookups
			l.unread -= used
		}
	}
}

// decodePackedGeneric is the same for a packed table.
func decodePackedGeneric(lanes *[4]lane, rounds int, dst, frame []byte, table *packedEntries, indexBits int) {
	shift := (64 - indexBits) & 63
	for range rounds {
		for i := range lanes {
			l := &lanes[i]
			bits, pos := window(frame, l.unread), l.pos
			var sum packedEntry
			for range roundLookups {
				entry := table[bits>>shift%(1<<maxCodeBits)]
				binary.BigEndian.PutUint32(dst[pos:pos+4], uint32(entry))
				bits <<= entry.length() & 63
				pos += entry.count()
				sum += entry
			}
			l.pos = pos
			l.unread -= int(sum.length())
		}
	}
}
