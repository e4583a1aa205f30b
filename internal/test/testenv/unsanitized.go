//go:build !race && !asan

package testenv

// Sanitized reports whether the race detector or AddressSanitizer is on.
const Sanitized = false
