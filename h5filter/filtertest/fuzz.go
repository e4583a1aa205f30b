package filtertest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/h5filter/h5go/h5filter"
)

// Fuzz is the body of a fuzz target. Each input is decoded, which must cause no
// panic, hang or output past c.Limit(). Unless the filter is read-only, the
// input then makes a round trip, as it is and as the contents of a whole chunk.
//
// An input is a []byte and a uint16 that picks the dataset. Fuzz adds seeds of
// its own. Add real chunks before calling it, above all for a read-only filter:
//
//	f.Add(chunk, uint16(0))
//
// Without libhdf5 it skips or fails as [Run] does.
func Fuzz(f *testing.F, filter h5filter.Filter, params ...uint32) {
	f.Helper()
	Config{Params: params}.Fuzz(f, filter)
}

// Fuzz is like the function [Fuzz], with this configuration.
func (c Config) Fuzz(f *testing.F, filter h5filter.Filter) {
	f.Helper()
	k := start(f, filter, c)
	if err := k.checkSetup(); err != nil {
		f.Fatal(err)
	}
	for _, s := range k.few() {
		f.Add(k.stored(s), uint16(slices.Index(k.datasets, s.dataset)))
	}
	f.Fuzz(func(t *testing.T, data []byte, pick uint16) {
		if err := k.checkInput(data, pick); err != nil {
			t.Fatal(err)
		}
	})
}

func (k *kit) checkInput(data []byte, pick uint16) error {
	d := k.datasets[int(pick)%len(k.datasets)]
	data = data[:min(len(data), damageLimit)]
	if err := k.checkInputAs(d, data); err != nil {
		return fmt.Errorf("%v: %w", d, err)
	}
	return nil
}

func (k *kit) checkInputAs(d *dataset, data []byte) error {
	err := k.survives(decode, data, d.params)
	if err != nil || k.readOnly() || len(data) == 0 {
		return err
	}
	whole := resized(data, d.size())
	if d.authors { // a filter for particular data may refuse any other
		_, err = k.roundTrip(d, whole)
	} else {
		_, err = k.wholeTrip(d, whole)
	}
	if err != nil {
		return err
	}
	return k.partialTrip(d, data)
}
