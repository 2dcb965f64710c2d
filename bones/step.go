package bones

import (
	"cmp"
	"fmt"

	"github.com/slate/slate"
	"github.com/slate/slate/bones/internal/cull"
	"github.com/slate/slate/bones/internal/sim"
	"github.com/slate/slate/bones/internal/valid"
)

// Times are the lengths of one frame by the three clocks that Dynamic Bone's update modes choose from, in seconds.
type Times struct {
	_ struct{}

	Frame    float32 // game time; all that VRM springs and the fixed rate use
	Unscaled float32 // real time
	Physics  float32 // the physics ticks of this frame
}

// Step advances every character by dt seconds, during which it moves evenly from its last placement and pose to its
// present ones. A dt of zero does nothing.
func (s *System) Step(dt float32) error {
	if err := valid.Size("dt", dt); err != nil {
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
	if err := cmp.Or(valid.Size("Frame", times.Frame), valid.Size("Unscaled", times.Unscaled), valid.Size("Physics", times.Physics)); err != nil {
		return fmt.Errorf("bones: Times.%w", err)
	}
	f, err := s.runtime.Begin()
	if err != nil {
		return errRuntimeClosed
	}
	if times != (Times{}) {
		s.step(f, sim.Times{Frame: times.Frame, Unscaled: times.Unscaled, Physics: times.Physics})
	}
	if err := f.End(); err != nil {
		return fmt.Errorf("bones: the step was taken, but %v: %w", err, ErrLimit)
	}
	return nil
}

func (s *System) step(f *slate.Frame, times sim.Times) {
	span, scratch := f.Worker().Span("bones"), f.Worker().Scratch()
	cull.Update(&s.state, scratch)
	s.batches.Update(&s.state)
	s.schedule(times)
	s.stepper.Nearby.Update(f, s.stepper.MidFrame)
	s.stepper.Run(f)
	s.state.EndFrame()
	span.End()
}

// schedule finds the passes of the frame, and the batches that they step.
func (s *System) schedule(times sim.Times) {
	frame := &s.stepper.Frame
	s.state.Advance(times.Frame, s.state.Config.Rate, s.state.Config.MaxSteps, &frame.Schedule)
	if frame.Skipped {
		s.batches.SkipTicks(&s.state)
	}
	frame.Times, frame.Due = times, s.batches.AppendDue(frame.Due[:0], frame.Passes)
}
