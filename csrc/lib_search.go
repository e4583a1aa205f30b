package csrc

import (
	"path/filepath"
	"runtime"
)

const installAdvice = "install it (Debian, Ubuntu: apt install libhdf5-dev; Fedora: dnf install hdf5; " +
	"conda: conda install -c conda-forge hdf5; macOS: brew install hdf5)"

// libraryNames lists what to give dlopen, in order: names for the system's
// loader, then files in an active conda environment and in Homebrew's prefixes,
// and last Debian's MPI builds, which are not thread-safe.
func libraryNames(condaPrefix string) []string {
	names := func(stem string) (list []string) {
		// The ABI versions of 2.x, 1.14, 1.12 and 1.10, then the development link.
		for _, abi := range []string{".320", ".310", ".200", ".103", ""} {
			if runtime.GOOS == "darwin" {
				list = append(list, stem+abi+".dylib")
			} else {
				list = append(list, stem+".so"+abi)
			}
		}
		return list
	}
	list := append(names("libhdf5_serial"), names("libhdf5")...)
	for _, prefix := range []string{condaPrefix, "/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew"} {
		if prefix != "" {
			list = append(list, names(filepath.Join(prefix, "lib", "libhdf5"))...)
		}
	}
	return append(append(list, names("libhdf5_openmpi")...), names("libhdf5_mpich")...)
}
