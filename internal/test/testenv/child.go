package testenv

import (
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

const childVariable = "H5FILTER_TEST_CHILD"

// Role returns the role that Child gave this process, or "" in the parent.
func Role() string { return os.Getenv(childVariable) }

// Child returns a command that runs the current top-level test again, in a
// process of its own and in the given role, with extra environment variables.
func Child(t testing.TB, role string, env ...string) *exec.Cmd {
	name, _, _ := strings.Cut(t.Name(), "/")
	words := append(Self(), "-test.run=^"+regexp.QuoteMeta(name)+"$", "-test.v", "-test.timeout=5m",
		"-test.short="+strconv.FormatBool(testing.Short()))
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	cmd.Env = append(append(os.Environ(), childVariable+"="+role), env...)
	return cmd
}

// Isolated reports whether the test is in a process of its own. If not, it runs
// the test in one, and the caller should return.
func Isolated(t *testing.T, env ...string) bool {
	t.Helper()
	if Role() != "" {
		return true
	}
	if out := Run(t, Child(t, "isolated", env...)); strings.Contains(out, "--- SKIP") {
		t.Skip(out)
	}
	return false
}
