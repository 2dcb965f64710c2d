//go:build (amd64 || arm64) && !purego

package lanes

import "unsafe"

//go:noescape
func fetchAsm(table unsafe.Pointer, size uintptr, indices *int32, n int)
