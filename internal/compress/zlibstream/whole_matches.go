package zlibstream

// Among unshuffled numbers nearly every symbol is a short match. That takes two
// look-ups, of which the second waits for the first. But the codes of its length and
// its distance are mostly so short that one look-up can take in both.

const (
	// isWhole is the flag of an entry for a whole match, which has neither isLiteral nor
	// isValue. The bits to drop are count bits of codes, and then the distance's extra
	// bits. The value's low byte is the distance's symbol, and its high byte the length.
	isWhole = hasLead

	// longestWhole is the longest match that gets such entries. Longer ones have more
	// extra bits, and so take more entries than they are worth.
	longestWhole = 18
)

func (e entry) isWhole() bool { return e&(isWhole|isLiteral|isValue) == isWhole }

// whole returns the match that an isWhole entry stands for in the next bits.
func (r bitReader) whole(e entry) (length, distance int) {
	return e.value() >> lengthShift, int(distanceSpans[uint8(e.value())].base) + r.extra(e)
}

// wholesPay reports whether a code with those lengths is mostly for short matches.
// Otherwise the branch between the kinds of entry is guessed badly, and costs more
// than they save.
func wholesPay(codeLengths []uint8) bool {
	const everything = 1 << maxCodeLength
	short, long := 0, 0 // their shares of all codes
	for i, codeLength := range codeLengths[firstLength:] {
		switch {
		case codeLength == 0:
		case i < len(lengthSpans) && lengthSpans[i].base <= longestWhole:
			short += everything >> codeLength
		default:
			long += everything >> codeLength
		}
	}
	return short >= everything*5/8 && long <= everything/32
}

// A matchStart is the first part of a whole match: one length, with its extra bits.
type matchStart struct {
	entry entry
	code  uint32 // in the order of the stream
}

// addStarts appends the lengths of the symbols whose codes are that long.
func (t *table) addStarts(starts []matchStart, codeLength int) []matchStart {
	for _, s := range t.sorted[t.start[codeLength]+t.literals[codeLength] : t.start[codeLength+1]] {
		shortest, used := minMatch+s.entry.value()>>lengthShift, s.entry.drop()
		if s.entry&isValue == 0 || shortest > longestWhole {
			continue
		}
		for extra := range 1 << (used - codeLength) {
			e := makeEntry(isWhole, (shortest+extra)<<lengthShift, used, used)
			starts = append(starts, matchStart{e, uint32(s.code) | uint32(extra)<<codeLength})
		}
	}
	return starts
}

// addWholes enters every match whose start and distance have that many bits together.
func (t *table) addWholes(starts []matchStart, distances *table, length int) {
	for _, first := range starts {
		used := first.entry.drop()
		if used >= length {
			continue
		}
		rest := length - used
		for _, s := range distances.sorted[distances.start[rest]:distances.start[rest+1]] {
			if s.entry&isValue != 0 {
				index := first.code | uint32(s.code)<<(used&maxCodeLength)
				t.entries[index%(1<<literalBits)] = first.entry + makeEntry(0, int(s.number), rest, s.entry.drop())
			}
		}
	}
}
