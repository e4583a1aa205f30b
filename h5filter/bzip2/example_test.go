package bzip2_test

import (
	"fmt"
	"log"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/bzip2"
)

// The stage goes into h5filter.Apply or an h5io.Layout. Here its filter encodes
// one chunk, with no file.
func Example() {
	stage := bzip2.Options{Level: 5}.Stage()
	filter, _ := h5filter.Lookup(bzip2.ID)
	chunk, err := filter.RunEncode(nil, make([]byte, 4096), stage.Params)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s writes a stream that starts with %s\n", stage, chunk[:4])
	// Output: bzip2,level=5 writes a stream that starts with BZh5
}
