package repack

import (
	"errors"
	"io"
	"os"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/hdf/writes"
)

// What objects add to a file, at most and besides their data.
const (
	objectBytes = 4 << 10 // a header, and the root of an index
	linkBytes   = 256
	valueBytes  = 32 // the bookkeeping of one variable-length value
	// entryBytes is what package writes sets aside for each chunk's index entry.
	entryBytes = 128
)

// output is the new file.
type output struct {
	path  string
	id    csrc.ID
	owner *writes.File
	// allowance is what may still be added before the owner is asked again.
	allowance struct{ bytes, metadata int64 }
}

func createOutput(path string, src *source.File, entries []hdf.Entry) (*output, error) {
	superblock, objects, err := formatsOf(src, entries)
	if err != nil {
		return nil, err
	}
	out := &output{path: path}
	err = source.Do(func(s *csrc.Scope) {
		s.Fail(writes.CheckName(path))
		id := writes.OpenPrivately(s, func() csrc.ID { return s.CreateFileLike(path, src.ID(), superblock) })
		if objects > superblock {
			s.SetFileFormat(id, objects)
		}
		out.owner = writes.Of(s, id)
		out.id = s.Keep(id)
	})
	return out, err
}

// Where a file tells its format (HDF5 File Format Specification, sections II.A and IV.A.1).
const (
	superblockVersionAt = 8
	superblock18        = 2
	header18            = "OHDR"
)

// formatsOf returns the formats of a file's superblock and of its newest object.
// libhdf5 tells them only in structures that differ between its versions.
func formatsOf(src *source.File, entries []hdf.Entry) (superblock, objects csrc.FileFormat, err error) {
	file, err := os.Open(src.Path)
	if err != nil {
		return 0, 0, err
	}
	defer file.Close()
	version := make([]byte, 1)
	if _, err := file.ReadAt(version, src.UserBlock+superblockVersionAt); err != nil {
		return 0, 0, err
	}
	switch {
	case version[0] > superblock18:
		return csrc.Format110, csrc.Format110, nil
	case version[0] == superblock18:
		return csrc.Format18, csrc.Format18, nil
	}

	// An object in the format of 1.8 may have attributes that are too large for the oldest.
	start := make([]byte, len(header18))
	for _, entry := range entries {
		if _, err := file.ReadAt(start, src.UserBlock+int64(entry.Address)); err != nil {
			return 0, 0, err
		}
		if string(start) == header18 {
			return csrc.FormatEarliest, csrc.Format18, nil
		}
	}
	return csrc.FormatEarliest, csrc.FormatEarliest, nil
}

// add runs write unless the disk lacks room for what that adds, and for closing the
// file afterwards. It asks for more than it needs, so that small steps share one check.
func (o *output) add(s *csrc.Scope, data, metadata int64, write func()) {
	if data+metadata > o.allowance.bytes || metadata > o.allowance.metadata {
		const ahead = 128 << 10
		err := s.Try(func() { o.claim(s, data+ahead, metadata+ahead) })
		if err != nil {
			o.claim(s, data, metadata)
		}
	}
	o.allowance.bytes -= data + metadata
	o.allowance.metadata -= metadata
	if s.Err() == nil {
		write()
	}
}

// claim sets the allowance, or fails the Scope. Metadata may stay in libhdf5's cache
// until the file is closed, so it counts as index entries do.
func (o *output) claim(s *csrc.Scope, data, metadata int64) {
	unclaimed := max(metadata-o.allowance.metadata, 0)
	need := writes.Need{Bytes: data + metadata, Chunks: int((unclaimed + entryBytes - 1) / entryBytes)}
	o.owner.Store(s, o.id, need, func() bool {
		o.allowance.bytes = data + metadata
		o.allowance.metadata += unclaimed
		return false
	})
}

// finish copies the user block into the closed file, and waits until all of the
// file is on the disk: it is about to take the place of another.
func (o *output) finish(src *source.File) error {
	from, err := os.Open(src.Path)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(o.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = io.CopyN(to, from, src.UserBlock)
	return errors.Join(err, to.Sync(), to.Close())
}
