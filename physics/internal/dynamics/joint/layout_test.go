package joint

import (
	"testing"
	"unsafe"

	"github.com/slate/slate/internal/lanes/lanestest"
)

func TestFramesHoldTheLocals(t *testing.T) {
	lanestest.FramesHold(t, max(unsafe.Sizeof(locals{}), rowsRun*unsafe.Offsetof(locals{}.a), unsafe.Sizeof(axesLocals{})))
}

func TestBlocksAreAnOddNumberOfCacheLines(t *testing.T) {
	const line = 64
	for name, size := range map[string]uintptr{"pivots": unsafe.Sizeof(pivots{}), "rows": unsafe.Sizeof(rows{})} {
		if size%(2*line) != line {
			t.Errorf("%s is %d bytes", name, size)
		}
	}
	if at := unsafe.Offsetof(pivots{}.b); at%line != 0 {
		t.Errorf("side b begins %d bytes into a line", at%line)
	}
}
