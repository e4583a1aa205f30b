// Package plan turns what the user of the repack command asks for into the storage
// of each dataset.
package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/internal/repack"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/h5filter/internal/tune"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/pipeline"
	"github.com/h5filter/h5go/internal/registry"
)

// leastToChunk is the size from which a dataset without chunks may gain from
// filters. An index of chunks takes 2 KiB and more.
const leastToChunk = 8 << 10

// A Request is what the user asks for.
type Request struct {
	Stages []h5filter.Stage
	// Auto has package tune choose the stages of each dataset.
	Auto bool
	// Only and Skip are patterns that choose the datasets to change.
	Only, Skip []string
	// Chunk is the new chunk shape of the chosen datasets of that rank, or nil.
	Chunk []int
	// KeepBits has the bits to keep of each dataset that is to be rounded.
	KeepBits []Rounding
}

// A Rounding asks for a dataset to be rounded. Without a name it is for those of Only.
type Rounding struct {
	Dataset string
	Bits    int
}

// A UsageError says that a Request makes no sense, or does not fit the file.
type UsageError string

func (e UsageError) Error() string { return string(e) }

func usagef(format string, args ...any) error { return UsageError(fmt.Sprintf(format, args...)) }

// A Plan applies a Request to one file.
type Plan struct {
	request Request
	// These hold datasets by address.
	chosen, named map[uint64]bool
	keepBits      map[uint64]int

	// Notes says, by dataset, why For has not given it all that was asked for.
	Notes map[string]error
}

// New checks a Request against a file, which has those entries.
func New(request Request, f *source.File, entries []hdf.Entry) (*Plan, error) {
	p := &Plan{request: request, keepBits: map[uint64]int{}, Notes: map[string]error{}}
	if err := p.choose(f, entries); err != nil {
		return nil, err
	}
	if err := p.checkStages(); err != nil {
		return nil, err
	}
	if err := p.checkRank(f, entries); err != nil {
		return nil, err
	}
	for _, rounding := range request.KeepBits {
		if err := p.addRounding(f, rounding); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// allNamed reports whether the user has given the very name of each chosen dataset.
func (p *Plan) allNamed() bool {
	for address := range p.chosen {
		if !p.named[address] {
			return false
		}
	}
	return len(p.request.Only) > 0
}

// checkStages refuses a pipeline that no dataset could get, or none may.
func (p *Plan) checkStages() error {
	stages := p.request.Stages
	err := source.Do(func(s *csrc.Scope) { s.Fail(h5filter.Apply(source.Handle(s.NewDatasetList()), stages...)) })
	if errors.Is(err, h5filter.ErrUnknownFilter) {
		return err
	}
	if err != nil {
		return UsageError(strings.TrimPrefix(err.Error(), "h5filter: "))
	}
	var filters []csrc.Filter
	for _, stage := range stages {
		filters = append(filters, csrc.Filter{ID: uint16(stage.ID), Params: stage.Params})
	}
	if repack.Lossy(filters) && !p.allNamed() {
		return usagef("%s loses data, so name each dataset that may get it with --only, and without wildcards", source.Spec(stages))
	}
	return nil
}

// checkRank refuses a chunk shape that fits no chosen dataset.
func (p *Plan) checkRank(f *source.File, entries []hdf.Entry) error {
	rank := len(p.request.Chunk)
	if rank == 0 {
		return nil
	}
	for _, entry := range entries {
		if !p.chosen[entry.Address] {
			continue
		}
		d, err := f.OpenEntry(entry)
		if err != nil {
			return source.Blame("open", entry.Path, nil, err)
		}
		d.Close()
		if len(d.Shape) == rank {
			return nil
		}
	}
	return usagef("--chunk has %d dimensions, and no chosen dataset has", rank)
}

func (p *Plan) addRounding(f *source.File, rounding Rounding) error {
	names := []string{rounding.Dataset}
	if rounding.Dataset == "" {
		names = p.request.Only
		if !p.allNamed() {
			return usagef("--keep-bits loses data, so give DATASET=BITS, or name each dataset with --only and without wildcards")
		}
	}
	for _, name := range names {
		d, err := f.OpenDataset(name)
		if err != nil {
			return usagef("--keep-bits: %s: %v", name, err)
		}
		d.Close()
		switch {
		case !repack.Roundable(d.Type):
			return usagef("--keep-bits: %s holds %v, not float32 or float64", name, d.Type)
		case d.Elsewhere:
			return usagef("--keep-bits: %s: %s", name, d.WhyElsewhere())
		case d.Missing != nil:
			return source.Blame("round", name, nil, d.Missing)
		}
		p.keepBits[d.Address] = rounding.Bits
	}
	return nil
}

// Unvetted reports whether a dataset gets a filter that may lose data, for all we
// know, although the user has not named it. Its copy must then be compared.
func (p *Plan) Unvetted(address uint64) bool {
	fromPlugin := func(stage h5filter.Stage) bool {
		return stage.ID > registry.ScaleOffset && pipeline.Codec(uint16(stage.ID)) == nil
	}
	return p.chosen[address] && !p.named[address] && slices.ContainsFunc(p.request.Stages, fromPlugin)
}

// For returns the storage that a dataset is to get.
func (p *Plan) For(ctx context.Context, d *source.Dataset) (repack.Storage, error) {
	storage := repack.Storage{Stages: d.Stages, Chunk: d.Chunk}
	bits, rounded := p.keepBits[d.Address]
	if rounded {
		storage.KeepBits = &bits
	}
	if !p.chosen[d.Address] {
		return storage, nil
	}
	if reason := p.whyKeep(d, rounded); reason != nil {
		p.Notes[d.Name] = reason
		return storage, nil
	}

	storage.Chunk = p.chunkFor(d)
	stages, err := p.stagesFor(ctx, d)
	// Whether a stage is optional does not change a chunk that went through it.
	sameBytes := slices.EqualFunc(stages, d.Stages, func(a, b h5filter.Stage) bool {
		return a.ID == b.ID && slices.Equal(a.Params, b.Params)
	})
	if !sameBytes {
		storage.Stages = stages
	}
	return storage, err
}

// whyKeep returns why a chosen dataset keeps its storage, or nil.
func (p *Plan) whyKeep(d *source.Dataset, rounded bool) error {
	onlyRemoves := !p.request.Auto && len(p.request.Stages) == 0 && p.request.Chunk == nil
	if onlyRemoves && len(d.Filters) == 0 {
		return nil
	}
	if reason := repack.Unchangeable(d); reason != nil {
		return reason
	}
	size := source.Elements(d.Shape) * float64(d.Type.Size)
	switch {
	case d.Chunk == nil && size < leastToChunk && !p.named[d.Address] && !rounded:
		return errors.New("it is too small to gain from chunks")
	case p.request.Auto && repack.Lossy(d.Filters):
		return errors.New("its filter is lossy, and a lossless one would only store the same values in more bytes")
	}
	return nil
}

// chunkFor returns the wanted chunk shape, cut to what the dataset can ever hold.
func (p *Plan) chunkFor(d *source.Dataset) []int {
	if p.request.Chunk == nil {
		return d.Chunk
	}
	if len(p.request.Chunk) != len(d.Shape) {
		p.Notes[d.Name] = errors.New("--chunk is for datasets of another rank")
		return d.Chunk
	}
	chunk := slices.Clone(p.request.Chunk)
	for dim, limit := range d.MaxShape {
		if limit != csrc.Unlimited {
			chunk[dim] = min(chunk[dim], max(limit, 1))
		}
	}
	return chunk
}

func (p *Plan) stagesFor(ctx context.Context, d *source.Dataset) ([]h5filter.Stage, error) {
	if !p.request.Auto {
		return p.request.Stages, nil
	}
	if d.StoredBytes == 0 || slices.Contains(d.Shape, 0) {
		return d.Stages, nil
	}
	// A dataset should not grow, unless that frees it of a filter that cannot be written.
	ratio := d.WrittenBytes() / float64(d.StoredBytes)
	if slices.ContainsFunc(d.Filters, repack.ReadOnly) {
		ratio = 0
	}
	stages, err := tune.Choose(ctx, d, ratio)
	if errors.Is(err, tune.ErrNoBetter) {
		p.Notes[d.Name] = err
		return d.Stages, nil
	}
	checksum := h5filter.Fletcher32()
	if slices.ContainsFunc(d.Stages, func(stage h5filter.Stage) bool { return stage.ID == checksum.ID }) {
		stages = append(stages, checksum)
	}
	return stages, err
}
