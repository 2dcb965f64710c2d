package affinity

import (
	"fmt"
	"runtime"
)

// Pin locks the calling goroutine to its thread and that thread to a CPU. The
// same goroutine calls unpin to undo both. After an error nothing has changed,
// and unpin does nothing.
//
// A child process inherits the CPU if a pinned goroutine starts it. Start
// children from another goroutine.
func Pin(cpu int) (unpin func(), err error) {
	runtime.LockOSThread()
	process.Lock()
	defer process.Unlock()
	before, err := pinThread(cpu)
	if err != nil {
		runtime.UnlockOSThread()
		return func() {}, fmt.Errorf("affinity: pinning to CPU %d: %w", cpu, err)
	}
	process.pins++
	thread, pinned := threadID(), true
	return func() {
		process.Lock()
		defer process.Unlock()
		if !pinned {
			return
		}
		if threadID() != thread {
			panic("affinity: unpin is called from another goroutine than Pin")
		}
		pinned = false
		process.pins--
		// A thread that keeps its mask stays locked, and ends with its
		// goroutine instead of going on to run others.
		if restoreThread(&before) == nil {
			runtime.UnlockOSThread()
		}
	}, nil
}
