package zstdframe

import (
	"encoding/binary"
	"slices"

	"github.com/h5filter/h5go/internal/compress/entropy"
)

const (
	maxCodeLength = 11
	maxWeightLog  = 6 // of the FSE table that codes a Huffman table's weights
)

// writeLiterals writes a block's literals section at the start of buf, and returns its end.
func writeLiterals(buf *entropy.Buffer, literals []byte, counts *entropy.Histogram) int {
	n := len(literals)
	if n > 1 && int(counts[literals[0]]) == n {
		return writePlainLiterals(buf, kindRLE, n, literals[:1])
	}
	// Raw literals are so much faster to read that Huffman coding must save a little.
	if worthwhile := n - n>>6 - 4; n >= 32 && entropy.Bits(counts[:])/8+8 < worthwhile {
		if end := writeHuffmanLiterals(buf, literals, counts, worthwhile); end > 0 {
			return end
		}
	}
	return writePlainLiterals(buf, kindRaw, n, literals)
}

func writePlainLiterals(buf *entropy.Buffer, kind, n int, body []byte) int {
	header, size := kind|3<<2|n<<4, 3
	if n < 1<<5 {
		header, size = kind|n<<3, 1
	} else if n < 1<<12 {
		header, size = kind|1<<2|n<<4, 2
	}
	binary.LittleEndian.PutUint32(buf[:], uint32(header))
	return size + copy(buf[size:], body)
}

// huffmanHeader gives, for each size format of Huffman-coded literals, the length
// of the header and the width of its two sizes. Format 0 has one stream, the rest four.
var huffmanHeader = [4]struct{ size, width int }{{3, 10}, {3, 10}, {4, 14}, {5, 18}}

// writeHuffmanLiterals returns 0 unless table and streams come to about limit bytes or fewer.
func writeHuffmanLiterals(buf *entropy.Buffer, literals []byte, counts *entropy.Histogram, limit int) int {
	n, sizeFormat := len(literals), 0
	for _, from := range [...]int{256, 1 << 10, 1 << 14} {
		if n >= from {
			sizeFormat++
		}
	}
	header := huffmanHeader[sizeFormat]

	var lengths [256]uint8
	var codes [256]entropy.Code
	bits := entropy.Huffman(lengths[:], counts[:], maxCodeLength)
	end := writeWeights(buf, header.size, assignCodes(&codes, &lengths))
	if end == 0 || end+bits/8 > limit {
		return 0
	}
	if sizeFormat == 0 {
		end = writeStream(buf, end, literals, &codes)
	} else {
		end = writeFourStreams(buf, end, literals, &codes)
	}
	if end-header.size >= n {
		return 0
	}
	fields := uint64(kindCompressed|sizeFormat<<2|n<<4) | uint64(end-header.size)<<(4+header.width)
	for i := range header.size {
		buf[i] = byte(fields >> (8 * i))
	}
	return end
}

// assignCodes fills codes, and turns lengths into the weights that the format
// stores: all before that of the last symbol in use.
func assignCodes(codes *[256]entropy.Code, lengths *[256]uint8) (weights []uint8) {
	var perLength, next [maxCodeLength + 2]uint32
	for _, length := range lengths {
		if length > 0 {
			perLength[length]++
		}
	}
	longest := slices.Max(lengths[:])
	for length := longest; length > 1; length-- {
		next[length-1] = (next[length] + perLength[length]) / 2
	}
	for symbol, length := range lengths {
		if length > 0 {
			codes[symbol] = entropy.MakeCode(next[length], uint32(length))
			next[length]++
			lengths[symbol] = longest + 1 - length
			weights = lengths[:symbol]
		}
	}
	return weights
}

// writeWeights writes a Huffman table in the shorter of its two forms, and returns
// its end, or 0 if neither can hold it.
func writeWeights(buf *entropy.Buffer, pos int, weights []uint8) int {
	const maxDirect = 128
	direct := (len(weights) + 1) / 2
	if size := writeCodedWeights(buf, pos+1, weights) - (pos + 1); size > 0 && size < 128 && (size < direct || len(weights) > maxDirect) {
		buf[pos] = byte(size)
		return pos + 1 + size
	}
	if len(weights) > maxDirect {
		return 0
	}
	buf[pos] = byte(127 + len(weights))
	packed := buf[pos+1:][:direct]
	clear(packed)
	for i, weight := range weights {
		packed[i/2] |= weight << (4 - i%2*4)
	}
	return pos + 1 + direct
}

// writeCodedWeights codes weights with two FSE states in turn. It needs two
// different weights, and writes nothing without them.
func writeCodedWeights(buf *entropy.Buffer, pos int, weights []uint8) int {
	var counts [maxCodeLength + 1]uint32
	for _, weight := range weights {
		counts[weight]++
	}
	if int(counts[weights[0]]) == len(weights) {
		return pos
	}
	var d distribution
	var table fseEncoder
	d.fit(counts[:], len(weights), maxWeightLog)
	table.build(&d)
	w := entropy.Writer{Pos: d.write(buf, pos)}
	var states [2]uint32
	for i, weight := range slices.Backward(weights) {
		if i >= len(weights)-2 {
			states[i%2] = table.start(weight)
			continue
		}
		var code entropy.Code
		states[i%2], code = table.step(states[i%2], weight)
		w = w.Put(code).Flush(buf)
	}
	return endStream(buf, w.Put(table.finish(states[1])).Put(table.finish(states[0])))
}

func writeFourStreams(buf *entropy.Buffer, pos int, literals []byte, codes *[256]entropy.Code) int {
	quarter, end := (len(literals)+3)/4, pos+6
	for i := range 3 {
		start := end
		end = writeStream(buf, start, literals[i*quarter:][:quarter], codes)
		binary.LittleEndian.PutUint16(buf[pos+2*i:], uint16(end-start))
	}
	return writeStream(buf, end, literals[3*quarter:], codes)
}

// writeStream codes literals from the last to the first, since streams are read backwards.
func writeStream(buf *entropy.Buffer, pos int, literals []byte, codes *[256]entropy.Code) int {
	w := entropy.Writer{Pos: pos}
	i := len(literals)
	for ; i >= 8; i -= 8 {
		l := (*[8]byte)(literals[i-8 : i])
		w = w.Put4(codes[l[7]], codes[l[6]], codes[l[5]], codes[l[4]]).Flush(buf)
		w = w.Put4(codes[l[3]], codes[l[2]], codes[l[1]], codes[l[0]]).Flush(buf)
	}
	for ; i > 0; i-- {
		w = w.Put(codes[literals[i-1]]).Flush(buf)
	}
	return endStream(buf, w)
}

// endStream writes the bit that shows a reader where to begin.
func endStream(buf *entropy.Buffer, w entropy.Writer) int {
	return w.Put(entropy.MakeCode(1, 1)).Finish(buf).Pos
}
