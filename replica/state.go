package replica

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// state is a quantised physics.BodyState.
type state struct {
	flags                 flags
	axis                  uint8 // the largest component of the rotation, which is positive; rot is the other three
	pos, rot, vel, angVel vector
}

type flags uint8

const (
	asleep flags = 1 << iota
	outOfBounds
	airborne
	disabled
	gone     // the body is no longer sent; the rest of the state is zero
	flagBits = 5
)

func (f flags) when(set bool) flags {
	if set {
		return f
	}
	return 0
}

// vector counts steps, at most largest either way.
type vector [3]int64

const largest = 1 << 40

func round(x float64) int64 { return int64(max(-largest, min(math.Round(x), largest))) }

func quantise(v geom.Vec3, step float32) vector {
	return vector{round(float64(v.X) / float64(step)), round(float64(v.Y) / float64(step)), round(float64(v.Z) / float64(step))}
}

func (v vector) times(step float32) geom.Vec3 {
	return geom.Vec3{X: float32(float64(v[0]) * float64(step)), Y: float32(float64(v[1]) * float64(step)), Z: float32(float64(v[2]) * float64(step))}
}

func (v vector) plus(u vector) vector  { return vector{v[0] + u[0], v[1] + u[1], v[2] + u[2]} }
func (v vector) minus(u vector) vector { return vector{v[0] - u[0], v[1] - u[1], v[2] - u[2]} }

func (v vector) within(limit int64) bool {
	return max(v[0], v[1], v[2]) <= limit && min(v[0], v[1], v[2]) >= -limit
}

func (c *Config) quantise(s *physics.BodyState) state {
	q := state{
		flags: asleep.when(s.Asleep) | outOfBounds.when(s.OutOfBounds) | airborne.when(s.Airborne) | disabled.when(s.Disabled),
		pos:   quantise(s.Pos, c.Pos), vel: quantise(s.Vel, c.Vel), angVel: quantise(s.AngVel, c.AngVel),
	}
	parts := components(s.Rot)
	for i, part := range parts {
		if largest := parts[q.axis]; part*part > largest*largest {
			q.axis = uint8(i)
		}
	}
	q.rot = c.otherThree(s.Rot, q.axis)
	return q
}

func components(q geom.Quat) [4]float32 { return [4]float32{q.X, q.Y, q.Z, q.W} }

// otherThree quantises the components after one, which is made positive. They change by half the angle.
func (c *Config) otherThree(q geom.Quat, axis uint8) vector {
	parts := components(q)
	v := geom.Vec3{X: parts[(axis+1)%4], Y: parts[(axis+2)%4], Z: parts[(axis+3)%4]}
	if parts[axis] < 0 {
		v = v.Neg()
	}
	return quantise(v, c.Rot/2)
}

func (c *Config) rotation(s *state) geom.Quat {
	v := s.rot.times(c.Rot / 2)
	var parts [4]float32
	parts[s.axis], parts[(s.axis+1)%4], parts[(s.axis+2)%4], parts[(s.axis+3)%4] = geom.Sqrt(max(1-v.LenSq(), 0)), v.X, v.Y, v.Z
	return geom.Quat{X: parts[0], Y: parts[1], Z: parts[2], W: parts[3]}.Normalize()
}

func (c *Config) expand(s *state) physics.BodyState {
	return physics.BodyState{
		Pos: s.pos.times(c.Pos), Rot: c.rotation(s), Vel: s.vel.times(c.Vel), AngVel: s.angVel.times(c.AngVel),
		Asleep: s.flags&asleep != 0, OutOfBounds: s.flags&outOfBounds != 0, Airborne: s.flags&airborne != 0, Disabled: s.flags&disabled != 0,
	}
}

// predict returns the pose of a body that went from base to the velocities of now at an even rate, over some ticks.
// Both ends must get the same bits, so it keeps to the rules of docs/determinism.md.
func (c *Config) predict(base, now *state, ticks uint64) (pos, rot vector) {
	const longest = 2 // seconds, beyond which a prediction is of no use
	half := float32(min(float32(ticks)*c.Tick, longest) / 2)
	move, turn := base.vel.plus(now.vel).times(c.Vel).Scale(half), base.angVel.plus(now.angVel).times(c.AngVel).Scale(half)
	if turn == (geom.Vec3{}) && base.axis == now.axis {
		return base.pos.plus(quantise(move, c.Pos)), base.rot
	}
	return base.pos.plus(quantise(move, c.Pos)), c.otherThree(geom.AxisAngle(turn, turn.Len()).Mul(c.rotation(base)), now.axis)
}

// write appends a state as its difference from one some ticks earlier, or from the zero state.
func (c *Config) write(w *bitWriter, s, base *state, ticks uint64) {
	if w.bit(s.flags != base.flags || s.axis != base.axis) {
		w.bits(uint64(s.flags), flagBits)
		w.bits(uint64(s.axis), 2)
	}
	if s.flags&gone != 0 {
		return
	}
	pos, rot := c.predict(base, s, ticks)
	for _, v := range [...]vector{s.vel.minus(base.vel), s.angVel.minus(base.angVel), s.pos.minus(pos), s.rot.minus(rot)} {
		w.vector(v)
	}
}

// read is the inverse of write. It reports whether the state is in range.
func (c *Config) read(r *bitReader, base *state, ticks uint64) (s state, ok bool) {
	if s.flags, s.axis = base.flags, base.axis; r.bit() {
		s.flags, s.axis = flags(r.bits(flagBits)), uint8(r.bits(2))
	}
	if s.flags&gone != 0 {
		return s, s == state{flags: gone}
	}
	if s.vel, s.angVel = base.vel.plus(r.vector()), base.angVel.plus(r.vector()); !s.vel.within(largest) || !s.angVel.within(largest) {
		return s, false
	}
	pos, rot := c.predict(base, &s, ticks)
	s.pos, s.rot = pos.plus(r.vector()), rot.plus(r.vector())
	return s, s.pos.within(largest) && s.rot.within(int64(2/c.Rot))
}
