package lzf_test

import (
	"fmt"

	"github.com/h5filter/h5go/h5filter/lzf"
)

// A stage goes into h5filter.Apply or an h5io.Layout.
func Example() {
	stage := lzf.Options{}.Stage()
	fmt.Printf("filter %d, parameters %d, optional %t\n", stage.ID, stage.Params, stage.Optional)
	// Output: filter 32000, parameters [], optional false
}
