package csrc_test

import (
	"io/fs"
	"runtime"
	"testing"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/test/h5test"
)

func TestAHostsOldStyleErrorHandlerIsPutBack(t *testing.T) {
	h5test.Library(t)
	runtime.LockOSThread() // the handler belongs to the thread, which ends with this test
	handler := uintptr(csrc.Symbol("H5open"))
	const clientData = 42
	h5test.Must(t, "H5Eset_auto1", handler, clientData)

	err := csrc.Do(func(s *csrc.Scope) error {
		s.OpenFile("no such file", csrc.Access{})
		return nil
	})
	h5test.Fails(t, err, fs.ErrNotExist)

	var now, data uintptr
	h5test.Must(t, "H5Eget_auto1", &now, &data)
	if now != handler || data != clientData {
		t.Errorf("the handler is %#x with %d, want %#x with %d", now, data, handler, clientData)
	}
}
