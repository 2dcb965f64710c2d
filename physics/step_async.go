package physics

import (
	"fmt"
	"sync"

	"github.com/slate/slate/physics/internal/check"
)

// stepper is the goroutine that runs started steps. The first StartStep makes it.
type stepper struct {
	mu      sync.Mutex
	running bool // from StartStep to Wait, while the world's lock is held for the step
	closed  bool
	start   chan float32
	done    chan error
}

// StartStep begins a Step on another goroutine and returns at once. Until Wait, every other
// call on the world but Close returns ErrBusy.
func (w *World) StartStep(dt float32) error {
	if w == nil {
		return errClosed
	}
	s := &w.stepper
	if !s.mu.TryLock() {
		return errBusy
	}
	defer s.mu.Unlock()
	if s.closed {
		return errClosed
	}
	if err := w.lock(); err != nil {
		return err
	}
	if err := check.Range("dt", dt, 0, check.MaxDt); err != nil {
		w.mu.Unlock()
		return err
	}
	if s.start == nil {
		s.start, s.done = make(chan float32, 1), make(chan error, 1)
		go func() {
			for dt := range s.start {
				s.done <- w.runStep(dt)
			}
		}()
	}
	s.running = true
	s.start <- dt
	return nil
}

// Wait waits for the step that StartStep began, and returns its error.
func (w *World) Wait() error {
	if w == nil {
		return errClosed
	}
	s := &w.stepper
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.running:
		return w.collectStep()
	case s.closed:
		return errClosed
	}
	return fmt.Errorf("physics: Wait without StartStep: %w", ErrInvalid)
}

func (w *World) collectStep() error {
	err := <-w.stepper.done
	w.stepper.running = false
	w.mu.Unlock()
	return err
}

// stopStepper waits for a started step and ends the goroutine, for good.
func (w *World) stopStepper() {
	s := &w.stepper
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running {
		_ = w.collectStep() // nobody is left to act on it
	}
	if s.start != nil && !s.closed {
		close(s.start)
	}
	s.closed = true
}
