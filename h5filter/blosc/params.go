package blosc

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/h5filter/h5go/internal/codec"
)

// The positions of the parameters.
const (
	paramRevision = iota
	paramVersion
	paramElemSize
	paramChunkBytes
	paramLevel
	paramShuffle
	paramCodec
	paramCount
)

const (
	filterRevision         = 2
	defaultLevel, maxLevel = 5, 9
	maxElemSize            = 255
)

// These are indexed by Codec and by Shuffle.
var (
	codecNames     = []string{LZ4: "lz4", BloscLZ: "blosclz", LZ4HC: "lz4hc", Snappy: "snappy", Zlib: "zlib", Zstd: "zstd"}
	codecNumbers   = []uint32{BloscLZ: 0, LZ4: 1, LZ4HC: 2, Snappy: 3, Zlib: 4, Zstd: 5}
	shuffleNames   = []string{ByteShuffle: "byte", BitShuffle: "bit", NoShuffle: "none"}
	shuffleNumbers = []uint32{NoShuffle: 0, ByteShuffle: 1, BitShuffle: 2}
)

// params returns the parameters as a user passes them. Here and in readOptions,
// level 0 means no compression.
func (o Options) params() []uint32 {
	return []uint32{
		paramLevel:   uint32(min(uint(o.Level), refused)),
		paramShuffle: numberOf(o.Shuffle, shuffleNumbers),
		paramCodec:   numberOf(o.Codec, codecNumbers),
	}
}

// refused stands for an option that no parameter can hold.
const refused = math.MaxInt32

func numberOf[E Codec | Shuffle](value E, numbers []uint32) uint32 {
	if uint(value) >= uint(len(numbers)) {
		return refused
	}
	return numbers[value]
}

// withDefaults fills in the parameters that a writer left out, as the C filter does.
func withDefaults(params []uint32) [paramCount]uint32 {
	p := [paramCount]uint32{
		paramLevel:   defaultLevel,
		paramShuffle: shuffleNumbers[ByteShuffle],
		paramCodec:   codecNumbers[BloscLZ],
	}
	copy(p[:], params)
	return p
}

// readOptions is the inverse of params.
func readOptions(params []uint32) (Options, error) {
	p := withDefaults(params)
	level := p[paramLevel]
	shuffle := slices.Index(shuffleNumbers, p[paramShuffle])
	c := slices.Index(codecNumbers, p[paramCodec])
	switch {
	case level > maxLevel:
		return Options{}, fmt.Errorf("the level is not from 0 to %d", maxLevel)
	case shuffle < 0:
		return Options{}, errors.New("the shuffle is not 0 (none), 1 (byte) or 2 (bit)")
	case c < 0:
		return Options{}, errors.New("the codec is not from 0 (BloscLZ) to 5 (Zstandard)")
	}
	return Options{Codec: Codec(c), Level: int(level), Shuffle: Shuffle(shuffle)}, nil
}

// usableElemSize returns size if the header can hold it, and otherwise 1.
func usableElemSize(size int) int {
	if size < 1 || size > maxElemSize {
		return 1
	}
	return size
}

func checkLength(n int) error {
	if n > maxLength {
		return fmt.Errorf("%w: a chunk of %d bytes, and Blosc holds at most %d", codec.ErrTooLarge, n, maxLength)
	}
	return nil
}

// setup stores all seven parameters, since the C filters disagree on defaults.
func setup(ds codec.Dataset, params []uint32) ([]uint32, error) {
	o, err := readOptions(params)
	if err != nil {
		return nil, err
	}
	if err := checkLength(ds.ChunkBytes); err != nil {
		return nil, err
	}
	elem := ds.Type
	if elem.Class == codec.Array && elem.Elem != nil {
		elem = *elem.Elem
	}
	stored := o.params()
	stored[paramRevision], stored[paramVersion] = filterRevision, formatVersion
	stored[paramElemSize], stored[paramChunkBytes] = uint32(usableElemSize(elem.Size)), uint32(ds.ChunkBytes)
	return append(stored, params[min(paramCount, len(params)):]...), nil
}

// userParams clears the values that setup adds. PyTables leaves out the codec
// when it is BloscLZ, so a dataset's short list is completed with the defaults.
func userParams(params []uint32, ofDataset bool) []uint32 {
	user := slices.Clone(params)
	if ofDataset && len(user) < paramCount {
		complete := withDefaults(params)
		user = complete[:]
	}
	clear(user[:min(len(user), paramLevel)])
	return user
}

func parse(options map[string]string) ([]uint32, error) {
	given := codec.ReadOptions(options)
	o := Options{
		Codec:   Codec(given.Choice("codec", int(LZ4), codecNames...)),
		Level:   given.Int("level", defaultLevel, 0, maxLevel),
		Shuffle: Shuffle(given.Choice("shuffle", int(ByteShuffle), shuffleNames...)),
	}
	return o.params(), given.Err()
}

func format(params []uint32) string {
	o, err := readOptions(params)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("codec=%s,level=%d,shuffle=%s", codecNames[o.Codec], o.Level, shuffleNames[o.Shuffle])
}
