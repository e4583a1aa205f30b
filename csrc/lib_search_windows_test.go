package csrc

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func writeFile(t *testing.T, path string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte("no DLL"), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestLibraryNames(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the directories of vcpkg and MSYS2 below are those for amd64")
	}
	root := filepath.Join(t.TempDir(), "Zoë's [disk]")
	t.Setenv("CONDA_PREFIX", root+`\conda`)
	t.Setenv("PATH", `.;`+root+`\tools`)
	t.Setenv("ProgramFiles", root+`\Program Files`)
	t.Setenv("VCPKG_ROOT", root+`\vcpkg`)
	t.Setenv("SystemDrive", root)
	want := []string{
		root + `\conda\Library\bin\hdf5.dll`,
		root + `\tools\libhdf5-320.dll`,
		root + `\Program Files\HDF_Group\HDF5\2.0.0\bin\hdf5.dll`,
		root + `\Program Files\HDF_Group\HDF5\1.14.6\bin\hdf5.dll`,
		root + `\Program Files\HDF_Group\HDF5\1.8.23\bin\hdf5.dll`,
		root + `\vcpkg\installed\x64-windows\bin\hdf5.dll`,
		root + `\msys64\ucrt64\bin\libhdf5-310.dll`,
	}
	for _, path := range want {
		writeFile(t, path)
	}
	writeFile(t, root+`\data\hdf5.dll`)
	t.Chdir(root + `\data`) // the current directory is not searched

	got := libraryNames()
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestAFileThatIsNoDLLIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "hdf5.dll")
	writeFile(t, path)
	handle, why := openLibrary(filepath.ToSlash(path))
	if handle != nil || !strings.Contains(why, path) {
		t.Errorf("got %v and %q", handle, why)
	}
}

func TestErrnoIsNotAWin32Code(t *testing.T) {
	for _, c := range []struct {
		number  int
		message string
		want    syscall.Errno
	}{
		{0, "", 0},
		{2, "", syscall.ERROR_FILE_NOT_FOUND},
		{13, "", syscall.EACCES},
		{28, "", syscall.ENOSPC},
		{999, "", syscall.EIO},
		{2, "unable to lock file, errno = 2, error message = 'x', Win32 GetLastError() = 33", syscall.EWOULDBLOCK},
	} {
		got := errnoOf(c.number, c.message)
		if got != c.want {
			t.Errorf("errno %d in %q: got %v, want %v", c.number, c.message, got, c.want)
		}
	}
}
