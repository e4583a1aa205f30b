package verify

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/hdf"
)

var errCycle = errors.New("the virtual dataset is a source of itself")

// severity orders the statuses. A virtual dataset has the worst of its sources'.
var severity = map[Status]int{OK: 0, Skipped: 1, Unchecked: 2, Bad: 3}

// checkVirtual checks the sources that lie in the dataset's own file.
func (c *fileChecker) checkVirtual(d *source.Dataset) Verdict {
	var mappings []csrc.Mapping
	if err := source.Do(func(s *csrc.Scope) { mappings = s.Mappings(s.ListOf(d.ID())) }); err != nil {
		return Failed(err)
	}
	worst := noted(OK, "a virtual dataset, whose sources in this file are readable")
	for _, mapping := range mappings {
		verdict := noted(Skipped, "a virtual dataset, whose sources in other files are not opened")
		if c.isOwnFile(mapping.File) {
			verdict = c.checkSources(mapping.Dataset)
		}
		if severity[verdict.Status] > severity[worst.Status] {
			worst = verdict
		}
	}
	return worst
}

// isOwnFile reports whether a mapping's file is the one being checked.
func (c *fileChecker) isOwnFile(pattern string) bool {
	if pattern == "." {
		return true
	}
	path, numbered := expand(pattern, 0)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(c.file.Path), path)
	}
	info, err := os.Stat(path)
	return err == nil && !numbered && os.SameFile(info, c.file.Info)
}

// expand returns a mapping's name for one block, and whether that depends on the block.
func expand(pattern string, block int) (name string, numbered bool) {
	name = strings.NewReplacer("%%", "%", "%b", strconv.Itoa(block)).Replace(pattern)
	return name, strings.Contains(strings.ReplaceAll(pattern, "%%", ""), "%b")
}

// checkSources returns the Verdict of the first dataset that a pattern names and
// that is not OK. A source that does not exist reads as fill values.
func (c *fileChecker) checkSources(pattern string) Verdict {
	for block := 0; c.ctx.Err() == nil; block++ {
		name, numbered := expand(pattern, block)
		_, address, err := c.file.Find(name)
		if errors.Is(err, source.ErrNoDataset) {
			break
		}
		if errors.Is(err, csrc.ErrExternalLink) {
			return noted(Skipped, fmt.Sprintf("its source %s lies in another file, which is not opened", name))
		}
		verdict := c.verdict(hdf.Entry{Path: name, Address: address, Err: err}, source.Silent)
		if verdict.Status != OK {
			return inherit(name, verdict)
		}
		if !numbered {
			break
		}
	}
	return Verdict{Status: OK}
}

// inherit returns the Verdict on a virtual dataset that has a source with that Verdict.
func inherit(name string, from Verdict) Verdict {
	verdict := noted(from.Status, fmt.Sprintf("its source %s is %s", name, from.Status))
	verdict.Err = from.Err
	if len(from.BadChunks) > 0 {
		verdict.Err = from.BadChunks[0].Err
	}
	return verdict
}
