//go:build wine

package testenv

import _ "unsafe" // for go:linkname

// os.RemoveAll, and so the end of every t.TempDir, uses a call that wine 8 lacks.
// With this switch of Go's own tests, it deletes as on an older Windows.
//
//go:linkname deleteAsOnOlderWindows internal/syscall/windows.TestDeleteatFallback
var deleteAsOnOlderWindows bool

func init() { deleteAsOnOlderWindows = true }
