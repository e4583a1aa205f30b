package plugin_test

import (
	"fmt"
	"slices"

	"github.com/h5filter/h5go/h5filter"
)

// A package that is to become a plugin needs only an init function like this.
func init() {
	reverse := func(c *h5filter.Chunk) ([]byte, error) {
		slices.Reverse(c.Data)
		return c.Data, nil
	}
	h5filter.MustRegister(h5filter.Filter{ID: 40002, Name: "reverse", Encode: reverse, Decode: reverse})
}

// The plugin runs the filter just as RunEncode does, so it can be tried without a build.
func Example() {
	filter, _ := h5filter.Lookup(40002)
	stored, err := filter.RunEncode(nil, []byte("plugin"), nil)
	fmt.Println(string(stored), err)
	// Output: nigulp <nil>
}
