package h5test

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
static long heap_in_use(void) {
    struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
}
#else
static long heap_in_use(void) { return 0; }
#endif

static void *volatile sink;
static void leak(size_t size) { sink = malloc(size); }
static void overrun(size_t size) {
    leak(size);
    ((volatile char *)sink)[size] = 1;
}
static void ignore(void *pointer) { sink = pointer; }
*/
import "C"

import "unsafe"

// HeapInUse returns the bytes that glibc's malloc has handed out, or 0 elsewhere.
func HeapInUse() int { return int(C.heap_in_use()) }

// The mistakes below are controls: each shows that a check can fail.

// Leak calls malloc and never frees the block.
func Leak(size int) { C.leak(C.size_t(size)) }

// Overrun writes one byte past a C block.
func Overrun() { C.overrun(24) }

// StoreGoPointer puts a pointer to Go memory into C memory.
func StoreGoPointer() {
	cell := (**int)(C.calloc(1, 8))
	*cell = new(int)
	C.ignore(unsafe.Pointer(cell))
}
