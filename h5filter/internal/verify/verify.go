// Package verify finds out whether all that a file stores can be read.
package verify

import (
	"context"

	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/hdf"
)

// Status sums up a Verdict.
type Status string

// The statuses of a dataset.
const (
	OK        Status = "ok"        // libhdf5 can read it, given plugins for its filters
	Bad       Status = "bad"       // it is damaged
	Unchecked Status = "unchecked" // it may be sound, but something is lacking to read it
	Skipped   Status = "skipped"   // its data lies in other files
)

// A Verdict is what was found in one dataset.
type Verdict struct {
	Status Status
	// Err is a failure that is not one bad chunk's.
	Err   error
	Notes []string
	// Good counts the chunks that decoded, and Unfiltered those among them that
	// are stored without one or more of the dataset's filters.
	Good, Unfiltered int
	BadChunks        []BadChunk
}

// A BadChunk is a chunk that is damaged.
type BadChunk struct {
	At  []int
	Err error
}

// Failed returns the Verdict on a dataset that cannot be read.
func Failed(err error) Verdict {
	if source.Damage(err) {
		return Verdict{Status: Bad, Err: err}
	}
	return Verdict{Status: Unchecked, Err: err}
}

func noted(status Status, note string) Verdict { return Verdict{Status: status, Notes: []string{note}} }

// File gives report the Verdict on each dataset of a file, and on each object that
// cannot be read. It returns an error only if it cannot finish.
func File(ctx context.Context, f *source.File, show source.Meter, report func(name string, v Verdict)) error {
	entries, err := f.Datasets(ctx)
	if err != nil {
		return err
	}
	c := fileChecker{ctx: ctx, file: f, verdicts: map[uint64]*Verdict{}}
	for i, entry := range entries {
		part := show.Part(i, len(entries))
		part(0)
		verdict := c.verdict(entry, part)
		if err := ctx.Err(); err != nil {
			return err
		}
		report(entry.Path, verdict)
	}
	return nil
}

// A fileChecker reads each dataset once, however many virtual ones it is a source of.
type fileChecker struct {
	ctx      context.Context
	file     *source.File
	verdicts map[uint64]*Verdict // by address; nil while the dataset is being checked
}

func (c *fileChecker) verdict(entry hdf.Entry, show source.Meter) Verdict {
	known, started := c.verdicts[entry.Address]
	if known != nil {
		return *known
	}
	if started {
		return Failed(errCycle)
	}
	c.verdicts[entry.Address] = nil
	verdict := c.check(entry, show)
	c.verdicts[entry.Address] = &verdict
	return verdict
}

func (c *fileChecker) check(entry hdf.Entry, show source.Meter) Verdict {
	d, err := c.file.OpenEntry(entry)
	if err != nil {
		return Failed(err)
	}
	defer d.Close()
	if d.Layout == source.Virtual {
		return c.checkVirtual(d)
	}
	return Dataset(c.ctx, d, show)
}
