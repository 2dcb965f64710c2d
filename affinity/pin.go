package affinity

import (
	"fmt"
	"runtime"
	"slices"
)

// Pin locks the calling goroutine to its thread and that thread to a CPU. The
// same goroutine calls unpin to undo both. After an error nothing has changed,
// and unpin does nothing. Of several pins on one thread, the newest that has
// not been undone holds.
//
// A child process inherits the CPU if a pinned goroutine starts it. Start
// children from another goroutine.
//
// On Windows with several processor groups, unpin can widen the thread to one
// group only. The goroutine then keeps that thread, which ends with it.
func Pin(cpu int) (unpin func(), err error) {
	runtime.LockOSThread()
	process.Lock()
	defer process.Unlock()
	before, err := pinThread(cpu)
	if err != nil {
		runtime.UnlockOSThread()
		return func() {}, fmt.Errorf("affinity: pinning to CPU %d: %w", cpu, err)
	}
	p := &pin{threadID(), before}
	process.pins = append(process.pins, p)
	return p.undo, nil
}

// A pin is one call of Pin that has not been undone.
type pin struct {
	thread int
	before mask
}

func (p *pin) undo() {
	process.Lock()
	defer process.Unlock()
	i := slices.Index(process.pins, p)
	if i < 0 {
		return
	}
	if threadID() != p.thread {
		panic("affinity: unpin is called from another goroutine than Pin")
	}
	process.pins = slices.Delete(process.pins, i, i+1)
	for _, later := range process.pins[i:] {
		if later.thread == p.thread {
			later.before = p.before // it stays in force, and restores for both
			runtime.UnlockOSThread()
			return
		}
	}
	// A thread that keeps its mask stays locked, and ends with its goroutine
	// instead of going on to run others.
	if restoreThread(&p.before) == nil {
		runtime.UnlockOSThread()
	}
}
