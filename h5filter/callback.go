package h5filter

import (
	"errors"
	"fmt"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/hdf"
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
	facts := hdf.Facts(s, list, datatype, chunk)
	if limit := codec.Limit(); facts.ChunkBytes > limit {
		s.Fail(codec.TooLarge(uint64(facts.ChunkBytes), limit))
	}
	if c.Setup == nil {
		return
	}
	filters := s.Filters(list)
	if c.Input == codec.WholeElements && s.Err() == nil {
		s.Fail(checkWholeElements(c, filters, facts))
	}
	entries := slices.DeleteFunc(filters, func(f csrc.Filter) bool { return f.ID != c.ID })
	for i, entry := range entries {
		if s.Err() != nil {
			return
		}
		params, err := runSetup(c, facts, entry)
		switch {
		case err != nil:
			s.Fail(err)
		case slices.Equal(params, entry.Params):
		case i > 0:
			s.Fail(codec.Unsupportedf("the filter stands twice in the pipeline, and libhdf5 lets Setup change only the first"))
		default:
			entry.Params = params
			s.ModifyFilter(list, entry)
		}
	}
}

// checkWholeElements refuses a pipeline in which the filter would fail on every chunk.
func checkWholeElements(c *codec.Codec, filters []csrc.Filter, facts codec.Dataset) error {
	for i, f := range filters {
		if size := pipeline.InputSize(filters, i, 0, facts.ChunkBytes); f.ID == c.ID && !f.Optional && size%facts.Type.Size != 0 {
			return codec.Unsupportedf("it needs whole elements of %d bytes, and would get %d bytes; put the checksum after it", facts.Type.Size, size)
		}
	}
	return nil
}

func runSetup(c *codec.Codec, facts codec.Dataset, entry csrc.Filter) (params []uint32, err error) {
	defer pipeline.Recover(&err)
	if err := checkParamCount(len(entry.Params) + entry.Omitted); err != nil {
		return nil, err
	}
	if params, err = c.Setup(facts, slices.Clone(entry.Params)); err != nil {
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
