package bzip2_test

import (
	"fmt"

	"github.com/h5filter/h5go/h5filter/bzip2"
)

// A stage goes into h5filter.Apply or an h5io.Layout.
func Example() {
	stage := bzip2.Options{Level: 5}.Stage()
	fmt.Printf("filter %d, parameters %d, optional %t\n", stage.ID, stage.Params, stage.Optional)
	// Output: filter 307, parameters [5], optional false
}
