package filtertest

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
)

// checkSetup also finds the datasets that the other checks use.
func (k *kit) checkSetup() error {
	var violation, firstRefusal error
	offer := func(elem elementType, shape []int) (taken bool) {
		d := &dataset{elem: elem, shape: shape}
		params, refusal, fault := k.setup(d, k.params)
		if refusal != nil || fault != nil {
			violation = cmp.Or(violation, fault)
			firstRefusal = cmp.Or(firstRefusal, fmt.Errorf("of %v it says: %w", d, refusal))
			return false
		}
		d.params = params
		d.addSamples()
		k.datasets = append(k.datasets, d)
		violation = cmp.Or(violation, k.repeatSetup(d))
		return true
	}
	for _, shape := range chunkShapes {
		for _, elem := range k.types {
			offer(elem, shape)
		}
	}
	for _, shape := range largeShapes {
		if slices.ContainsFunc(k.types, func(elem elementType) bool { return offer(elem, shape) }) {
			k.datasets[len(k.datasets)-1].large = true
			break
		}
	}
	if violation == nil && len(k.datasets) == 0 {
		return fmt.Errorf("with the parameters %v, Setup refuses every type and shape that the kit has, so nothing was checked; "+
			"pass parameters that it takes (%w)", k.params, firstRefusal)
	}
	return violation
}

// setup runs the filter's Setup, if it has one.
func (k *kit) setup(d *dataset, params []uint32) (stored []uint32, refusal, fault error) {
	var answer struct {
		params []uint32
		err    error
	}
	if answer.params = slices.Clone(params); k.filter.Setup != nil {
		info := h5filter.DatasetInfo{Chunk: slices.Clone(d.shape), Type: d.elem.Type, Fill: make([]byte, d.elem.Size)}
		if err := k.guard(func() { answer.params, answer.err = k.filter.Setup(info, answer.params) }); err != nil {
			return nil, nil, fmt.Errorf("%v: Setup %w", d, err)
		}
	}
	if answer.err == nil && len(answer.params) > csrc.MaxParams {
		return nil, nil, fmt.Errorf("%v: there are %d parameters, and libhdf5 reads back only %d; store the rest in each chunk",
			d, len(answer.params), csrc.MaxParams)
	}
	return slices.Clone(answer.params), answer.err, nil
}

func (k *kit) repeatSetup(d *dataset) error {
	for _, again := range []struct {
		params []uint32
		advice string
	}{
		{k.params, "make it depend on its arguments alone"},
		{d.params, "it gets its own output when a dataset is copied, so let it overwrite the values that it adds"},
	} {
		params, refusal, fault := k.setup(d, again.params)
		switch {
		case fault != nil:
			return fault
		case refusal != nil:
			return fmt.Errorf("%v: Setup gave %v, and then refused %v (%w); %s", d, d.params, again.params, refusal, again.advice)
		case !slices.Equal(params, d.params):
			return fmt.Errorf("%v: Setup gave %v, and then turned %v into %v; %s", d, d.params, again.params, params, again.advice)
		}
	}
	return nil
}
