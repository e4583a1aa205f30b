//go:build !linux

package pages

func adviseHuge([]byte) {}

// Touched reports whether a large buffer is known to have its pages already.
func Touched([]byte) bool { return false }
