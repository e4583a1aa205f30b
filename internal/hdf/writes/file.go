// Package writes is the one owner of the writes to each open file. It decides
// about free space and flushing for the whole file, whichever binding opened it.
//
// HDF5 has no journal. A file that is being written stays whole on the disk only
// as long as nothing that its last flush refers to is overwritten, and none of the
// changed metadata is written before all of it is. A File keeps to that between calls:
//
//   - A dataset's changed header and index stay in memory until a flush.
//   - A step that frees space ends with a flush, before the space is used again.
//   - The space that the next flush needs is taken before a step begins.
//
// Every step runs under libhdf5's own lock, which also guards this package's state.
package writes

import (
	"errors"
	"fmt"
	"maps"

	"github.com/h5filter/h5go/csrc"
)

const (
	// maxHeldChunks bounds the index entries that wait in memory for a flush.
	maxHeldChunks = 32 << 10
	// maxCachedBytes bounds the space that is kept for chunks in libhdf5's cache.
	maxCachedBytes = 32 << 20
)

// ErrReadOnly is the failure to change a file that is not open for writing.
var ErrReadOnly = errors.New("the file is open read-only (see h5io.ReadWrite)")

var errLive = errors.New("the file is live, and after StartSWMR only the rows and values of its datasets may change; " +
	"create groups, datasets, links and attributes before it, or after Close")

// A File owns the writes to one open file.
type File struct {
	key  key
	disk Disk
	// collective says that the file is open through MPI, where no rank may flush alone.
	collective bool

	// forSWMR says that the file was opened to become live.
	forSWMR bool

	// protected says that the file holds something that must survive a fault.
	protected bool
	// broken is the failure after which libhdf5's picture of the file is wrong.
	broken error

	// These count what has happened since the last flush.
	changed     bool
	newChunks   int
	cachedBytes int64

	appenders appenders
}

type key struct {
	epoch  uint
	number uint64
}

// open holds the owners. We do not learn when another binding closes a file, so
// an entry goes when its descriptor turns up again.
var open = map[key]*File{}

// Of returns the owner of the file that holds an object. It fails the Scope if
// that file is read-only.
func Of(s *csrc.Scope, object csrc.ID) *File {
	file := s.FileOf(object)
	if !s.AccessOf(file).Writable {
		s.Fail(ErrReadOnly)
	}
	owner := &File{disk: NoDisk, collective: s.UsesMPI(file)}
	if owner.collective {
		return owner
	}
	s.Exclusive(func() {
		owner.key = key{csrc.Epoch(), s.FileNumber(file)}
		if known := open[owner.key]; known != nil {
			owner = known
			return
		}
		owner.disk = DiskOf(s, file)
		if s.Err() != nil {
			return
		}
		maps.DeleteFunc(open, func(_ key, other *File) bool {
			return other.disk.descriptor == owner.disk.descriptor && other.appenders.none()
		})
		open[owner.key] = owner
	})
	return owner
}

// Protect has the file survive a kill or a full disk from now on. That costs
// flushes, which a new file is spared until it has something to lose.
func (f *File) Protect(s *csrc.Scope) {
	s.Exclusive(func() { f.protected = !f.collective })
}

// PrepareForSWMR records that the file was opened to become live.
func (f *File) PrepareForSWMR(s *csrc.Scope) {
	s.Exclusive(func() { f.forSWMR = true })
}

// ForSWMR reports whether PrepareForSWMR was called.
func (f *File) ForSWMR(s *csrc.Scope) (prepared bool) {
	s.Exclusive(func() { prepared = f.forSWMR })
	return prepared
}

// Need is the most that a step adds to a file.
type Need struct {
	Bytes  int64
	Chunks int
	// Cached says that the bytes may stay in libhdf5's chunk cache until a flush.
	Cached bool
	// Gap is space that the step adds to the file's size without writing to it.
	Gap int64
}

// A Step stores elements of a dataset in such a way that no other goroutine sees
// it half done. It may be run many times, by one goroutine at a time.
type Step struct {
	file  *File
	ds    csrc.ID
	write func(s *csrc.Scope) (replaced bool)

	// These belong to the run at hand. locked is bound once, to spare each run an allocation.
	scope  *csrc.Scope
	need   Need
	locked func()
}

// NewStep returns the Step that write makes. write reports whether it replaced a stored
// chunk, also when it fails. It runs below C frames, so it must not call a user's code.
func (f *File) NewStep(ds csrc.ID, write func(s *csrc.Scope) (replaced bool)) *Step {
	step := &Step{file: f, ds: ds, write: write}
	step.locked = step.runLocked
	return step
}

// Run makes the step, or fails the Scope if the file has no room for what it needs.
func (st *Step) Run(s *csrc.Scope, need Need) {
	if st.file.collective {
		st.write(s)
		return
	}
	st.scope, st.need = s, need
	s.Exclusive(st.locked)
}

func (st *Step) runLocked() {
	st.file.step(st.scope, st.ds, st.need, func() bool {
		if st.file.protected {
			st.scope.HoldMetadata(st.ds)
		}
		return st.write(st.scope)
	})
}

// Store runs a Step once.
func (f *File) Store(s *csrc.Scope, ds csrc.ID, need Need, write func() (replaced bool)) {
	f.NewStep(ds, func(*csrc.Scope) bool { return write() }).Run(s, need)
}

// Change runs change, which adds about that many bytes of groups, datasets, links
// or attributes to the file that holds object, as one step.
func (f *File) Change(s *csrc.Scope, object csrc.ID, bytes int64, change func()) {
	if f.collective {
		change()
		return
	}
	s.Exclusive(func() {
		if s.AccessOf(s.FileOf(object)).SWMR {
			s.Fail(errLive)
		}
		f.step(s, object, Need{Bytes: bytes}, func() bool {
			change()
			return true // libhdf5 moves a header or a heap that grows
		})
	})
}

func (f *File) step(s *csrc.Scope, object csrc.ID, need Need, work func() (freed bool)) {
	s.Fail(f.broken)
	f.makeRoom(s, object, need)
	if s.Err() != nil {
		return
	}
	f.changed = true
	f.newChunks += need.Chunks
	if need.Cached && f.disk.exists() {
		f.cachedBytes += need.Bytes
	}

	freed := false
	s.Fail(s.Despite(func() { freed = work() }))
	if f.protected && (freed || f.newChunks > maxHeldChunks) {
		s.Fail(s.Despite(func() { f.flush(s, object) }))
	}
}

// makeRoom fails the Scope unless the step and the flush after it will fit.
func (f *File) makeRoom(s *csrc.Scope, object csrc.ID, need Need) {
	if !f.disk.exists() {
		return
	}
	if f.cachedBytes > maxCachedBytes {
		f.flush(s, object)
	}
	err := f.claim(s, object, need)
	if err != nil && f.cachedBytes > 0 {
		// A chunk is counted each time that it is written to, so a flush may help.
		f.flush(s, object)
		err = f.claim(s, object, need)
	}
	s.Fail(err)
}

func (f *File) claim(s *csrc.Scope, object csrc.ID, need Need) error {
	size := int64(s.FileSize(s.FileOf(object)))
	if s.Err() != nil {
		return nil
	}
	bytes := need.Bytes + f.cachedBytes + indexBytes(need.Chunks) + closingBytes
	if !f.protected {
		return f.disk.Check(size+need.Gap, bytes+indexBytes(f.newChunks))
	}
	if err := f.disk.Check(size+need.Gap, bytes); err != nil {
		return err
	}
	// Another program may fill the disk before the flush, so the space is taken now.
	return f.disk.reserve(size, bytes)
}

// Flush writes all that libhdf5 holds of the file, and protects it from then on.
func (f *File) Flush(s *csrc.Scope, object csrc.ID) {
	if f.collective {
		s.FlushFile(object)
		return
	}
	s.Exclusive(func() {
		f.protected = true
		f.flush(s, object)
		s.Fail(f.broken)
	})
}

func (f *File) flush(s *csrc.Scope, object csrc.ID) {
	if s.Err() != nil {
		return
	}
	s.FlushFile(object)
	switch {
	case s.Err() == nil:
		f.changed, f.newChunks, f.cachedBytes = false, 0, 0
	case csrc.IsSystemFailure(s.Err()):
		// The next flush may succeed, and yet leave a chunk out of the index.
		f.lose(s.Err())
	}
}

// EmptyCache stores the chunks of a dataset that our writes left in libhdf5's cache.
func (f *File) EmptyCache(s *csrc.Scope, ds csrc.ID) {
	s.Exclusive(func() {
		switch {
		case f.cachedBytes == 0:
		case f.protected: // H5Dflush would leave the file half flushed
			f.flush(s, ds)
		default:
			s.FlushDataset(ds)
		}
	})
}

// Settle prepares for the closing of a dataset, after which nothing holds its
// metadata in memory.
func (f *File) Settle(s *csrc.Scope, ds csrc.ID) {
	s.Exclusive(func() {
		if f.protected && f.changed {
			f.flush(s, ds)
		}
	})
}

// Finish flushes the file, and gives back the space that was taken for later steps.
func (f *File) Finish(s *csrc.Scope, object csrc.ID) {
	f.Flush(s, object)
	s.Exclusive(func() { s.Fail(f.disk.trim()) })
}

// lose refuses every further change, so that a failed write does no more harm.
func (f *File) lose(cause error) {
	f.broken = fmt.Errorf("close the file and open it again, since an earlier write to it failed: %w", cause)
}
