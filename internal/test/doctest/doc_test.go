// Package doctest checks the manual against the code.
package doctest

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/h5filter/h5go/internal/test/testenv"
)

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func pages(t *testing.T) []string {
	list, _ := filepath.Glob(filepath.Join(testenv.Root(), "docs", "*.md"))
	if len(list) == 0 {
		t.Fatal("no pages")
	}
	return append(list, filepath.Join(testenv.Root(), "README.md"))
}

var goBlock = regexp.MustCompile("(?s)```go\n(.*?)```")

func squeeze(code string) string { return strings.Join(strings.Fields(code), " ") }

func TestCodeComesFromExamples(t *testing.T) {
	var examples string
	err := filepath.WalkDir(testenv.Root(), func(path string, _ fs.DirEntry, err error) error {
		if name, _ := filepath.Rel(testenv.Root(), path); strings.HasSuffix(name, ".go") && strings.Contains(name, "example") {
			examples += squeeze(read(t, path))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range pages(t) {
		for _, block := range goBlock.FindAllStringSubmatch(read(t, page), -1) {
			if !strings.Contains(examples, squeeze(block[1])) {
				t.Errorf("%s: no example has this code:\n%s", page, block[1])
			}
		}
	}
}

func TestLinks(t *testing.T) {
	for _, page := range pages(t) {
		prose := goBlock.ReplaceAllString(read(t, page), "")
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)(?:#([^)]*))?\)`).FindAllStringSubmatch(prose, -1) {
			target := filepath.Join(filepath.Dir(page), link[1])
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if link[2] != "" && !strings.Contains(strings.ToLower(read(t, target)), "# "+strings.ReplaceAll(link[2], "-", " ")+"\n") {
				t.Errorf("%s: %s has no heading for #%s", page, link[1], link[2])
			}
		}
	}
}
