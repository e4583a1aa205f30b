package codectest

import (
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
)

// fenced maps whole pages for at least n bytes between two inaccessible ones.
func fenced(t testing.TB, n int) []byte {
	t.Helper()
	page := uintptr(os.Getpagesize())
	size := (uintptr(n)/page + 1) * page
	reserved, err := windows.VirtualAlloc(0, page+size+page, windows.MEM_RESERVE, windows.PAGE_NOACCESS)
	if err != nil {
		t.Fatalf("mapping %d bytes: %v", n, err)
	}
	t.Cleanup(func() { _ = windows.VirtualFree(reserved, 0, windows.MEM_RELEASE) })
	start, err := windows.VirtualAlloc(reserved+page, size, windows.MEM_COMMIT, windows.PAGE_READWRITE)
	if err != nil {
		t.Fatalf("opening %d bytes: %v", n, err)
	}
	// The address is not of Go's memory, so it may be read as a pointer.
	first := *(**byte)(unsafe.Pointer(&start))
	return unsafe.Slice(first, size)
}
