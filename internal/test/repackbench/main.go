//go:build linux

// Repackbench measures h5filter repack, from deflate to shuffle|zstd, beside h5repack
// with the C plugin. Both use the libhdf5 of the conda environment peer-1.14.
//
//	go run ./internal/test/repackbench [arrays] [small] [scale] [memory]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/h5filter/h5go/internal/test/testenv"
)

var (
	peerDir = flag.String("peer", filepath.Join(os.Getenv("H5FILTER_CACHE"), "conda", "peer-1.14"),
		"the conda environment with h5repack, h5py and hdf5plugin")
	scratchDir = flag.String("dir", "/dev/shm", "a `directory` on a tmpfs")
	rounds     = flag.Int("rounds", 3, "the best of this many rounds counts")
	mebibytes  = flag.Int("mib", 128, "the size of each array")
	datasets   = flag.Int("datasets", 100_000, "the larger number of datasets for scale")
	gibibytes  = flag.Int("gib", 10, "the size of the frames for memory")
)

var parts = map[string]func(*bench) error{
	"arrays": func(b *bench) error { return b.beside("arrays", *mebibytes) },
	"small":  func(b *bench) error { return b.beside("small", 4000) },
	"scale":  (*bench).scale,
	"memory": (*bench).memory,
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	names := flag.Args()
	if len(names) == 0 {
		names = []string{"arrays", "small", "scale", "memory"}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, names)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

// A bench has the paths of one run.
type bench struct {
	ctx              context.Context
	command, in, out string
}

func run(ctx context.Context, names []string) error {
	dir, err := os.MkdirTemp(*scratchDir, "repackbench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	bin, err := os.MkdirTemp("", "repackbench") // a tmpfs may not allow programs
	if err != nil {
		return err
	}
	defer os.RemoveAll(bin)

	b := &bench{ctx: ctx, command: filepath.Join(bin, "h5filter"), in: filepath.Join(dir, "in.h5"), out: filepath.Join(dir, "out.h5")}
	if _, err := b.execute(nil, "go", "build", "-C", testenv.Root(), "-o", b.command, "./h5filter/cmd/h5filter"); err != nil {
		return err
	}
	for _, name := range names {
		if parts[name] == nil {
			return fmt.Errorf("there is no part called %q", name)
		}
		if err := parts[name](b); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// A cost is what one program took.
type cost struct {
	wall, cpu time.Duration
	peakMiB   int64
	fileBytes int64
}

func (c cost) String() string {
	return fmt.Sprintf("%.2f s, %.2f s of CPU, %d MiB of memory, %d bytes written", c.wall.Seconds(), c.cpu.Seconds(), c.peakMiB, c.fileBytes)
}

func (b *bench) execute(env []string, program string, args ...string) (cost, error) {
	cmd := exec.CommandContext(b.ctx, program, args...)
	cmd.Env = testenv.Environ(env...)
	start := time.Now()
	text, err := cmd.CombinedOutput()
	if err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%s", cmd, err, text)
	}
	state := cmd.ProcessState
	peakKiB := state.SysUsage().(*syscall.Rusage).Maxrss
	return cost{wall: time.Since(start), cpu: state.UserTime() + state.SystemTime(), peakMiB: peakKiB >> 10}, nil
}

func (b *bench) python(args ...string) error {
	_, err := b.execute(nil, filepath.Join(*peerDir, "bin", "python"), args...)
	return err
}

func (b *bench) makeInput(kind string, size int) error {
	script := filepath.Join(testenv.Root(), "internal", "test", "repackbench", "inputs.py")
	return b.python(script, kind, strconv.Itoa(size), b.in)
}

// best returns the quickest of several runs of a program that writes b.out.
func (b *bench) best(rounds int, env []string, program string, args ...string) (cost, error) {
	var best cost
	for round := range rounds {
		if err := os.RemoveAll(b.out); err != nil {
			return cost{}, err
		}
		took, err := b.execute(env, program, args...)
		if err != nil {
			return cost{}, err
		}
		if round == 0 || took.wall < best.wall {
			best = took
		}
	}
	info, err := os.Stat(b.out)
	if err != nil {
		return cost{}, err
	}
	best.fileBytes = info.Size()
	return best, nil
}

func (b *bench) ours(rounds int, flags ...string) (cost, error) {
	env := []string{"H5FILTER_LIBHDF5=" + filepath.Join(*peerDir, "lib", "libhdf5.so")}
	return b.best(rounds, env, b.command, append([]string{"repack", "--quiet", b.in, b.out, "shuffle|zstd,level=3"}, flags...)...)
}

// allFiltered fails if libhdf5 has skipped the plugin, which it does in silence.
const allFiltered = `
import sys, h5py
for dataset in h5py.File(sys.argv[1]).values():
    plist = dataset.id.get_create_plist()
    assert [plist.get_filter(i)[0] for i in range(plist.get_nfilters())] == [2, 32015]
    assert dataset.id.get_chunk_info(0).filter_mask == 0
`

func (b *bench) theirs() (cost, error) {
	plugins, err := filepath.Glob(filepath.Join(*peerDir, "lib", "python3*", "site-packages", "hdf5plugin", "plugins"))
	if err != nil || len(plugins) == 0 {
		return cost{}, fmt.Errorf("%s has no hdf5plugin", *peerDir)
	}
	env := []string{"HDF5_PLUGIN_PATH=" + plugins[0]}
	took, err := b.best(*rounds, env, filepath.Join(*peerDir, "bin", "h5repack"), "-f", "SHUF", "-f", "UD=32015,0,1,3", b.in, b.out)
	if err != nil {
		return cost{}, err
	}
	return took, b.python("-c", allFiltered, b.out)
}

// beside measures both programs on one input.
func (b *bench) beside(kind string, size int) error {
	if err := b.makeInput(kind, size); err != nil {
		return err
	}
	theirs, err := b.theirs()
	if err != nil {
		return err
	}
	ours, err := b.ours(*rounds)
	if err != nil {
		return err
	}
	fmt.Printf("%s %d: %.2fx as fast as h5repack\n  h5filter: %v\n  h5repack: %v\n", kind, size, theirs.wall.Seconds()/ours.wall.Seconds(), ours, theirs)
	return nil
}

func (b *bench) scale() error {
	var costs []cost
	for _, count := range []int{*datasets / 10, *datasets} {
		if err := b.makeInput("small", count); err != nil {
			return err
		}
		took, err := b.ours(*rounds)
		if err != nil {
			return err
		}
		fmt.Printf("%d datasets: %v\n", count, took)
		costs = append(costs, took)
	}
	fmt.Printf("ten times the datasets take %.1f times as long\n", costs[1].wall.Seconds()/costs[0].wall.Seconds())
	return nil
}

func (b *bench) memory() error {
	if err := b.makeInput("large", *gibibytes); err != nil {
		return err
	}
	// A new chunk of 256 frames needs 512 MiB of old ones, and so several passes.
	for _, chunk := range []string{"1x1024x1024", "256x64x64"} {
		took, err := b.ours(1, "--chunk", chunk)
		if err != nil {
			return err
		}
		fmt.Printf("%d GiB to chunks of %s: %v\n", *gibibytes, chunk, took)
	}
	return nil
}
