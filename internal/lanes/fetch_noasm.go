//go:build (!amd64 && !arm64) || purego

package lanes

import "unsafe"

func fetchAsm(unsafe.Pointer, uintptr, *int32, int) {}
