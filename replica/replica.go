// Package replica sends the states of bodies from a server's world to a client's, in few bytes, over a transport that may lose,
// repeat, reorder and damage packets. That transport is the caller's.
//
// A server has a [Sender] for each client, and the client has a [Receiver]. Each packet holds the bodies whose present
// states the client has not acknowledged, quantised, as differences from what their last acknowledged states predict.
// So nothing is ever sent again as it was, and a body at rest costs nothing. Neither type allocates once it is warm,
// and neither may be used by two goroutines at once. docs/multiplayer.md gives the format.
package replica

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/slate/slate/physics"
)

// ErrPacket means that a packet is damaged, is from a Sender with another Config, or refers to one that the Receiver lacks.
var ErrPacket = errors.New("unusable packet")

// ErrStale means that a packet is no newer than one that the Receiver has decoded. Dropping it loses nothing.
var ErrStale = errors.New("stale packet")

// Config is how finely states are sent. A Sender and its Receiver must agree on all but MaxBytes.
type Config struct {
	_ struct{}

	// Tick is the length of a tick in seconds, by which motion is predicted. Zero means 1/60.
	Tick float32
	// Pos and Rot, in metres and radians, are the steps of a pose. Zero means 0.001.
	Pos, Rot float32
	// Vel and AngVel, in m/s and rad/s, are those of the velocities. Zero means 0.01.
	Vel, AngVel float32

	// MaxBytes limits a packet, and is at least 128. The bodies that do not fit come first in the next. Zero means no limit;
	// 1,200 bytes cross the internet in one datagram.
	MaxBytes int
}

// The ranges of a Config. With the finest step, any coordinate or speed of a world is within largest.
const (
	finest, coarsest = 1e-6, 1
	coarsestRot      = 0.1
	leastBytes       = 128
)

// withDefaults also checks the ranges.
func (c Config) withDefaults() (Config, error) {
	for _, f := range []struct {
		name        string
		value       *float32
		usual, most float32
	}{
		{"Tick", &c.Tick, 1. / 60, coarsest}, {"Pos", &c.Pos, 1e-3, coarsest}, {"Rot", &c.Rot, 1e-3, coarsestRot},
		{"Vel", &c.Vel, 1e-2, coarsest}, {"AngVel", &c.AngVel, 1e-2, coarsest},
	} {
		if *f.value = cmp.Or(*f.value, f.usual); !(*f.value >= finest && *f.value <= f.most) {
			return c, fmt.Errorf("replica: Config.%s is %v, not from %v to %v: %w", f.name, *f.value, finest, f.most, physics.ErrInvalid)
		}
	}
	if c.MaxBytes = cmp.Or(c.MaxBytes, math.MaxInt); c.MaxBytes < leastBytes {
		return c, fmt.Errorf("replica: Config.MaxBytes is %d, under %d: %w", c.MaxBytes, leastBytes, physics.ErrInvalid)
	}
	return c, nil
}

var errNotMade = fmt.Errorf("replica: the Sender or Receiver is nil, or not from its constructor: %w", physics.ErrInvalid)

// window is how many packets both ends remember. A body whose acknowledged state is in none of them is sent whole.
const window = 64

// entry is one body in a packet.
type entry struct {
	id    uint64
	state state
}

// sent is a packet that was encoded or decoded.
type sent struct {
	tick    uint64
	entries []entry
}

// ring holds the last packets, the oldest first.
type ring struct {
	packets []sent
	next    []entry // room for the entries of the next
}

// find returns the packet of a tick, or nil.
func (r *ring) find(tick uint64) *sent {
	if at, ok := slices.BinarySearchFunc(r.packets, tick, func(p sent, tick uint64) int { return cmp.Compare(p.tick, tick) }); ok {
		return &r.packets[at]
	}
	return nil
}

// isAfter reports whether a tick is later than all the packets'.
func (r *ring) isAfter(tick uint64) bool {
	return len(r.packets) == 0 || tick > r.packets[len(r.packets)-1].tick
}

// push makes next the newest packet.
func (r *ring) push(tick uint64) {
	newest := sent{tick, r.next}
	if r.next = nil; len(r.packets) == window {
		r.next = r.packets[0].entries[:0]
		r.packets = slices.Delete(r.packets, 0, 1)
	}
	r.packets = append(r.packets, newest)
}
