package writes

import "fmt"

// libhdf5 does not survive a full disk: it cannot write its index, so the file
// may not open again, or may point at chunks that were never written. A writer
// therefore stops while there is still room to close the file.
const (
	closingBytes    = 64 << 10 // what libhdf5 may need at close, whatever was written
	indexEntryBytes = 128      // and for each new chunk,
	maxIndexBytes   = 32 << 20 // up to the size of its metadata cache
)

func indexBytes(chunks int) int64 { return min(int64(chunks)*indexEntryBytes, maxIndexBytes) }

// NoDisk stands for a file that is in memory, or spread over several.
var NoDisk = Disk{descriptor: -1}

func (d Disk) exists() bool { return d.descriptor >= 0 }

// Check returns ENOSPC or EFBIG unless a file of that size can grow by that many bytes.
func (d Disk) Check(size, bytes int64) error {
	free, cause := d.room(size)
	if free >= bytes {
		return nil
	}
	return fmt.Errorf("%w: %d bytes are free, and %d are needed to write and close the file", cause, max(free, 0), bytes)
}
