package pipeline

import (
	"errors"

	"github.com/h5filter/h5go/internal/codec"
)

// DecodeEdge is like Decode from filter 0, for a chunk of which only the first
// needed bytes hold elements of the dataset. Some writers leave out the rest, so
// the result may have any length from needed to that of a whole chunk.
func (r *Runner) DecodeEdge(p *Pipeline, data []byte, mask uint32, needed int) ([]byte, error) {
	chunk, err := r.Decode(p, data, mask, 0, nil)
	if !errors.Is(err, codec.ErrCorrupt) || needed >= p.chunkBytes {
		return chunk, err
	}
	short, ok := r.decodeAnyLength(p, data, mask)
	if !ok || len(short) < needed || len(short) > p.chunkBytes {
		return nil, err
	}
	return short, nil
}

func (r *Runner) decodeAnyLength(p *Pipeline, data []byte, mask uint32) (result []byte, ok bool) {
	defer r.endLoans()
	for i := len(p.steps) - 1; i >= 0; i-- {
		if mask&(1<<i) != 0 {
			continue
		}
		limit := p.limit
		if whole := InputSize(p.filters, i, mask, p.chunkBytes); whole > 0 {
			limit = whole
		}
		var err error
		data, err = r.buffer(i).Decode(p.steps[i].decode, data, p.filters[i].Params, limit, 0, nil)
		if err != nil {
			return nil, false
		}
	}
	return r.rescue(data, nil), true
}
