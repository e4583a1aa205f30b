package pluginbuild

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// choose returns the filters whose ids or names are wanted, or all if none is.
func choose(filters []filter, wanted []string) ([]filter, error) {
	if len(wanted) == 0 {
		return filters, nil
	}
	for _, word := range wanted {
		if !slices.ContainsFunc(filters, func(f filter) bool { return f.is(word) }) {
			return nil, fmt.Errorf("the packages register no filter %q; they have %s", word, describe(filters))
		}
	}
	unwanted := func(f filter) bool { return !slices.ContainsFunc(wanted, f.is) }
	return slices.DeleteFunc(slices.Clone(filters), unwanted), nil
}

// is reports whether word is the filter's id, or its name in any letter case.
func (f filter) is(word string) bool {
	word = strings.TrimSpace(word)
	return word == strconv.Itoa(int(f.id)) || strings.EqualFold(word, f.name)
}

func describe(filters []filter) string {
	labels := make([]string, len(filters))
	for i, f := range filters {
		labels[i] = fmt.Sprintf("%d %q", f.id, f.name)
	}
	return strings.Join(labels, ", ")
}
