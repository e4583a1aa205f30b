package filtertest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/registry"
)

// A kit holds one filter under test.
type kit struct {
	filter   h5filter.Filter
	config   Config
	codec    *codec.Codec // the filter in the form that takes its memory from us
	types    []elementType
	authors  []*dataset // from the Config's Samples
	datasets []*dataset // those that Setup takes
	patience time.Duration
	hung     atomic.Bool
	note     string // what the running check has to say, besides any violation
}

func newKit(f h5filter.Filter, config Config) (*kit, error) {
	k := &kit{filter: f, config: config, patience: patience}
	if err := k.load(); err != nil {
		return nil, fmt.Errorf("filtertest: %w", err)
	}
	return k, nil
}

func (k *kit) load() error {
	if err := k.config.validate(); err != nil {
		return err
	}
	if err := withFiles(k.loadTypes); err != nil {
		return err
	}
	return withStandIn(k.filter, func(id h5filter.ID) error {
		k.codec = registry.Lookup(uint16(id))
		return nil
	})
}

func (k *kit) loadTypes(scratch, types *h5io.File) (err error) {
	for i, s := range k.config.Samples {
		d, err := s.dataset(scratch, strconv.Itoa(i))
		if err != nil {
			return fmt.Errorf("sample %d: %w", i, err)
		}
		k.authors = append(k.authors, d)
	}
	k.types, err = describeTypes(types)
	return err
}

func (k *kit) lossy() bool {
	return slices.ContainsFunc(k.datasets, func(d *dataset) bool { return d.lossy })
}

func (k *kit) readOnly() bool { return k.filter.Encode == nil }

// standIns lets one stand-in be registered at a time, so that any number of
// kits take one of the registry's places between them.
var standIns sync.Mutex

// withStandIn registers a copy of f, under a spare id and name, while fn runs.
func withStandIn(f h5filter.Filter, fn func(h5filter.ID) error) (err error) {
	if f.Decode == nil {
		return errors.New("the filter has no Decode; every filter needs one")
	}
	standIns.Lock()
	defer standIns.Unlock()
	// People pick round numbers, and the ends of the range.
	f.ID = math.MaxUint16 - 1234
	for registry.Lookup(uint16(f.ID)) != nil {
		f.ID--
	}
	f.Name = fmt.Sprintf("filtertest-%d", f.ID)
	if err := h5filter.Register(f); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, h5filter.Unregister(f.ID)) }()
	return fn(f.ID)
}
