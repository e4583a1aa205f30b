package codec

import "sync/atomic"

// DefaultLimit is the largest chunk, encoded or decoded, until SetLimit is called.
const DefaultLimit = 1 << 30

// aboveDefault makes the zero value mean DefaultLimit.
var aboveDefault atomic.Int64

// Limit returns the size of the largest chunk.
func Limit() int { return int(aboveDefault.Load()) + DefaultLimit }

// SetLimit changes Limit and returns its previous value.
func SetLimit(n int) int { return int(aboveDefault.Swap(int64(n-DefaultLimit))) + DefaultLimit }
