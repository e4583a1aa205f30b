package repack

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrSameFile is the failure to repack a file onto itself.
var ErrSameFile = errors.New("it is the input file; choose another name for the output")

// A draft is the output until it is complete. It lies in a hidden directory beside
// its destination, so that a rename can put it there.
type draft struct {
	dir, path   string
	destination string
	input       fs.FileInfo
	replace     bool
}

func newDraft(destination string, input fs.FileInfo, replace bool) (*draft, error) {
	d := &draft{destination: destination, input: input, replace: replace}
	if err := d.checkDestination(); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(filepath.Dir(destination), ".h5filter-repack-")
	if err != nil {
		return nil, d.failure(errors.Unwrap(err))
	}
	d.dir, d.path = dir, filepath.Join(dir, "draft")
	return d, nil
}

func (d *draft) failure(cause error) error {
	return &fs.PathError{Op: "create", Path: d.destination, Err: cause}
}

func (d *draft) checkDestination() error {
	if d.destination == "" {
		return d.failure(fs.ErrInvalid)
	}
	_, err := os.Lstat(d.destination)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return d.failure(errors.Unwrap(err))
	}
	target, err := os.Stat(d.destination) // it fails for a link that leads nowhere
	switch {
	case err == nil && os.SameFile(target, d.input):
		return d.failure(ErrSameFile)
	case err == nil && !target.Mode().IsRegular():
		return d.failure(errors.New("it exists, and is not a regular file"))
	case !d.replace:
		return d.failure(fs.ErrExist)
	}
	return nil
}

// publish gives the draft its name.
func (d *draft) publish() error {
	// Another program may have taken the name meanwhile.
	if err := d.checkDestination(); err != nil {
		return err
	}
	if err := os.Rename(d.path, d.destination); err != nil {
		return d.failure(errors.Unwrap(err))
	}
	return nil
}

// discard removes whatever is left of the draft. Any goroutine may call it.
func (d *draft) discard() {
	_ = os.RemoveAll(d.dir) // the error that made it needless says more
}
