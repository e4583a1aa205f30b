package h5io

import (
	"errors"
	"fmt"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/pipeline"
	"github.com/h5filter/h5go/internal/registry"
)

// datasetError returns nil, or err as an *h5filter.Error that names the dataset
// and, if it is not nil, the chunk.
func datasetError(op, dataset string, chunk []int, err error) error {
	if err == nil {
		return nil
	}
	var out h5filter.Error
	switch err := err.(type) { //nolint:errorlint // only an outermost error is taken apart
	case *h5filter.Error:
		out = *err
	case *pipeline.Error:
		out = *filterError(err.Op, err.Filter, err.Err)
	default:
		out = h5filter.Error{Op: op, Err: err}
	}
	out.Dataset = dataset
	if chunk != nil {
		out.Chunk = slices.Clone(chunk)
	}
	return &out
}

func filterError(op string, f csrc.Filter, err error) *h5filter.Error {
	return &h5filter.Error{Op: op, Filter: h5filter.ID(f.ID), Name: registry.Name(f.ID, f.Name), Err: err}
}

func fileError(op, path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("h5io: %s %q: %w", op, path, err)
}

func isClosed(err error) bool { return errors.Is(err, hdf.ErrClosed) }
