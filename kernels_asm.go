//go:build (amd64 || arm64) && !purego

package slate

// pause is the spin-wait hint.
func pause()
