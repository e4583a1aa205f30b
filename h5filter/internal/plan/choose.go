package plan

import (
	"maps"
	"path"
	"strings"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/hdf"
)

// choose finds the datasets that Only and Skip leave.
func (p *Plan) choose(f *source.File, entries []hdf.Entry) error {
	p.chosen, p.named = map[uint64]bool{}, map[uint64]bool{}
	if len(p.request.Only) == 0 {
		p.chosen = matching(entries, func(string) bool { return true })
	}
	for _, pattern := range p.request.Only {
		found, literal, err := resolve(f, entries, "--only", pattern)
		if err != nil {
			return err
		}
		maps.Copy(p.chosen, found)
		if literal {
			maps.Copy(p.named, found)
		}
	}
	for _, pattern := range p.request.Skip {
		found, _, err := resolve(f, entries, "--skip", pattern)
		if err != nil {
			return err
		}
		maps.DeleteFunc(p.chosen, func(address uint64, _ bool) bool { return found[address] })
	}
	return nil
}

// resolve returns the addresses of the datasets that a pattern stands for, and
// whether it is simply the path of one.
func resolve(f *source.File, entries []hdf.Entry, flag, pattern string) (found map[uint64]bool, literal bool, err error) {
	kind, address, err := f.Find(pattern)
	if err == nil && kind == csrc.Dataset {
		return map[uint64]bool{address: true}, true, nil
	}
	if err == nil && kind == csrc.Group {
		// A group may have several names, and the entries list its members under one.
		group := firstPath(entries, address)
		found = matching(entries, func(name string) bool { return name == group })
	} else {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, false, usagef("%s %s: %v", flag, pattern, err)
		}
		found = matching(entries, func(name string) bool { return matches(pattern, name) })
	}
	if len(found) == 0 {
		return nil, false, usagef("%s %s matches no dataset", flag, pattern)
	}
	return found, false, nil
}

func firstPath(entries []hdf.Entry, address uint64) string {
	for _, entry := range entries {
		if entry.Address == address && !entry.Repeat {
			return entry.Path
		}
	}
	return ""
}

// matches reports whether a valid pattern matches an absolute path or, if the
// pattern has no slash, its last name.
func matches(pattern, name string) bool {
	if strings.Contains(pattern, "/") {
		pattern = "/" + strings.Trim(pattern, "/")
	} else {
		name = name[strings.LastIndex(name, "/")+1:]
	}
	matched, _ := path.Match(pattern, name)
	return matched
}

// matching returns the addresses of the datasets whose path, or that of a group
// above them, is accepted.
func matching(entries []hdf.Entry, accepts func(name string) bool) map[uint64]bool {
	found := map[uint64]bool{}
	for _, entry := range entries {
		if entry.Kind == csrc.Dataset && anyAbove(entry.Path, accepts) {
			found[entry.Address] = true
		}
	}
	return found
}

func anyAbove(name string, accepts func(name string) bool) bool {
	for name != "" {
		if accepts(name) {
			return true
		}
		name = name[:strings.LastIndex(name, "/")]
	}
	return accepts("/")
}
