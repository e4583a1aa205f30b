package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	barDelay = 300 * time.Millisecond // short work shows no bar
	barSteps = 1000
)

// A console keeps output and the progress bar out of each other's way. It is
// safe for concurrent use.
type console struct {
	stdout, stderr io.Writer
	terminal       bool // stderr is one
	started        time.Time

	mu     sync.Mutex
	bar    *progressbar.ProgressBar // nil while none is on the screen
	failed error                    // the first failure to write
}

func newConsole(stdout, stderr *os.File) *console {
	return &console{stdout: stdout, stderr: stderr, terminal: term.IsTerminal(int(stderr.Fd())), started: time.Now()}
}

// progress shows that a fraction of the work is done.
func (c *console) progress(label string, fraction float64) {
	if !c.terminal || time.Since(c.started) < barDelay {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bar == nil {
		c.bar = progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(c.stderr), progressbar.OptionSetDescription(label),
			progressbar.OptionSetWidth(30), progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionUseANSICodes(true))
	}
	_ = c.bar.Set(min(int(fraction*barSteps), barSteps-1)) // a bar that cannot be drawn stops no work
}

// write takes the bar off the screen, and writes text as it is.
func (c *console) write(w io.Writer, text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bar != nil {
		_ = c.bar.Clear()
		c.bar = nil
	}
	if text != "" {
		_, err := io.WriteString(w, text)
		c.failed = cmp.Or(c.failed, err)
	}
}

func (c *console) print(text string) { c.write(c.stdout, text) }

// line prints one line, whatever the arguments hold.
func (c *console) line(format string, args ...any) {
	c.print(escape(fmt.Sprintf(format, args...)) + "\n")
}

// complain prints one line on stderr.
func (c *console) complain(format string, args ...any) {
	c.write(c.stderr, "h5filter: "+escape(fmt.Sprintf(format, args...))+"\n")
}

// finish removes the bar, and returns the first failure to write.
func (c *console) finish() error {
	c.print("")
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.failed
}
