package tune

import (
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	kernel32       = windows.NewLazySystemDLL("kernel32.dll")
	counter        = kernel32.NewProc("QueryPerformanceCounter")
	ticksPerSecond = sync.OnceValue(func() int64 { return query(kernel32.NewProc("QueryPerformanceFrequency")) })
)

// clock returns the time since some fixed moment. On Windows time.Now moves in steps
// of up to 16 ms, which is longer than most chunks take.
func clock() time.Duration {
	seconds := float64(query(counter)) / float64(ticksPerSecond())
	return time.Duration(seconds * float64(time.Second))
}

func query(function *windows.LazyProc) int64 {
	var answer int64
	_, _, _ = function.Call(uintptr(unsafe.Pointer(&answer))) // neither function can fail
	return answer
}
