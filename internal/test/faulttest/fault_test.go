//go:build linux

package faulttest

import (
	"bufio"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

var (
	rounds    = flag.Int("rounds", 8, "how many times each fault is made")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first round")
	killRate  = flag.Bool("kill-rate", false, "measure how often a kill within a call does harm")
)

func child(t *testing.T, o order, env ...string) *exec.Cmd {
	role, err := json.Marshal(o)
	OK(t, err)
	return testenv.Child(t, string(role), env...)
}

// runToEnd runs a child that ends, or kills itself.
func runToEnd(t *testing.T, o order, env ...string) account {
	out, err := child(t, o, env...).CombinedOutput()
	if killed := err != nil && strings.Contains(err.Error(), "killed"); killed != o.KillIdle || err != nil && !killed {
		t.Fatalf("%+v: the child ended with %v:\n%s", o, err, out)
	}
	return readAccount(string(out))
}

// runAndKill kills a child at a random moment of its work: after some step, and
// then after up to as long as the steps so far have taken on average.
func runAndKill(t *testing.T, o order) account {
	cmd := child(t, o)
	pipe, err := cmd.StdoutPipe()
	OK(t, err)
	OK(t, cmd.Start())
	lines := bufio.NewReader(pipe)
	said, err := lines.ReadString('\n')
	OK(t, err)
	start, steps := time.Now(), o.scenario().faultAt
	for range steps {
		line, err := lines.ReadString('\n')
		OK(t, err)
		said += line
	}
	r := rand.New(rand.NewPCG(o.Seed, 1))
	time.Sleep(time.Duration(r.Float64() * 4 * float64(time.Since(start)) / float64(steps)))
	OK(t, cmd.Process.Kill())
	rest, err := io.ReadAll(lines)
	OK(t, err)
	_ = cmd.Wait() // it was killed, or had just ended
	return readAccount(said + string(rest))
}

// peer is h5py, which gives the digest of each file that it is told of.
type peer struct {
	requests io.Writer
	answers  *bufio.Scanner
}

func startPeer(t *testing.T) peer {
	cmd := testenv.Peer(t, "testdata/digest.py")
	requests, err := cmd.StdinPipe()
	OK(t, err)
	answers, err := cmd.StdoutPipe()
	OK(t, err)
	OK(t, cmd.Start())
	t.Cleanup(func() { OK(t, errors.Join(requests.Close(), cmd.Wait())) })
	return peer{requests, bufio.NewScanner(answers)}
}

func (p peer) digest(o order) string {
	fmt.Fprintln(p.requests, o.Live, o.Path)
	p.answers.Scan()
	return p.answers.Text()
}

// eachRound runs children in dir, and checks their files through h5io and h5py. It
// returns how many of them ran out of space.
func eachRound(t *testing.T, dir string, run func(o *order) account) (outOfSpace int) {
	Library(t)
	h5py := startPeer(t)
	for round := range *rounds {
		o := order{Seed: *firstSeed + uint64(round), Path: filepath.Join(dir, "run é.h5")}
		a := run(&o)
		if len(a.failures) > 0 || !a.ready {
			t.Fatalf("%+v: the child said %v", o, a.failures)
		}
		digest, err := checkFile(o, a)
		if err != nil {
			t.Errorf("%+v: %v", o, err)
		} else if theirs := h5py.digest(o); theirs != digest {
			t.Errorf("%+v: h5py gives %s", o, theirs)
		}
		if a.noRoom {
			outOfSpace++
		}
		OK(t, errors.Join(os.Remove(o.Path), os.RemoveAll(o.Path+".ballast")))
	}
	t.Logf("%d rounds, of which %d ran out of space", *rounds, outOfSpace)
	return outOfSpace
}

func mustRunOutOfSpace(t *testing.T, dir string, prepare func(o *order)) {
	outOfSpace := eachRound(t, dir, func(o *order) account {
		prepare(o)
		return runToEnd(t, *o)
	})
	if outOfSpace == 0 {
		t.Error("no child ran out of space, so nothing was shown")
	}
}

func TestKillBetweenCalls(t *testing.T) {
	eachRound(t, t.TempDir(), func(o *order) account {
		o.KillIdle = true
		return runToEnd(t, *o)
	})
}

func TestKillOfALiveFileAtAnyMoment(t *testing.T) {
	eachRound(t, t.TempDir(), func(o *order) account {
		o.Live = true
		return runAndKill(t, *o)
	})
}

func TestFileSizeLimit(t *testing.T) {
	mustRunOutOfSpace(t, t.TempDir(), func(o *order) {
		const least, most = 100 << 10, 5 << 20
		o.SizeLimit = least + rand.New(rand.NewPCG(o.Seed, 2)).Uint64N(most-least)
	})
}

func TestFullDisk(t *testing.T) {
	for name, mount := range map[string]func(*testing.T) string{"tmpfs": mountTmpfs, "ext4": mountExt4} {
		t.Run(name, func(t *testing.T) {
			mustRunOutOfSpace(t, mount(t), func(o *order) { o.FillDisk = o.Seed%2 == 0 })
		})
	}
}

func mount(t *testing.T, args ...string) string {
	dir := t.TempDir()
	out, err := exec.Command(testenv.Tool(t, "mount"), append(args, dir)...).CombinedOutput()
	if err != nil {
		testenv.NotAllowed(t, fmt.Sprintf("mounting a small disk (%s)", strings.Join(strings.Fields(string(out)), " ")))
	}
	t.Cleanup(func() { OK(t, syscall.Unmount(dir, 0)) })
	return dir
}

func mountTmpfs(t *testing.T) string { return mount(t, "-t", "tmpfs", "-o", "size=4m", "tmpfs") }

func mountExt4(t *testing.T) string {
	image := filepath.Join(t.TempDir(), "disk.img")
	testenv.Run(t, exec.Command(testenv.Tool(t, "mkfs.ext4"), "-q", image, "6M"))
	return mount(t, "-o", "loop", image)
}

// Without SWMR, libhdf5 leaves a file unsound for a moment at each flush.
func TestKillWithinCalls(t *testing.T) {
	if !*killRate {
		t.Skip("it measures a rate, and runs only with -kill-rate")
	}
	Library(t)
	harmed, silently := 0, 0
	for round := range *rounds {
		o := order{Seed: *firstSeed + uint64(round), Path: filepath.Join(t.TempDir(), "run.h5")}
		if _, err := checkFile(o, runAndKill(t, o)); err != nil {
			t.Logf("%+v: %v", o, err)
			harmed++
			if errors.Is(err, errWrongData) || errors.Is(err, errStrayRows) {
				silently++
			}
		}
		OK(t, os.Remove(o.Path))
	}
	t.Logf("%d of %d kills did harm, %d of them without an error on reading", harmed, *rounds, silently)
}

// The model must be able to fail.
func TestModelNoticesLostRows(t *testing.T) {
	Library(t)
	o := order{Small: true, KillIdle: true, Path: filepath.Join(t.TempDir(), "run.h5")}
	a := runToEnd(t, o)
	_, err := checkFile(o, a)
	OK(t, err)
	for number := range smallScenario.steps {
		a.done[number], a.begun = true, number
	}
	_, err = checkFile(o, a)
	Fails(t, err, nil, "rows")
}
