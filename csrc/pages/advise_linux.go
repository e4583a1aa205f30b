package pages

import "golang.org/x/sys/unix"

// adviseHuge takes a new buffer. Go starts one of this size on a page of its own.
func adviseHuge(buffer []byte) {
	_ = unix.Madvise(buffer, unix.MADV_HUGEPAGE) // without huge pages the buffer is only slower
}
