package filtertest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
)

// checkSetup also finds the datasets that the other checks use.
func (k *kit) checkSetup() error {
	o := offers{kit: k}
	for _, d := range k.authors {
		if refusal := o.offer(d); refusal != nil {
			o.violate(fmt.Errorf("your sample is refused: %w", refusal))
		}
	}
	for _, shape := range k.config.Shapes {
		if refusal := o.offerEveryType(shape); refusal != nil {
			o.violate(fmt.Errorf("your shape %v is refused with every type that the kit has; give a Sample (%w)", shape, refusal))
		}
	}
	if len(k.authors) == 0 && len(k.config.Shapes) == 0 {
		o.offerTheKitsOwn()
	}
	if k.lossy() && k.filter.Input != h5filter.Values {
		o.violate(errors.New("the filter is lossy, so a shuffle or a compressor before it would ruin the data; " +
			"set Input to h5filter.Values"))
	}
	return o.violation
}

// offers shows datasets to Setup, and keeps the first violation.
type offers struct {
	*kit
	violation error
}

func (o *offers) violate(err error) { o.violation = cmp.Or(o.violation, err) }

// offer adds d to the kit's datasets, or returns why not.
func (o *offers) offer(d *dataset) (refusal error) {
	refusal, fault := o.prepare(d)
	if fault != nil {
		o.violate(fault)
		return fault
	}
	if refusal != nil {
		return fmt.Errorf("of %v Setup says: %w", d, refusal)
	}
	if !d.authors {
		d.addSamples()
	}
	o.datasets = append(o.datasets, d)
	o.violate(o.repeatSetup(d))
	return nil
}

// offerEveryType returns the first refusal if Setup takes the shape with no type.
func (o *offers) offerEveryType(shape []int) (refusal error) {
	before := len(o.datasets)
	for _, elem := range o.types {
		refusal = cmp.Or(refusal, o.offer(&dataset{elem: elem, shape: shape}))
	}
	if len(o.datasets) > before {
		return nil
	}
	return refusal
}

func (o *offers) offerTheKitsOwn() {
	var refusal error
	for _, shape := range chunkShapes {
		refusal = cmp.Or(refusal, o.offerEveryType(shape))
	}
	for _, shape := range largeShapes {
		for _, elem := range o.types {
			if o.offer(&dataset{elem: elem, shape: shape, large: true}) == nil {
				return
			}
		}
	}
	if len(o.datasets) == 0 {
		o.violate(fmt.Errorf("with the parameters %v, Setup refuses every type and shape that the kit has, so nothing was checked; "+
			"pass parameters that it takes, or a Config with Shapes or Samples (%w)", o.config.Params, refusal))
	}
}

// prepare fills in what the filter makes of a dataset.
func (k *kit) prepare(d *dataset) (refusal, fault error) {
	d.params, refusal, fault = k.setup(d, k.config.Params)
	if refusal != nil || fault != nil || k.filter.Lossy == nil {
		return refusal, fault
	}
	var lossy bool
	if err := k.guard(func() { lossy = k.filter.Lossy(slices.Clone(d.params)) }); err != nil {
		return nil, fmt.Errorf("%v: Lossy %w", d, err)
	}
	d.lossy = lossy
	return nil, nil
}

// setup runs the filter's Setup, if it has one.
func (k *kit) setup(d *dataset, params []uint32) (stored []uint32, refusal, fault error) {
	var answer struct {
		params []uint32
		err    error
	}
	answer.params = slices.Clone(params)
	if k.filter.Setup != nil {
		if err := k.guard(func() { answer.params, answer.err = k.filter.Setup(d.info(), answer.params) }); err != nil {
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
		{k.config.Params, "make it depend on its arguments alone"},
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
