package csrc

// #include "lib_gate.h"
import "C"

import (
	"cmp"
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

// cause returns the message that says most, and the system's error behind it.
func (e *LibraryError) cause() (string, error) {
	for _, text := range e.Stack {
		if m := errnoPattern.FindStringSubmatch(text); m != nil {
			if n, _ := strconv.Atoi(m[2]); n != 0 {
				return m[1] + ": " + syscall.Errno(n).Error(), syscall.Errno(n)
			}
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
	text, _ := e.cause()
	return "libhdf5: " + strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// Unwrap returns the syscall.Errno that libhdf5 reported, if any.
func (e *LibraryError) Unwrap() error {
	_, errno := e.cause()
	return errno
}

// Mentions reports whether any message holds text. e may be nil.
func (e *LibraryError) Mentions(text string) bool {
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
