// Package all registers every filter of this module: Bitshuffle, Blosc, bzip2,
// LZ4, LZF and Zstandard.
//
//	import _ "github.com/h5filter/h5go/h5filter/all"
//
// To link only some of them, import their packages instead.
package all

import (
	// Importing a filter's package registers it.
	_ "github.com/h5filter/h5go/h5filter/bitshuffle"
	_ "github.com/h5filter/h5go/h5filter/blosc"
	_ "github.com/h5filter/h5go/h5filter/bzip2"
	_ "github.com/h5filter/h5go/h5filter/lz4"
	_ "github.com/h5filter/h5go/h5filter/lzf"
	_ "github.com/h5filter/h5go/h5filter/zstd"
)
