package lz4_test

import (
	"fmt"

	"github.com/h5filter/h5go/h5filter/lz4"
)

// A stage goes into h5filter.Apply or an h5io.Layout.
func Example() {
	stage := lz4.Options{BlockSize: 64 << 10}.Stage()
	fmt.Printf("filter %d, parameters %d, optional %t\n", stage.ID, stage.Params, stage.Optional)
	// Output: filter 32004, parameters [65536], optional false
}
