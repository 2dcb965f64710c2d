//go:build !purego

package lanes

const asmName = "neon"

// Available reports whether this build and this CPU can run the assembly.
// Every arm64 CPU that Go runs on has NEON.
func Available() bool { return true }
