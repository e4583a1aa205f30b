package bitshuffle

import (
	"errors"
	"fmt"
	"slices"

	"github.com/h5filter/h5go/internal/codec"
)

// The positions of the stored parameters. A user's start at paramBlock.
const (
	paramMajor = iota
	paramMinor
	paramElemSize
	paramBlock
	paramCodec
	paramLevel
)

const (
	numberNone, numberLZ4, numberZstd = 0, 2, 3
	versionMajor, versionMinor        = 0, 4
	minLevel, maxLevel                = -1 << 17, 22

	// groupSize elements give one byte to each row of bits.
	groupSize = 8
	// maxBlockBytes is the longest input that the C library's LZ4 takes.
	maxBlockBytes = 0x7e000000
)

// Both are indexed by Codec.
var (
	codecNames   = []string{LZ4: "lz4", Zstd: "zstd", None: "none"}
	codecNumbers = []uint32{LZ4: numberLZ4, Zstd: numberZstd, None: numberNone}
)

// settings are the stored parameters, unchecked.
type settings struct {
	elemSize, block uint64
	codec           Codec
	level           int
}

func readSettings(stored []uint32) settings {
	var p [paramLevel + 1]uint32 // an absent parameter is 0
	copy(p[:], stored)
	s := settings{
		elemSize: uint64(p[paramElemSize]),
		block:    uint64(p[paramBlock]),
		codec:    None, // for any unknown number too, as in the C filter
		level:    int(int32(p[paramLevel])),
	}
	if i := slices.Index(codecNumbers, p[paramCodec]); i >= 0 {
		s.codec = Codec(i)
	}
	return s
}

var errNoElemSize = errors.New("the parameters give no element size")

// blockBytes returns the length of a full block. The default is part of the
// format, since a chunk without compression has no header.
func (s settings) blockBytes() (int, error) {
	if s.elemSize == 0 {
		return 0, errNoElemSize
	}
	block := s.block
	if block == 0 {
		block = max(128, 8192/s.elemSize/groupSize*groupSize)
	}
	if block*s.elemSize > maxBlockBytes {
		return 0, fmt.Errorf("the block size is not from 0 to %d elements of %d bytes", maxBlockBytes/s.elemSize, s.elemSize)
	}
	if block%groupSize != 0 {
		return 0, fmt.Errorf("the block size is %d elements, not a multiple of %d", block, groupSize)
	}
	return int(block * s.elemSize), nil
}

// isStored tells the stored form from the user's. With three values it could be
// either, and is stored if the second is no codec, and so must be a version.
func isStored(params []uint32) bool {
	if len(params) != paramBlock {
		return len(params) > paramBlock
	}
	minor := params[paramMinor]
	return params[paramMajor] == versionMajor && !slices.Contains(codecNumbers, minor)
}

// storedForm returns params in the stored form. It has at least five values, so
// that it is never taken for the user's.
func storedForm(params []uint32, elemSize int) []uint32 {
	if isStored(params) {
		params = params[paramBlock:]
	}
	stored := append([]uint32{versionMajor, versionMinor, uint32(elemSize)}, params...)
	for len(stored) <= paramCodec {
		stored = append(stored, 0)
	}
	return stored
}

// setUpTwice reports whether the C filter has put its three values in front of a
// stored form. A minor version is then in the codec's place.
func setUpTwice(params []uint32) bool {
	if len(params) <= paramCodec {
		return false
	}
	return params[paramCodec] <= versionMinor || isStored(params[paramBlock:])
}

// userParams returns the block size, the codec and Zstandard's level, without
// the three values in front of them. The C filter would add those again.
func userParams(params []uint32, ofDataset bool) []uint32 {
	if len(params) < paramBlock || !ofDataset && !isStored(params) {
		return params
	}
	s := readSettings(params)
	user := []uint32{uint32(s.block), codecNumbers[s.codec]}
	if s.codec == Zstd {
		user = append(user, codec.Param(s.level))
	}
	return user
}

func setup(ds codec.Dataset, params []uint32) ([]uint32, error) {
	stored := storedForm(params, max(1, ds.Type.Size))
	if !slices.Contains(codecNumbers, stored[paramCodec]) && !setUpTwice(params) {
		return nil, errors.New("the codec is not 0 (none), 2 (LZ4) or 3 (Zstandard)")
	}
	s := readSettings(stored)
	if s.codec == Zstd && (s.level < minLevel || s.level > maxLevel) {
		return nil, fmt.Errorf("the level is not from %d to %d", minLevel, maxLevel)
	}
	if _, err := s.blockBytes(); err != nil {
		return nil, err
	}
	return stored, nil
}

func parse(options map[string]string) ([]uint32, error) {
	given := codec.ReadOptions(options)
	o := Options{
		Codec:     Codec(given.Choice("codec", int(LZ4), codecNames...)),
		Level:     given.Int("level", 0, minLevel, maxLevel),
		BlockSize: given.Int("block", 0, 0, maxBlockBytes),
	}
	if err := given.Err(); err != nil {
		return nil, err
	}
	if o.Level != 0 && o.Codec != Zstd {
		return nil, errors.New("level needs codec=zstd")
	}
	params := o.Stage().Params
	_, err := setup(codec.Dataset{}, params)
	return params, err
}

func format(params []uint32) string {
	s := readSettings(storedForm(params, 1))
	text := "codec=" + codecNames[s.codec]
	if s.codec == Zstd && s.level != 0 {
		text += fmt.Sprintf(",level=%d", s.level)
	}
	if s.block != 0 {
		text += fmt.Sprintf(",block=%d", s.block)
	}
	return text
}
