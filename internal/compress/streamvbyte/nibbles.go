package streamvbyte

import "math/bits"

// nibblesOf has the length of an integer in the nibble form, by its key.
var nibblesOf = [4]int{0, 1, 2, 4}

// encodeNibbles returns the bytes of data that it used. Its codes fit in a
// byte, so a key is its own count of nibbles.
func (f Format) encodeNibbles(keys, data, src []byte) int {
	var at cursor
	data[0] = 0
	for i, value := range src {
		code := f.code(&at, uint32(value))
		key := (bits.Len32(code) + 3) / 4
		keys[i/4] |= byte(key << (i % 4 * 2))

		shifted := code << (at.pos % 2 * 4)
		data[at.pos/2] |= byte(shifted)
		data[at.pos/2+1] = byte(shifted >> 8)
		at.pos += key
	}
	return (at.pos + 1) / 2
}

func (f Format) decodeNibbles(dst, keys, data []byte) error {
	var at cursor
	for i := range dst {
		length := nibblesOf[keyAt(keys, i)]
		if at.pos+length > 2*len(data) {
			return wrongLength(len(dst))
		}
		var code uint32
		for place := range length {
			nibble := data[at.pos/2] >> (at.pos % 2 * 4) & 0xf
			code |= uint32(nibble) << (4 * place)
			at.pos++
		}
		dst[i] = byte(f.value(&at, code))
	}
	if (at.pos+1)/2 != len(data) {
		return wrongLength(len(dst))
	}
	return nil
}
