package blosc_test

import (
	"fmt"

	"github.com/h5filter/h5go/h5filter/blosc"
)

// The first four parameters are filled in when a dataset is created.
func Example() {
	stage := blosc.Options{Codec: blosc.Zstd, Level: 3, Shuffle: blosc.BitShuffle}.Stage()
	fmt.Println(stage.ID, stage.Params)
	// Output: 32001 [0 0 0 0 3 2 5]
}
