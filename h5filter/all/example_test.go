package all_test

import (
	"fmt"

	"github.com/h5filter/h5go/h5filter"
	_ "github.com/h5filter/h5go/h5filter/all"
)

func Example() {
	for _, id := range []h5filter.ID{305, 307, 32000, 32001, 32004, 32008, 32013, 32015, 32020, 32022, 32023, 32026, 32032} {
		filter, _ := h5filter.Lookup(id)
		fmt.Println(id, filter.Name)
	}
	// Output:
	// 305 lzo
	// 307 bzip2
	// 32000 lzf
	// 32001 blosc
	// 32004 lz4
	// 32008 bitshuffle
	// 32013 zfp
	// 32015 zstd
	// 32020 vbz
	// 32022 bitgroom
	// 32023 granularbitround
	// 32026 blosc2
	// 32032 bitround
}
