package tune

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/pipeline"
)

// A Trial is how one pipeline did on the sample.
type Trial struct {
	Candidate
	Ratio float64
	// Encode and Decode are in MB/s of the dataset's own elements, without padding.
	Encode, Decode float64
	// Best says that no other is better in one figure and as good in the rest.
	Best    bool
	Current bool // it is the dataset's own
	Given   bool // the caller asked for it
	Lossy   bool
}

func (t Trial) beats(other Trial) bool {
	asGood := t.Ratio >= other.Ratio && t.Encode >= other.Encode && t.Decode >= other.Decode
	better := t.Ratio > other.Ratio || t.Encode > other.Encode || t.Decode > other.Decode
	return asGood && better
}

// seconds is the time to write a megabyte and read it back, on storage of that speed in MB/s.
func (t Trial) seconds(storage float64) float64 {
	return 1/t.Encode + 1/t.Decode + 2/(t.Ratio*storage)
}

// A bench runs pipelines over a sample, on one core.
type bench struct {
	*sample
	// A pipeline goes over the sample again while it has time and passes left, and
	// the best pass counts: the first one pays for buffers and tables.
	passes int
	time   time.Duration

	encoder, decoder pipeline.Runner
}

// A pass is one round trip of the whole sample.
type pass struct {
	stored             int
	encoding, decoding time.Duration
}

// try measures a pipeline with those stored parameters.
func (b *bench) try(ctx context.Context, filters []csrc.Filter) (Trial, error) {
	pipe, err := pipeline.New(filters, b.chunkBytes)
	if err != nil {
		return Trial{}, err
	}
	lossy := pipeline.Lossy(filters)
	start := time.Now()
	best, err := b.roundTrip(ctx, pipe, lossy)
	for n := 1; err == nil && n < b.passes && time.Since(start) < b.time; n++ {
		var next pass
		next, err = b.roundTrip(ctx, pipe, lossy)
		best.encoding = min(best.encoding, next.encoding)
		best.decoding = min(best.decoding, next.decoding)
	}
	if err != nil {
		return Trial{}, err
	}
	ratio := float64(b.bytes) / float64(best.stored)
	return Trial{Ratio: ratio, Encode: b.speed(best.encoding), Decode: b.speed(best.decoding), Lossy: lossy}, nil
}

func (b *bench) speed(took time.Duration) float64 {
	return float64(b.bytes) / 1e6 / max(took, time.Nanosecond).Seconds()
}

func (b *bench) roundTrip(ctx context.Context, pipe *pipeline.Pipeline, lossy bool) (pass, error) {
	var p pass
	for _, chunk := range b.chunks {
		if err := ctx.Err(); err != nil {
			return p, err
		}
		start := clock()
		encoded, err := b.encoder.Encode(pipe, chunk, 0)
		if err != nil {
			return p, err
		}
		middle := clock()
		decoded, err := b.decoder.Decode(pipe, encoded.Data, encoded.Mask, 0, nil)
		if err != nil {
			return p, err
		}
		p.decoding += clock() - middle
		p.encoding += middle - start
		p.stored += len(encoded.Data)
		if !lossy && !bytes.Equal(decoded, chunk) {
			return p, errors.New("the round trip changed the data")
		}
	}
	return p, nil
}

// A setup is what libhdf5 makes of a pipeline: its stored parameters, or a refusal.
type setup struct {
	filters []csrc.Filter
	refusal error
}

// setUp creates, in memory, a dataset like the sample's with each pipeline.
func (s *sample) setUp(candidates []Candidate) ([]setup, error) {
	setups := make([]setup, len(candidates))
	err := source.Do(func(scope *csrc.Scope) {
		file := scope.ScratchFile()
		datatype := scope.CopyType(scope.TypeOf(s.dataset.ID()))
		space := scope.NewSpace(s.shape, s.shape)
		for i, c := range candidates {
			setups[i].refusal = scope.Try(func() {
				list := scope.NewDatasetList()
				scope.SetChunk(list, s.shape)
				if s.dataset.Fill != nil {
					scope.SetFill(list, datatype, s.dataset.Fill)
				}
				scope.Fail(h5filter.Apply(source.Handle(list), c.Stages()...))
				setups[i].filters = scope.Filters(scope.ListOf(scope.CreateUnlinked(file, datatype, space, list, s.dataset.File.Access)))
			})
			if cause := scope.TakeFilterError(); cause != nil {
				setups[i].refusal = cause
			}
		}
	})
	return setups, err
}
