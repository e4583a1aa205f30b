package filtertest_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/filtertest"
)

func ExampleCheck() {
	reverse := func(c *h5filter.Chunk) ([]byte, error) {
		slices.Reverse(c.Data)
		return c.Data, nil
	}
	filter := h5filter.Filter{ID: 40003, Name: "reverse", Encode: reverse, Decode: reverse}
	fmt.Println(filtertest.Check(filter))

	// This Setup adds a parameter every time, even to a list that has it.
	filter.Setup = func(ds h5filter.DatasetInfo, params []uint32) ([]uint32, error) {
		return append(params, uint32(ds.Type.Size)), nil
	}
	problem, _, _ := strings.Cut(filtertest.Check(filter).Error(), ";")
	fmt.Println(problem)
	// Output:
	// <nil>
	// filtertest: setup: [3]uint8 in chunks of [1]: Setup gave [3], and then turned [3] into [3 3]
}

func ExampleNewSample() {
	reverse := func(c *h5filter.Chunk) ([]byte, error) {
		slices.Reverse(c.Data)
		return c.Data, nil
	}
	filter := h5filter.Filter{ID: 40003, Name: "reverse", Encode: reverse, Decode: reverse}
	pixels := slices.Repeat([]uint8{255, 128, 0}, 48*64)

	frames := filtertest.NewSample([]int{48, 64, 3}, pixels)
	err := filtertest.Config{Samples: []filtertest.Sample{frames}}.Check(filter)
	fmt.Println(err)
	// Output: <nil>
}
