// Package tune compares pipelines on a sample of a dataset.
package tune

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/bzip2"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/codec"
)

const (
	// The speeds of storage, in MB/s for each core, for which a pipeline is picked.
	balancedStorage = 50
	fastStorage     = 1000

	// worthwhile is the ratio below which a filter is not worth its time.
	worthwhile = 1.05

	// leastTimed is the smallest sample whose speeds mean anything.
	leastTimed = 16 << 10
)

// A Result is how pipelines did on a sample.
type Result struct {
	Chunk                     []int
	SampleChunks, SampleBytes int
	Trials                    []Trial // by falling ratio
	// TooSmall says that the sample is too small for its speeds to decide anything.
	TooSmall bool
	// The picks are lossless. They are nil if nothing is worthwhile, and the last
	// two also if the sample is TooSmall.
	Smallest, Balanced, Fast *Trial
	// LeftOut has the pipelines that failed, and the given ones that were refused.
	LeftOut []Failure
}

// A Failure says why a pipeline is not among the Trials.
type Failure struct {
	Candidate
	Err error
}

// Compare tries the usual pipelines, the dataset's own, and the given ones.
func Compare(ctx context.Context, d *source.Dataset, given [][]h5filter.Stage, show source.Meter) (*Result, error) {
	entrants := entrants{list: Candidates(d.Type), current: -1}
	if d.InGo() {
		entrants.list, entrants.current = include(entrants.list, d.Stages)
	}
	for _, stages := range given {
		var i int
		entrants.list, i = include(entrants.list, stages)
		entrants.given = append(entrants.given, i)
	}
	const steps = 20 // of which reading the sample is one
	s, err := takeSample(ctx, d, sampleBytes, show.Part(0, steps))
	if err != nil {
		return nil, err
	}
	b := &bench{sample: s, passes: 5, time: 150 * time.Millisecond}
	return b.compare(ctx, entrants, func(fraction float64) { show((1 + fraction*(steps-1)) / steps) })
}

// ErrNoBetter is Choose's answer where no pipeline reaches the ratio.
var ErrNoBetter = errors.New("no other pipeline makes it smaller")

// Choose returns the balanced pick among the pipelines that reach a ratio, or no
// stages if nothing is worthwhile. It is meant for every dataset of a file, so its
// sample is a small part of the dataset. Too little data to time gets a pipeline
// that suits most.
func Choose(ctx context.Context, d *source.Dataset, leastRatio float64) ([]h5filter.Stage, error) {
	compressed := leastRatio >= worthwhile
	if d.WrittenBytes() < leastTimed || d.Type.Size > sampleBytes {
		if compressed {
			return nil, ErrNoBetter
		}
		return usual(d.Type).Stages(), nil
	}

	const share, leastBudget = 32, 128 << 10
	budget := min(max(d.WrittenBytes()/share, leastBudget), sampleBytes)
	s, err := takeSample(ctx, d, int(budget), source.Silent)
	if err != nil {
		return nil, err
	}
	// bzip2 alone takes longer than storing the data uncompressed would.
	list := slices.DeleteFunc(Candidates(d.Type), func(c Candidate) bool { return c[len(c)-1].stage.ID == bzip2.ID })
	b := &bench{sample: s, passes: 2, time: 5 * time.Millisecond}
	result, err := b.compare(ctx, entrants{list: list, current: -1}, source.Silent)
	if err != nil {
		return nil, err
	}
	useful := result.reaching(max(leastRatio, worthwhile))
	switch {
	case len(useful) > 0:
		return quickest(useful, balancedStorage).Stages(), nil
	case compressed:
		return nil, ErrNoBetter
	}
	return nil, nil
}

func usual(t codec.Type) Candidate {
	if t.Size == 1 {
		return Candidate{zstdStep}
	}
	return Candidate{shuffleStep, zstdStep}
}

// entrants are the pipelines of a comparison, and the places of the special ones.
type entrants struct {
	list    []Candidate
	current int
	given   []int
}

func (b *bench) compare(ctx context.Context, e entrants, show source.Meter) (*Result, error) {
	setups, err := b.setUp(e.list)
	if err != nil {
		return nil, err
	}
	r := &Result{Chunk: b.shape, SampleChunks: len(b.chunks), SampleBytes: b.bytes, TooSmall: b.bytes < leastTimed}
	for i, candidate := range e.list {
		show(float64(i) / float64(len(e.list)))
		given := slices.Contains(e.given, i)
		if setups[i].refusal != nil {
			if given {
				r.LeftOut = append(r.LeftOut, Failure{candidate, setups[i].refusal})
			}
			continue
		}
		trial, err := b.try(ctx, setups[i].filters)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			r.LeftOut = append(r.LeftOut, Failure{candidate, err})
			continue
		}
		trial.Candidate, trial.Current, trial.Given = candidate, i == e.current, given
		r.Trials = append(r.Trials, trial)
	}
	if len(r.Trials) == 0 {
		return nil, codec.Unsupportedf("no pipeline takes this data")
	}
	r.rank()
	return r, nil
}

// rank sorts the trials, marks the best, and makes the picks.
func (r *Result) rank() {
	slices.SortStableFunc(r.Trials, func(a, b Trial) int {
		return cmp.Or(cmp.Compare(b.Ratio, a.Ratio), cmp.Compare(a.seconds(fastStorage), b.seconds(fastStorage)))
	})
	for i := range r.Trials {
		trial := &r.Trials[i]
		beaten := slices.ContainsFunc(r.Trials, func(other Trial) bool { return !other.Lossy && other.beats(*trial) })
		trial.Best = !beaten && !trial.Lossy
	}
	// An encoder that gives up on the data is quick, and still no choice.
	useful := r.reaching(worthwhile)
	if len(useful) == 0 {
		return
	}
	r.Smallest = useful[0]
	if !r.TooSmall {
		r.Balanced, r.Fast = quickest(useful, balancedStorage), quickest(useful, fastStorage)
	}
}

// reaching returns the lossless trials with at least that ratio.
func (r *Result) reaching(ratio float64) []*Trial {
	var trials []*Trial
	for i := range r.Trials {
		if r.Trials[i].Ratio >= ratio && !r.Trials[i].Lossy {
			trials = append(trials, &r.Trials[i])
		}
	}
	return trials
}

func quickest(trials []*Trial, storage float64) *Trial {
	return slices.MinFunc(trials, func(a, b *Trial) int { return cmp.Compare(a.seconds(storage), b.seconds(storage)) })
}
