// H5filter inspects and changes the filters of HDF5 files, and builds HDF5 plugins
// from Go filters.
//
//	h5filter ls FILE...                     list datasets, their filters and ratios
//	h5filter verify FILE...                 decode every chunk
//	h5filter tune FILE DATASET [SPEC...]    compare pipelines on the real data
//	h5filter repack IN OUT SPEC             copy a file with other filters
//	h5filter filters                        list the filters and the libhdf5 in use
//	h5filter plugin -o DIR [PACKAGE...]     build plugins for other HDF5 programs
//
// It never changes a file that it reads. Each subcommand has --help, and
// docs/command.md describes the output and the exit codes.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	_ "github.com/h5filter/h5go/h5filter/all"
	"github.com/h5filter/h5go/h5filter/internal/source"
)

type exitCode int

const (
	exitOK          exitCode = 0
	exitBadData     exitCode = 1
	exitUsage       exitCode = 2
	exitUnable      exitCode = 3 // the work could not be done, through no fault of the data
	exitInterrupted exitCode = 130
)

// worse returns the code that stands for both. Bad data outranks unfinished work.
func worse(a, b exitCode) exitCode {
	if a == exitBadData || b == exitBadData {
		return exitBadData
	}
	return max(a, b)
}

// codeOf returns the exit code for a failure to read.
func codeOf(err error) exitCode {
	if source.Damage(err) {
		return exitBadData
	}
	return exitUnable
}

// A request is a parsed command line.
type request struct {
	*console
	args        []string
	json, quiet bool
	dir         string
	repack      repackOptions
}

// parseSpec reads a pipeline, or complains and returns false.
func (r *request) parseSpec(spec string) ([]h5filter.Stage, bool) {
	stages, err := h5filter.Parse(spec)
	if err != nil {
		r.complain("%s", strings.TrimPrefix(err.Error(), "h5filter: "))
	}
	return stages, err == nil
}

type command struct {
	name, operands   string
	minArgs, maxArgs int
	summary          string
	details          string // for --help, with an example
	flags            func(*flag.FlagSet, *request)
	run              func(context.Context, *request) exitCode
}

var commands = []*command{lsCommand, verifyCommand, tuneCommand, repackCommand, filtersCommand, pluginCommand}

func jsonFlag(flags *flag.FlagSet, r *request) { flags.BoolVar(&r.json, "json", false, "print JSON") }

// grace is how long an interrupted subcommand has to clean up. It may be in a
// call of libhdf5 or a codec, which nothing can cancel.
const grace = time.Second

func main() {
	// A damaged file can crash libhdf5, and Go would then exit with the code for bad usage.
	debug.SetTraceback("crash")
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	c := newConsole(os.Stdout, os.Stderr)
	done := make(chan exitCode, 1)
	go func() { done <- run(ctx, c, os.Args[1:]) }()
	var code exitCode
	select {
	case code = <-done:
	case <-ctx.Done():
		stop() // a second signal ends the process at once
		select {
		case code = <-done:
		case <-time.After(grace):
			code = exitInterrupted
		}
	}
	if code == exitInterrupted {
		c.complain("interrupted")
	}
	os.Exit(int(code))
}

func run(ctx context.Context, c *console, args []string) exitCode {
	code := dispatch(ctx, c, args)
	if err := c.finish(); err != nil {
		c.complain("%v", err)
		return worse(code, exitUnable)
	}
	return code
}

func dispatch(ctx context.Context, c *console, args []string) exitCode {
	if len(args) == 0 {
		c.write(c.stderr, overview())
		return exitUsage
	}
	if slices.Contains([]string{"version", "-version", "--version"}, args[0]) {
		printVersion(c)
		return exitOK
	}
	if slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		if len(args) == 1 {
			c.print(overview())
			return exitOK
		}
		args = []string{args[1], "--help"}
	}
	i := slices.IndexFunc(commands, func(cmd *command) bool { return cmd.name == args[0] })
	if i < 0 {
		c.complain("unknown command %q (see h5filter --help)", args[0])
		return exitUsage
	}
	return commands[i].start(ctx, c, args[1:])
}

// printVersion prints the command's version and, if there is one, libhdf5's.
func printVersion(c *console) {
	version := "(unknown)"
	if build, ok := debug.ReadBuildInfo(); ok {
		version = cmp.Or(build.Main.Version, version)
	}
	c.line("h5filter %s, built with %s", version, runtime.Version())
	if lib, err := csrc.Bind(); err == nil {
		c.line("libhdf5 %s: %s", lib.VersionString(), lib.Path)
	}
}

func overview() string {
	rows := make([][]string, len(commands))
	for i, cmd := range commands {
		rows[i] = []string{"  " + cmd.name + " " + cmd.operands, cmd.summary}
	}
	return "usage: h5filter COMMAND [ARGUMENTS]\n\n" + table(rows) +
		"\nEach command has --help, and --version prints the version.\n" +
		"Exit codes: 0 done, 1 bad data, 2 bad usage, 3 could not be done, 130 interrupted.\n" +
		"\nExample:\n  h5filter ls run.h5\n"
}

func (cmd *command) start(ctx context.Context, c *console, args []string) exitCode {
	r := &request{console: c}
	flags := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	cmd.flags(flags, r)
	var err error
	r.args, err = parse(flags, args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		c.print(cmd.help(flags))
		return exitOK
	case err != nil:
		c.complain("%v (usage: %s)", err, cmd.usage())
		return exitUsage
	case len(r.args) < cmd.minArgs || len(r.args) > cmd.maxArgs:
		c.complain("wrong number of arguments (usage: %s)", cmd.usage())
		return exitUsage
	}
	return cmd.run(ctx, r)
}

// parse returns the operands. Flags may stand anywhere before a "--".
func parse(flags *flag.FlagSet, args []string) (operands []string, err error) {
	var literal []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, literal = args[:i], args[i+1:]
	}
	for {
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		if flags.NArg() == 0 {
			return append(operands, literal...), nil
		}
		operands, args = append(operands, flags.Arg(0)), flags.Args()[1:]
	}
}

func (cmd *command) usage() string {
	return strings.TrimSpace("h5filter " + cmd.name + " " + cmd.operands)
}

func (cmd *command) help(flags *flag.FlagSet) string {
	var text strings.Builder
	fmt.Fprintf(&text, "usage: %s\n\n%s\n\nFlags:\n", cmd.usage(), cmd.details)
	flags.SetOutput(&text)
	flags.PrintDefaults()
	return text.String()
}
