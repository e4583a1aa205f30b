package pluginbuild

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// buildCore links the packages into a shared library, and returns its path.
func (b *builder) buildCore(ctx context.Context, packages []string) (string, error) {
	main, overlay, err := b.writeMain(packages)
	if err != nil {
		return "", err
	}
	core := b.path("core.so")
	args := []string{"build", "-buildmode=c-shared", "-tags=h5filter_plugin," + b.tags, "-overlay=" + overlay, "-o", core}
	if slices.ContainsFunc(packages, func(path string) bool { return strings.HasPrefix(path, ourModule+"/h5filter/") }) {
		flags, err := b.scratchModule()
		if err != nil {
			return "", err
		}
		args = append(args, flags...)
	}
	if _, err := b.run(ctx, "go", append(args, main)...); err != nil {
		return "", fmt.Errorf("building the Go core: %w", err)
	}
	return core, nil
}

// writeMain generates the core's main package. The overlay makes it seem to lie
// below the current directory, from where it may import internal packages.
func (b *builder) writeMain(packages []string) (main, overlay string, err error) {
	// Package h5filter answers libhdf5's callbacks.
	source := "package main\n\n"
	for _, path := range append([]string{ourModule + "/h5filter"}, packages...) {
		source += fmt.Sprintf("import _ %q\n", path)
	}
	source += "\nfunc main() {}\n"
	if main, err = filepath.Abs(filepath.Join("h5filter-plugin-core", "main.go")); err != nil {
		return "", "", err
	}
	mapping, err := json.Marshal(map[string]any{"Replace": map[string]string{main: b.path("main.go")}})
	overlay = b.path("overlay.json")
	return main, overlay, errors.Join(err,
		os.WriteFile(b.path("main.go"), []byte(source), 0o666),
		os.WriteFile(overlay, mapping, 0o666))
}

// A filter is what a stub must know before it loads the core.
type filter struct {
	id      uint16
	encodes int // 0 or 1
	name    string
}

// probe loads the core in a process of its own, and returns its filters by id.
func (b *builder) probe(ctx context.Context, core string) ([]filter, error) {
	if err := b.compile(ctx, "probe.c", "probe"); err != nil {
		return nil, err
	}
	if _, err := b.run(ctx, b.path("probe"), core, b.path("filters")); err != nil {
		return nil, fmt.Errorf("running the packages' init functions: %w", err)
	}
	list, err := os.ReadFile(b.path("filters"))
	if err != nil {
		return nil, err
	}
	var filters []filter
	for line := range strings.Lines(string(list)) {
		var f filter
		if _, err := fmt.Sscan(line, &f.id, &f.encodes); err != nil {
			return nil, fmt.Errorf("reading the list of filters: %w", err)
		}
		f.name = strings.TrimSuffix(line[strings.LastIndexByte(line, ' ')+1:], "\n")
		filters = append(filters, f)
	}
	if len(filters) == 0 {
		return nil, errors.New("the packages register no filter: call h5filter.MustRegister in an init function")
	}
	slices.SortFunc(filters, func(a, b filter) int { return cmp.Compare(a.id, b.id) })
	return filters, nil
}
