// Package repack copies a whole HDF5 file, and changes how its datasets are stored.
//
// One goroutine makes every call of libhdf5. It goes through the groups, makes each
// link in the order of its creation, and copies an object when it first meets it.
// Chunks that change go through one pool of workers, which serves all datasets.
// References are written last, when every object has its new address.
package repack

import (
	"context"
	"fmt"
	"os"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/engine"
	"github.com/h5filter/h5go/internal/hdf"
)

// Storage is how a dataset is to be stored.
type Storage struct {
	Stages []h5filter.Stage
	// Chunk is nil to leave the chunks, or the lack of them, as they are. With
	// Stages, a dataset that has none gets chunks of about 1 MiB.
	Chunk []int
	// KeepBits, unless it is nil, rounds floats to that many bits of mantissa.
	KeepBits *int
}

// An Outcome says what became of a dataset.
type Outcome struct {
	Name string
	// Address is the original's.
	Address uint64
	// Rewritten is false if the dataset is stored as it was.
	Rewritten bool
	// Exact is false if values may have changed.
	Exact bool
	// Kept says why the storage that was asked for was not given.
	Kept error
	// Storage is what the copy has.
	Storage
	// Before and After count the bytes of the dataset's own storage.
	Before, After uint64
}

// Options say what Run does. Only Plan must be set.
type Options struct {
	// Plan is called once for each dataset.
	Plan func(d *source.Dataset) (Storage, error)
	// Done is called once for each dataset, in no set order.
	Done func(Outcome)
	// Warn is told of a dataset whose filter is missing, and of whatever else a
	// user should know about an object although the copy goes on.
	Warn func(name string, reason error)
	// Progress counts the bytes of the source file.
	Progress func(done, total int64)
	// Check may refuse the complete copy, before that gets its name.
	Check func(path string) error
	// Replace allows a file at the destination to be replaced.
	Replace bool
	Engine  engine.Config
}

// Run copies src, which has those entries, to a new file at the path dst. After
// an error there is no new file, and an old one is as it was.
func Run(ctx context.Context, dst string, src *source.File, entries []hdf.Entry, o Options) error {
	if src.Live {
		return fmt.Errorf("%w: the file is being written with SWMR, or its writer was killed (see h5clear)", h5filter.ErrUnsupported)
	}
	for _, entry := range entries {
		if entry.Err != nil {
			return objectError(entry.Path, entry.Err)
		}
	}
	draft, err := newDraft(dst, src.Info, o.Replace)
	if err != nil {
		return err
	}
	defer draft.discard()
	// A call of libhdf5 cannot be interrupted, and the program may not wait for it.
	stop := context.AfterFunc(ctx, draft.discard)
	defer stop()

	err = write(ctx, draft.path, src, entries, o)
	if err == nil && o.Check != nil {
		err = o.Check(draft.path)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return err
	}
	return draft.publish()
}

// A repacker holds the state of one Run.
type repacker struct {
	Options
	ctx context.Context
	src *source.File
	out *output

	entries map[uint64]hdf.Entry // the first one for each address in src
	copies  map[uint64]*object   // by address in src
	// postponed holds the steps that need every object to have been copied.
	postponed []func() error
	// dangling names the objects with references that lead nowhere.
	dangling []string
	// held has the ids, of either file, that outlive a Scope.
	held map[csrc.ID]bool

	pool  *engine.Pool[*job]
	spare []*job
	pass  []byte  // the elements that a change of chunk shape holds
	done  float64 // bytes of src
}

// write makes the complete copy at path.
func write(ctx context.Context, path string, src *source.File, entries []hdf.Entry, o Options) error {
	out, err := createOutput(path, src, entries)
	if err != nil {
		return err
	}
	r := &repacker{
		Options: o, ctx: ctx, src: src, out: out,
		entries: map[uint64]hdf.Entry{}, copies: map[uint64]*object{}, held: map[csrc.ID]bool{},
	}
	if err := r.copyAndClose(entries); err != nil {
		return err
	}
	if err := out.finish(src); err != nil {
		return err
	}
	r.advance(float64(src.Info.Size()))
	return nil
}

// copyAndClose closes the output even if a caller's function panics.
func (r *repacker) copyAndClose(entries []hdf.Entry) (err error) {
	r.pool = engine.New(r.ctx, r.Engine, work)
	defer func() {
		r.pool.Stop()
		if err != nil {
			_ = os.Remove(r.out.path) // now, because libhdf5 may not survive closing it
		}
		closeErr := source.Do(func(s *csrc.Scope) {
			for id := range r.held {
				s.Close(id)
			}
			s.Close(r.out.id)
		})
		if err == nil {
			err = closeErr
		}
	}()

	if err := r.copyTree(entries); err != nil {
		return err
	}
	if err := r.pool.Drain(r.finish); err != nil {
		return err
	}
	for len(r.postponed) > 0 && r.ctx.Err() == nil {
		step := r.postponed[0]
		r.postponed = r.postponed[1:] // a step may add more
		if err := step(); err != nil {
			return err
		}
	}
	for _, name := range r.dangling {
		r.warn(name, errDangling)
	}
	return nil
}

// hold keeps an id open until release, or the end of the run.
func (r *repacker) hold(s *csrc.Scope, id csrc.ID) csrc.ID {
	id = s.Keep(id)
	if id >= 0 {
		r.held[id] = true
	}
	return id
}

func (r *repacker) release(s *csrc.Scope, ids ...csrc.ID) {
	for _, id := range ids {
		delete(r.held, id)
		s.Close(id)
	}
}

// advance reports that more bytes of the source have been dealt with.
func (r *repacker) advance(bytes float64) {
	r.done += bytes
	if r.Progress != nil {
		total := r.src.Info.Size()
		r.Progress(int64(min(r.done, float64(total))), total)
	}
}

func (r *repacker) warn(name string, reason error) {
	if r.Warn != nil {
		r.Warn(name, reason)
	}
}

// An ObjectError is the failure to copy a group, link or committed type. That of a
// dataset is an *h5filter.Error.
type ObjectError struct {
	Path string
	Err  error
}

func (e *ObjectError) Error() string { return fmt.Sprintf("copy %q: %v", e.Path, e.Err) }
func (e *ObjectError) Unwrap() error { return e.Err }

func objectError(path string, err error) error {
	if err == nil {
		return nil
	}
	return &ObjectError{Path: path, Err: err}
}
