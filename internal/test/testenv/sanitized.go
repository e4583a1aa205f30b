//go:build race || asan

package testenv

// Sanitized reports whether the race detector or AddressSanitizer is on. Both
// replace malloc, and change what Go allocates.
const Sanitized = true
