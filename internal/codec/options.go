package codec

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Param returns a number as a signed parameter. One that 32 bits cannot hold
// becomes the nearest that they can, to be refused, and does not wrap around.
func Param(n int) uint32 { return uint32(min(max(n, math.MinInt32), math.MaxInt32)) }

// Options reads the named options of a spec and collects what is wrong with them.
type Options struct {
	given map[string]string
	known []string
	errs  []error
}

// ReadOptions starts reading the options given to a Codec's Parse.
func ReadOptions(given map[string]string) *Options { return &Options{given: given} }

// Int returns the whole number under key, or def where the key is absent.
func (o *Options) Int(key string, def, lo, hi int) int {
	o.known = append(o.known, key)
	text, ok := o.given[key]
	if !ok {
		return def
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < lo || n > hi {
		o.errs = append(o.errs, fmt.Errorf("%s is %q, not a whole number from %d to %d", key, text, lo, hi))
		return def
	}
	return n
}

// Choice returns the position in names of the word under key, in any letter
// case, or def where the key is absent.
func (o *Options) Choice(key string, def int, names ...string) int {
	o.known = append(o.known, key)
	text, ok := o.given[key]
	if !ok {
		return def
	}
	i := slices.Index(names, strings.ToLower(text))
	if i < 0 {
		o.errs = append(o.errs, fmt.Errorf("%s is %q, not one of %s", key, text, strings.Join(names, ", ")))
		return def
	}
	return i
}

// Err reports the first bad value, or else the first key that nothing asked for.
func (o *Options) Err() error {
	if len(o.errs) > 0 {
		return o.errs[0]
	}
	for _, key := range slices.Sorted(maps.Keys(o.given)) {
		if len(o.known) == 0 {
			return errors.New("it takes no options")
		}
		if !slices.Contains(o.known, key) {
			return fmt.Errorf("no option %q; it takes %s", key, strings.Join(o.known, ", "))
		}
	}
	return nil
}
