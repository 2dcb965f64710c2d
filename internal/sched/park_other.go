//go:build !linux

package slate

import "sync/atomic"

// A bell lets a goroutine sleep until another changes a word.
type bell chan struct{}

func newBell() bell { return make(bell, 1) }

// sleep returns when word no longer holds value. Whoever changes it rings once.
func (b bell) sleep(*atomic.Uint32, uint32) { <-b }
func (b bell) ring(*atomic.Uint32)          { b <- struct{}{} }

// yield does nothing here: Go has no portable way to give up the CPU.
func yield() {}
