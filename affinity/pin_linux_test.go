package affinity

import (
	"runtime"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/slate/slate/internal/systest"
)

func threadMask(t *testing.T) []int {
	var m mask
	if err := m.call(unix.SYS_SCHED_GETAFFINITY, 0); err != nil {
		t.Fatal(err)
	}
	return m.ids()
}

func TestPinAndUnpin(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	before := threadMask(t)
	for _, cpu := range []int{-1, maxCPUs - 1, maxCPUs} {
		if unpin, err := Pin(cpu); err == nil {
			t.Errorf("pinned to CPU %d", cpu)
			unpin()
		}
	}
	last := before[len(before)-1]
	unpin, err := Pin(last)
	if err != nil {
		t.Skip(err)
	}
	if got := threadMask(t); !slices.Equal(got, []int{last}) || Detect().Allowed() != len(before) {
		t.Errorf("the thread has %v and the process %d CPUs", got, Detect().Allowed())
	}
	misuse := make(chan any)
	go func() { misuse <- systest.Recover(unpin) }()
	if <-misuse == nil {
		t.Error("another goroutine may unpin")
	}
	unpin()
	unpin()
	if got := threadMask(t); !slices.Equal(got, before) || process.pins != 0 {
		t.Errorf("the mask was %v and is %v", before, got)
	}
}
