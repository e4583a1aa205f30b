package pages

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// adviseHuge takes a new buffer. Go starts one of this size on a page of its own.
func adviseHuge(buffer []byte) {
	_ = unix.Madvise(buffer, unix.MADV_HUGEPAGE) // without huge pages the buffer is only slower
}

// Touched reports whether a large buffer is known to have its pages already, as
// one does that has been used before. The page in its middle speaks for all.
func Touched(buffer []byte) bool {
	page := uintptr(unsafe.Pointer(&buffer[len(buffer)/2])) &^ uintptr(os.Getpagesize()-1)
	var status byte
	_, _, errno := unix.Syscall(unix.SYS_MINCORE, page, 1, uintptr(unsafe.Pointer(&status)))
	return errno == 0 && status&1 != 0
}
