package h5test

/*
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void *(*library_allocate)(size_t, bool);
static int (*library_free)(void *);
static void set_allocator(void *allocate, void *release) { library_allocate = allocate, library_free = release; }

#define FILTER(name) static size_t name(unsigned flags, size_t count, const unsigned *params, size_t size, size_t *capacity, void **buffer)
#define UNUSED (void)flags, (void)count, (void)params, (void)capacity, (void)buffer

FILTER(identity) {
    UNUSED;
    return size;
}

// The usual way to write a filter in C, and the mistake that this module prevents.
FILTER(naive) {
    UNUSED;
    void *copy = memcpy(malloc(size), *buffer, size);
    free(*buffer);
    *buffer = copy;
    return *capacity = size;
}

typedef struct { uintptr_t got, gave; size_t size, capacity; } sighting;
static sighting seen;
static sighting last_sighting(void) { return seen; }

// Uses all the capacity that it is told of, and hands on a block four times too large.
FILTER(spy) {
    UNUSED;
    unsigned char *roomy = memset(library_allocate(4 * size, false), 0x77, 4 * size);
    seen = (sighting){(uintptr_t)*buffer, (uintptr_t)roomy, size, *capacity};
    memcpy(roomy, *buffer, size);
    memset(*buffer, 0x77, *capacity);
    library_free(*buffer);
    *buffer = roomy;
    *capacity = 4 * size;
    return size;
}

typedef struct {
    int version, id;
    unsigned encodes, decodes;
    const char *name;
    void *can_apply, *set_local, *filter;
} filter_class;

static filter_class classes[] = {
    {1, 50000, 1, 1, "c-identity", 0, 0, identity},
    {1, 50001, 1, 1, "c-naive", 0, 0, naive},
    {1, 50002, 1, 1, "c-spy", 0, 0, spy},
};
static void *class_at(int i) { return &classes[i]; }
*/
import "C"

import (
	"testing"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
)

// The filters written in C. None changes the data.
const (
	CIdentity h5filter.ID = 50000 + iota // touches nothing
	CNaive                               // replaces the buffer with malloc and free
	CSpy                                 // records a Sighting, and passes on spare capacity full of junk
)

// CFilter registers a filter written in C, and returns its stage.
func CFilter(t testing.TB, id h5filter.ID) h5filter.Stage {
	t.Helper()
	Library(t)
	C.set_allocator(csrc.Symbol("H5allocate_memory"), csrc.Symbol("H5free_memory"))
	Must(t, "H5Zregister", C.class_at(C.int(id-CIdentity)))
	return h5filter.Stage{ID: id}
}

// A Sighting is one call of CSpy.
type Sighting struct {
	Got, Gave      uintptr // the addresses of the buffers
	Size, Capacity int     // of the one that it got
}

// LastSighting returns the latest call of CSpy.
func LastSighting() Sighting {
	s := C.last_sighting()
	return Sighting{uintptr(s.got), uintptr(s.gave), int(s.size), int(s.capacity)}
}
