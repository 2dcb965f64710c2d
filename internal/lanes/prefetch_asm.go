//go:build (amd64 || arm64) && !purego

package lanes

//go:noescape
func prefetchAsm(base, stride uintptr, indices *int32, n int)
