package zfp

import (
	"encoding/binary"
	"slices"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/zfpstream"
)

// The positions in the stored parameters.
const (
	cdVersion = 0
	cdHeader  = 1
)

// The fields of cdVersion are the C library's version (16 bits), the codec's (4)
// and the C filter's (12). We store those whose bytes we write.
const (
	libraryVersion = 0x1010
	codecVersion   = 5
	filterVersion  = 0x111
	version        = libraryVersion<<16 | codecVersion<<12 | filterVersion

	// firstWithCodec is the first filter version that records the codec's.
	firstWithCodec = 0x110
)

// The header's first parameter, as each kind of machine stores it.
var (
	littleMagic = binary.LittleEndian.Uint32([]byte(zfpstream.Magic))
	bigMagic    = binary.BigEndian.Uint32([]byte(zfpstream.Magic))
)

// isStored tells stored parameters from a user's.
func isStored(params []uint32) bool {
	return len(params) > cdHeader && (params[cdHeader] == littleMagic || params[cdHeader] == bigMagic)
}

func storedParams(header zfpstream.Header) []uint32 {
	params := []uint32{version}
	for word := range slices.Chunk(header.Marshal(), 4) {
		params = append(params, binary.LittleEndian.Uint32(word))
	}
	return params
}

// readHeader reads stored parameters. Those of a big-endian machine are the only
// sign that the dataset's values are big-endian.
func readHeader(params []uint32) (zfpstream.Header, error) {
	if len(params) > cdVersion {
		writersFilter := params[cdVersion] & 0xfff
		writersCodec := params[cdVersion] >> 12 & 0xf
		if writersFilter >= firstWithCodec && writersCodec > codecVersion {
			return zfpstream.Header{}, codec.Unsupportedf("it was written with version %d of zfp's codec, and this is version %d", writersCodec, codecVersion)
		}
	}
	if !isStored(params) {
		return zfpstream.Header{}, codec.Corruptf("the parameters hold no zfp header")
	}

	bigEndian := params[cdHeader] == bigMagic
	words := params[cdHeader:min(len(params), cdHeader+zfpstream.MaxHeader/4)]
	data := make([]byte, 0, zfpstream.MaxHeader)
	for _, word := range words {
		if bigEndian {
			data = binary.BigEndian.AppendUint32(data, word)
		} else {
			data = binary.LittleEndian.AppendUint32(data, word)
		}
	}
	header, err := zfpstream.ParseHeader(data)
	header.BigEndian = bigEndian
	return header, err
}
