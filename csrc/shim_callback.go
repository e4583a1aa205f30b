package csrc

// #include "shim_call.h"
import "C"

import (
	"errors"
	"fmt"
	"unsafe"

	pointer "github.com/mattn/go-pointer"
)

// Handlers is where libhdf5's callbacks go. Package h5filter sets it, once.
// The first argument of each is the value given to AddFilter.
var Handlers struct {
	// Filter delivers a result or fails the call. It returns nil without
	// delivering when a failure is no error.
	Filter func(filter any, call Callback) error
	// SetLocal gets a new dataset's creation list, its datatype and the dataspace
	// of one chunk.
	SetLocal func(filter any, s *Scope, list, datatype, space ID) error
}

//export h5fGoFilter
func h5fGoFilter(c *C.h5f_call) {
	serve(c.token, func(filter any) error { return Handlers.Filter(filter, Callback{Call{c}}) })
}

//export h5fGoSetLocal
func h5fGoSetLocal(token unsafe.Pointer, list, datatype, space C.hid_t) C.int {
	if list <= 0 { // a filter on a group's link heap: there is no dataset
		return 0
	}
	ok := serve(token, func(filter any) error {
		return enter(false, func(s *Scope) error {
			return Handlers.SetLocal(filter, s, ID(list), ID(datatype), ID(space))
		})
	})
	if !ok {
		return -1
	}
	return 0
}

var errUnregistered = errors.New("h5filter: libhdf5 called a filter that is no longer registered")

// serve runs a handler below libhdf5's frames, which nothing may unwind: that
// would leave libhdf5's lock taken for good.
func serve(token unsafe.Pointer, handler func(filter any) error) (ok bool) {
	returned := false
	defer func() {
		if returned {
			return
		}
		cause := recover()
		if cause == nil {
			panic("h5filter: a filter called runtime.Goexit (as t.Fatal and t.Skip do) inside libhdf5, " +
				"which cannot be unwound; return an error instead")
		}
		recordFilterError(fmt.Errorf("h5filter: panic in a callback: %v", cause))
	}()
	err := errUnregistered
	if filter := pointer.Restore(token); filter != nil {
		err = handler(filter)
	}
	if err != nil {
		recordFilterError(err)
	}
	returned = true
	return err == nil
}
