package rounding_test

import (
	"fmt"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/rounding"
)

// Importing the package is all that reading a dataset takes.
func Example() {
	for _, id := range []h5filter.ID{rounding.BitGroomID, rounding.GranularBitRoundID, rounding.BitRoundID} {
		fmt.Println(id, h5filter.Stage{ID: id, Params: []uint32{4}})
	}
	// Output:
	// 32022 bitgroom,digits=4
	// 32023 granularbitround,digits=4
	// 32032 bitround,bits=4
}
