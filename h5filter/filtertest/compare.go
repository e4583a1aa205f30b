package filtertest

import (
	"bytes"
	"fmt"

	"github.com/h5filter/h5go/h5filter"
)

// compare returns what is wrong with got, which is what came back for want.
func (k *kit) compare(d *dataset, got, want []byte) error {
	if len(got) != len(want) {
		return fmt.Errorf("%d bytes came back as %d", len(want), len(got))
	}
	if !d.lossy {
		if err := difference(got, want); err != nil {
			return err
		}
	}
	if d.lossy && k.config.MaxError > 0 {
		largest, element := largestError(want, got, d.elem.Type)
		if largest > k.config.MaxError {
			return fmt.Errorf("element %d is off by %g, and MaxError is %g", element, largest, k.config.MaxError)
		}
	}
	if k.config.Compare == nil || len(want) != d.size() {
		return nil
	}
	var verdict error
	fault := k.guard(func() { verdict = k.config.Compare(d.info(), bytes.Clone(want), bytes.Clone(got)) })
	if fault != nil {
		return fmt.Errorf("Config.Compare %w", fault)
	}
	return verdict
}

func difference(got, want []byte) error {
	if bytes.Equal(got, want) {
		return nil
	}
	i := 0
	for got[i] == want[i] {
		i++
	}
	return fmt.Errorf("byte %d of %d came back as %#02x, not %#02x", i, len(want), got[i], want[i])
}

var errNoBound = fmt.Errorf("not checked: %w: the filter is lossy, so only the lengths of its results were compared; "+
	"give the kit a Config with MaxError or Compare", h5filter.ErrUnsupported)

// checkDrift fills chunks a piece at a time, as partial writes do. Each write
// decodes the chunk, changes a piece, and encodes all of it again.
func (k *kit) checkDrift() error {
	var once, repeated float64
	var violation error
	for _, s := range k.few() {
		first, ok := k.throughFilter(s.dataset, s.data)
		if !ok || !s.lossy {
			continue
		}
		last, ok := k.writeInPieces(s)
		if !ok {
			continue
		}
		firstError, _ := largestError(s.data, first, s.elem.Type)
		lastError, _ := largestError(s.data, last, s.elem.Type)
		once, repeated = max(once, firstError), max(repeated, lastError)

		// A chunk that fails at once is the round trip's to report.
		if violation == nil && k.compare(s.dataset, first, s.data) == nil {
			if err := k.compare(s.dataset, last, s.data); err != nil {
				violation = fmt.Errorf("%v, written in pieces: %w; the error grows when decoded values are encoded again, "+
					"so round to a grid that does not depend on the data, or set Config.AllowDrift and tell your users", s, err)
			}
		}
	}
	k.note = fmt.Sprintf("the largest error is %g when a chunk is written at once, and %g when in up to %d pieces", once, repeated, pieces)
	if k.config.AllowDrift {
		return nil
	}
	return violation
}

const pieces = 32

func (k *kit) writeInPieces(s *sample) (chunk []byte, ok bool) {
	elements := len(s.data) / s.elem.Size
	step := (elements + pieces - 1) / pieces * s.elem.Size
	chunk = make([]byte, len(s.data))
	for from := 0; from < len(chunk); from += step {
		to := min(from+step, len(chunk))
		copy(chunk[from:to], s.data[from:to])
		chunk, ok = k.throughFilter(s.dataset, chunk)
		if !ok {
			return nil, false
		}
	}
	return chunk, true
}

// throughFilter encodes and decodes, and leaves any failure to the other checks.
func (k *kit) throughFilter(d *dataset, data []byte) (back []byte, ok bool) {
	stored := k.call(encode, data, d.params).data
	if stored == nil {
		return nil, false
	}
	back = k.call(decode, stored, d.params).data
	return back, len(back) == len(data)
}
