//go:build h5filter_vendor

package csrc

// No build sets this tag, but "go mod vendor" follows the imports of every tag.
// So a vendored module gets the package that only a plugin's generated main imports.
import _ "github.com/h5filter/h5go/h5filter/plugin"
