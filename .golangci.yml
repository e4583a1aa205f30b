version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, unconvert]
  settings:
    staticcheck:
      dot-import-whitelist:
        - github.com/h5filter/h5go/internal/test/h5test
        - github.com/mmcloughlin/avo/build
        - github.com/mmcloughlin/avo/operand
        - github.com/mmcloughlin/avo/reg
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
