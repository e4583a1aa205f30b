package lzf_test

import (
	"fmt"
	"log"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/lzf"
)

// The stage goes into h5filter.Apply or an h5io.Layout. Here its filter decodes
// one chunk, with no file.
func Example() {
	stage := lzf.Options{}.Stage()
	filter, _ := h5filter.Lookup(stage.ID)
	data, err := filter.RunDecode(nil, []byte("\x02abc\x80\x02"), stage.Params)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %s\n", stage, data)
	// Output: lzf: abcabcabc
}
