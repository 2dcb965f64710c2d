// Package clock owns the fixed rate: it turns the length of a frame into the passes that step it. It touches only a
// Clock, and assumes a length and a rate that have been checked.
package clock

import (
	"math"

	"github.com/slate/slate/bones/internal/valid"
)

const (
	// Tolerance is the share of a period within which a time counts as a whole number of them. It covers the rounding
	// of 1/60 s to a float32, or to microseconds.
	Tolerance = 1e-4
	// realign is the share of a period by which the ticks fall back in each frame that is a whole number of periods long,
	// until they end with the frames again. Without it, one odd frame would cost a trial step in every frame after.
	realign = 1.0 / 256
)

// Clock is a system's place in time.
type Clock struct {
	Frame uint64  // counts steps; never zero
	Phase float64 // the time since the last tick, in periods
	Tick  uint32  // counts ticks
}

// Pass is one tick of the fixed rate, or the trial step that shows the time since the last.
type Pass struct {
	Time  float32 // in the frame, from 0 to 1
	Share float32 // of a period
	Tick  uint32
}

// Schedule is the passes of one frame.
type Schedule struct {
	Passes   []Pass
	Ticks    float32 // the frame's length in periods
	MidFrame bool    // some pass is before the end of the frame
	Skipped  bool    // the frame had more ticks than may be stepped
}

// whole returns x, or the positive whole number that it nearly is.
func whole(x float64) float64 {
	if n := math.Floor(x + 0.5); n >= 1 && math.Abs(x-n) <= Tolerance {
		return n
	}
	return x
}

// Advance moves the clock on by dt seconds, and replaces out with the passes of that frame.
func (c *Clock) Advance(dt, rate float32, maxSteps int, out *Schedule) {
	out.Passes, out.MidFrame, out.Skipped = out.Passes[:0], false, false
	if dt == 0 {
		return
	}
	length := whole(float64(float64(dt) * float64(rate)))
	end := whole(c.Phase + length)
	if length == math.Floor(length) {
		end = whole(length + max(c.Phase-realign, 0))
	}
	ticks := math.Floor(end)
	skipped := max(ticks-float64(maxSteps), 0)
	for k := skipped + 1; k <= ticks; k++ {
		c.Tick++
		out.Passes = append(out.Passes, Pass{Time: float32((k - c.Phase) / (end - c.Phase)), Share: 1, Tick: c.Tick})
	}
	if out.Ticks, c.Phase = float32(length), end-ticks; c.Phase > 0 {
		out.Passes = append(out.Passes, Pass{Time: 1, Share: float32(c.Phase)})
	}
	out.MidFrame, out.Skipped = out.Passes[0].Time < 1, skipped > 0
	if valid.Checked {
		valid.Invariant(c.Phase >= 0 && c.Phase < 1 && out.Passes[len(out.Passes)-1].Time == 1, "the last pass ends the frame")
	}
}
