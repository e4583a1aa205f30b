package filtertest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/registry"
)

// A kit holds one filter under test.
type kit struct {
	filter   h5filter.Filter
	params   []uint32
	codec    *codec.Codec // the filter in the form that takes its memory from us
	types    []elementType
	datasets []*dataset // those that Setup takes
	patience time.Duration
	hung     atomic.Bool
}

func newKit(f h5filter.Filter, params []uint32) (*kit, error) {
	k := &kit{filter: f, params: params, patience: patience}
	var err error
	if k.types, err = describeTypes(); err == nil {
		err = withStandIn(f, func(id h5filter.ID) error {
			k.codec = registry.Lookup(uint16(id))
			return nil
		})
	}
	if err != nil {
		return nil, fmt.Errorf("filtertest: %w", err)
	}
	return k, nil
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
