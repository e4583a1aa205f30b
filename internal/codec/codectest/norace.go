//go:build !race

package codectest

// Race reports whether the race detector is on, under which pools drop items.
const Race = false
