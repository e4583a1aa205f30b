package main

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/pipeline"
	"github.com/h5filter/h5go/internal/registry"
)

// A pipeline goes over the sample again while it has time and passes left, and
// the best pass counts: the first one pays for buffers and tables.
const (
	trialTime   = 150 * time.Millisecond
	trialPasses = 5
)

// A trial is how one pipeline did on the sample.
type trial struct {
	Filters string  `json:"filters"`
	Ratio   float64 `json:"ratio"`
	Encode  float64 `json:"encode_mb_s"`
	Decode  float64 `json:"decode_mb_s"`
	Best    bool    `json:"best"` // no other is better in one figure and as good in the rest
	Current bool    `json:"current"`
	Go      string  `json:"go"`
}

// try runs a pipeline over the sample on one core, and checks every round trip.
func (s *sample) try(ctx context.Context, c candidate) (trial, error) {
	filters, err := c.setUp(s.facts)
	if err != nil {
		return trial{}, err
	}
	pipe, err := pipeline.New(filters, s.facts.ChunkBytes)
	if err != nil {
		return trial{}, err
	}
	best := pass{encoding: math.MaxInt64, decoding: math.MaxInt64}
	var encoder, decoder pipeline.Runner
	for n, start := 0, time.Now(); n == 0 || n < trialPasses && time.Since(start) < trialTime; n++ {
		p, err := s.roundTrip(ctx, pipe, &encoder, &decoder)
		if err != nil {
			return trial{}, err
		}
		best = pass{p.stored, min(best.encoding, p.encoding), min(best.decoding, p.decoding)}
	}
	speed := func(took time.Duration) float64 {
		return float64(len(s.chunks)*s.facts.ChunkBytes) / 1e6 / max(took, time.Nanosecond).Seconds()
	}
	return trial{
		Filters: c.spec(), Go: c.code(), Ratio: float64(s.bytes) / float64(best.stored),
		Encode: speed(best.encoding), Decode: speed(best.decoding),
	}, nil
}

type pass struct {
	stored             int
	encoding, decoding time.Duration
}

func (s *sample) roundTrip(ctx context.Context, pipe *pipeline.Pipeline, encoder, decoder *pipeline.Runner) (p pass, err error) {
	for _, chunk := range s.chunks {
		if err := ctx.Err(); err != nil {
			return p, err
		}
		start := time.Now()
		encoded, err := encoder.Encode(pipe, chunk, 0)
		if err != nil {
			return p, err
		}
		middle := time.Now()
		decoded, err := decoder.Decode(pipe, encoded.Data, encoded.Mask, 0, nil)
		if err != nil {
			return p, err
		}
		p = pass{p.stored + len(encoded.Data), p.encoding + middle.Sub(start), p.decoding + time.Since(middle)}
		if !bytes.Equal(decoded, chunk) {
			return p, errors.New("the round trip changed the data")
		}
	}
	return p, nil
}

// setUp returns the filters with the parameters that a new dataset would store.
func (c candidate) setUp(facts codec.Dataset) ([]csrc.Filter, error) {
	filters := make([]csrc.Filter, len(c))
	for i, s := range c {
		f := csrc.Filter{ID: uint16(s.stage.ID), Params: slices.Clone(s.stage.Params)}
		if f.ID == registry.Shuffle { // libhdf5 sets this one up
			f.Params = []uint32{uint32(facts.Type.Size)}
		} else if setup := pipeline.Codec(f.ID).Setup; setup != nil {
			var err error
			if f.Params, err = setup(facts, f.Params); err != nil {
				return nil, err
			}
		}
		filters[i] = f
	}
	return filters, nil
}

func (t trial) beats(other trial) bool {
	return t.Ratio >= other.Ratio && t.Encode >= other.Encode && t.Decode >= other.Decode &&
		(t.Ratio > other.Ratio || t.Encode > other.Encode || t.Decode > other.Decode)
}

// seconds is the time to write a megabyte and read it back, on storage of that speed in MB/s.
func (t trial) seconds(storage float64) float64 {
	return 1/t.Encode + 1/t.Decode + 2/(t.Ratio*storage)
}
