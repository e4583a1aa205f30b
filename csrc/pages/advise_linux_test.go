package pages

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"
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
