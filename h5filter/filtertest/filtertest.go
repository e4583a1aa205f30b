// Package filtertest checks that a filter keeps the contract of package
// h5filter. A filter's whole test can be:
//
//	func TestFilter(t *testing.T) { filtertest.Run(t, myFilter) }
//	func FuzzFilter(f *testing.F) { filtertest.Fuzz(f, myFilter) }
//
// A lossy filter, a cipher, or one for particular data needs a [Config].
//
// The checks use integers and floats of either byte order, strings, arrays and
// compounds, in chunks of one to four dimensions and from one element up. They
// pass over the datasets that Setup refuses, and the chunks that Encode declines.
//
//   - setup: Setup takes at least one dataset, and gives the same parameters
//     again, also when it gets its own output.
//   - retention: neither c.Data nor a slice from c.Alloc is reachable once the
//     Func has returned, not even from a sync.Pool.
//   - round trip: Decode undoes Encode exactly or, if the filter's Lossy says so,
//     within the Config's bound.
//   - lengths: data that is not a whole chunk, as an earlier stage may leave it,
//     is refused or comes back the same. The filter's Input rules some out.
//   - determinism: equal chunks are encoded to equal bytes.
//   - concurrency: calls on several goroutines do not disturb each other. Run
//     the test with -race to make the most of this.
//   - damage: truncated or altered chunks and parameters cause no panic, no hang
//     and no output past c.Limit(). The filter need not notice the damage.
//   - drift: a lossy filter keeps its bound when a chunk is written in pieces,
//     and so is decoded and encoded again and again. Run logs the error.
//   - large chunks: round trips of 1 and 4 MiB, where Setup takes such chunks.
//   - limit: given a valid chunk of 32 MiB and a small c.Limit(), Decode stops
//     before it has allocated that much. Memory from C is not counted.
//   - libhdf5: datasets written through the real library, with edge chunks and a
//     fill value, read back the same.
//
// The last three run only if nothing else has failed, since a broken filter could
// take the process down there.
//
// The filter need not be registered, and its ID and Name play no part: a copy
// stands in for it under a spare id, and is unregistered again. The functions
// may be called from parallel tests.
package filtertest

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/h5filter/h5go/h5filter"
)

// patience is how long one call of the filter may take before it counts as hung.
const patience = 30 * time.Second

// Run makes the checks, and reports each as a subtest. params are the filter's
// parameters as a user gives them in a Stage.
//
// For a read-only filter it skips the checks that need Encode, and for a lossy
// one with no bound it skips a check named accuracy. Without libhdf5
// it skips the test, or fails it if the environment variable CI is "true".
func Run(t *testing.T, f h5filter.Filter, params ...uint32) {
	t.Helper()
	Config{Params: params}.Run(t, f)
}

// Run is like the function [Run], with this configuration.
func (c Config) Run(t *testing.T, f h5filter.Filter) {
	t.Helper()
	for _, r := range start(t, f, c).runChecks() {
		t.Run(r.check, func(t *testing.T) {
			t.Helper()
			if r.note != "" {
				t.Log(r.note)
			}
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
// read-only filter, or a lossy one with no bound, the error wraps
// [h5filter.ErrUnsupported] and names those that could not run, and without
// libhdf5 it wraps [h5filter.ErrNoLibrary].
func Check(f h5filter.Filter, params ...uint32) error {
	return Config{Params: params}.Check(f)
}

// Check is like the function [Check], with this configuration.
func (c Config) Check(f h5filter.Filter) error {
	k, err := newKit(f, c)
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

func start(t testing.TB, f h5filter.Filter, config Config) *kit {
	t.Helper()
	k, err := newKit(f, config)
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
	note    string
}

var errReadOnly = fmt.Errorf("not checked: %w: the filter is read-only; give the kit a copy with an Encode, "+
	"even a slow one that only the test has", h5filter.ErrUnsupported)

// A check is one step of runChecks.
type check struct {
	name    string
	run     func() error
	omit    bool // it does not apply to this filter
	encodes bool // it needs Encode
	risky   bool // a broken filter could end the process
	alone   bool // it counts the process's allocations, which other kits would add to
}

// turns lets a check run alone among the kits of parallel tests.
var turns sync.RWMutex

func (c check) runInTurn() error {
	lock := turns.RLocker()
	if c.alone {
		lock = &turns
	}
	lock.Lock()
	defer lock.Unlock()
	return c.run()
}

// checks returns those that follow the check of Setup. All but the last give the
// filter Go memory, where it does no harm by keeping it.
func (k *kit) checks() []check {
	all := []check{
		{name: "retention", run: k.checkRetention},
		{name: "round trip", run: k.checkRoundTrip, encodes: true},
		{name: "lengths", run: k.checkLengths, encodes: true, omit: k.filter.Input == h5filter.Values},
		{name: "determinism", run: k.checkDeterminism, encodes: true, omit: k.config.Nondeterministic},
		{name: "concurrency", run: k.checkConcurrency, encodes: true},
		{name: "damage", run: k.checkDamage},
		{name: "drift", run: k.checkDrift, encodes: true, omit: !k.lossy()},
		{name: "large chunks", run: k.checkLargeChunks, encodes: true, risky: true},
		{name: "limit", run: k.checkLimit, encodes: true, risky: true, alone: true},
		{name: "libhdf5", run: k.checkLibrary, encodes: true, risky: true},
	}
	return slices.DeleteFunc(all, func(c check) bool { return c.omit })
}

// runChecks makes the checks in order.
func (k *kit) runChecks() []result {
	results := []result{{check: "setup", err: k.checkSetup()}}
	if len(k.datasets) == 0 {
		return results
	}
	failed := results[0].err != nil
	for _, check := range k.checks() {
		r := result{check: check.name}
		switch {
		case check.encodes && k.readOnly():
			r.skipped, r.err = true, errReadOnly
		case k.hung.Load() || check.risky && failed:
			r.skipped, r.err = true, errors.New("not checked until the failures above are mended")
		default:
			k.note = ""
			r.err = check.runInTurn()
			r.note = k.note
			failed = failed || r.err != nil
		}
		results = append(results, r)
	}
	if k.lossy() && !k.config.bounded() {
		results = append(results, result{check: "accuracy", skipped: true, err: errNoBound})
	}
	return results
}
