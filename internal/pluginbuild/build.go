// Package pluginbuild builds HDF5 plugins from Go packages that register filters.
//
// A build is one Go shared library, the core; a C loader that keeps its copies;
// and a C stub for each filter, which is all that libhdf5 sees.
package pluginbuild

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
)

// Plugin is one filter's plugin.
type Plugin struct {
	ID   uint16
	Name string
	Path string // of the file that libhdf5 loads
}

// Build puts a plugin into dir for each filter that the packages register, by
// default all of ours, and returns them in order of id. It runs the packages'
// init functions to learn of the filters. Plugins in dir for other ids stay.
// If only holds any ids or names, just those filters get a plugin.
//
// The packages are patterns for the go command, in the module of the current
// directory, which Build does not change. A line for each step goes to log,
// which may be nil; a failed tool's output is in the error. If Build fails or is
// cancelled, dir is as it was.
func Build(ctx context.Context, dir string, packages []string, log io.Writer, only ...string) ([]Plugin, error) {
	if runtime.GOOS != "linux" {
		return nil, errors.New("plugins can be built only on Linux")
	}
	if dir == "" {
		return nil, errors.New("no directory was named for the plugins")
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a directory", dir)
	}
	if log == nil {
		log = io.Discard
	}
	work, err := os.MkdirTemp(os.Getenv("GOTMPDIR"), "h5filter-plugin-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work)
	if work, err = filepath.Abs(work); err != nil {
		return nil, err
	}
	b := &builder{work: work, log: log}
	filters, files, err := b.build(ctx, packages, only)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	if err := install(work, files, dir); err != nil {
		return nil, fmt.Errorf("installing the plugins: %w", err)
	}
	plugins := make([]Plugin, len(filters))
	for i, f := range filters {
		plugins[i] = Plugin{ID: f.id, Name: f.name, Path: filepath.Join(dir, stubName(f.id))}
	}
	return plugins, nil
}

// A builder makes everything in its work directory.
type builder struct {
	work string
	log  io.Writer
	module
}

// build returns the filters and the names of the files to install. The stubs
// come last, after the files that they need.
func (b *builder) build(ctx context.Context, patterns, only []string) (filters []filter, files []string, err error) {
	if err := b.findModule(ctx); err != nil {
		return nil, nil, err
	}
	packages, err := b.findPackages(ctx, patterns)
	if err != nil {
		return nil, nil, err
	}
	fmt.Fprintln(b.log, "building the Go core")
	core, err := b.buildCore(ctx, packages)
	if err != nil {
		return nil, nil, err
	}
	if err := b.unpackSources(); err != nil {
		return nil, nil, err
	}
	if filters, err = b.probe(ctx, core); err != nil {
		return nil, nil, err
	}
	if filters, err = choose(filters, only); err != nil {
		return nil, nil, err
	}
	fmt.Fprintln(b.log, "building a C stub for each filter")
	files, err = b.buildStubs(ctx, core, filters)
	return filters, files, err
}

func (b *builder) path(name string) string { return filepath.Join(b.work, name) }
