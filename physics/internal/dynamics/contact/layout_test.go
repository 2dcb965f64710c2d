package contact

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"unsafe"

	"github.com/slate/slate/internal/lanes/lanestest"
)

func TestFramesHoldTheLocals(t *testing.T) { lanestest.FramesHold(t, unsafe.Sizeof(locals{})) }

func TestStagedKernelsHaveLocalsForEachBlock(t *testing.T) {
	size := unsafe.Sizeof(locals{})
	for _, file := range []string{"kernels_amd64.s", "kernels_arm64.s"} {
		text, err := os.ReadFile(file)
		frame := fmt.Sprintf("Asm(SB), 0, $%d-", stageBlocks*size+64)
		if err != nil || size%32 != 0 || !strings.Contains(string(text), "relax"+frame) || !strings.Contains(string(text), "solveBiased"+frame) {
			t.Errorf("%s: the locals have %d bytes, and the kernels need %s: %v", file, size, frame, err)
		}
	}
}
