package pages

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// flagsAt returns the kernel's flags for the mapping that holds an address.
func flagsAt(t *testing.T, address uintptr) []string {
	maps, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Fatal(err)
	}
	inside := false
	for line := range strings.Lines(string(maps)) {
		var start, end uintptr
		if _, err := fmt.Sscanf(line, "%x-%x ", &start, &end); err == nil {
			inside = start <= address && address < end
		}
		if inside && strings.HasPrefix(line, "VmFlags:") {
			return strings.Fields(line)
		}
	}
	return nil
}

func TestLargeBuffersAskForHugePages(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("this kernel has no huge pages")
	}
	const askedForHuge = "hg"
	buffer := Make(2*hugeSize + 1)
	flags := flagsAt(t, uintptr(unsafe.Pointer(&buffer[hugeSize])))
	if !slices.Contains(flags, askedForHuge) {
		t.Errorf("the buffer's mapping has %v", flags)
	}
	runtime.KeepAlive(buffer)
}

func TestTouched(t *testing.T) {
	buffer, err := unix.Mmap(-1, 0, hugeSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = unix.Munmap(buffer) }()
	before := Touched(buffer[1:])
	clear(buffer)
	if after := Touched(buffer[1:]); before || !after {
		t.Errorf("Touched gives %v for new memory, and %v once that is written", before, after)
	}
}
