package h5filter

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/pipeline"
	"github.com/h5filter/h5go/internal/registry"
)

const optionalWord = "optional"

// Parse reads a pipeline: "shuffle|zstd,level=3", or netCDF's "2|32015,3".
//
// A stage is a filter's name or id, followed either by key=value options or by
// parameters as numbers, and by the word "optional" if it is. Letter case and
// spaces do not matter. The names are those of the registered Go filters, and
// libhdf5's shuffle, deflate (or gzip; level=4 by default), fletcher32, szip,
// nbit and scaleoffset. An empty spec, or "none", has no stages.
//
// A number may have one of netCDF's type suffixes: b, s or l for 8, 16 or 64 bits,
// each with or without a u before it, f for a float32 and d for a float64. The
// 64-bit types fill two parameters; see [FloatParams].
//
// Parse needs no library; [Apply] checks that the filters are available, and the
// parameters of libhdf5's own.
func Parse(spec string) ([]Stage, error) {
	spec = strings.TrimSpace(spec)
	if spec == "" || strings.EqualFold(spec, registry.NoFilters) {
		return nil, nil
	}
	n := strings.Count(spec, "|") + 1
	if n > maxStages {
		return nil, failure("parse", 0, "", fmt.Errorf("%w: %d stages, and a pipeline holds %d", ErrTooLarge, n, maxStages))
	}
	var stages []Stage
	for text := range strings.SplitSeq(spec, "|") {
		stage, err := parseStage(text)
		if err != nil {
			return nil, failure(fmt.Sprintf("parse %.80q", strings.TrimSpace(text)), stage.ID, "", err)
		}
		stages = append(stages, stage)
	}
	return stages, nil
}

// parseStage returns the stage's id, where it is known, with an error too.
func parseStage(text string) (s Stage, err error) {
	head, rest, hasRest := strings.Cut(text, ",")
	head = strings.TrimSpace(head)
	number, numberErr := strconv.ParseUint(head, 10, 16)
	byName := numberErr != nil
	s.ID = ID(number)
	if byName || number == 0 {
		s.ID, err = resolve(head)
		if err != nil {
			return s, err
		}
	}
	options := map[string]string{}
	if hasRest {
		for item := range strings.SplitSeq(rest, ",") {
			if err := s.addItem(strings.TrimSpace(item), options); err != nil {
				return s, err
			}
		}
	}
	switch {
	case len(options) > 0 && len(s.Params) > 0:
		return s, errors.New("give either named options or numbers, not both")
	case len(options) > 0 || len(s.Params) == 0 && byName:
		s.Params, err = parseOptions(s.ID, options)
	}
	return s, err
}

func resolve(name string) (ID, error) {
	if name == "" {
		return 0, errors.New("a stage must start with a filter's name or id")
	}
	if c := registry.ByName(name); c != nil {
		return ID(c.ID), nil
	}
	if id, ok := registry.LibraryID(name); ok {
		return ID(id), nil
	}
	if id, ok := registry.KnownID(name); ok {
		if registry.Lookup(id) != nil {
			return ID(id), nil
		}
		return ID(id), registry.Missing(id)
	}
	names := []string{"shuffle", "deflate", "fletcher32"}
	for _, c := range registry.All() {
		names = append(names, c.Name)
	}
	return 0, fmt.Errorf("%w: use an id from 1 to 65535, or one of %s", ErrUnknownFilter, strings.Join(names, ", "))
}

func (s *Stage) addItem(item string, options map[string]string) error {
	if key, value, ok := strings.Cut(item, "="); ok {
		key = strings.ToLower(strings.TrimSpace(key))
		if _, twice := options[key]; twice {
			return fmt.Errorf("the option %q is given twice", key)
		}
		options[key] = strings.TrimSpace(value)
		return checkParamCount(len(options))
	}
	if strings.EqualFold(item, optionalWord) {
		s.Optional = true
		return nil
	}
	params, ok := parseConstant(item)
	if !ok {
		return fmt.Errorf("%.40q is not key=value, the word %s, a 32-bit number, "+
			"or a number that fits its type suffix, such as 0.01d, 1.5f or 5L", item, optionalWord)
	}
	s.Params = append(s.Params, params...)
	return checkParamCount(len(s.Params))
}

func parseOptions(id ID, options map[string]string) (params []uint32, err error) {
	defer pipeline.Recover(&err)
	c := registry.Lookup(uint16(id))
	switch {
	case id == registry.Deflate:
		o := codec.ReadOptions(options)
		return Deflate(o.Int("level", 4, 0, 9)).Params, o.Err()
	case c != nil && c.Parse != nil:
		params, err = c.Parse(options)
		if err != nil {
			return nil, err
		}
		return params, checkParamCount(len(params))
	case len(options) == 0:
		return nil, nil
	case c == nil && id > registry.ScaleOffset:
		return nil, registry.Missing(uint16(id))
	}
	return nil, errors.New("it takes no named options")
}

// String returns the stage as [Parse] reads it back, by name where it can.
func (s Stage) String() string {
	var numbers, optional string
	for _, p := range s.Params {
		numbers += "," + strconv.FormatUint(uint64(p), 10)
	}
	if s.Optional {
		optional = "," + optionalWord
	}
	name := registry.Name(uint16(s.ID), "")
	for _, text := range []string{name + s.namedOptions(), name + numbers} {
		back, err := parseStage(text)
		if err == nil && back.ID == s.ID && slices.Equal(back.Params, s.Params) {
			return text + optional
		}
	}
	return strconv.Itoa(int(s.ID)) + numbers + optional
}

func (s Stage) namedOptions() string {
	if s.ID == registry.Deflate && len(s.Params) == 1 {
		return fmt.Sprintf(",level=%d", s.Params[0])
	}
	c := registry.Lookup(uint16(s.ID))
	if c != nil && c.Format != nil {
		return strings.TrimSuffix(","+c.Format(s.Params), ",")
	}
	return ""
}
