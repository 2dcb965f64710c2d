//go:build !purego

package lanes

import "github.com/klauspost/cpuid/v2"

const asmName = "avx2"

// Available reports whether this build and this CPU can run the assembly.
func Available() bool { return cpuid.CPU.Supports(cpuid.AVX, cpuid.AVX2) }
