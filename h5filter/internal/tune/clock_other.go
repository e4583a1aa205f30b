//go:build !windows

package tune

import "time"

var started = time.Now()

// clock returns the time since some fixed moment.
func clock() time.Duration { return time.Since(started) }
