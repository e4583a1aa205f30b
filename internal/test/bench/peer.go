package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/h5filter/h5go/internal/test/testenv"
)

// realData lists the arrays from the corpus: file, dataset, name.
var realData = [][3]string{
	{"silx-kit-hdf5plugin/bitshuffle.h5", "/entry/data/data", "detector"},
	{"SiLab-Bonn-pyBAR/unit_test_data_1_result.h5", "/Hits", "hits"},
	{"Ouranosinc-xclim-testdata/NRCAN_SECan_1981-2010.nc", "/tg_mean", "climate"},
}

// A peer is the Python process that runs the C filters.
type peer struct {
	arraysPath string
	arrays     []string
	versions   string

	cmd      *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

func script(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, *python, append([]string{filepath.Join(testenv.Root(), "internal", "test", "bench", name)}, args...)...)
	cmd.Stderr = os.Stderr
	return cmd
}

// startPeer makes the arrays in dir and starts the process.
func startPeer(ctx context.Context, dir string) (*peer, error) {
	p := &peer{arraysPath: filepath.Join(dir, "arrays.h5"), arrays: slices.Clone(synthetic)}
	if err := script(ctx, "workloads.py", p.arraysPath, strconv.Itoa(*mebibytes)).Run(); err != nil {
		return nil, fmt.Errorf("making the arrays: %w", err)
	}
	args := []string{p.arraysPath, filepath.Join(dir, "c.h5")}
	if corpus, ok := testenv.CorpusDir(); ok {
		for _, source := range realData {
			args, p.arrays = append(args, filepath.Join(corpus, source[0]), source[1], source[2]), append(p.arrays, source[2])
		}
	} else {
		log.Print("no real data: set H5FILTER_CORPUS to measure it too")
	}

	p.cmd = script(ctx, "peer.py", args...)
	answers, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if p.requests, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	p.answers = bufio.NewReader(answers)
	line, err := p.answers.ReadString('\n')
	if err != nil {
		p.stop()
		return nil, fmt.Errorf("starting peer.py: %w", err)
	}
	p.versions = strings.TrimSpace(line)
	return p, nil
}

func (p *peer) measure(array, pipeline string) (r result, err error) {
	if _, err := fmt.Fprintln(p.requests, array, pipeline); err != nil {
		return r, err
	}
	_, err = fmt.Fscanln(p.answers, &r.seconds[0], &r.seconds[1], &r.size)
	return r, err
}

// stop ends the process. It has printed any failure itself.
func (p *peer) stop() {
	_ = p.requests.Close()
	_ = p.cmd.Wait()
}
