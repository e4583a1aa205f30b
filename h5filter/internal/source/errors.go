package source

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/pipeline"
	"github.com/h5filter/h5go/internal/registry"
)

// ErrNoDataset is the failure of a path that leads to nothing.
var ErrNoDataset = errors.New("no such dataset")

// blameless lists the causes that say nothing against the data.
var blameless = []error{
	h5filter.ErrNoLibrary, h5filter.ErrUnknownFilter, h5filter.ErrUnsupported, h5filter.ErrPanic, fs.ErrPermission,
}

// Damage reports whether a failure to read is the data's own fault. Otherwise the
// data may well be sound, and something is lacking here: a filter, a key, a newer
// libhdf5, or access to the file.
func Damage(err error) bool {
	if slices.ContainsFunc(blameless, func(cause error) bool { return errors.Is(err, cause) }) {
		return false
	}
	switch csrc.CauseOf(err) {
	case csrc.Locked, csrc.OpenForWriting, csrc.NotLive, csrc.NewerFormat:
		return false
	}
	id, _ := FilterOf(err)
	filter := registry.Lookup(id)
	if filter != nil && filter.Source != nil {
		// An author's filter may fail for any reason. But no chunk past the limit
		// is decoded, so one that claims to be is damaged.
		return errors.Is(err, h5filter.ErrCorrupt) || errors.Is(err, h5filter.ErrTooLarge)
	}
	return true
}

// FilterOf returns the filter that err blames, or 0, and what went wrong, without
// the names of the dataset, the chunk and the filter.
func FilterOf(err error) (id uint16, cause error) {
	if e, ok := errors.AsType[*pipeline.Error](err); ok {
		return e.Filter.ID, e.Err
	}
	if e, ok := errors.AsType[*h5filter.Error](err); ok {
		return uint16(e.Filter), e.Err
	}
	return 0, err
}

// Blame returns nil, or err as an *h5filter.Error that names a dataset and, if at
// is not nil, a chunk. An error that names a dataset already stays as it is.
func Blame(op, dataset string, at []int, err error) error {
	named, _ := errors.AsType[*h5filter.Error](err)
	if err == nil || named != nil && named.Dataset != "" {
		return err
	}
	blamed := &h5filter.Error{Op: op, Dataset: dataset, Chunk: slices.Clone(at), Err: err}
	switch err.(type) { //nolint:errorlint // only an outermost error is taken apart
	case *h5filter.Error, *pipeline.Error:
		id, cause := FilterOf(err)
		blamed.Filter, blamed.Name, blamed.Err = h5filter.ID(id), registry.Name(id, ""), cause
	}
	return blamed
}
