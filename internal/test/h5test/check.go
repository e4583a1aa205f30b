package h5test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// OK fails the test on an error.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Fails checks that err wraps target, unless that is nil, and holds all the words.
func Fails(t testing.TB, err, target error, words ...string) {
	t.Helper()
	if err == nil || target != nil && !errors.Is(err, target) {
		t.Fatalf("got the error %v, want one that wraps %v", err, target)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Fatalf("the error %q does not mention %q", err, word)
		}
	}
}

// Equal fails the test at the first difference between two slices.
func Equal[T comparable](t testing.TB, got, want []T) {
	t.Helper()
	if slices.Equal(got, want) {
		return
	}
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("element %d of %d is %v, want %v", i, len(want), got[i], want[i])
		}
	}
	t.Fatalf("got %d elements, want %d", len(got), len(want))
}

// Noise returns n random bytes, the same for the same seed.
func Noise(n int, seed byte) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}
