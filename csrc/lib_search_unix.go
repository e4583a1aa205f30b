//go:build unix

package csrc

import (
	"os"
	"path/filepath"
	"runtime"
)

const installAdvice = "install it (Debian, Ubuntu: apt install libhdf5-dev; Fedora: dnf install hdf5; " +
	"conda: conda install -c conda-forge hdf5; macOS: brew install hdf5)"

// libraryNames lists what to give dlopen, in order: names for the system's
// loader, then files in an active conda environment and in Homebrew's prefixes,
// and last Debian's MPI builds, which are not thread-safe.
func libraryNames() []string {
	names := versionsOf("libhdf5_serial")
	names = append(names, versionsOf("libhdf5")...)
	prefixes := []string{os.Getenv("CONDA_PREFIX"), "/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew"}
	for _, prefix := range prefixes {
		if prefix != "" {
			names = append(names, versionsOf(filepath.Join(prefix, "lib", "libhdf5"))...)
		}
	}
	names = append(names, versionsOf("libhdf5_openmpi")...)
	return append(names, versionsOf("libhdf5_mpich")...)
}

// versionsOf returns the file names that a library may have, newest first.
func versionsOf(stem string) []string {
	var names []string
	// The ABI versions of 2.x, 1.14, 1.12 and 1.10, then the development link.
	for _, abi := range []string{".320", ".310", ".200", ".103", ""} {
		if runtime.GOOS == "darwin" {
			names = append(names, stem+abi+".dylib")
		} else {
			names = append(names, stem+".so"+abi)
		}
	}
	return names
}
