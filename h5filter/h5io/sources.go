package h5io

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf"
)

// This file finds the datasets that libhdf5 will read for a virtual one.

// maxVirtualDepth bounds a chain of virtual datasets, which may be a cycle.
const maxVirtualDepth = 16

var errVirtualCycle = fmt.Errorf("virtual datasets lead to each other more than %d times, probably in a cycle", maxVirtualDepth)

// A sourceFunc gets the checker of a source, and the box of it that a read may touch.
type sourceFunc func(source *lengthChecker, part grid.Box) error

// missingFilterOfSources returns the error for a filter that a source needs and nobody has.
func (c *lengthChecker) missingFilterOfSources(box grid.Box) error {
	var visit func(depth int) sourceFunc
	visit = func(depth int) sourceFunc {
		return func(source *lengthChecker, part grid.Box) error {
			if source.info.Elsewhere {
				return source.eachSource(part, depth, visit(depth+1))
			}
			return source.do(func(s *csrc.Scope) { s.Fail(source.missingFilter(s)) })
		}
	}
	return c.eachSource(box, 0, visit(1))
}

// eachSource calls visit for the sources of a box. Like libhdf5, it passes over
// those that do not exist.
func (c *lengthChecker) eachSource(box grid.Box, depth int, visit sourceFunc) error {
	if depth > maxVirtualDepth {
		return errVirtualCycle
	}
	mappings, err := c.listMappings()
	if err != nil {
		return err
	}
	for _, m := range mappings {
		part, touched := project(m, box)
		numbered := sourceName(m.File+m.Dataset, 0) != sourceName(m.File+m.Dataset, 1)
		for block := 0; touched; block++ {
			found, err := c.visitSource(sourceName(m.File, block), sourceName(m.Dataset, block), part, visit)
			if err != nil {
				return err
			}
			touched = found && numbered
		}
	}
	return nil
}

func (c *lengthChecker) listMappings() ([]csrc.Mapping, error) {
	c.memo.mu.Lock()
	mappings := c.memo.mappings
	c.memo.mu.Unlock()
	if mappings != nil {
		return mappings, nil
	}
	err := c.do(func(s *csrc.Scope) {
		if list := s.ListOf(c.id); s.Layout(list) == csrc.Virtual {
			mappings = s.Mappings(list)
		}
	})
	c.memo.mu.Lock()
	defer c.memo.mu.Unlock()
	c.memo.mappings = mappings
	return mappings, err
}

func sourceName(pattern string, block int) string {
	return strings.NewReplacer("%%", "%", "%b", strconv.Itoa(block)).Replace(pattern)
}

// A sourcePart is what a box of a virtual dataset may touch of a source.
type sourcePart struct {
	mapping csrc.Mapping
	shared  grid.Box // by the box and the mapping; it has no dimensions if that is not known
}

func project(m csrc.Mapping, box grid.Box) (part sourcePart, touched bool) {
	if len(m.Virtual.Start) != len(box.Start) {
		return sourcePart{mapping: m}, true
	}
	shared, touched := box.Intersect(grid.Box{Start: m.Virtual.Start, Count: m.Virtual.Count})
	return sourcePart{m, shared}, touched
}

// within returns a box that holds the part, in a source of that shape.
func (p sourcePart) within(shape []int) (box grid.Box, touched bool) {
	virtual, source := p.mapping.Virtual, p.mapping.Source
	if len(source.Start) != len(shape) { // the mapping takes all of the source
		source = csrc.Bounds{Start: make([]int, len(shape)), Count: shape, Solid: true}
	}
	box = grid.Box{Start: slices.Clone(source.Start), Count: slices.Clone(source.Count)}

	// Two solid boxes match element for element if they differ only by dimensions of 1.
	from, to := longDimensions(virtual.Count), longDimensions(source.Count)
	sameSize := func(a, b int) bool { return virtual.Count[a] == source.Count[b] }
	if p.shared.Start != nil && virtual.Solid && source.Solid && slices.EqualFunc(from, to, sameSize) {
		for i, d := range to {
			box.Start[d] += p.shared.Start[from[i]] - virtual.Start[from[i]]
			box.Count[d] = p.shared.Count[from[i]]
		}
	}
	return box.Intersect(grid.Whole(shape))
}

func longDimensions(count []int) (long []int) {
	for d, n := range count {
		if n > 1 {
			long = append(long, d)
		}
	}
	return long
}

// visitSource opens one source for the length of a call of visit.
func (c *lengthChecker) visitSource(file, name string, part sourcePart, visit sourceFunc) (found bool, err error) {
	err = c.do(func(s *csrc.Scope) {
		id := c.openSource(s, file, name)
		if id < 0 {
			return
		}
		found = true
		source := *c
		source.target = &target{record: newRecord(s, id), op: c.op}
		source.info = source.record.info
		source.memo = c.memo.ofSource(file + "\x00" + name)
		source.sized = false
		box, touched := part.within(source.info.Shape)
		if s.Err() != nil || !touched {
			return
		}
		s.Fail(source.findPipeline())
		if s.Err() == nil {
			s.Fail(visit(&source, box))
		}
	})
	if err != nil && !errors.Is(err, hdf.ErrClosed) && !errors.Is(err, errVirtualCycle) {
		err = fmt.Errorf("its source %q in %q: %w", name, file, err)
	}
	return found, err
}

// openSource returns the id of a source, or -1 if libhdf5 would not find it either.
func (c *lengthChecker) openSource(s *csrc.Scope, file, name string) csrc.ID {
	own := s.FileOf(c.id)
	container := own
	if file != "." {
		container = -1
		for _, path := range sourcePaths(s.FileName(own), file) {
			if container < 0 {
				container = attempt(s, func() csrc.ID { return s.OpenFile(path, c.access) })
			}
		}
	}
	if container < 0 {
		return -1
	}
	return attempt(s, func() csrc.ID { return s.OpenDataset(container, name) })
}

// attempt returns the id that open gives, or -1 without failing the Scope.
func attempt(s *csrc.Scope, open func() csrc.ID) (id csrc.ID) {
	if s.Err() != nil || s.Despite(func() { id = open() }) != nil {
		return -1
	}
	return id
}

// sourcePaths returns where libhdf5 looks for a source file, in its order.
func sourcePaths(virtualFile, name string) (paths []string) {
	if filepath.IsAbs(name) {
		paths = append(paths, name)
		name = filepath.Base(name)
	}
	origin := filepath.Dir(virtualFile)
	for _, prefix := range filepath.SplitList(os.Getenv("HDF5_VDS_PREFIX")) {
		paths = append(paths, filepath.Join(strings.Replace(prefix, "${ORIGIN}", origin, 1), name))
	}
	return append(paths, filepath.Join(origin, name), name)
}
