package h5filter_test

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"github.com/h5filter/h5go/h5filter"
)

// A filter is two functions. This one appends a parity byte and checks it.
func Example() {
	parity := func(data []byte) (sum byte) {
		for _, b := range data {
			sum ^= b
		}
		return sum
	}
	filter := h5filter.Filter{
		ID: 40002, Name: "parity",
		Encode: func(c *h5filter.Chunk) ([]byte, error) { return append(c.Data, parity(c.Data)), nil },
		Decode: func(c *h5filter.Chunk) ([]byte, error) {
			if len(c.Data) == 0 || parity(c.Data) != 0 {
				return nil, h5filter.ErrCorrupt
			}
			return c.Data[:len(c.Data)-1], nil
		},
	}

	// Register(filter) would hand it to libhdf5. It also runs on its own:
	stored, _ := filter.RunEncode(nil, []byte{1, 2, 4}, nil)
	fmt.Printf("%d\n", stored)
	stored[0]++
	_, err := filter.RunDecode(nil, stored, nil)
	fmt.Println(errors.Is(err, h5filter.ErrCorrupt), err)
	// Output:
	// [1 2 4 7]
	// true h5filter: decode: filter 40002 (parity): corrupt data
}

func ExampleParse() {
	// The zstd package is imported, so its name is known.
	for _, spec := range []string{"Shuffle | zstd, level=3", "2|32015,3"} {
		fmt.Println(h5filter.Parse(spec))
	}
	// Output:
	// [shuffle zstd,level=3] <nil>
	// [shuffle zstd,level=3] <nil>
}

func ExampleChunk_Alloc() {
	double := func(c *h5filter.Chunk) ([]byte, error) {
		out, err := c.Alloc(2 * len(c.Data))
		if err != nil {
			return nil, err
		}
		for i, b := range c.Data {
			out[2*i] = b
		}
		return out, nil
	}
	fmt.Println(double(&h5filter.Chunk{Data: []byte{1, 2}}))
	// Output: [1 0 2 0] <nil>
}

func ExampleEncodeWith() {
	filter := h5filter.Filter{
		ID:     40004,
		Name:   "gzipfile",
		Encode: h5filter.EncodeWith(func(w io.Writer, _ []uint32) (io.WriteCloser, error) { return gzip.NewWriter(w), nil }),
		Decode: h5filter.DecodeWith(func(r io.Reader, _ []uint32) (io.Reader, error) { return gzip.NewReader(r) }),
	}
	stored, _ := filter.RunEncode(nil, make([]byte, 10_000), nil)
	back, err := filter.RunDecode(nil, stored, nil)
	fmt.Println(len(stored) < 100, len(back), err)
	// Output: true 10000 <nil>
}
