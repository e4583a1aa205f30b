package all_test

import (
	"fmt"

	"github.com/h5filter/h5go/h5filter"
	_ "github.com/h5filter/h5go/h5filter/all"
)

func Example() {
	for _, id := range []h5filter.ID{307, 32000, 32001, 32004, 32008, 32015} {
		filter, _ := h5filter.Lookup(id)
		fmt.Println(id, filter.Name)
	}
	// Output:
	// 307 bzip2
	// 32000 lzf
	// 32001 blosc
	// 32004 lz4
	// 32008 bitshuffle
	// 32015 zstd
}
