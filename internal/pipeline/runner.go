package pipeline

import (
	"errors"
	"slices"

	"github.com/h5filter/h5go/internal/codec"
)

// A Runner holds one goroutine's buffers. A result lasts until its next call.
type Runner struct {
	// Spreader, if set, lends idle workers to filters that work in blocks.
	Spreader codec.Spreader

	buffers []codec.Buffer
	// loans are the C memory of users' filters. It lasts to the end of a call, so
	// that the next stage reads a result where it lies.
	loans   []codec.Loan
	rescued []byte
}

func (r *Runner) buffer(i int) *codec.Buffer {
	for len(r.buffers) <= i {
		r.buffers = append(r.buffers, codec.Buffer{})
	}
	r.buffers[i].Blocks = codec.Blocks{Spreader: r.Spreader}
	r.buffers[i].Loans = &r.loans
	return &r.buffers[i]
}

// rescue returns a call's result in memory that outlasts the loans. It uses dest,
// which is nil or as long as the result, if it has to copy.
func (r *Runner) rescue(result, dest []byte) []byte {
	borrowed := slices.ContainsFunc(r.loans, func(l codec.Loan) bool { return l.Holds(result) })
	if !borrowed {
		return result
	}
	if dest != nil {
		copy(dest, result)
		return dest
	}
	r.rescued = append(r.rescued[:0], result...)
	return r.rescued
}

func (r *Runner) endLoans() {
	for _, loan := range r.loans {
		loan.End()
	}
	clear(r.loans)
	r.loans = r.loans[:0]
}

// Encoded is a chunk as it is stored.
type Encoded struct {
	Data []byte
	Mask uint32
	// Skipped is the first failure of an optional filter, other than ErrDecline.
	Skipped error
}

// Encode runs the filters from number first on. It does not change data.
func (r *Runner) Encode(p *Pipeline, data []byte, first int) (Encoded, error) {
	defer r.endLoans()
	chunk := Encoded{Data: data}
	for i := first; i < len(p.steps); i++ {
		f := p.filters[i]
		// Creation checks this too, but another program may have made the dataset.
		if err := checkPlace(p.filters, i); err != nil {
			return Encoded{}, &Error{"encode", f, err}
		}
		result, err := r.buffer(i).Encode(p.steps[i].encode, chunk.Data, f.Params, p.limit)
		switch {
		case err == nil:
			chunk.Data = result
			continue
		case !f.Optional:
			return Encoded{}, &Error{"encode", f, err}
		case chunk.Skipped == nil && !errors.Is(err, codec.ErrDecline):
			chunk.Skipped = &Error{"encode", f, err}
		}
		chunk.Mask |= 1 << i
	}
	chunk.Data = r.rescue(chunk.Data, nil)
	return chunk, nil
}

// Append is append(dst, result...) for the result of the last call. If dst is empty
// it may trade dst's memory for the result's, which spares copying a large chunk.
func (r *Runner) Append(dst, result []byte) []byte {
	if len(dst) > 0 {
		return append(dst, result...)
	}
	for i := range r.buffers {
		if owned, ok := r.buffers[i].Trade(result, dst); ok {
			return owned
		}
	}
	return append(dst, result...)
}

// Decode undoes the filters that the mask leaves, from the last down to number
// first, which is 0, or 1 where Shuffles. The result has the chunk's length. If
// dest is not nil, it has that length too, and the result may be dest itself.
func (r *Runner) Decode(p *Pipeline, data []byte, mask uint32, first int, dest []byte) ([]byte, error) {
	return r.decode(p, data, mask, first, dest, codec.Blocks{})
}

// DecodeFar is like Decode from filter 0, for a dest that nobody will read soon.
func (r *Runner) DecodeFar(p *Pipeline, data []byte, mask uint32, dest []byte) ([]byte, error) {
	return r.decode(p, data, mask, 0, dest, codec.Blocks{Far: dest != nil})
}

// DecodePart is like Decode from filter 0, but only the bytes of the result between
// from and to are defined. A filter that works in blocks skips the others.
func (r *Runner) DecodePart(p *Pipeline, data []byte, mask uint32, from, to int) ([]byte, error) {
	return r.decode(p, data, mask, 0, nil, codec.Blocks{From: from, To: to})
}

// decode tells the filter that gives the chunk itself what use says of it.
func (r *Runner) decode(p *Pipeline, data []byte, mask uint32, first int, dest []byte, use codec.Blocks) ([]byte, error) {
	use.Spreader = r.Spreader
	defer r.endLoans()
	for i := len(p.steps) - 1; i >= first; i-- {
		if mask&(1<<i) != 0 {
			continue
		}
		buffer := r.buffer(i)
		var into []byte
		earlier := uint32(1)<<i - 1
		if mask&earlier == earlier { // this filter gives the chunk itself
			into, buffer.Blocks = dest, use
		}
		var err error
		f, expected := p.filters[i], InputSize(p.filters, i, mask, p.chunkBytes)
		data, err = buffer.Decode(p.steps[i].decode, data, f.Params, p.limit, expected, into)
		if err != nil {
			return nil, &Error{"decode", f, err}
		}
	}
	if len(data) != p.chunkBytes {
		return nil, &Error{"decode", p.filters[0], wrongLength(len(data), p.chunkBytes)}
	}
	return r.rescue(data, dest), nil
}
