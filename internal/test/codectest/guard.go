package codectest

import "testing"

// Guarded returns a copy of data that ends at an inaccessible page, so that an
// access past its end faults. It is valid until the test ends.
func Guarded(t testing.TB, data []byte) []byte {
	t.Helper()
	mem := fenced(t, len(data))
	mem = mem[len(mem)-len(data):]
	copy(mem, data)
	return mem
}

// GuardedFront is like Guarded, but the copy starts just after such a page.
func GuardedFront(t testing.TB, data []byte) []byte {
	t.Helper()
	mem := fenced(t, len(data))[:len(data):len(data)]
	copy(mem, data)
	return mem
}
