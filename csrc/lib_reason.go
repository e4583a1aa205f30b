package csrc

// #include "lib_gate.h"
// #include "lib_reason.h"
import "C"

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"unicode"
)

// LibraryError is a failed call of libhdf5.
type LibraryError struct {
	Stack []string // libhdf5's messages, innermost first
}

var errnoPattern = regexp.MustCompile(`^([^:,]*)(?s:.*), errno = (\d+), error message`)

// systemError returns the errno in a message, or 0, and what failed with it.
func systemError(text string) (what string, errno syscall.Errno) {
	match := errnoPattern.FindStringSubmatch(text)
	if match == nil {
		return "", 0
	}
	number, _ := strconv.Atoi(match[2])
	return match[1], errnoOf(number, text)
}

// gist returns the message that says most, and the system's error behind it.
func (e *LibraryError) gist() (string, error) {
	for _, text := range e.Stack {
		what, errno := systemError(text)
		if errno != 0 {
			return what + ": " + errno.Error(), errno
		}
		// A search for plugins leaves its own complaints below the real one.
		if !strings.Contains(text, "plugin") && !strings.HasPrefix(text, "can't open directory") {
			return text, nil
		}
	}
	return cmp.Or(strings.Join(e.Stack, ": "), "the call failed"), nil
}

// Error gives the cause on one line. It may quote names from the file, so
// control characters become spaces.
func (e *LibraryError) Error() string {
	text, _ := e.gist()
	if advice := e.cause().advice(); advice != "" {
		text += "; " + advice
	}
	return "libhdf5: " + strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// Unwrap returns the syscall.Errno that libhdf5 reported, if any.
func (e *LibraryError) Unwrap() error {
	_, errno := e.gist()
	return errno
}

// A Cause is a reason for failure that libhdf5 tells only by its messages.
type Cause int

// The causes that we tell apart.
const (
	OtherCause     Cause = iota
	NotHDF5              // the file has no HDF5 signature
	Locked               // another process holds the file's lock
	OpenForWriting       // the file is marked as open for writing, with or without SWMR, or was left so
	NotLive              // a SWMR reader met a file that is being written without SWMR
	NewerFormat          // a structure has a version that this library does not know
	NotFound             // no object has that path
	RefusedLink          // the path leads through an external link, which OpenLocal refuses
	UnwrittenChunk       // the chunk was never written
	FilterMissing        // a filter is not registered; see MissingFilter
	FilterFailed         // a filter could not decode a chunk, or decoded it to the wrong length
	VariableType         // this library takes only optional filters on a variable-length type
	HeaderFull           // an attribute does not fit in an object header of the oldest format
)

// symptoms gives the texts by which each Cause is known. All texts of a row must
// be there, and the first such row counts.
var symptoms = []struct {
	cause Cause
	texts []string
}{
	{UnwrittenChunk, []string{unallocatedChunk}},
	{UnwrittenChunk, []string{cachedFillChunk}},
	{NotHDF5, []string{"file signature not found"}},
	{Locked, []string{"unable to lock the file"}},
	{OpenForWriting, []string{"file is already open for write"}},
	{NotLive, []string{"file is not already open for SWMR writing"}},
	{RefusedLink, []string{"traversal operator failed", "traversal callback returned invalid ID"}},
	{FilterMissing, []string{"required filter", "is not registered"}},
	{FilterFailed, []string{"filter returned failure during read"}},
	{FilterFailed, []string{"chunk size is incorrect"}},
	{VariableType, []string{"not suitable for filters"}},
	{HeaderFull, []string{"message is too large"}},
	{NewerFormat, []string{"bad superblock version number"}},
	{NewerFormat, []string{"bad version number for layout message"}},
	{NewerFormat, []string{"bad version number for datatype message"}},
	{NewerFormat, []string{"bad version # of encoded VDS heap information"}},
	{NewerFormat, []string{"unknown datatype class found"}},
	{NotFound, []string{"doesn't exist"}},
	{NotFound, []string{"component not found"}},
}

// C needs these two as well, so lib_reason.h has them.
const (
	unallocatedChunk = C.H5F_UNALLOCATED_CHUNK
	cachedFillChunk  = C.H5F_CACHED_FILL_CHUNK
)

// CauseOf returns the Cause of the LibraryError in err's tree, or OtherCause.
func CauseOf(err error) Cause {
	failure, _ := errors.AsType[*LibraryError](err)
	return failure.cause()
}

func (e *LibraryError) cause() Cause {
	absent := func(text string) bool { return !e.mentions(text) }
	for _, symptom := range symptoms {
		if !slices.ContainsFunc(symptom.texts, absent) {
			return symptom.cause
		}
	}
	return OtherCause
}

// advice returns what a user can do where libhdf5's own words do not say, or "".
func (c Cause) advice() string {
	switch c {
	case Locked:
		return "another process has the file open"
	case NewerFormat:
		return "unless it is damaged, the file is probably newer than this libhdf5 (" + bound.Load().VersionString() +
			"): set H5FILTER_LIBHDF5 to the path of a newer one"
	default:
		return ""
	}
}

var notRegistered = regexp.MustCompile(`(?s)required filter (?:'(.*)' |(\d+) )?.*is not registered`)

// MissingFilter reports whether err is the failure for want of a filter. libhdf5
// gives the filter's name, or its id, or neither; the others are "" and 0.
func MissingFilter(err error) (id uint16, name string, missing bool) {
	failure, _ := errors.AsType[*LibraryError](err)
	if failure == nil {
		return 0, "", false
	}
	for _, text := range failure.Stack {
		match := notRegistered.FindStringSubmatch(text)
		if match == nil {
			continue
		}
		number, err := strconv.ParseUint(match[2], 10, 16)
		if err != nil {
			number = 0
		}
		return uint16(number), match[1], true
	}
	return 0, "", false
}

// mentions reports whether any message holds text. e may be nil.
func (e *LibraryError) mentions(text string) bool {
	return e != nil && slices.ContainsFunc(e.Stack, func(message string) bool { return strings.Contains(message, text) })
}

// LastFailure returns libhdf5's account of the latest failed call in this
// Scope, made through any binding, or nil.
func (s *Scope) LastFailure() *LibraryError {
	stack := strings.FieldsFunc(C.GoString(&s.frame.reasons[0]), func(r rune) bool { return r == C.H5F_REASON_END })
	if len(stack) == 0 {
		return nil
	}
	return &LibraryError{Stack: stack}
}

func (s *Scope) failInLibrary() {
	if err := s.LastFailure(); err != nil {
		s.Fail(err)
	}
	s.Fail(&LibraryError{})
}

// check records the failure behind a negative status, and returns the status
// or, after a failure, 0.
func (s *Scope) check(status C.int) int {
	if status < 0 {
		s.failInLibrary()
		return 0
	}
	return int(status)
}

// call is check for a call that must not be made after a failure.
func (s *Scope) call(f func() C.int) int {
	if s.err != nil {
		return 0
	}
	return s.check(f())
}
