package body

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// An island that spins fast cannot keep its inertia and arms for a whole step. Its rotations are finished
// and begun again between substeps, with a Clock whose step is one substep.

// Start is what Turn and FinishFlight must remember of a body from before Begin.
type Start struct {
	rot  geom.Quat
	load lanes.Row
	spin geom.Vec3
	move geom.Vec3 // Δp, during Turn

	ownAxis, axis geom.Vec3 // of symmetry, in the body's frame and the world's; set by the first Turn
}

// Remember fills in starts, before Begin.
func Remember(states []State, ids []int32, starts []Start) {
	for i, id := range ids {
		starts[i] = Start{rot: states[id].Rot, load: states[id].Load, spin: states[id].Vel.Ang}
	}
}

// Turn starts a substep after the first, in place of Accelerate. Afterwards each State has the present
// rotation, velocity and inertia, Δθ is zero, and the Motions contain no impulses.
func Turn(c *Clock, states []State, ids []int32, motions []Motion, integrators []Integrator, starts []Start, axes []Axis, reports []Report) {
	for i := range motions {
		starts[i].move, motions[i].Delta.Lin = motions[i].Delta.Lin, geom.Vec3{}
	}
	Finish(c, states, ids, motions, reports)
	for i, id := range ids {
		s := &states[id]
		s.Load, s.InertiaScale = starts[i].load, lanes.Max(s.InertiaScale, s.Inertia.Scale)
		axes[i] = starts[i].followAxis(s)
	}
	Begin(c, states, ids, motions, integrators)
	for i := range motions {
		motions[i].Delta.Lin = starts[i].move
	}
}

// followAxis returns how the last Finish moved a body's axis of symmetry.
func (start *Start) followAxis(s *State) Axis {
	if s.Moments == (geom.Vec3{}) {
		return Axis{}
	}
	if start.ownAxis == (geom.Vec3{}) {
		start.ownAxis = s.axis()
		start.axis = s.WasRot.Rotate(start.ownAxis)
	}
	was := start.axis
	start.axis = s.Rot.Rotate(start.ownAxis)
	return Axis{Was: was, Change: start.axis.Sub(was)}
}

// axis returns the principal axis whose moment differs most from the others, in the body's frame.
func (s *State) axis() geom.Vec3 {
	m := s.Moments
	axis, apart := geom.Vec3{Z: 1}, geom.Vec3{X: m.Y - m.Z, Y: m.Z - m.X, Z: m.X - m.Y}.Abs()
	if apart.X <= apart.Y && apart.X <= apart.Z {
		axis = geom.Vec3{X: 1}
	} else if apart.Y <= apart.Z {
		axis = geom.Vec3{Y: 1}
	}
	return s.Principal.Rotate(axis)
}

// FinishTurning is Finish for bodies that Turn has carried.
func FinishTurning(c *Clock, states []State, ids []int32, motions []Motion, starts []Start, reports []Report) {
	Finish(c, states, ids, motions, reports)
	for i, id := range ids {
		states[id].WasRot = starts[i].rot
	}
	for i := range len(ids) / lanes.Width {
		reports[i].NeedsBounds = 1<<lanes.Width - 1
	}
}
