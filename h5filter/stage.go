package h5filter

import (
	"fmt"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/pipeline"
	"github.com/h5filter/h5go/internal/registry"
)

// maxStages is the length of libhdf5's longest pipeline.
const maxStages = 32

// A Handle is an open libhdf5 object of any binding. Package h5io's File and
// Dataset fit, and so do gonum.org/v1/hdf5's PropList, Dataset, Group and File.
type Handle interface{ ID() int64 }

// A Stage is one step of a dataset's filter pipeline.
type Stage struct {
	ID     ID
	Params []uint32 // as a user passes them to H5Pset_filter; at most 256
	// Optional lets a chunk be stored without this filter if Encode fails.
	// Stages are mandatory by default because libhdf5 mishandles such chunks: one
	// that is rewritten at the same stored size keeps its old filter mask, and
	// then reads as garbage. Only h5io's direct path is free of that fault.
	Optional bool
}

// Shuffle returns libhdf5's byte shuffle, which helps a compressor after it.
func Shuffle() Stage { return Stage{ID: registry.Shuffle} }

// Deflate returns libhdf5's zlib compression at a level from 0 to 9.
func Deflate(level int) Stage {
	return Stage{ID: registry.Deflate, Params: []uint32{codec.Param(level)}}
}

// Fletcher32 returns libhdf5's checksum.
func Fletcher32() Stage { return Stage{ID: registry.Fletcher32} }

// Apply appends stages to a dataset creation list. It refuses a filter that is
// not available for writing, even an optional one, and then adds none.
//
// It checks the parameters of libhdf5's own filters as their H5Pset_ calls do.
// Like those calls it makes szip and scaleoffset optional, since they fail on
// chunks that they cannot shrink or scale.
func Apply(dcpl Handle, stages ...Stage) error {
	var culprit ID
	err := csrc.Do(func(s *csrc.Scope) error {
		list := hdf.ID(s, dcpl)
		filters := s.Filters(list)
		existing := len(filters)
		total := existing + len(stages)
		if total > maxStages {
			return fmt.Errorf("%w: %d stages, and a pipeline holds %d", ErrTooLarge, total, maxStages)
		}
		for _, stage := range stages {
			entry, err := stage.entry(s, filters)
			if err != nil && s.Err() == nil {
				culprit = stage.ID
				return err
			}
			filters = append(filters, entry)
		}
		for _, entry := range filters[existing:] {
			s.AddFilter(list, entry)
		}
		return nil
	})
	return failure("apply", culprit, "", err)
}

// entry checks the stage, and returns it as it goes into a list after others.
func (s Stage) entry(scope *csrc.Scope, before []csrc.Filter) (csrc.Filter, error) {
	entry := csrc.Filter{ID: uint16(s.ID), Params: s.Params, Optional: s.Optional}
	c := registry.Lookup(entry.ID)
	switch {
	case c == nil && (s.ID == 0 || !scope.FilterAvailable(entry.ID)):
		return entry, registry.Missing(entry.ID)
	case c != nil && c.Encode == nil:
		return entry, pipeline.ErrReadOnly
	}
	if err := checkParamCount(len(s.Params)); err != nil {
		return entry, err
	}
	return registry.LibraryStage(entry, before)
}

// Stages returns the pipeline of a dataset or a creation list. The parameters
// that libhdf5's and this module's filters add for themselves are left out, so
// the stages are safe to [Apply] again. Where a C plugin stands in for a package
// that is not imported, those that the plugin will overwrite may stay.
func Stages(h Handle) ([]Stage, error) {
	var stages []Stage
	err := csrc.Do(func(s *csrc.Scope) error {
		list := hdf.ID(s, h)
		ofDataset := s.Kind(list) == csrc.Dataset
		if ofDataset {
			list = s.ListOf(list)
		}
		for _, f := range s.Filters(list) {
			params := registry.UserParams(f.ID, f.Params, ofDataset)
			if len(params) == csrc.MaxParams {
				s.Fail(checkParamCount(len(params) + f.Omitted))
			}
			stages = append(stages, Stage{ID: ID(f.ID), Params: params, Optional: f.Optional})
		}
		return nil
	})
	if err != nil {
		return nil, failure("list stages", 0, "", err)
	}
	return stages, nil
}
