//go:build (!amd64 && !arm64) || purego

package lanes

const asmName = "portable"

// Available reports whether this build and this CPU can run the assembly.
func Available() bool { return false }
