package h5filter

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/registry"
)

// The causes of errors, for [errors.Is].
var (
	// ErrCorrupt means that a chunk is truncated, damaged or of the wrong length.
	ErrCorrupt = codec.ErrCorrupt
	// ErrTooLarge means that a size is past a limit, usually [SetMaxChunkSize]'s.
	ErrTooLarge = codec.ErrTooLarge
	// ErrUnknownFilter means that neither Go nor libhdf5 has the filter.
	ErrUnknownFilter = codec.ErrUnknownFilter
	// ErrUnsupported means that the request is well formed but cannot be met.
	ErrUnsupported = codec.ErrUnsupported
	// ErrNoLibrary means that no usable libhdf5 was found.
	ErrNoLibrary = csrc.ErrNoLibrary
	// ErrPanic means that a filter panicked. The error's text has the stack.
	ErrPanic = codec.ErrPanic
	// ErrDecline is for the Encode of an optional stage to return: the chunk is
	// stored without that filter, and nothing has failed. In a mandatory stage
	// it is an error like any other.
	ErrDecline = codec.ErrDecline
)

// Error is a failure, and where it happened.
type Error struct {
	Op      string // "encode", "decode", "setup", "read" and so on
	Filter  ID     // 0 where no filter is at fault, or its id is unknown
	Name    string // of the filter
	Dataset string // empty where unknown
	Chunk   []int  // the position of the chunk's first element; nil where unknown
	Err     error  // the filter's own error, or one that wraps a sentinel
}

func (e *Error) Error() string {
	var b strings.Builder
	b.WriteString("h5filter: " + e.Op)
	if e.Dataset != "" {
		fmt.Fprintf(&b, " dataset %q", e.Dataset)
	}
	if e.Chunk != nil {
		fmt.Fprintf(&b, " chunk %v", e.Chunk)
	}
	name := strconv.Quote(e.Name) // it may come from a file
	name = name[1 : len(name)-1]
	switch {
	case e.Filter != 0 && name != "":
		fmt.Fprintf(&b, ": filter %d (%s)", e.Filter, name)
	case e.Filter != 0:
		fmt.Fprintf(&b, ": filter %d", e.Filter)
	case name != "":
		fmt.Fprintf(&b, ": filter %s", name)
	}
	fmt.Fprintf(&b, ": %v", e.Err)
	return b.String()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// failure returns nil, or an *Error for a filter: id 0 stands for none.
func failure(op string, id ID, name string, err error) error {
	if err == nil {
		return nil
	}
	if name == "" {
		name = registry.Name(uint16(id), "")
	}
	return &Error{Op: op, Filter: id, Name: name, Err: err}
}
