package csrc

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

const installAdvice = "install it (conda: conda install -c conda-forge hdf5; MSYS2: pacman -S mingw-w64-ucrt-x86_64-hdf5; " +
	"vcpkg: vcpkg install hdf5; or the HDF Group's installer)"

// dllNames has the name that Microsoft's compiler gives the library, and then
// mingw's names for 2.x, 1.14, 1.12, 1.10 and builds without a version.
var dllNames = []string{"hdf5.dll", "libhdf5-320.dll", "libhdf5-310.dll", "libhdf5-200.dll", "libhdf5-103.dll", "libhdf5-0.dll", "libhdf5.dll"}

// libraryNames lists the DLLs that are installed, in the order in which to try them.
// All are absolute paths. Given a bare name, Windows would also look in the current
// directory, and run a DLL that came with someone's data.
func libraryNames() []string {
	var paths []string
	for _, dir := range libraryDirs() {
		if !filepath.IsAbs(dir) {
			continue
		}
		for _, name := range dllNames {
			path := filepath.Join(dir, name)
			if isThere(path, "") {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// libraryDirs lists where to look. An entry is "" if its variable is not set.
func libraryDirs() []string {
	program, _ := os.Executable() // without it, the directory is "." and is left out
	dirs := []string{filepath.Dir(program), under("CONDA_PREFIX", `Library\bin`)}
	dirs = append(dirs, filepath.SplitList(os.Getenv("PATH"))...)
	dirs = append(dirs, installerDirs()...)

	triplet, environments := "x64-windows", []string{"ucrt64", "mingw64", "clang64"}
	if runtime.GOARCH == "arm64" {
		triplet, environments = "arm64-windows", []string{"clangarm64"}
	}
	dirs = append(dirs, under("VCPKG_ROOT", `installed\`+triplet+`\bin`))
	for _, environment := range environments {
		dirs = append(dirs, under("SystemDrive", `\msys64\`+environment+`\bin`))
	}
	return dirs
}

// under returns a path below the directory that a variable names, or "".
func under(variable, path string) string {
	dir := os.Getenv(variable)
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, path)
}

// installerDirs lists the directories of the HDF Group's installers, newest version first.
func installerDirs() []string {
	root := under("ProgramFiles", `HDF_Group\HDF5`)
	versions, _ := os.ReadDir(root) // none, unless an installer has run
	slices.SortFunc(versions, func(a, b os.DirEntry) int {
		return slices.Compare(versionNumbers(b.Name()), versionNumbers(a.Name()))
	})
	var dirs []string
	for _, version := range versions {
		dirs = append(dirs, filepath.Join(root, version.Name(), "bin"))
	}
	return dirs
}

// versionNumbers reads a name such as "1.14.6". A number that is missing is 0.
func versionNumbers(name string) []int {
	var major, minor, release int
	_, _ = fmt.Sscanf(name, "%d.%d.%d", &major, &minor, &release)
	return []int{major, minor, release}
}
