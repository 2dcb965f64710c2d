package body

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/tolerance"
)

// A body that spins fast and has no constraints needs no substeps. With m its angular momentum in principal axes, w its
// inverse moments and w₂ the middle one, its energy splits into three parts (McLachlan, 1993; Touma and Wisdom, 1994):
//
//	2·E = w₂·|m|² + (w₁ − w₂)·m₁² + (w₃ − w₂)·m₃²
//
// Each alone is a steady rotation, about m or a principal axis, that keeps the momentum in the world. The first commutes with the
// others, so a body with an axis of symmetry is turned exactly, however far. For any other the last two alternate in slices.

// flightTerms holds the constants of the kernel.
type flightTerms struct {
	sin, cos               [6]float32 // sin(φ)/φ and cos φ in powers of φ², the highest first, to 10⁻⁷ up to π/2
	pi, perTurn, mostTurns float32
	perSlice, mostSlices   float32
	symmetric, floor       float32
}

var terms = flightTerms{
	sin: [...]float32{-2.3889859e-8, 2.7525562e-6, -1.9840874e-4, 8.3333310e-3, -0.16666667, 1},
	cos: [...]float32{-2.6051615e-7, 2.4760495e-5, -1.3888378e-3, 4.1666638e-2, -0.5, 1},
	pi:  math.Pi, perTurn: 1 / (2 * math.Pi), mostTurns: 1e6,
	perSlice: 1 / tolerance.FlightTurn, mostSlices: 2 * MaxSpin, symmetric: tolerance.SymmetricShare,
	floor: 1e-6, // of the slope in keepEnergy, under which rounding hides it
}

// Rotation returns the rotation about a vector by its length. Its W is not negative.
func Rotation(turn geom.Vec3) geom.Quat {
	t := &terms
	angle := geom.Sqrt(turn.LenSq() + 1e-30)
	turns := float32(int32(lanes.Min(float32(angle*t.perTurn)+0.5, t.mostTurns)))
	half := lanes.Min(float32(angle*0.5)-float32(turns*t.pi), t.pi*0.5)
	x, sin, cos := float32(half*half), t.sin[0], t.cos[0]
	for i := 1; i < len(t.sin); i++ {
		sin, cos = t.sin[i]+float32(sin*x), t.cos[i]+float32(cos*x)
	}
	v := turn.Scale(sin * (half / angle))
	return geom.Quat{X: v.X, Y: v.Y, Z: v.Z, W: cos}
}

// FinishFlight is Finish for bodies that have no constraints. It turns each again from its Start.
func FinishFlight(c *Clock, states []State, ids []int32, motions []Motion, starts []Start, reports []Report) {
	Finish(c, states, ids, motions, reports)
	for i := 0; i < len(ids); i += lanes.Width {
		if lanes.Asm {
			flyAsm(c, &states[0], &ids[i], &starts[i], &terms)
		} else {
			for k, id := range ids[i:][:lanes.Width] {
				fly(c, &states[id], &starts[i+k])
			}
		}
		r := &reports[i/lanes.Width]
		r.NeedsBounds, r.Spinning = 1<<lanes.Width-1, 1<<lanes.Width-1
	}
}

// flight is a body in free rotation.
type flight struct {
	axes     geom.Quat // from the principal axes to the world's
	momentum geom.Vec3 // m over the first moment, which gives it the size of the spin
}

// fly sets the rotation and spin after a step. Half of the torque and of the damping come before the flight, and half after it.
func fly(c *Clock, s *State, start *Start) {
	if !(s.Moments.X > 0) {
		return
	}
	kept := float32(1)
	for range c.substeps {
		kept *= 1 + float32(c.h*s.AngDamping)
	}
	kept = 1 / geom.Sqrt(kept)
	w, impulse := s.InvMoments.Scale(s.Moments.X), start.load.Ang.Scale(s.InvMoments.X*c.halfDt)
	f := flight{axes: start.rot.Mul(s.Principal)}
	f.momentum = f.axes.Unrotate(capped(start.spin, c.maxSpinSq)).Mul(s.Moments).Scale(s.InvMoments.X * kept).Add(f.axes.Unrotate(impulse))
	f.advance(w.Scale(c.dt))
	scale := 1 / geom.Sqrt(f.axes.Dot(f.axes))
	f.axes = geom.Quat{X: f.axes.X * scale, Y: f.axes.Y * scale, Z: f.axes.Z * scale, W: f.axes.W * scale}
	spin := f.axes.Unrotate(impulse).Add(f.momentum).Mul(w).Scale(kept)
	s.Rot, s.Vel.Ang = f.axes.Mul(s.Principal.Conj()), capped(f.axes.Rotate(spin), c.maxSpinSq)
}

// turn rotates the body about a vector in its principal axes.
func (f *flight) turn(by geom.Vec3) {
	r := Rotation(by)
	f.axes, f.momentum = f.axes.Mul(r), r.Unrotate(f.momentum)
}

// advance lets a step pass, for w = the inverse moments times its length.
func (f *flight) advance(w geom.Vec3) {
	low, high := lanes.Min(w.X, w.Y), lanes.Max(w.X, w.Y)
	least, middle, most := lanes.Min(low, w.Z), lanes.Max(low, lanes.Min(high, w.Z)), lanes.Max(high, w.Z)
	rates, sq := geom.Vec3{X: w.X - middle, Y: w.Y - middle, Z: w.Z - middle}, f.momentum.Mul(f.momentum)

	// Within the step m₁ and m₃ can grow until m₂ is zero. This bounds the angle that they turn by, and hardly changes in flight.
	angle := geom.Sqrt(rates.Mul(rates).Dot(sq) + float32(float32((most-middle)*(middle-least))*f.momentum.LenSq()))
	slices := float32(1)
	if lanes.Min(most-middle, middle-least) > least*terms.symmetric {
		slices += float32(int32(lanes.Min(angle*terms.perSlice, terms.mostSlices)))
	}
	each := rates.Scale(1 / slices)
	fast := geom.Vec3{X: lanes.Max(each.X, 0), Y: lanes.Max(each.Y, 0), Z: lanes.Max(each.Z, 0)}
	slow := each.Sub(fast)

	f.turn(f.momentum.Scale(middle))
	f.turn(f.momentum.Mul(slow).Scale(0.5))
	for ; slices > 0; slices-- {
		f.turn(f.momentum.Mul(fast))
		f.turn(f.momentum.Mul(slow).Scale(lanes.Min(slices*0.5, 1)))
	}
	f.keepEnergy(rates, sq.Dot(rates))
	f.keepEnergy(rates, sq.Dot(rates))
}

// keepEnergy undoes the error of the slices, by a step of Newton's method towards rates·m² = want. Turning the
// body by a small δ changes that by 2·δ·(rates∘m × m).
func (f *flight) keepEnergy(rates geom.Vec3, want float32) {
	spin := f.momentum.Mul(rates)
	slope, floor := spin.Cross(f.momentum), float32(float32(spin.LenSq()*terms.floor)*f.momentum.LenSq())+1e-30
	f.turn(slope.Scale((want - f.momentum.Mul(f.momentum).Dot(rates)) / (slope.LenSq() + floor) * 0.5))
}
