package h5filter

import (
	"errors"
	"fmt"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/pipeline"
)

func init() {
	csrc.Handlers.Filter = func(filter any, call csrc.Callback) error {
		c := filter.(*codec.Codec)
		err := runCallback(c, call)
		if err != nil && call.Optional() && !call.Decoding() && errors.Is(err, ErrDecline) {
			return nil
		}
		return failure(direction(call.Decoding()), ID(c.ID), c.Name, err)
	}
	csrc.Handlers.SetLocal = func(filter any, s *csrc.Scope, list, datatype, space csrc.ID) error {
		c := filter.(*codec.Codec)
		return failure("setup", ID(c.ID), c.Name, s.Try(func() { setLocal(c, s, list, datatype, space) }))
	}
}

func runCallback(c *codec.Codec, call csrc.Callback) error {
	limit := codec.Limit()
	if call.Size() > uint64(limit) {
		return codec.TooLarge(call.Size(), limit)
	}
	call.SetLimit(limit)
	data, err := call.Input()
	if err != nil {
		return err
	}
	f := c.Encode
	if call.Decoding() {
		f = c.Decode
	}
	result, err := pipeline.Guard(f, pipeline.CallOutput{Call: call.Call}, data, call.Params())
	if err != nil {
		return err
	}
	return call.Deliver(result)
}

// setLocal does the work of can_apply too, whose refusal libhdf5 ignores for an
// optional filter. It runs once for each of the filter's places in the pipeline.
func setLocal(c *codec.Codec, s *csrc.Scope, list, datatype, space csrc.ID) {
	chunk, _ := s.Extent(space)
	facts := datasetFacts(s, list, datatype, chunk)
	limit := codec.Limit()
	if facts.ChunkBytes > limit {
		s.Fail(codec.TooLarge(uint64(facts.ChunkBytes), limit))
	}
	filters := s.Filters(list)
	first := slices.IndexFunc(filters, func(f csrc.Filter) bool { return f.ID == c.ID })
	for i, entry := range filters {
		if entry.ID != c.ID {
			continue
		}
		s.Fail(pipeline.CheckInput(c, filters, i, facts.Type.Size))
		if s.Err() != nil || c.Setup == nil {
			continue
		}
		facts.Optional = entry.Optional
		params, err := runSetup(c, facts, entry)
		switch {
		case err != nil:
			s.Fail(err)
		case slices.Equal(params, entry.Params):
		case i > first:
			s.Fail(codec.Unsupportedf("the filter stands twice in the pipeline, and libhdf5 lets Setup change only the first"))
		default:
			entry.Params = params
			s.ModifyFilter(list, entry)
		}
	}
}

func runSetup(c *codec.Codec, facts codec.Dataset, entry csrc.Filter) (params []uint32, err error) {
	defer pipeline.Recover(&err)
	if err := checkParamCount(len(entry.Params) + entry.Omitted); err != nil {
		return nil, err
	}
	params, err = c.Setup(facts, slices.Clone(entry.Params))
	if err != nil {
		return nil, err
	}
	return params, checkParamCount(len(params))
}

func checkParamCount(n int) error {
	if n > csrc.MaxParams {
		return fmt.Errorf("%w: %d parameters, and libhdf5 reads back at most %d", ErrTooLarge, n, csrc.MaxParams)
	}
	return nil
}
