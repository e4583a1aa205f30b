package zstdframe

import "slices"

// A heritage is what a block may take over from the blocks before it.
type heritage struct {
	// code starts with the last Huffman code. It is empty before the first.
	code region
	// tables has, for each field, the last sequences section that gave it a table.
	// They are empty before the first.
	tables [3]region
}

// modeOf returns how a block with sequences gives a field's table.
func (s *sections) modeOf(field int) uint8 { return s.sequences.bytes()[0] >> (6 - 2*field) & 3 }

// inherits reports whether a block takes anything over.
func (s *sections) inherits() bool {
	for field := range sequenceFields {
		if s.count > 0 && s.modeOf(field) == modeRepeat {
			return true
		}
	}
	return s.literals.kind == kindTreeless
}

// add makes h the heritage of the block after s.
func (h *heritage) add(s *sections) {
	if s.literals.kind == kindCompressed {
		h.code = s.literals.body
	}
	for field := range sequenceFields {
		if s.count > 0 && s.modeOf(field) != modeRepeat {
			h.tables[field] = s.sequences
		}
	}
}

// inherit gives the decoder the code and the tables of blocks that it has not seen.
func (d *decoder) inherit(h heritage) error {
	d.literals.hasCode = h.code.frame != nil
	if d.literals.hasCode {
		if _, err := d.literals.huffman.readCode(h.code); err != nil {
			return err
		}
	}
	// A section may give the other fields tables too, so the oldest goes first.
	slices.SortFunc(h.tables[:], func(a, b region) int { return a.start - b.start })
	d.sequences.hasTables = h.tables[0].frame != nil
	if !d.sequences.hasTables {
		return nil
	}
	for _, section := range slices.CompactFunc(h.tables[:], func(a, b region) bool { return a.start == b.start }) {
		if _, err := d.sequences.readTables(section); err != nil {
			return err
		}
	}
	return nil
}

// prepare decodes a block's literals, and its sequences into d.list. That needs none
// of the output before the block. The results last until the decoder's next block.
func (d *decoder) prepare(s *sections) (literals []byte, err error) {
	d.list = slices.Grow(d.list[:0], s.count)[:s.count]
	literals, err = d.literals.view(s.literals)
	if err != nil || s.count == 0 {
		return literals, err
	}
	stream, err := d.sequences.readTables(s.sequences)
	if err != nil {
		return nil, err
	}
	return literals, d.sequences.readAll(d.list, stream)
}

// readAll is the first half of run: it fills list, and resolves nothing.
func (d *sequenceDecoder) readAll(list []sequence, stream region) error {
	if !d.open(stream) {
		return errSequences
	}
	defer d.close()
	last := len(list) - 1
	for done := 0; done < last; done++ {
		done += readEasySequences(d, list[done:last])
		if done == last {
			break
		}
		list[done] = d.readValues()
		d.readStates()
		if d.stream.overrun() {
			return errSequences
		}
	}
	list[last] = d.readValues()
	if !d.stream.finished() {
		return errSequences
	}
	return nil
}

// executeAll is the second half of run.
func (d *sequenceDecoder) executeAll(out *output, list []sequence) error {
	for len(list) > 0 {
		done, hasNext := executeEasySequences(d, out, list)
		if !hasNext {
			break
		}
		if err := out.execute(d.next); err != nil {
			return err
		}
		list = list[done+1:]
	}
	return out.finish()
}

// executeEasySequencesGeneric resolves and carries out sequences, and returns how
// many. It stops only at one that is not roomy, which it has then resolved into d.next.
func executeEasySequencesGeneric(d *sequenceDecoder, out *output, list []sequence) (done int, hasNext bool) {
	for done, s := range list {
		if s = d.resolve(s); !out.executeRoomy(s) {
			d.next = s
			return done, true
		}
	}
	return len(list), false
}

// readEasySequencesGeneric reads sequences into list, and returns how many. It stops
// before one that a single window does not hold.
func readEasySequencesGeneric(d *sequenceDecoder, list []sequence) (done int) {
	for done = range list {
		var ok bool
		if list[done], ok = d.readEasy(); !ok {
			return done
		}
	}
	return len(list)
}
