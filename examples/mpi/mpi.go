//go:build mpi

package main

/*
#cgo pkg-config: hdf5-openmpi
#include <hdf5.h>
#include <mpi.h>
#include <stdlib.h>

static hid_t create_shared(const char *path) {
    hid_t access = H5Pcreate(H5P_FILE_ACCESS), file = H5I_INVALID_HID;
    if (H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL) >= 0)
        file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    H5Pclose(access);
    return file;
}
*/
import "C"

import (
	"fmt"
	"log"
	"runtime"
	"unsafe"

	"github.com/h5filter/h5go/h5filter"
)

// MPI wants every call on the thread that started it. This keeps main there,
// and h5io calls libhdf5 only on its caller's goroutine.
func init() { runtime.LockOSThread() }

// A job is this process's place among the ranks.
type job struct{ rank, ranks int }

// runJob runs fn between MPI's start and its end. If fn fails it ends every
// rank, because the others may be waiting for this one in a collective call.
// MPI's own failures end the job by default, so its calls need no checks.
func runJob(fn func(job) error) {
	var provided, rank, ranks C.int
	C.MPI_Init_thread(nil, nil, C.MPI_THREAD_FUNNELED, &provided)
	C.MPI_Comm_rank(C.MPI_COMM_WORLD, &rank)
	C.MPI_Comm_size(C.MPI_COMM_WORLD, &ranks)
	if err := fn(job{int(rank), int(ranks)}); err != nil {
		log.Printf("rank %d: %v", rank, err)
		C.MPI_Abort(C.MPI_COMM_WORLD, 1)
	}
	C.MPI_Finalize()
}

// A sharedFile is open on every rank. It is an h5filter.Handle, and all of its
// functions are collective.
type sharedFile C.hid_t

func createShared(path string) (file sharedFile, err error) {
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	err = h5filter.Do(func() error {
		if file = sharedFile(C.create_shared(name)); file < 0 {
			return fmt.Errorf("cannot create %q", path)
		}
		return nil
	})
	return file, err
}

func (f sharedFile) ID() int64 { return int64(f) }

// sync lets each rank read what the others have written. MPI promises that only
// after a flush, a barrier and another flush.
func (f sharedFile) sync() error {
	flush := func() C.herr_t { return C.H5Fflush(C.hid_t(f), C.H5F_SCOPE_LOCAL) }
	if err := call("flush", flush); err != nil {
		return err
	}
	C.MPI_Barrier(C.MPI_COMM_WORLD)
	return call("flush", flush)
}

func (f sharedFile) close() error {
	return call("close", func() C.herr_t { return C.H5Fclose(C.hid_t(f)) })
}

func call(verb string, fn func() C.herr_t) error {
	return h5filter.Do(func() error {
		if fn() < 0 {
			return fmt.Errorf("cannot %s the file", verb)
		}
		return nil
	})
}
