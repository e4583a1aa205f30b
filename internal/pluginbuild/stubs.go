package pluginbuild

import (
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
)

//go:embed c
var sources embed.FS

// libhdf5 opens only files whose names start with "lib". The core and the loader
// are named after the core's content, so that builds can share a directory.
const (
	stubPrefix   = "libh5filter-"
	buildPrefix  = "h5filter-"
	coreSuffix   = "-core.so"
	loaderSuffix = "-loader.so"
)

func stubName(id uint16) string { return fmt.Sprintf("%s%d.so", stubPrefix, id) }

func (b *builder) unpackSources() error { return os.CopyFS(b.work, sources) }

// compile builds one of the embedded C files. CC may hold quotes and arguments,
// so a shell reads it, and nothing else.
func (b *builder) compile(ctx context.Context, source, output string, flags ...string) error {
	args := []string{"-c", b.env.CC + ` "$@"`, "cc", "-O2", "-fvisibility=hidden", "-pthread", "-I", b.csrc.Dir}
	args = append(append(args, flags...), "-o", b.path(output), b.path(filepath.Join("c", source)), "-ldl")
	if _, err := b.run(ctx, "/bin/sh", args...); err != nil {
		return fmt.Errorf("compiling %s with %s: %w", source, b.env.CC, err)
	}
	return nil
}

// buildStubs names the core, builds the loader and the stubs, and returns the
// names of them all, in that order.
func (b *builder) buildStubs(ctx context.Context, corePath string, filters []filter) ([]string, error) {
	content, err := os.ReadFile(corePath)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(content)
	stem := fmt.Sprintf("%s%x", buildPrefix, sum[:8])
	core, loader := stem+coreSuffix, stem+loaderSuffix
	if err := os.Rename(corePath, b.path(core)); err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	group.Go(func() error { return b.compile(ctx, "loader.c", loader, "-shared", "-fPIC") })
	files := []string{core, loader}
	for _, f := range filters {
		files = append(files, stubName(f.id))
		group.Go(func() error {
			return b.compile(ctx, "stub.c", stubName(f.id), "-shared", "-fPIC",
				fmt.Sprintf("-DH5F_ID=%d", f.id), fmt.Sprintf("-DH5F_ENCODES=%d", f.encodes), "-DH5F_NAME="+byteList(f.name),
				fmt.Sprintf("-DH5F_CORE=%q", core), fmt.Sprintf("-DH5F_LOADER=%q", loader))
		})
	}
	return files, group.Wait()
}

// byteList spells text as numbers, so that none of it is read as C.
func byteList(text string) string {
	numbers := make([]string, len(text))
	for i := range len(text) {
		numbers[i] = strconv.Itoa(int(text[i]))
	}
	return strings.Join(numbers, ",")
}
