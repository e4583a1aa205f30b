package delta_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"testing"

	"github.com/h5filter/h5go/examples/delta"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/filtertest"
)

func TestDelta(t *testing.T) { filtertest.Run(t, delta.Filter) }

func FuzzDelta(f *testing.F) { filtertest.Fuzz(f, delta.Filter) }

// The kit shows that Decode undoes Encode. Only fixed bytes show that the files
// written so far stay readable.
func TestStoredFormat(t *testing.T) {
	for _, c := range []struct {
		order        binary.ByteOrder
		data, stored []byte // 255, 256 and 254, then half an element
	}{
		{binary.LittleEndian, []byte{255, 0, 0, 1, 254, 0, 9}, []byte{255, 0, 1, 0, 254, 255, 9}},
		{binary.BigEndian, []byte{0, 255, 1, 0, 0, 254, 9}, []byte{0, 255, 0, 1, 255, 254, 9}},
	} {
		uint16s := h5filter.Type{Class: h5filter.ClassInteger, Size: 2, Order: c.order}
		params, err := delta.Filter.Setup(h5filter.DatasetInfo{Type: uint16s}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := delta.Filter.RunEncode(nil, c.data, params); err != nil || !bytes.Equal(got, c.stored) {
			t.Errorf("%v: encoded as %v (%v), want %v", c.order, got, err, c.stored)
		}
	}
}

func TestRefusesFloats(t *testing.T) {
	floats := h5filter.Type{Class: h5filter.ClassFloat, Size: 4, Order: binary.LittleEndian}
	if _, err := delta.Filter.Setup(h5filter.DatasetInfo{Type: floats}, nil); !errors.Is(err, h5filter.ErrUnsupported) {
		t.Errorf("got %v, want ErrUnsupported", err)
	}
}

func Example() {
	fmt.Println(h5filter.Parse("delta|shuffle|deflate,level=6"))
	fmt.Println(delta.Filter.RunEncode(nil, []byte{100, 101, 102, 104}, []uint32{1, 0}))
	// Output:
	// [delta shuffle deflate,level=6] <nil>
	// [100 1 1 2] <nil>
}
