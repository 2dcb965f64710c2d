//go:build (amd64 || arm64) && !purego

package collide

import (
	"testing"
	"unsafe"

	"github.com/slate/slate/internal/lanes/lanestest"
)

func TestFramesHoldTheLocals(t *testing.T) { lanestest.FramesHold(t, unsafe.Sizeof(locals{})) }
