package testenv

import (
	"errors"
	"os"
	"runtime"
	"testing"
)

// emulator returns the program that make test-arm64 runs the tests under, or "".
func emulator() string { return os.Getenv("H5FILTER_TEST_EMULATOR") }

// Self returns the words that start this test binary again.
func Self() []string {
	if emulator() != "" {
		return []string{emulator(), os.Args[0]}
	}
	return []string{os.Args[0]}
}

// Linux skips the test on any other system, also when CI=true. purpose says what
// needs Linux, as in "to read /proc".
func Linux(t testing.TB, purpose string) {
	t.Helper()
	if runtime.GOOS != "linux" {
		skip(t, "Linux, "+purpose)
	}
}

// NativeLinux is like Linux, and skips under an emulator too. The machine's own
// libraries cannot be loaded there.
func NativeLinux(t testing.TB, purpose string) {
	t.Helper()
	Linux(t, purpose)
	if emulator() != "" {
		skip(t, "a real processor, "+purpose)
	}
}

// WhyAbsent returns this system's words for the failure to find a file that does not exist.
func WhyAbsent(path string) string {
	_, err := os.Stat(path)
	return errors.Unwrap(err).Error()
}
