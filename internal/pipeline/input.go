package pipeline

import (
	"fmt"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/registry"
)

// CheckInput returns an error if the stages before filters[i], whose Go version
// is c, cannot give it the input that it needs.
func CheckInput(c *codec.Codec, filters []csrc.Filter, i, elemSize int) error {
	switch c.Input {
	case codec.Values:
		return checkValues(filters[:i])
	case codec.WholeElements:
		// A built-in filter checks each chunk itself, and is then skipped.
		if filters[i].Optional && c.Source == nil {
			return nil
		}
		return checkWholeElements(filters[:i], elemSize)
	}
	return nil
}

// checkPlace returns an error if filters[i] needs values and is not the first.
func checkPlace(filters []csrc.Filter, i int) error {
	c := registry.Lookup(filters[i].ID)
	if c == nil || c.Input != codec.Values {
		return nil
	}
	return checkValues(filters[:i])
}

func checkValues(before []csrc.Filter) error {
	if len(before) == 0 {
		return nil
	}
	return codec.Unsupportedf("it needs the dataset's own values, so it must be the first stage, and %s comes before it",
		label(before[len(before)-1]))
}

// checkWholeElements trusts a filter that it does not know, which may well keep
// the length, as a delta or a rounding filter does.
func checkWholeElements(before []csrc.Filter, elemSize int) error {
	if elemSize <= 1 {
		return nil
	}
	extra := 0
	for _, f := range before {
		if registry.Compresses(f.ID) {
			return codec.Unsupportedf("it needs whole elements of %d bytes, and %s before it gives any number of bytes",
				elemSize, label(f))
		}
		if f.ID == registry.Fletcher32 {
			extra += checksumSize
		}
	}
	if extra%elemSize != 0 {
		return codec.Unsupportedf("it needs whole elements of %d bytes, and would get %d bytes more; put the checksum after it",
			elemSize, extra)
	}
	return nil
}

func label(f csrc.Filter) string {
	return registry.Name(f.ID, fmt.Sprintf("filter %d", f.ID))
}
