//go:build !linux

package sched

import "sync/atomic"

// A parker lets a goroutine sleep until another changes a word.
type parker chan struct{}

func newParker() parker { return make(parker, 1) }

// park returns when word no longer holds value. Whoever changes it calls unpark.
func (p parker) park(word *atomic.Uint32, value uint32) {
	for word.Load() == value {
		<-p
	}
}

func (p parker) unpark(*atomic.Uint32) {
	select {
	case p <- struct{}{}:
	default:
	}
}

// yield does nothing here: Go has no portable way to give up the CPU.
func yield() {}
