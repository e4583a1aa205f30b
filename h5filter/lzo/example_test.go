package lzo_test

import (
	"fmt"
	"log"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/lzo"
)

// Importing the package is all that reading a dataset takes. This decodes one
// chunk by hand.
func Example() {
	filter, _ := h5filter.Lookup(lzo.ID)
	data, err := filter.RunDecode(nil, []byte("\x14abc\xa8\x00\x11\x00\x00"), nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", data)
	// Output: abcabcabc
}
