package bones

import (
	"cmp"
	"fmt"
	"math"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/bones/internal/solve"
)

// Times are the lengths of one frame by the three clocks that Dynamic Bone's update modes choose from, in seconds.
type Times struct {
	_ struct{}

	Frame    float32 // game time; all that VRM springs and the fixed rate use
	Unscaled float32 // real time
	Physics  float32 // the physics ticks of this frame
}

// stepping is what the workers are told about the frame being stepped.
type stepping struct {
	times    Times
	ticks    float32 // the frame's length in periods
	passes   []pass
	midFrame bool         // some pass is before the end of the frame
	last     []solve.Slot // the scene's colliders at the end of the frame
	due      []visit
	workers  []*worker
	job      func(w *slate.Worker, lo, hi int)
}

// visit is a batch that is stepped in this frame.
type visit struct {
	batch   int32
	planned bool // its plan will not change meanwhile
}

// pass is one tick of the fixed rate, or the trial step that shows the time since the last.
type pass struct {
	time  float32 // in the frame, from 0 to 1
	share float32 // of a period
	tick  uint32
	scene []solve.Slot
}

// includes reports whether the pass steps the characters of a pace at the fixed rate.
func (p *pass) includes(pace uint8) bool {
	switch {
	case pace == 0:
		return true
	case p.share < 1:
		return false
	case pace < 3:
		return p.tick%2 == uint32(pace-1)
	}
	return p.tick%4 == uint32(pace-3)
}

// Step advances every character by dt seconds, during which it moves evenly from its last placement and pose to its
// present ones. A dt of zero does nothing.
func (s *System) Step(dt float32) error {
	if err := checkSize("dt", dt); err != nil {
		return fmt.Errorf("bones: %w", err)
	}
	return s.StepTimes(Times{Frame: dt, Unscaled: dt, Physics: dt})
}

// StepTimes is Step for a game whose clocks differ.
func (s *System) StepTimes(times Times) error {
	if err := s.lock(); err != nil {
		return err
	}
	defer s.mutex.Unlock()
	if err := cmp.Or(checkSize("Frame", times.Frame), checkSize("Unscaled", times.Unscaled), checkSize("Physics", times.Physics)); err != nil {
		return fmt.Errorf("bones: Times.%w", err)
	}
	f, err := s.runtime.Begin()
	if err != nil {
		return errRuntimeClosed
	}
	if times != (Times{}) {
		s.times = times
		s.step(f)
	}
	if err := f.End(); err != nil {
		return fmt.Errorf("bones: the step was taken, but %v: %w", err, ErrLimit)
	}
	return nil
}

func (s *System) step(f *slate.Frame) {
	span, scratch := f.Worker().Span("bones"), f.Worker().Scratch()
	s.cull(scratch)
	s.reviewPaces()
	s.advanceClock()
	s.placeScene(scratch)
	s.listDue()
	f.For(len(s.due), 1, s.job)
	s.colliders.endFrame()
	s.frame++
	span.End()
}

// tolerance is the share of a period within which a time counts as a whole number of them.
const tolerance = 1e-4

// realign is the share of a period by which the ticks fall back in each frame that is a whole number of periods long,
// until they end with the frames again. Without it, one odd frame would cost a trial step in every frame after.
const realign = 1.0 / 256

// whole returns x, or the positive whole number that it nearly is.
func whole(x float64) float64 {
	if n := math.Floor(x + 0.5); n >= 1 && math.Abs(x-n) <= tolerance {
		return n
	}
	return x
}

// advanceClock lists the passes of this frame.
func (s *System) advanceClock() {
	s.passes, s.midFrame = s.passes[:0], false
	if s.times.Frame == 0 {
		return
	}
	length := whole(float64(float64(s.times.Frame) * float64(s.config.Rate)))
	end := whole(s.phase + length)
	if length == math.Floor(length) {
		end = whole(length + max(s.phase-realign, 0))
	}
	ticks := math.Floor(end)
	skipped := max(ticks-float64(s.config.MaxSteps), 0)
	for k := skipped + 1; k <= ticks; k++ {
		s.tick++
		s.passes = append(s.passes, pass{time: float32((k - s.phase) / (end - s.phase)), share: 1, tick: s.tick})
	}
	if s.ticks, s.phase = float32(length), end-ticks; s.phase > 0 {
		s.passes = append(s.passes, pass{time: 1, share: float32(s.phase)})
	}
	s.midFrame = s.passes[0].time < 1
	if skipped > 0 {
		for _, list := range s.byPace[:pacePerFrame] {
			for _, at := range list {
				for _, slot := range s.batches[at].members {
					s.characters[slot].seed = true
				}
			}
		}
	}
}

func (s *System) placeScene(scratch *arena.Arena) {
	s.last = s.colliders.at(1, scratch)
	for i := range s.passes {
		p := &s.passes[i]
		if p.scene = s.last; p.time < 1 {
			p.scene = s.colliders.at(p.time, scratch)
		}
	}
}

func (s *System) listDue() {
	s.due = s.due[:0]
	for pace := range uint8(paces) {
		due := pace == pacePerFrame
		for i := 0; i < len(s.passes) && !due; i++ {
			due = s.passes[i].includes(pace)
		}
		if !due {
			continue
		}
		for _, at := range s.byPace[pace] {
			s.due = append(s.due, visit{at, s.batches[at].planned && pace != pacePerFrame})
		}
	}
}
