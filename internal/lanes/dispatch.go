package lanes

import "os"

// Asm says whether kernels run their assembly. It is set at start-up; only tests
// and benchmarks change it, while no kernel runs.
var Asm = Available() && os.Getenv("SLATE_KERNELS") != "portable"

// Name returns the kernels in use: "avx2", "neon" or "portable".
func Name() string {
	if Asm {
		return asmName
	}
	return "portable"
}
