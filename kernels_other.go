//go:build !(amd64 || arm64) || purego

package slate

//go:noinline
func pause() {}
