package viewer

import (
	"errors"
	"slices"
	"time"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

const (
	// holdTime is how long keys and a grab last without word from their browser.
	holdTime = time.Second
	// dragRate is the share of its distance from the pointer that a grabbed point covers in a second.
	dragRate = 12
	// maxDragSpeed, in m/s, is how hard a body can be thrown.
	maxDragSpeed = 60
	// dragSpinKept is the share of its spin that a held body keeps over a step.
	dragSpinKept = 0.9
)

// controls is what the browsers have asked for.
type controls struct {
	paused bool
	steps  int // to take though paused
	input  Input

	holder        *session // whose keys and grab hold, or nil
	heard         time.Time
	grabbing      bool
	local, target geom.Vec3
}

func vector(x [3]float32) geom.Vec3 { return geom.Vec3{X: x[0], Y: x[1], Z: x[2]} }

// accept takes in a session's request.
func (c *controls) accept(s *session, version int, scenes []string) {
	q := &s.request
	switch q.Action {
	case "pause", "play":
		c.paused, c.steps = q.Action == "pause", 0
	case "step":
		c.paused, c.steps = true, c.steps+1
	case "reset":
		c.input.Reset = true
	}
	if slices.Contains(scenes, q.Scene) {
		c.input.Scene = q.Scene
	}
	selected, move := s.selected(version), geom.Vec3{X: q.Move[0], Z: q.Move[1]}.Normalize()
	// A browser that only watches does not disturb one that plays.
	if c.holder != nil && c.holder != s && q.Grab == nil && !q.Jump && move == (geom.Vec3{}) {
		return
	}
	c.holder, c.heard = s, time.Now()
	c.input.Move, c.input.Jump, c.input.Selected = move, q.Jump, selected
	c.input.Right, c.input.Forward = min(max(q.Keys[0], -1), 1), min(max(q.Keys[1], -1), 1)
	if c.grabbing = q.Grab != nil; c.grabbing {
		c.local, c.target = vector(q.Grab.Local), vector(q.Grab.Target)
	}
}

// take returns the input for one frame.
func (c *controls) take() Input {
	if c.holder != nil && time.Since(c.heard) > holdTime {
		c.holder, c.grabbing, c.input.Move, c.input.Jump = nil, false, geom.Vec3{}, false
		c.input.Forward, c.input.Right = 0, 0
	}
	input := c.input
	input.Paused = c.paused && c.steps == 0
	c.steps, c.input.Reset, c.input.Scene = max(c.steps-1, 0), false, ""
	return input
}

// drag sends the grabbed point towards its target. The body keeps that velocity when it is let go, which throws it.
func (c *controls) drag(world *physics.World) error {
	if !c.grabbing || world == nil {
		return nil
	}
	body, err := world.State(c.input.Selected)
	if errors.Is(err, physics.ErrHandle) {
		return nil
	} else if err != nil || body.Kind != physics.Dynamic {
		return err
	}
	vel := c.target.Sub(body.Pos.Add(body.Rot.Rotate(c.local))).Scale(dragRate)
	if vel.Len() > maxDragSpeed {
		vel = vel.Normalize().Scale(maxDragSpeed)
	}
	return world.SetVelocity(c.input.Selected, vel, body.AngVel.Scale(dragSpinKept))
}
