package h5io

import (
	"sync"
	"time"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/hdf/writes"
)

// maxRecords bounds the records. We do not learn when another binding closes a dataset.
const maxRecords = 4096

// A record is what is kept of an open dataset from one call to the next, so that a
// small read costs little.
type record struct {
	id     csrc.ID
	epoch  uint
	info   *hdf.Dataset // as it was at first; only the shape can change
	access csrc.Access
	mpi    bool
	disk   writes.Disk
	memo   lengthMemo

	mu       sync.Mutex // never held across a call into libhdf5
	elements map[elementKey]*elements
	// modified is the file's time of change, which has stood since seen.
	modified, seen time.Time
}

// recordTable holds records by id. libhdf5 uses no id twice in an epoch.
type recordTable struct {
	mu   sync.Mutex
	byID map[csrc.ID]*record
}

var records = recordTable{byID: map[csrc.ID]*record{}}

// find returns the record of a dataset, or nil. The dataset may have been closed.
func (t *recordTable) find(id csrc.ID) *record {
	t.mu.Lock()
	defer t.mu.Unlock()
	if r := t.byID[id]; r != nil && r.epoch == csrc.Epoch() {
		return r
	}
	return nil
}

// get returns the record of an open dataset, and makes it if need be.
func (t *recordTable) get(s *csrc.Scope, id csrc.ID) *record {
	if r := t.find(id); r != nil {
		return r
	}

	r := newRecord(s, id)
	if s.Err() != nil {
		return r
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for other := range t.byID {
		if len(t.byID) < maxRecords {
			break
		}
		delete(t.byID, other)
	}
	t.byID[id] = r
	return r
}

// remove drops the record of a dataset that is being closed, and its decoded chunks.
func (t *recordTable) remove(id csrc.ID) {
	t.mu.Lock()
	r := t.byID[id]
	delete(t.byID, id)
	t.mu.Unlock()
	if r != nil {
		decoded.drop(r)
	}
}

func newRecord(s *csrc.Scope, id csrc.ID) *record {
	file := s.FileOf(id)
	r := &record{
		id: id, epoch: csrc.Epoch(), info: hdf.Describe(s, id),
		access: s.AccessOf(file), mpi: s.UsesMPI(file), disk: writes.NoDisk,
		elements: map[elementKey]*elements{},
	}
	if r.access.Writable && !r.mpi {
		r.disk = writes.DiskOf(s, file)
	}
	return r
}

// frozen reports whether nothing can change the dataset while it is open.
func (r *record) frozen() bool { return !r.access.Writable && !r.access.SWMR && !r.info.Elsewhere }

// describe returns the dataset's description with its present shape.
func (r *record) describe(s *csrc.Scope) *hdf.Dataset {
	if r.frozen() {
		return r.info
	}
	info := *r.info
	info.Shape, info.MaxShape = s.DatasetExtent(r.id)
	return &info
}

// do runs fn in libhdf5, provided that the dataset's id is still the same object.
func (r *record) do(fn func(s *csrc.Scope)) error {
	return csrc.Do(func(s *csrc.Scope) error {
		if csrc.Epoch() != r.epoch || s.Kind(r.id) != csrc.Dataset {
			return hdf.ErrClosed
		}
		fn(s)
		return nil
	})
}

// A file system's clock advances in ticks, and two writes within one tick leave the
// same time of change. These are longer than any tick.
const (
	fineTick   = 50 * time.Millisecond
	coarseTick = 3 * time.Second // where times are whole seconds
)

// A stamp tells whether anything was written to a file between two moments. Any
// binding may write, so only the file itself can tell.
type stamp struct {
	modified time.Time
	// settled says that the next write will give the file another time of change.
	settled bool
}

// still reports whether the file is known to be as it was when s was taken.
func (s stamp) still(now stamp) bool {
	return s.settled && now.settled && s.modified.Equal(now.modified)
}

// stamp must be taken before what it vouches for is read.
func (r *record) stamp() stamp {
	if r.frozen() {
		return stamp{settled: true}
	}
	modified, ok := r.disk.Modified()
	if !ok {
		return stamp{}
	}
	tick := fineTick
	if modified.Nanosecond() == 0 {
		tick = coarseTick
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !modified.Equal(r.modified) {
		r.modified, r.seen = modified, time.Now()
	}
	return stamp{modified: modified, settled: time.Since(r.seen) > tick}
}
