package zstd_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/zstd"
)

// A Stage goes into h5io.Layout or h5filter.Apply. Here it runs on one chunk, with no file.
func Example() {
	stage := zstd.Options{Level: 5}.Stage()
	fmt.Println(stage)

	filter, _ := h5filter.Lookup(stage.ID)
	chunk := bytes.Repeat([]byte("21.5 "), 1000)
	stored, err := filter.RunEncode(nil, chunk, stage.Params)
	if err != nil {
		log.Fatal(err)
	}
	back, err := filter.RunDecode(nil, stored, stage.Params)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(stored) < 50, bytes.Equal(back, chunk))
	// Output:
	// zstd,level=5
	// true true
}
