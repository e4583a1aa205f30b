package csrc

/*
#include "lib_gate.h"
#include "shim_slots.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	pointer "github.com/mattn/go-pointer"
)

// MaxName is the longest name of a filter.
const MaxName = C.H5F_NAME_SIZE - 1

// ErrNoSlot means that RemoveFilter found no such filter.
var ErrNoSlot = errors.New("no Go filter has this id")

type slot struct {
	id    uint16 // 0 while the slot is free
	token unsafe.Pointer
}

var (
	// slotsMu is taken inside libhdf5's lock, never around it: a callback may
	// register a filter while another thread waits to do the same.
	slotsMu sync.Mutex
	slots   [C.H5F_SLOTS]slot
	// installed is one more than the epoch in which libhdf5 got every slot, or 0.
	installed atomic.Uint64
)

// AddFilter gives a filter a slot. libhdf5 learns of it at the next Do, and the
// Handlers get filter back with each callback. Ids must be unique.
func AddFilter(id uint16, name string, encodes bool, filter any) error {
	slotsMu.Lock()
	defer slotsMu.Unlock()
	i := findSlot(0)
	if i < 0 {
		return fmt.Errorf("%d Go filters are registered, and that is the limit", len(slots))
	}
	slots[i] = slot{id: id, token: pointer.Save(filter)}
	C.h5f_slot_set(C.int(i), slots[i].token, C.int(id), cString(name), C.bool(encodes))
	installed.Store(0)
	return nil
}

func findSlot(id uint16) int {
	return slices.IndexFunc(slots[:], func(s slot) bool { return s.id == id })
}

// InstallEarly installs the filters now if another binding could call libhdf5
// before we do. It opens no library, and leaves any failure for first use to report.
func InstallEarly() {
	if !inPlugin && (bound.Load() != nil || bool(C.h5f_linked()) && inMainExecutable()) {
		_ = Do(func(*Scope) error { return nil })
	}
}

// inMainExecutable is false in a library for C programs, whose init functions
// may run while the thread that loads it holds libhdf5's lock.
var inMainExecutable = sync.OnceValue(func() bool {
	info, ok := debug.ReadBuildInfo()
	return !ok || !slices.ContainsFunc(info.Settings, func(s debug.BuildSetting) bool {
		return s.Key == "-buildmode" && (s.Value == "c-shared" || s.Value == "c-archive")
	})
})

// install registers every slot with libhdf5, if one is new or H5close has
// dropped them. That replaces any C filter with the same id. In a plugin,
// libhdf5 must know only the stubs: they notice a fork, and a slot does not.
func (s *Scope) install() {
	if inPlugin || installed.Load() == uint64(Epoch())+1 {
		return
	}
	s.Exclusive(func() {
		slotsMu.Lock()
		defer slotsMu.Unlock()
		s.check(C.h5f_watch_close())
		for i, slot := range slots {
			if slot.id != 0 {
				s.check(C.h5f_H5Zregister(unsafe.Pointer(C.h5f_slot_class(C.int(i)))))
			}
		}
		if s.err == nil {
			installed.Store(uint64(Epoch()) + 1)
		}
	})
}

// RemoveFilter takes a filter from libhdf5 and frees its slot. libhdf5 refuses
// while an open dataset uses it. Where no library is bound, none is opened.
func RemoveFilter(id uint16) error {
	slotsMu.Lock()
	if id == 0 || findSlot(id) < 0 || bound.Load() == nil {
		defer slotsMu.Unlock()
		return freeSlot(id)
	}
	slotsMu.Unlock()
	return Do(func(s *Scope) error {
		// One step, or an install on another thread could register the slot again.
		s.Exclusive(func() {
			s.check(C.h5f_H5Zunregister(C.int(id)))
			// Unregistering flushes every file. A filter that fails then is run
			// again, and reported, when its own dataset is flushed.
			_ = s.TakeFilterError()
			if s.err == nil {
				slotsMu.Lock()
				defer slotsMu.Unlock()
				s.Fail(freeSlot(id))
			}
		})
		return nil
	})
}

func freeSlot(id uint16) error {
	i := findSlot(id)
	if i < 0 || id == 0 {
		return ErrNoSlot
	}
	C.h5f_slot_set(C.int(i), nil, 0, cString(""), false)
	pointer.Unref(slots[i].token)
	slots[i] = slot{}
	return nil
}

// FilterAvailable reports whether libhdf5 has a filter, or finds a plugin for it.
func (s *Scope) FilterAvailable(id uint16) bool {
	return s.err == nil && C.h5f_H5Zfilter_avail(C.int(id)) > 0
}
