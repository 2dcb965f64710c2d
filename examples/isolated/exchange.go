package main

import (
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/mem"
)

const (
	layers = 15
	cubes  = layers * (layers + 1) * (2*layers + 1) / 6

	maxCommands      = 1024
	maxSnapshotBytes = 16 << 20
)

// An exchange is the memory that the two processes share, so it holds no pointers. Neither waits
// for the other, and each change is published by one atomic write: the child may die anywhere.
type exchange struct {
	// The parent's settings for the child.
	period atomic.Int64 // nanoseconds between the starts of steps

	// A ring of commands. One stays until a snapshot has its effect.
	sent, saved atomic.Uint64
	commands    [maxCommands]command

	// A triple buffer. The low byte of roles is the newest frame, and the next the one being read.
	roles  atomic.Uint32
	frames [3]frame

	// Snapshots alternate between two places. The newest is at snapshots%2.
	snapshots atomic.Uint64
	places    [2]snapshot

	// How long recent steps took in the child, by their number, with commands, poses and snapshot.
	costs [1 << 14]atomic.Int64
}

// A command strikes a cube.
type command struct {
	cube    int
	impulse geom.Vec3
}

// progress counts what a world has been through.
type progress struct{ steps, commands uint64 }

type frame struct {
	progress
	poses [cubes]geom.Transform
}

type snapshot struct {
	progress
	size  int
	bytes [maxSnapshotBytes]byte
}

const exchangeSize = int(unsafe.Sizeof(exchange{}))

func exchangeIn(region *mem.Shared) *exchange {
	return (*exchange)(unsafe.Pointer(&region.Bytes()[:exchangeSize][0]))
}

// spareFrame returns a frame that is neither the newest nor being read.
func (x *exchange) spareFrame() (i uint32) {
	for roles := x.roles.Load(); i == roles&0xff || i == roles>>8; {
		i++
	}
	return i
}

// publish makes frame i the newest.
func (x *exchange) publish(i uint32) {
	for roles := x.roles.Load(); !x.roles.CompareAndSwap(roles, roles&^0xff|i); {
		roles = x.roles.Load()
	}
}

// newest returns the last frame published, which stays as it is until the next call.
func (x *exchange) newest() *frame {
	for {
		roles := x.roles.Load()
		if i := roles & 0xff; x.roles.CompareAndSwap(roles, i<<8|i) {
			return &x.frames[i]
		}
	}
}

// send queues a command, and reports false if the ring is full.
func (x *exchange) send(c command) bool {
	n := x.sent.Load()
	if n-x.saved.Load() == maxCommands {
		return false
	}
	x.commands[n%maxCommands] = c
	x.sent.Store(n + 1)
	return true
}

func (x *exchange) cost(step uint64) *atomic.Int64 { return &x.costs[step%uint64(len(x.costs))] }

func (x *exchange) setPeriod(d time.Duration) { x.period.Store(int64(d)) }
