//go:build h5filter_plugin

package csrc

// extern char **environ;
import "C"

import (
	"os"
	"strings"
	"unsafe"
)

// The Go runtime takes the environment that the process started with, and never
// looks again. A filter's init function should see what the host has set since.
func init() { h5fGoCopyEnvironment() }

// h5fGoCopyEnvironment makes Go's environment equal to the host's. Package os
// writes each change back to C, so variables that agree are left alone.
//
//export h5fGoCopyEnvironment
func h5fGoCopyEnvironment() {
	host := hostEnvironment()
	for name, value := range host {
		ours, ok := os.LookupEnv(name)
		if !ok || ours != value {
			_ = os.Setenv(name, value) // it refuses only a name that nobody could look up
		}
	}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if _, ok := host[name]; !ok {
			_ = os.Unsetenv(name)
		}
	}
}

func hostEnvironment() map[string]string {
	variables := map[string]string{}
	entry := C.environ
	for entry != nil && *entry != nil {
		name, value, ok := strings.Cut(C.GoString(*entry), "=")
		_, seen := variables[name]
		if ok && !seen { // getenv finds the first
			variables[name] = value
		}
		entry = (**C.char)(unsafe.Add(unsafe.Pointer(entry), unsafe.Sizeof(*entry)))
	}
	return variables
}
