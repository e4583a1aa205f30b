package bloscchunk

import (
	"fmt"

	"github.com/h5filter/h5go/internal/codec"
)

// Codec is a compressor, numbered as in the filters' parameters.
type Codec uint32

// The codecs. Blosc2 has no Snappy.
const (
	BloscLZ Codec = iota
	LZ4
	LZ4HC
	Snappy
	Zlib
	Zstd
)

// Shuffle is a way to regroup a block, numbered as in the filters' parameters.
type Shuffle uint32

// The shuffles.
const (
	NoShuffle Shuffle = iota
	ByteShuffle
	BitShuffle
)

// The levels start at 0, which only stores.
const DefaultLevel, MaxLevel = 5, 9

var (
	codecNames   = []string{BloscLZ: "blosclz", LZ4: "lz4", LZ4HC: "lz4hc", Snappy: "snappy", Zlib: "zlib", Zstd: "zstd"}
	shuffleNames = []string{NoShuffle: "none", ByteShuffle: "byte", BitShuffle: "bit"}
)

// The positions of the settings among the parameters of both filters.
const (
	ParamLevel = 4 + iota
	ParamShuffle
	ParamCodec
	ParamCount
)

// Settings are a user's choices.
type Settings struct {
	Level   uint32
	Shuffle Shuffle
	Codec   Codec
}

// ReadSettings returns the settings in a filter's parameters, unchecked. Those
// that a writer left out get the C filters' defaults.
func ReadSettings(params []uint32) Settings {
	p := [ParamCount]uint32{
		ParamLevel:   DefaultLevel,
		ParamShuffle: uint32(ByteShuffle),
		ParamCodec:   uint32(BloscLZ),
	}
	copy(p[:], params)
	return Settings{Level: p[ParamLevel], Shuffle: Shuffle(p[ParamShuffle]), Codec: Codec(p[ParamCodec])}
}

// Params is the inverse of ReadSettings. The values before ParamLevel are 0.
func (s Settings) Params() []uint32 {
	return []uint32{ParamLevel: s.Level, ParamShuffle: uint32(s.Shuffle), ParamCodec: uint32(s.Codec)}
}

// Check reports a setting that is out of range.
func (s Settings) Check() error {
	switch {
	case s.Level > MaxLevel:
		return fmt.Errorf("the level is not from 0 to %d", MaxLevel)
	case s.Shuffle > BitShuffle:
		return fmt.Errorf("the shuffle is not %d (none), %d (byte) or %d (bit)", NoShuffle, ByteShuffle, BitShuffle)
	case s.Codec > Zstd:
		return fmt.Errorf("the codec is not from %d (BloscLZ) to %d (Zstandard)", BloscLZ, Zstd)
	}
	return nil
}

// ParseSettings reads the named options of a spec. The first of codecs is the
// default, and no other may be chosen.
func ParseSettings(given *codec.Options, codecs []Codec) Settings {
	var names []string
	for _, c := range codecs {
		names = append(names, codecNames[c])
	}
	return Settings{
		Codec:   codecs[given.Choice("codec", 0, names...)],
		Level:   uint32(given.Int("level", DefaultLevel, 0, MaxLevel)),
		Shuffle: Shuffle(given.Choice("shuffle", int(ByteShuffle), shuffleNames...)),
	}
}

// String returns the named options for settings that pass Check.
func (s Settings) String() string {
	return fmt.Sprintf("codec=%s,level=%d,shuffle=%s", codecNames[s.Codec], s.Level, shuffleNames[s.Shuffle])
}

// Lookup returns the value that a package's public constant stands for. Any
// other number gives a value that Check refuses.
func Lookup[V Codec | Shuffle](values []V, constant int) V {
	if constant < 0 || constant >= len(values) {
		return V(codec.Param(-1))
	}
	return values[constant]
}

// ElemSizeOf returns the size of the numbers in a type: for an array, that of its elements.
func ElemSizeOf(t codec.Type) int {
	if t.Class == codec.Array && t.Elem != nil {
		return t.Elem.Size
	}
	return t.Size
}
