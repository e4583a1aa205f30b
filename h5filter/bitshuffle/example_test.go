package bitshuffle_test

import (
	"fmt"

	"github.com/h5filter/h5go/h5filter/bitshuffle"
)

// The zero Options are what detectors use: LZ4 on blocks of the default size.
func Example() {
	for _, o := range []bitshuffle.Options{{}, {Codec: bitshuffle.Zstd, Level: 5, BlockSize: 4096}} {
		stage := o.Stage()
		fmt.Println(stage.ID, stage.Params)
	}
	// Output:
	// 32008 [0 2]
	// 32008 [4096 3 5]
}
