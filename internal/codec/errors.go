package codec

import (
	"errors"
	"fmt"
)

// The sentinels that package h5filter exports and documents.
var (
	ErrCorrupt       = errors.New("corrupt data")
	ErrTooLarge      = errors.New("too large")
	ErrUnknownFilter = errors.New("unknown filter")
	ErrUnsupported   = errors.New("unsupported")
	ErrPanic         = errors.New("filter panicked")
	ErrDecline       = errors.New("filter declined the chunk")
)

// Corruptf returns an ErrCorrupt that gives the cause.
func Corruptf(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrCorrupt, fmt.Errorf(format, args...))
}

// Unsupportedf returns an ErrUnsupported that gives the cause.
func Unsupportedf(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrUnsupported, fmt.Errorf(format, args...))
}

// TooLarge returns the ErrTooLarge for a chunk of at least n bytes.
func TooLarge(n uint64, limit int) error {
	return fmt.Errorf("%w: %d bytes, and the limit is %d (see h5filter.SetMaxChunkSize)", ErrTooLarge, n, limit)
}

// Claimed returns the output for a size that a chunk's header claims, or
// ErrTooLarge before anything is allocated.
func Claimed(out Output, n uint64) ([]byte, error) {
	if limit := out.Limit(); n > uint64(limit) {
		return nil, TooLarge(n, limit)
	}
	return out.Get(int(n))
}
