//go:build cgo

package zstdframe

import (
	"slices"
	"sync"
	"weak"

	libzstd "github.com/DataDog/zstd"
)

// An encoder owns a context of libzstd. Its tables are C memory, some megabytes
// at most, which a finalizer frees.
type encoder struct{ context libzstd.Ctx }

// A slot lends an encoder to one call at a time. Between calls it keeps the encoder
// only until the next garbage collection.
type slot struct {
	inUse *encoder // nil between calls
	kept  weak.Pointer[encoder]
}

// slots lists every slot. There are never more than the most calls that ran at once.
//
// A sync.Pool of encoders gives no such bound: under the race detector it drops items
// at random, and C memory does not prompt the collection that would free them.
var slots struct {
	sync.Mutex
	all []*slot
}

// recentSlots tells which slot a core used last. That encoder's tables are still in the
// core's cache, and fetching them from another core slows short inputs by a tenth.
var recentSlots sync.Pool

// takeSlot returns a slot whose encoder is the caller's until it calls release.
func takeSlot() *slot {
	s, _ := recentSlots.Get().(*slot)
	slots.Lock()
	defer slots.Unlock()
	if s == nil || !s.idle() {
		s = anyIdleSlot()
	}
	s.inUse = s.kept.Value()
	if s.inUse == nil {
		s.inUse = &encoder{context: libzstd.NewCtx()}
		s.kept = weak.Make(s.inUse)
	}
	return s
}

// anyIdleSlot adds a slot if all are in use. The caller holds the lock of slots.
func anyIdleSlot() *slot {
	if i := slices.IndexFunc(slots.all, (*slot).idle); i >= 0 {
		return slots.all[i]
	}
	s := new(slot)
	slots.all = append(slots.all, s)
	return s
}

func (s *slot) idle() bool { return s.inUse == nil }

func (s *slot) release() {
	slots.Lock()
	s.inUse = nil
	slots.Unlock()
	recentSlots.Put(s)
}
