// Package zstdframe writes and reads Zstandard frames (RFC 8878) in memory.
// Its functions may run on several goroutines at once.
package zstdframe

//go:generate go run -C _gen . -out ../kernels_amd64.s

import (
	"cmp"
	"encoding/binary"
	"math"
	"sync"

	"github.com/h5filter/h5go/internal/compress/entropy"
	"github.com/h5filter/h5go/internal/compress/lzparse"
)

const (
	magic        = 0xfd2fb528
	windowLog    = 23
	defaultLevel = 3
)

var format = lzparse.Format{MinMatch: 4, SymbolBits: 9, Window: 1 << windowLog, Repeats: true}

// efforts is indexed by level. The first serves the negative levels.
var efforts = [...]lzparse.Effort{
	{TableBits: 13, Patience: 1, Margin: 9, Hasty: true},
	{TableBits: 14, Patience: 3, Margin: 7, Hasty: true},
	{TableBits: 14, Patience: 4, Margin: 7, Hasty: true},
	{TableBits: 15, Patience: 4, Margin: 7, Hasty: true},
	{TableBits: 15, Depth: 1, Patience: 4, Margin: 6},
	{TableBits: 15, Depth: 3, Lazy: 8, Patience: 4, Margin: 6},
	{TableBits: 17, Depth: 6, Lazy: 16, Patience: 5, Margin: 3},
	{TableBits: 17, Depth: 8, Lazy: 32, Patience: 6},
	{TableBits: 18, Depth: 16, Lazy: 64, Patience: 7},
	{TableBits: 18, Depth: 24, Lazy: 64, Patience: 8, Margin: -2},
	{TableBits: 19, Depth: 32, Lazy: 128, Patience: 9, Margin: -4},
	{TableBits: 19, Depth: 64, Lazy: 128, Patience: 10, Margin: -8},
	{TableBits: 19, Depth: 128, Lazy: 256, Patience: 12, Margin: -16},
}

// Bound returns a size that holds the frame for any n bytes.
func Bound(n int) int { return n + n>>8 + 32 }

type encoder struct {
	parser    lzparse.Parser
	sequences sequenceEncoder
	buf       *entropy.Buffer
}

var encoders = sync.Pool{New: func() any { return &encoder{buf: new(entropy.Buffer)} }}

// Compress writes src to dst as one frame that records its content size, and
// returns the frame's length, or 0 if dst is too short. The level is libzstd's.
func Compress(dst, src []byte, level int) int {
	n := writeFrame(dst, src, efforts[min(max(cmp.Or(level, defaultLevel), 0), len(efforts)-1)])
	if level >= optimalLevel {
		return tryOptimal(dst, src, n)
	}
	return n
}

func writeFrame(dst, src []byte, effort lzparse.Effort) int {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	e.parser.Reset(src, format, effort)
	defer e.parser.Release()
	e.sequences.recent = firstOffsets

	header := appendFrameHeader(e.buf[:0], uint64(len(src)))
	if len(header) > len(dst) {
		return 0
	}
	n := copy(dst, header)
	for {
		b := e.parser.Next()
		kind, body := e.encodeBlock(b)
		if n+blockHeaderSize+len(body) > len(dst) {
			return 0
		}
		size := len(b.Data)
		if kind == kindCompressed {
			size = len(body)
		}
		n = len(append(appendBlockHeader(dst[:n], kind, size, b.Last), body...))
		if b.Last {
			return n
		}
	}
}

func appendFrameHeader(dst []byte, size uint64) []byte {
	const singleSegment = 1 << 5 // the window is the whole content
	le := binary.LittleEndian
	dst = le.AppendUint32(dst, magic)
	switch {
	case size < 256:
		return append(dst, singleSegment, byte(size))
	case size < 256+1<<16:
		return le.AppendUint16(append(dst, 1<<6|singleSegment), uint16(size-256))
	case size <= 1<<windowLog:
		return le.AppendUint32(append(dst, 2<<6|singleSegment), uint32(size))
	case size <= math.MaxUint32:
		return le.AppendUint32(append(dst, 2<<6, (windowLog-10)<<3), uint32(size))
	}
	return le.AppendUint64(append(dst, 3<<6, (windowLog-10)<<3), size)
}

func appendBlockHeader(dst []byte, kind, size int, last bool) []byte {
	header := size<<3 | kind<<1
	if last {
		header |= 1
	}
	return append(dst, byte(header), byte(header>>8), byte(header>>16))
}

// encodeBlock returns the best form of b.
func (e *encoder) encodeBlock(b *lzparse.Block) (kind int, body []byte) {
	if len(b.Sequences) <= 1 && isRun(b.Data) {
		return kindRLE, b.Data[:1]
	}
	recent := e.sequences.recent
	n := writeLiterals(e.buf, b.Literals, &b.Counts)
	n = e.sequences.write(e.buf, n, b.Sequences)
	if n >= len(b.Data) {
		e.sequences.recent = recent // the reader will not see these sequences
		return kindRaw, b.Data
	}
	return kindCompressed, e.buf[:n]
}

func isRun(data []byte) bool { return len(data) > 0 && string(data[1:]) == string(data[:len(data)-1]) }
