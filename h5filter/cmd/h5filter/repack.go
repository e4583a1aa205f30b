package main

import (
	"context"
	"errors"
	"flag"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/internal/plan"
	"github.com/h5filter/h5go/h5filter/internal/repack"
	"github.com/h5filter/h5go/h5filter/internal/source"
)

var repackCommand = &command{
	name: "repack", operands: "IN OUT SPEC", minArgs: 3, maxArgs: 3, flags: repackFlags, run: runRepack,
	summary: "copy a file with other filters, on all cores",
	details: `Copies all of IN to OUT, and stores its datasets through the filters in SPEC.
SPEC is a pipeline such as "shuffle|zstd,level=5" (see h5filter filters), none,
or auto, which picks one for each dataset. IN is never changed, and OUT appears
only when it is complete. A lossy filter is applied only to datasets that --only
names.

A PATTERN is the path of a dataset or group, and may hold *, ? and [a-z]. One
without a slash matches a name at any depth.

Example:
  h5filter repack --verify old.nc new.nc "shuffle|zstd"
  h5filter repack --only /entry/frames --chunk 1x512x512 run.h5 small.h5 auto`,
}

// repackOptions holds the flags of repack.
type repackOptions struct {
	plan.Request
	force, verify bool
}

func repackFlags(flags *flag.FlagSet, r *request) {
	o := &r.repack
	jsonFlag(flags, r)
	flags.BoolVar(&r.quiet, "quiet", false, "print only warnings and errors")
	flags.BoolVar(&o.force, "force", false, "replace OUT if it exists")
	flags.BoolVar(&o.verify, "verify", false, "read the copy back, and compare it with IN")
	flags.Func("only", "change only the datasets that match `PATTERN`; may be repeated", appendTo(&o.Only))
	flags.Func("skip", "do not change the datasets that match `PATTERN`; may be repeated", appendTo(&o.Skip))
	flags.Func("chunk", "give datasets of that rank chunks of `SHAPE`, such as 1x512x512", o.setChunk)
	flags.Func("keep-bits", "round floats to some bits of mantissa: `DATASET=BITS`, or BITS for those of --only; may be repeated", o.addRounding)
}

func appendTo(list *[]string) func(string) error {
	return func(value string) error {
		*list = append(*list, value)
		return nil
	}
}

func (o *repackOptions) setChunk(text string) error {
	o.Chunk = nil
	for side := range strings.SplitSeq(strings.NewReplacer("X", "x", ",", "x").Replace(text), "x") {
		size, err := strconv.Atoi(strings.TrimSpace(side))
		if err != nil || size < 1 {
			return errors.New("give positive sizes, as in 1x512x512")
		}
		o.Chunk = append(o.Chunk, size)
	}
	return nil
}

func (o *repackOptions) addRounding(text string) error {
	const mostBits = 52
	equals := strings.LastIndex(text, "=")
	bits, err := strconv.Atoi(strings.TrimSpace(text[equals+1:]))
	if err != nil || bits < 1 || bits > mostBits {
		return errors.New("give from 1 to 52 bits")
	}
	o.KeepBits = append(o.KeepBits, plan.Rounding{Dataset: text[:max(equals, 0)], Bits: bits})
	return nil
}

func runRepack(ctx context.Context, r *request) exitCode {
	in, out, spec := r.args[0], r.args[1], r.args[2]
	r.repack.Auto = strings.EqualFold(strings.TrimSpace(spec), "auto")
	if !r.repack.Auto {
		var ok bool
		r.repack.Stages, ok = r.parseSpec(spec)
		if !ok {
			return exitUsage
		}
	}
	f, err := source.Open(in)
	if err != nil {
		r.complain("%s: %v", in, err)
		return codeOf(err)
	}
	defer f.Close()

	summary, err := repackFile(ctx, r, f, out)
	switch {
	case err != nil && ctx.Err() != nil:
		return exitInterrupted
	case err != nil:
		return r.repackFailed(in, out, err)
	case r.json:
		r.printJSON(summary)
	case !r.quiet:
		summary.print(r.console)
	}
	return exitOK
}

func repackFile(ctx context.Context, r *request, f *source.File, out string) (*repackSummary, error) {
	entries, err := f.Entries(ctx)
	if err != nil {
		return nil, err
	}
	p, err := plan.New(r.repack.Request, f, entries)
	if err != nil {
		return nil, err
	}
	summary := &repackSummary{In: f.Path, Out: out, BytesBefore: f.Info.Size(), Datasets: []repackedRow{}, Warnings: []repackWarning{}}
	var toCheck []repack.Outcome
	err = repack.Run(ctx, out, f, entries, repack.Options{
		Replace:  r.repack.force,
		Plan:     func(d *source.Dataset) (repack.Storage, error) { return p.For(ctx, d) },
		Progress: func(done, total int64) { r.progress("repack", float64(done)/float64(total)) },
		Warn: func(name string, reason error) {
			r.complain("%s: %s: warning: %s", f.Path, name, cause(reason))
			summary.Warnings = append(summary.Warnings, repackWarning{Name: name, Warning: cause(reason)})
		},
		Done: func(outcome repack.Outcome) {
			summary.add(outcome, p.Notes[outcome.Name])
			if r.repack.verify || p.Unvetted(outcome.Address) {
				toCheck = append(toCheck, outcome)
			}
		},
		Check: func(path string) error {
			info, err := os.Stat(path)
			if err != nil {
				return err
			}
			summary.BytesAfter, summary.Verified = info.Size(), r.repack.verify
			r.print("") // the next bar is a new one
			return plan.ReadBack(ctx, f, path, toCheck, func(fraction float64) { r.progress("verify", fraction) })
		},
	})
	slices.SortFunc(summary.Datasets, func(a, b repackedRow) int { return strings.Compare(a.Name, b.Name) })
	return summary, err
}

// repackFailed says which file and which object failed, and returns the exit code.
func (r *request) repackFailed(in, out string, err error) exitCode {
	_, badUsage := errors.AsType[plan.UsageError](err)
	ofOutput, _ := errors.AsType[*fs.PathError](err)
	ofDataset, _ := errors.AsType[*h5filter.Error](err)
	switch {
	case badUsage:
		r.complain("%v", err)
		return exitUsage
	case errors.Is(err, repack.ErrSameFile):
		r.complain("%s: %v", out, repack.ErrSameFile)
		return exitUsage
	case errors.Is(err, fs.ErrExist):
		r.complain("%s: the file exists; --force replaces it", out)
		return exitUnable
	case ofOutput != nil:
		r.complain("%s: %v", out, ofOutput.Err)
		return exitUnable
	}

	file, code := in, codeOf(err)
	if csrc.IsSystemFailure(err) {
		code = exitUnable
	}
	if ofDataset == nil || ofDataset.Dataset == "" {
		r.complain("%s: %s", file, cause(err))
		return code
	}
	if ofDataset.Op == repack.OpWrite {
		file, code = out, exitUnable
	}
	if ofDataset.Chunk != nil {
		r.complain("%s: %s: chunk %v: %s", file, ofDataset.Dataset, ofDataset.Chunk, cause(err))
	} else {
		r.complain("%s: %s: %s", file, ofDataset.Dataset, cause(err))
	}
	return code
}
