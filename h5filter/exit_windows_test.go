package h5filter_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// Left to itself, libhdf5 would store the chunk as Windows unloads it, when Go cannot run.
func TestExitWithAChunkInTheCache(t *testing.T) {
	if testenv.Role() == "" {
		out := testenv.Run(t, testenv.Child(t, "exits", "TMP="+t.TempDir()))
		if !strings.HasSuffix(out, "exiting\n") {
			t.Errorf("something ran after the exit:\n%s", out)
		}
		return
	}
	encode := func(c *h5filter.Chunk) ([]byte, error) {
		fmt.Println("encoding")
		return c.Data, nil
	}
	stage := Register(t, filterOf(encode, Invert))
	file, _ := File(t, false)
	ds := Spec{Shape: []int{64}, Chunk: []int{64}, Stages: []h5filter.Stage{stage}}.Create(t, file, "d")
	OK(t, write(ds, Noise(64, 1)))
	fmt.Println("exiting")
	os.Exit(0)
}
