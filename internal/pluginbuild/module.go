package pluginbuild

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
)

const (
	ourModule  = "github.com/h5filter/h5go"
	ourFilters = ourModule + "/h5filter/all"
)

// moduleAdvice names a checkout, since the module is not published.
const moduleAdvice = `Run this in a checkout of h5filter, or in a Go module that requires it. To make such a module:
	go mod init example.com/plugins
	go mod edit -replace=` + ourModule + `=PATH/TO/CHECKOUT
	go get ` + ourFilters + `@v0.0.0`

// module is what the go command says about the user's module.
type module struct {
	env struct{ CC, GOFLAGS, GOMOD, GOWORK, GOOS, GOARCH, GOHOSTOS, GOHOSTARCH string }
	// csrc is our C package, in the version that the module requires.
	csrc struct {
		Dir    string
		Module struct{ Dir string }
	}
	tags string // from GOFLAGS, with commas
}

func (m *module) vendored() bool { return m.csrc.Module.Dir == "" }

func (b *builder) findModule(ctx context.Context) error {
	if err := b.askGo(ctx, &b.env, "env", "-json"); err != nil {
		return fmt.Errorf("building plugins needs the go command: %w", err)
	}
	if b.env.GOOS != b.env.GOHOSTOS || b.env.GOARCH != b.env.GOHOSTARCH {
		return errors.New("plugins cannot be cross-compiled, since the build runs them: unset GOOS and GOARCH")
	}
	// With -mod=mod, even looking for a package may edit go.mod.
	b.env.GOFLAGS = strings.ReplaceAll(b.env.GOFLAGS, "-mod=mod", "-mod=readonly")
	if err := b.askGo(ctx, &b.csrc, "list", "-find", "-json=Dir,Module", ourModule+"/csrc"); err != nil {
		return fmt.Errorf("%w\n%s", err, moduleAdvice)
	}
	tags, err := b.run(ctx, "go", "list", "-find", "-f", `{{join context.BuildTags ","}}`, ourModule+"/csrc")
	b.tags = strings.TrimSpace(string(tags))
	return err
}

// findPackages returns the import paths that the patterns match. Programs cannot
// be imported, so it leaves them out.
func (b *builder) findPackages(ctx context.Context, patterns []string) ([]string, error) {
	if len(patterns) == 0 {
		patterns = []string{ourFilters}
	}
	const format = `{{if and (ne .Name "main") (or .GoFiles .CgoFiles)}}{{.ImportPath}}{{end}}`
	out, err := b.run(ctx, "go", append([]string{"list", "-find", "-f", format, "--"}, patterns...)...)
	if err != nil && b.vendored() {
		return nil, fmt.Errorf("finding the packages (a vendored module must import each one, and then run go mod vendor): %w", err)
	}
	if err != nil {
		return nil, fmt.Errorf("finding the packages: %w", err)
	}
	packages := strings.Fields(string(out))
	if len(packages) == 0 {
		return nil, fmt.Errorf("%s: no package that can be imported; filters must be registered outside package main", strings.Join(patterns, " "))
	}
	return packages, nil
}

// scratchModule returns flags that let the go command complete a copy of go.mod
// and go.sum. A module that imports none of our codecs lacks their requirements.
func (b *builder) scratchModule() ([]string, error) {
	if b.vendored() || b.env.GOWORK != "" && b.env.GOWORK != "off" {
		return nil, nil
	}
	for _, extension := range []string{".mod", ".sum"} {
		text, err := os.ReadFile(strings.TrimSuffix(b.env.GOMOD, ".mod") + extension)
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, err
		}
		if err := os.WriteFile(b.path("scratch"+extension), text, 0o666); err != nil {
			return nil, err
		}
	}
	return []string{"-mod=mod", "-modfile=" + b.path("scratch.mod")}, nil
}
