// Package registry holds the Go filters of the process, and what is known about
// other filters.
package registry

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
)

// firstUserID is the lowest id that libhdf5 lets a program register.
const firstUserID = 256

var (
	// changing is never held across a call into libhdf5.
	changing sync.Mutex
	// table is replaced, not changed, so that a lookup takes no lock.
	table atomic.Pointer[map[uint16]*codec.Codec]
)

func current() map[uint16]*codec.Codec {
	if m := table.Load(); m != nil {
		return *m
	}
	return nil
}

// change publishes an edited copy of the table. The caller holds changing.
func change(edit func(map[uint16]*codec.Codec)) {
	next := map[uint16]*codec.Codec{}
	maps.Copy(next, current())
	edit(next)
	table.Store(&next)
}

// Builtin registers one of the module's own filters, from an init function. If
// the program has already taken its id or name, the program's filter stays.
func Builtin(c *codec.Codec) { _ = Add(c) }

// Add registers a filter.
func Add(c *codec.Codec) error {
	if err := validate(c); err != nil {
		return err
	}
	if err := insert(c); err != nil {
		return err
	}
	csrc.InstallEarly()
	return nil
}

func validate(c *codec.Codec) error {
	separates := func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) || strings.ContainsRune("|,=", r) }
	_, reserved := LibraryID(c.Name)
	switch {
	case c.ID < firstUserID:
		return fmt.Errorf("ids below %d are libhdf5's own; 32768 to 65535 are for private use", firstUserID)
	case c.Input < codec.AnyBytes || c.Input > codec.Values:
		return fmt.Errorf("its Input is %d, not AnyBytes, WholeElements or Values", c.Input)
	case c.Decode == nil:
		return errors.New("it has no Decode function")
	case strings.Trim(c.Name, "0123456789") == "" || len(c.Name) > csrc.MaxName || strings.ContainsFunc(c.Name, separates):
		return fmt.Errorf("the name must be one word of 1 to %d bytes, not a number, and without | , or =", csrc.MaxName)
	case reserved || strings.EqualFold(c.Name, NoFilters):
		return fmt.Errorf("the name %q is reserved", c.Name)
	}
	return nil
}

func insert(c *codec.Codec) error {
	changing.Lock()
	defer changing.Unlock()
	if other := Lookup(c.ID); other != nil {
		return fmt.Errorf("the Go filter %q already has this id", other.Name)
	}
	if other := ByName(c.Name); other != nil {
		return fmt.Errorf("the Go filter %d already has this name", other.ID)
	}
	if err := csrc.AddFilter(c.ID, c.Name, c.Encode != nil, c); err != nil {
		return err
	}
	change(func(m map[uint16]*codec.Codec) { m[c.ID] = c })
	return nil
}

// Remove unregisters a filter, unless an open dataset uses it.
func Remove(id uint16) error {
	if err := csrc.RemoveFilter(id); errors.Is(err, csrc.ErrNoSlot) {
		return fmt.Errorf("%w: %w", codec.ErrUnknownFilter, err)
	} else if err != nil {
		return fmt.Errorf("close the datasets that use it first: %w", err)
	}
	changing.Lock()
	defer changing.Unlock()
	change(func(m map[uint16]*codec.Codec) { delete(m, id) })
	return nil
}

// Lookup returns the Go filter with that id, or nil.
func Lookup(id uint16) *codec.Codec { return current()[id] }

// ByName returns the Go filter with that name, in any letter case, or nil.
func ByName(name string) *codec.Codec {
	for _, c := range current() {
		if strings.EqualFold(c.Name, name) {
			return c
		}
	}
	return nil
}

// All returns the Go filters, by id.
func All() []*codec.Codec {
	return slices.SortedFunc(maps.Values(current()), func(a, b *codec.Codec) int { return int(a.ID) - int(b.ID) })
}
