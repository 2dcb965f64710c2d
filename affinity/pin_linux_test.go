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
	if got := threadMask(t); !slices.Equal(got, before) || len(process.pins) != 0 {
		t.Errorf("the mask was %v and is %v", before, got)
	}
}

func TestNestedPinsEndInAnyOrder(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	before := threadMask(t)
	if len(before) < 2 {
		t.Skip("needs two CPUs")
	}
	cpus := []int{before[0], before[1], before[0]}
	for _, order := range [][]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		var unpins []func()
		for _, cpu := range cpus {
			unpin, err := Pin(cpu)
			if err != nil {
				t.Skip(err)
			}
			unpins = append(unpins, unpin)
		}
		for done, i := range order {
			want := before
			if rest := order[done+1:]; len(rest) > 0 {
				want = []int{cpus[slices.Max(rest)]}
			}
			if unpins[i](); !slices.Equal(threadMask(t), want) {
				t.Fatalf("after unpinning %v, the mask is %v, not %v", order[:done+1], threadMask(t), want)
			}
		}
	}
}
