// Bench measures the module's filters beside hdf5plugin's C filters, in turns
// and on the same libhdf5, and prints the ratios as Markdown. Run it with make bench.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/h5filter/h5go/csrc"
	_ "github.com/h5filter/h5go/h5filter/all"
)

var (
	python    = flag.String("python", "python3", "a Python with h5py and hdf5plugin")
	scratch   = flag.String("dir", "/dev/shm", "a directory on a tmpfs")
	mebibytes = flag.Int("mib", 64, "the size of each synthetic array")
	rounds    = flag.Int("rounds", 5, "the best of this many runs counts")
	only      = flag.String("only", "", "measure only the rows whose \"ARRAY PIPELINE\" matches this `pattern`")
	chartPath = flag.String("chart", "", "draw speed against compression ratio into this SVG `file`")
)

var (
	synthetic = []string{"field", "frames", "ticks"}
	pipelines = []string{"shuffle|deflate,level=4", "shuffle|zstd,level=3", "shuffle|lz4", "shuffle|lzf",
		"bitshuffle", "blosc", "blosc,codec=zstd,level=3"}
)

// A way is one way of writing and reading an array.
type way int

const (
	inC way = iota
	parallel
	oneWorker
	callback
	ways
)

var wayNames = [ways]string{"C filters", "parallel", "one worker", "callback"}

// A result is the seconds to write and to read, and the file's size.
type result struct {
	seconds [2]float64
	size    int64
}

// A row is one array through one pipeline.
type row struct {
	array, pipeline string
	bytes           int
	best            [ways]result
}

func (r row) synthetic() bool               { return slices.Contains(synthetic, r.array) }
func (r row) speed(w way, op int) float64   { return float64(r.bytes) / 1e6 / r.best[w].seconds[op] }
func (r row) speedup(w way, op int) float64 { return r.speed(w, op) / r.speed(inC, op) }
func (r row) ratio(w way) float64           { return float64(r.bytes) / float64(r.best[w].size) }

func main() {
	log.SetFlags(0)
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	lib, err := csrc.Bind()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(*scratch, "h5filter-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	c, err := startPeer(ctx, dir)
	if err != nil {
		return err
	}
	defer c.stop()
	if !strings.HasSuffix(c.versions, "HDF5 "+lib.VersionString()) {
		return fmt.Errorf("the C filters run on %s, and ours on %s: set H5FILTER_LIBHDF5", c.versions, lib.VersionString())
	}

	var rows []row
	for _, name := range c.arrays {
		a, err := loadArray(ctx, c.arraysPath, name, filepath.Join(dir, "go.h5"))
		if err != nil {
			return err
		}
		for _, pipeline := range pipelines {
			if !wanted.MatchString(name + " " + pipeline) {
				continue
			}
			log.Print(name, " ", pipeline)
			r, err := measureRow(ctx, c, a, row{array: name, pipeline: pipeline, bytes: len(a.data)})
			if err != nil {
				return err
			}
			rows = append(rows, r)
		}
		_ = a.file.Close() // it was only read
	}
	fmt.Printf("%s, %d cores; %s; %s; best of %d.\n", processor(), runtime.GOMAXPROCS(0), runtime.Version(), c.versions, *rounds)
	printTables(rows)
	if *chartPath == "" {
		return nil
	}
	return os.WriteFile(*chartPath, drawChart(rows), 0o666)
}

// measureRow lets the ways take turns, so that a noisy moment does not fall on one alone.
func measureRow(ctx context.Context, c *peer, a *array, r row) (row, error) {
	for round := range *rounds {
		for w := range ways {
			var got result
			var err error
			if w == inC {
				got, err = c.measure(r.array, r.pipeline)
			} else {
				got, err = a.measure(ctx, w, r.pipeline)
			}
			if err != nil {
				return r, fmt.Errorf("%s, %s, %s: %w", r.array, r.pipeline, wayNames[w], err)
			}
			if round == 0 {
				r.best[w] = got
			}
			for op, seconds := range got.seconds {
				r.best[w].seconds[op] = min(r.best[w].seconds[op], seconds)
			}
		}
	}
	return r, nil
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	if m := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); m != nil {
		return string(m[1])
	}
	return runtime.GOARCH
}
