package h5io

import "github.com/h5filter/h5go/csrc"

// A Report says how a read or write went.
type Report struct {
	// Direct is true if raw chunks were moved and filtered in parallel, and false
	// if the data went through the library. Reason says why, in words.
	Direct bool
	Reason string
	// RawBytes counts the caller's elements. StoredBytes counts the chunks that
	// hold them, whole, as they are in the file.
	RawBytes, StoredBytes int64
	// Chunks counts those chunks, and Unfiltered the ones among them that are
	// stored without one or more of the dataset's filters. Both are 0 for a
	// dataset without filters; on an MPI file StoredBytes is too.
	Chunks, Unfiltered int64
	// Reencoded counts the times that a write changed part of a chunk behind a lossy
	// filter, so that its other elements were decoded and encoded again. Each time
	// adds to their error.
	Reencoded int64
}

// countStored adds chunks to the report. allSkipped has a bit for each filter.
func (r *Report) countStored(chunks []csrc.Chunk, allSkipped uint32) {
	for _, chunk := range chunks {
		if chunk.Size == 0 {
			continue
		}
		r.Chunks++
		r.StoredBytes += int64(chunk.Size)
		if chunk.Mask&allSkipped != 0 {
			r.Unfiltered++
		}
	}
}

// uncountStored takes back chunks that have been stored again.
func (r *Report) uncountStored(earlier Report) {
	r.Chunks -= earlier.Chunks
	r.StoredBytes -= earlier.StoredBytes
	r.Unfiltered -= earlier.Unfiltered
}

// unknownTotal is the total that Progress gets from an Appender.
const unknownTotal = -1

// A meter keeps the caller informed. Only the caller's goroutine uses it.
type meter struct {
	Report
	total    int64
	progress func(done, total int64)
	report   *Report
}

// advance counts some of the caller's bytes as done.
func (m *meter) advance(bytes int) {
	m.RawBytes += int64(bytes)
	if m.progress != nil {
		m.progress(m.RawBytes, m.total)
	}
}

func (m *meter) complete() bool { return m.total > 0 && m.RawBytes == m.total }

func (m *meter) publish() {
	if m.report != nil {
		*m.report = m.Report
	}
}
