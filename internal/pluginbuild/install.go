package pluginbuild

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// install copies files from work into dir. It renames them into place only when
// all are there, which also spares a process that has the old ones mapped.
func install(work string, files []string, dir string) (err error) {
	created := missingDirectories(dir)
	defer func() {
		if err != nil {
			for _, path := range created {
				_ = os.Remove(path)
			}
		}
	}()
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	stage, err := os.MkdirTemp(dir, ".h5filter-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	for _, name := range files {
		if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && info.IsDir() {
			return fmt.Errorf("%s is a directory", filepath.Join(dir, name))
		}
		content, err := os.ReadFile(filepath.Join(work, name))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(stage, name), content, 0o777); err != nil {
			return err
		}
	}
	for _, name := range files {
		if err := os.Rename(filepath.Join(stage, name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	removeUnused(dir)
	return nil
}

// missingDirectories returns dir and its parents, as far as they do not exist.
func missingDirectories(dir string) (missing []string) {
	for dir = filepath.Clean(dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, dir)
	}
	return missing
}

var buildFile = regexp.MustCompile("^" + buildPrefix + "[0-9a-f]{16}(" + regexp.QuoteMeta(coreSuffix) + "|" + regexp.QuoteMeta(loaderSuffix) + ")$")

// removeUnused removes the cores and loaders that no stub names any more. They
// only take up space, so a failure is no error.
func removeUnused(dir string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return
	}
	var stubs []byte
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), stubPrefix) {
			content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return
			}
			stubs = append(stubs, content...)
		}
	}
	for _, entry := range entries {
		if buildFile.MatchString(entry.Name()) && !bytes.Contains(stubs, []byte(entry.Name())) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
