package plan

import (
	"context"

	"github.com/h5filter/h5go/h5filter/internal/repack"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/h5filter/internal/verify"
)

// ReadBack compares the datasets with those outcomes in the copy at path with their originals.
func ReadBack(ctx context.Context, original *source.File, path string, outcomes []repack.Outcome, show source.Meter) error {
	if len(outcomes) == 0 {
		return nil
	}
	copied, err := source.Open(path)
	if err != nil {
		return err
	}
	defer copied.Close()
	for i, outcome := range outcomes {
		show(float64(i) / float64(len(outcomes)))
		if err := readBack(ctx, original, copied, outcome); err != nil {
			return source.Blame("read back", outcome.Name, nil, err)
		}
	}
	return nil
}

func readBack(ctx context.Context, original, copied *source.File, outcome repack.Outcome) error {
	before, err := original.OpenDataset(outcome.Name)
	if err != nil {
		return err
	}
	defer before.Close()
	after, err := copied.OpenDataset(outcome.Name)
	if err != nil {
		return err
	}
	defer after.Close()
	return verify.Copy(ctx, before, after, outcome.Exact)
}
