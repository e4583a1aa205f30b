// Package all registers every filter of this module: Bitshuffle, Blosc, Blosc2,
// bzip2, LZ4, LZF, LZO, the three roundings, VBZ, ZFP and Zstandard.
//
//	import _ "github.com/h5filter/h5go/h5filter/all"
//
// To link only some of them, import their packages instead.
package all

import (
	// Importing a filter's package registers it.
	_ "github.com/h5filter/h5go/h5filter/bitshuffle"
	_ "github.com/h5filter/h5go/h5filter/blosc"
	_ "github.com/h5filter/h5go/h5filter/blosc2"
	_ "github.com/h5filter/h5go/h5filter/bzip2"
	_ "github.com/h5filter/h5go/h5filter/lz4"
	_ "github.com/h5filter/h5go/h5filter/lzf"
	_ "github.com/h5filter/h5go/h5filter/lzo"
	_ "github.com/h5filter/h5go/h5filter/rounding"
	_ "github.com/h5filter/h5go/h5filter/vbz"
	_ "github.com/h5filter/h5go/h5filter/zfp"
	_ "github.com/h5filter/h5go/h5filter/zstd"
)
