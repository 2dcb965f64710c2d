//go:build (!amd64 && !arm64) || purego

package lanes

func prefetchAsm(_, _ uintptr, _ *int32, _ int) { panic("no assembly") }
