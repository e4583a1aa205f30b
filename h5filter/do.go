package h5filter

import (
	"cmp"
	"fmt"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/registry"
)

// Do runs HDF5 calls made through any binding, and returns the Go error behind
// the first filter that failed, even if libhdf5 swallowed it. Filters may run
// when a dataset is flushed or closed, so fn should include those calls.
//
// Inside fn libhdf5 prints nothing. If fn returns an error after a call has
// failed, libhdf5's reason is added to it. [errors.Is] finds fn's error always.
//
// Do installs the Go filters first, also again after H5close. It pins its
// goroutine to a thread and does not cover goroutines that fn starts. Calls
// nest, and the innermost gets the error. On a libhdf5 that is not thread-safe
// only one goroutine at a time is inside Do or package h5io, so fn must not
// wait for another that is.
func Do(fn func() error) error {
	return csrc.Do(func(s *csrc.Scope) error {
		err := fn()
		failed, reason := s.TakeFilterError(), s.LastFailure()
		switch {
		case failed != nil && err != nil:
			return fmt.Errorf("%w (%w)", failed, err)
		case failed != nil:
			return failed
		case err != nil && reason != nil:
			return fmt.Errorf("%w (%w)", err, explain(reason))
		}
		return err
	})
}

// explain adds what libhdf5's own words leave out.
func explain(reason *csrc.LibraryError) error {
	id, name, missing := csrc.MissingFilter(reason)
	if missing {
		id = cmp.Or(id, registry.GuessID(name))
		return failure("find filter", ID(id), registry.Name(id, name), registry.Missing(id))
	}
	if csrc.CauseOf(reason) == csrc.VariableType {
		return fmt.Errorf("%w: this libhdf5 takes only optional filters on a variable-length datatype: %w", ErrUnsupported, reason)
	}
	return reason
}
