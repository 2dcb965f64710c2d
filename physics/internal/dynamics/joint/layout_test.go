package joint

import (
	"testing"
	"unsafe"

	"github.com/slate/slate/internal/lanes/lanestest"
)

func TestFramesHoldTheLocals(t *testing.T) {
	lanestest.FramesHold(t, max(unsafe.Sizeof(locals{}), rowsRun*unsafe.Offsetof(locals{}.a), unsafe.Sizeof(axesLocals{})))
}
