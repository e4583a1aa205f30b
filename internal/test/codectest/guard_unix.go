//go:build unix

package codectest

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// fenced maps whole pages for at least n bytes between two inaccessible ones.
func fenced(t testing.TB, n int) []byte {
	t.Helper()
	page := os.Getpagesize()
	end := page + (n/page+1)*page
	mem, err := unix.Mmap(-1, 0, end+page, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		t.Fatalf("mapping %d bytes: %v", n, err)
	}
	t.Cleanup(func() { _ = unix.Munmap(mem) })
	if err := unix.Mprotect(mem[page:end], unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatalf("opening %d bytes: %v", n, err)
	}
	return mem[page:end:end]
}
