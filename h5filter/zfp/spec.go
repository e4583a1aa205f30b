package zfp

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/zfpstream"
)

var (
	expertKeys = []string{"minbits", "maxbits", "maxprec", "minexp"}
	allKeys    = append([]string{"accuracy", "rate", "precision"}, expertKeys...)
)

// The range of minexp that a header holds.
const lowestExponent, highestExponent = -16495, 16272

func parse(options map[string]string) ([]uint32, error) {
	expertCount := 0
	for _, key := range slices.Sorted(maps.Keys(options)) {
		if !slices.Contains(allKeys, key) {
			return nil, fmt.Errorf("no option %q; it takes %s", key, strings.Join(allKeys, ", "))
		}
		if slices.Contains(expertKeys, key) {
			expertCount++
		}
	}
	switch {
	case len(options) == 0:
		return userParams(modeReversible), nil
	case len(options) == expertCount:
		return parseExpert(options)
	case len(options) > 1:
		return nil, errAmbiguous
	}

	if text, ok := options["accuracy"]; ok {
		return parseFloat(modeAccuracy, "accuracy", text)
	}
	if text, ok := options["rate"]; ok {
		return parseFloat(modeRate, "rate", text)
	}
	given := codec.ReadOptions(options)
	precision := given.Int("precision", 0, 1, zfpstream.Unlimited.MaxPrecision)
	return userParams(modePrecision, precision), given.Err()
}

func parseFloat(mode uint32, key, text string) ([]uint32, error) {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || value <= 0 || math.IsInf(value, 1) {
		return nil, fmt.Errorf("%s is %q, not a number above 0", key, text)
	}
	return floatParams(mode, value), nil
}

// parseExpert sets no limit where an option is absent.
func parseExpert(options map[string]string) ([]uint32, error) {
	given := codec.ReadOptions(options)
	mode := zfpstream.Unlimited
	mode.MinBits = given.Int("minbits", mode.MinBits, 0, zfpstream.MaxBlockBits)
	mode.MaxBits = given.Int("maxbits", max(mode.MinBits, mode.MaxBits), max(mode.MinBits, 1), zfpstream.MaxBlockBits)
	mode.MaxPrecision = given.Int("maxprec", mode.MaxPrecision, 1, mode.MaxPrecision)
	mode.MinExponent = given.Int("minexp", mode.MinExponent, lowestExponent, highestExponent)
	return expertParams(mode), given.Err()
}

func format(params []uint32) string {
	r := requestOf(params)
	switch r[cdMode] {
	case modeAccuracy:
		return fmt.Sprintf("accuracy=%v", r.float())
	case modeRate:
		return fmt.Sprintf("rate=%v", r.float())
	case modePrecision:
		return fmt.Sprintf("precision=%d", r.whole(0))
	case modeExpert:
		m := r.expert()
		return fmt.Sprintf("minbits=%d,maxbits=%d,maxprec=%d,minexp=%d", m.MinBits, m.MaxBits, m.MaxPrecision, m.MinExponent)
	}
	return ""
}
