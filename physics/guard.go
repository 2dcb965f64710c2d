package physics

import (
	"fmt"
	"sync"
)

// guard is a readers-writer lock on which a writer that tries waits for readers, which are brief,
// but not for another writer.
type guard struct {
	writer sync.Mutex
	sync.RWMutex
}

func (g *guard) Lock() {
	g.writer.Lock()
	g.RWMutex.Lock()
}

func (g *guard) TryLock() bool {
	if !g.writer.TryLock() {
		return false
	}
	g.RWMutex.Lock()
	return true
}

func (g *guard) Unlock() {
	g.RWMutex.Unlock()
	g.writer.Unlock()
}

var (
	errClosed = fmt.Errorf("physics: the world is %w", ErrClosed)
	errBusy   = fmt.Errorf("physics: a step or another call is under way: %w", ErrBusy)
)

// lock takes an open world for a call that changes it. The caller unlocks w.mu.
func (w *World) lock() error {
	switch {
	case w == nil:
		return errClosed
	case !w.mu.TryLock():
		return errBusy
	case w.data.Store == nil:
		w.mu.Unlock()
		return errClosed
	}
	return nil
}

// rlock takes an open world for a call that only reads it. The caller calls w.mu.RUnlock.
func (w *World) rlock() error {
	switch {
	case w == nil:
		return errClosed
	case !w.mu.TryRLock():
		return errBusy
	case w.data.Store == nil:
		w.mu.RUnlock()
		return errClosed
	}
	return nil
}

// rlockValid is rlock for a call whose arguments have been checked, with that outcome.
func (w *World) rlockValid(invalid error) error {
	if err := w.rlock(); err != nil || invalid == nil {
		return err
	}
	w.mu.RUnlock()
	return invalid
}
