package writes

import (
	"errors"
	"slices"
	"sync"
)

// An Appender holds rows that are not in its file yet.
type Appender interface {
	// StoreRows stores them, without flushing the file.
	StoreRows() error
}

// appenders lists a file's open Appenders. They call libhdf5, so the list has a
// lock of its own, which is never held across a call.
type appenders struct {
	mu   sync.Mutex
	list []Appender
}

func (a *appenders) none() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.list) == 0
}

// Join adds an Appender to the file's.
func (f *File) Join(appender Appender) {
	f.appenders.mu.Lock()
	defer f.appenders.mu.Unlock()
	f.appenders.list = append(f.appenders.list, appender)
}

// Leave undoes Join.
func (f *File) Leave(appender Appender) {
	f.appenders.mu.Lock()
	defer f.appenders.mu.Unlock()
	f.appenders.list = slices.DeleteFunc(f.appenders.list, func(other Appender) bool { return other == appender })
}

// StoreRows has every Appender store its rows, and returns all of their errors.
func (f *File) StoreRows() error {
	f.appenders.mu.Lock()
	list := slices.Clone(f.appenders.list)
	f.appenders.mu.Unlock()

	var errs []error
	for _, appender := range list {
		errs = append(errs, appender.StoreRows())
	}
	return errors.Join(errs...)
}
