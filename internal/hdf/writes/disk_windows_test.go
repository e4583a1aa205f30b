package writes

import (
	"errors"
	"math"
	"os"
	"syscall"
	"testing"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/test/h5test"
)

func TestFreeSpaceIsKnownAfterAChangeOfDirectory(t *testing.T) {
	h5test.Library(t)
	elsewhere := t.TempDir()
	t.Chdir(t.TempDir())
	h5test.OK(t, os.Mkdir("données", 0o777))
	var disk Disk
	h5test.OK(t, csrc.Do(func(s *csrc.Scope) error {
		disk = DiskOf(s, s.CreateFile("données/été.h5", false))
		return nil
	}))
	t.Chdir(elsewhere)

	h5test.OK(t, disk.Check(0, closingBytes))
	h5test.Fails(t, disk.Check(0, math.MaxInt64/2), syscall.ENOSPC)
}

func TestAFileThatIsOpenWithoutALockIsSpared(t *testing.T) {
	h5test.Library(t)
	file, err := os.CreateTemp(t.TempDir(), "")
	h5test.OK(t, err)
	err = CheckReplace(file.Name())
	h5test.OK(t, file.Close())
	if !errors.Is(err, errInUse) {
		t.Errorf("while the file is open: %v", err)
	}
	h5test.OK(t, CheckReplace(file.Name()))
}

func TestANameThatWouldBeGarbledIsRefused(t *testing.T) {
	const western = 1252
	garbles := map[[3]int]bool{
		{1, 10, 5}: true, {1, 10, 6}: false, {1, 14, 3}: false,
		{1, 14, 4}: true, {1, 14, 5}: true, {1, 14, 6}: false, {2, 0, 0}: false,
	}
	for version, want := range garbles {
		lib := &csrc.Library{Version: version}
		h5test.OK(t, checkName("summer.h5", lib, western))
		h5test.OK(t, checkName("été.h5", lib, utf8CodePage))
		err := checkName("été.h5", lib, western)
		if (err != nil) != want {
			t.Errorf("%v: got %v", version, err)
		}
	}
}
