package csrc

// #include <errno.h>
import "C"

import (
	"strings"
	"syscall"
)

// On Windows a syscall.Errno is a Win32 code, and C's errno is not: C's ENOSPC has
// the number of "the printer is out of paper". These are the errors of C's calls on
// files, whose numbers are the same in all of Microsoft's runtimes.
var errnos = map[int]syscall.Errno{
	C.EPERM: syscall.EPERM, C.ENOENT: syscall.ENOENT, C.EINTR: syscall.EINTR, C.EIO: syscall.EIO,
	C.EBADF: syscall.EBADF, C.EAGAIN: syscall.EAGAIN, C.ENOMEM: syscall.ENOMEM, C.EACCES: syscall.EACCES,
	C.EBUSY: syscall.EBUSY, C.EEXIST: syscall.EEXIST, C.ENOTDIR: syscall.ENOTDIR, C.EISDIR: syscall.EISDIR,
	C.EINVAL: syscall.EINVAL, C.ENFILE: syscall.ENFILE, C.EMFILE: syscall.EMFILE, C.EFBIG: syscall.EFBIG,
	C.ENOSPC: syscall.ENOSPC, C.ESPIPE: syscall.ESPIPE, C.EROFS: syscall.EROFS, C.EPIPE: syscall.EPIPE,
	C.ENAMETOOLONG: syscall.ENAMETOOLONG, C.ENOSYS: syscall.ENOSYS, C.EILSEQ: syscall.EILSEQ,
}

// lockViolation ends the message about a file that another handle has locked.
const lockViolation = "GetLastError() = 33"

// errnoOf returns the error that C's errno stands for in one of libhdf5's messages.
func errnoOf(number int, message string) syscall.Errno {
	// libhdf5 locks a file through Win32, which leaves an earlier call's errno in place.
	if strings.HasSuffix(message, lockViolation) {
		return syscall.EWOULDBLOCK
	}
	errno, known := errnos[number]
	if !known && number != 0 {
		return syscall.EIO
	}
	return errno
}
