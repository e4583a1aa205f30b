// Package filtertest checks that a lossless filter keeps the contract of
// package h5filter. A filter's whole test can be:
//
//	func TestFilter(t *testing.T) { filtertest.Run(t, myFilter) }
//	func FuzzFilter(f *testing.F) { filtertest.Fuzz(f, myFilter) }
//
// The checks use integers and floats of either byte order, strings, arrays and
// compounds, in chunks of one to three dimensions and from one element up. They
// pass over the datasets that Setup refuses, and the chunks that Encode declines.
//
//   - setup: Setup takes at least one dataset, and gives the same parameters
//     again, also when it gets its own output.
//   - retention: neither c.Data nor a slice from c.Alloc is reachable once the
//     Func has returned, not even from a sync.Pool.
//   - round trip: Decode undoes Encode.
//   - lengths: data that is not a whole chunk, as an earlier stage may leave it,
//     is refused or comes back the same.
//   - determinism: equal chunks are encoded to equal bytes.
//   - concurrency: calls on several goroutines do not disturb each other. Run
//     the test with -race to make the most of this.
//   - damage: truncated or altered chunks and parameters cause no panic, no hang
//     and no output past c.Limit(). The filter need not notice the damage.
//   - libhdf5: datasets written through the real library, with edge chunks and a
//     fill value, read back the same. It runs only if nothing else has failed,
//     since a broken filter could take the process down there.
//
// The filter need not be registered, and its ID and Name play no part: a copy
// stands in for it under a spare id, and is unregistered again. The functions
// may be called from parallel tests.
package filtertest

import (
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/h5filter/h5go/h5filter"
)

// patience is how long one call of the filter may take before it counts as hung.
const patience = 30 * time.Second

// Run makes the checks, and reports each as a subtest. params are the filter's
// parameters as a user gives them in a Stage.
//
// For a read-only filter it skips the checks that need Encode. Without libhdf5
// it skips the test, or fails it if the environment variable CI is "true".
func Run(t *testing.T, f h5filter.Filter, params ...uint32) {
	t.Helper()
	for _, r := range start(t, f, params).runChecks() {
		t.Run(r.check, func(t *testing.T) {
			t.Helper()
			if r.skipped {
				t.Skip(r.err)
			} else if r.err != nil {
				t.Error(r.err)
			}
		})
	}
}

// Check makes the same checks as [Run], and returns the first violation that
// each of them finds, joined. Nil means that every check ran and passed: for a
// read-only filter the error wraps [h5filter.ErrUnsupported] and names those
// that could not run, and without libhdf5 it wraps [h5filter.ErrNoLibrary].
func Check(f h5filter.Filter, params ...uint32) error {
	k, err := newKit(f, params)
	if err != nil {
		return err
	}
	var errs []error
	for _, r := range k.runChecks() {
		if r.err != nil {
			errs = append(errs, fmt.Errorf("filtertest: %s: %w", r.check, r.err))
		}
	}
	return errors.Join(errs...)
}

func start(t testing.TB, f h5filter.Filter, params []uint32) *kit {
	t.Helper()
	k, err := newKit(f, params)
	if errors.Is(err, h5filter.ErrNoLibrary) && os.Getenv("CI") != "true" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	return k
}

// A result is a check's violation or, if it was skipped, the reason.
type result struct {
	check   string
	err     error
	skipped bool
}

var errReadOnly = fmt.Errorf("not checked: %w: the filter is read-only; give the kit a copy with an Encode, "+
	"even a slow one that only the test has", h5filter.ErrUnsupported)

// runChecks makes the checks in order. All but the last give the filter Go
// memory, where it does no harm by keeping it.
func (k *kit) runChecks() []result {
	results := []result{{check: "setup", err: k.checkSetup()}}
	if len(k.datasets) == 0 {
		return results
	}
	failed := results[0].err != nil
	for _, check := range []struct {
		name            string
		run             func() error
		encodes, unsafe bool
	}{
		{name: "retention", run: k.checkRetention},
		{name: "round trip", run: k.checkRoundTrip, encodes: true},
		{name: "lengths", run: k.checkLengths, encodes: true},
		{name: "determinism", run: k.checkDeterminism, encodes: true},
		{name: "concurrency", run: k.checkConcurrency, encodes: true},
		{name: "damage", run: k.checkDamage},
		{name: "libhdf5", run: k.checkLibrary, encodes: true, unsafe: true},
	} {
		r := result{check: check.name, skipped: true}
		switch {
		case check.encodes && k.readOnly():
			r.err = errReadOnly
		case k.hung.Load() || check.unsafe && failed:
			r.err = errors.New("not checked until the failures above are mended")
		default:
			r.err, r.skipped = check.run(), false
			failed = failed || r.err != nil
		}
		results = append(results, r)
	}
	return results
}
