package joint

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// side is one of the two bodies of each joint in a block. Vectors are in world axes.
type side struct {
	mass               lanes.Vec3  // inverse
	inertia            symmetric   // inverse
	arm                lanes.Vec3  // from the centre of mass to where the joint pulls
	start              lanes.Vec3  // the arm as the step began
	reach              lanes.Float // the multiple of the gap by which the arm is extended
	split              lanes.Float // the root of the number of shares into which the body's mass is split
	warmCorrection     lanes.Vec3  // what the arm's last move changed in the warm start's angular velocity
	geometricStiffness lanes.Float // per newton of tension; see scaleInertia
	_                  lanes.Float // fills the cache line
}

// shares returns the factor on the inverse mass and inertia that the joint solves with.
func (s *side) shares(i int) float32 { return float32(s.split[i] * s.split[i]) }

// pivots is a block of plain balls, and the beginning of every other block. Blocks are an odd
// number of cache lines long, which spreads each field over all cache sets.
type pivots struct {
	a, b        side
	factor      factor      // of the base rows' inverse mass
	lin         lanes.Vec3  // the linear impulse on B that the velocities contain
	centripetal lanes.Vec3  // what the turning of the arms adds to the pivots' relative velocity over a substep
	gap         lanes.Vec3  // from A's pivot to B's; then the error of the base rows
	biasScale   lanes.Float // scales the rate at which locks and limits close their errors
	linSum      lanes.Vec3  // lin, over the substeps before this one
	span        lanes.Vec3  // from A's centre of mass to B's as the step began
}

// rows is a block of joints that have free rows.
//
// A free row's rate and impulse are "reduced": the rows before it have been
// eliminated, so that no reduced impulse changes another row's reduced rate.
type rows struct {
	pivots
	ang    lanes.Vec3 // the angular impulse on B that the velocities contain
	angSum lanes.Vec3

	base, spring, motor lanes.Vec3 // reduced impulses; a lock uses its row's spring
	limit, cone         stop

	row         [3]row
	free        factor     // of the free rows' inverse mass, with the base rows eliminated
	invMass     lanes.Vec3 // each free row's reduced inverse mass
	err         lanes.Vec3 // each free row's distance from its spring's or lock's target
	drive       lanes.Vec3 // each free row's reduced motor speed
	maxImpulse  lanes.Float
	springScale lanes.Float
	springRate  lanes.Float
	ball, rigid lanes.Int // as in settings

	frameA, frameB       lanes.Quat // in world space, as the step began
	turn                 lanes.Quat // of frame B within frame A
	invRest              lanes.Quat
	speed                lanes.Vec3
	min, max, maxSwing   lanes.Float
	target, position     lanes.Float
	windowMin, windowMax lanes.Float
	flattening           lanes.Float
	_                    [2]lanes.Float // makes the number of cache lines odd
}

// row is the Jacobian of a free row.
type row struct {
	axis     lanes.Vec3
	coupling lanes.Vec3 // the base impulse that has the same effect on the base rows as a unit along axis
}

// stop is a limit on a mix of the free rows.
type stop struct {
	dir          lanes.Vec3 // the mix
	mass         lanes.Float
	lower, upper lanes.Float // the ends of the range, from the present value
	impulse      lanes.Float
}

// symmetric is a symmetric 3×3 matrix for each lane.
type symmetric struct{ xx, yy, zz, xy, xz, yz lanes.Float }

func (m *symmetric) trace(i int) float32 { return m.xx[i] + m.yy[i] + m.zz[i] }

func (m *symmetric) mul(i int, v geom.Vec3) geom.Vec3 {
	return geom.Vec3{
		X: v.Dot(geom.Vec3{X: m.xx[i], Y: m.xy[i], Z: m.xz[i]}),
		Y: v.Dot(geom.Vec3{X: m.xy[i], Y: m.yy[i], Z: m.yz[i]}),
		Z: v.Dot(geom.Vec3{X: m.xz[i], Y: m.yz[i], Z: m.zz[i]}),
	}
}

// factor is a symmetric matrix as L·D·Lᵀ, with L unit lower triangular.
type factor struct {
	yx, zx, zy lanes.Float // L
	mass       lanes.Vec3  // D⁻¹, or zero for a row along which nothing can move
}

// noise returns the size under which a pivot of a matrix with this trace is rounding error.
func noise(trace float32) float32 { return float32(trace*constants.noise) + constants.tiny }

// set factors the matrix with diagonal d and other entries xy, xz and yz, and
// returns D. A pivot counts as no less than floor; at or under cut its row is dropped.
func (f *factor) set(i int, d geom.Vec3, xy, xz, yz, floor, cut float32) geom.Vec3 {
	mx := invert(d.X, floor, cut)
	yx, zx := float32(xy*mx), float32(xz*mx)
	d.Y -= float32(yx * xy)
	d.Z -= float32(zx * xz)
	yz -= float32(yx * xz)
	my := invert(d.Y, floor, cut)
	zy := float32(yz * my)
	d.Z -= float32(zy * yz)
	f.yx[i], f.zx[i], f.zy[i] = yx, zx, zy
	f.mass.Set(i, geom.Vec3{X: mx, Y: my, Z: invert(d.Z, floor, cut)})
	return d
}

func invert(pivot, floor, cut float32) float32 {
	if pivot > cut {
		return 1 / lanes.Max(pivot, floor)
	}
	return 0
}

// forward returns L⁻¹·v: reduced rates from true ones.
func (f *factor) forward(i int, v geom.Vec3) geom.Vec3 {
	v.Y -= float32(v.X * f.yx[i])
	v.Z = v.Z - float32(v.X*f.zx[i]) - float32(v.Y*f.zy[i])
	return v
}

// backward returns L⁻ᵀ·v: true impulses from reduced ones.
func (f *factor) backward(i int, v geom.Vec3) geom.Vec3 {
	v.Y -= float32(v.Z * f.zy[i])
	v.X = v.X - float32(v.Z*f.zx[i]) - float32(v.Y*f.yx[i])
	return v
}

// solve returns the impulse that changes the rates by v.
func (f *factor) solve(i int, v geom.Vec3) geom.Vec3 {
	return f.backward(i, f.forward(i, v).Mul(f.mass.At(i)))
}

// keep is the twin of AND with a mask.
func keep(mask int32, x float32) float32 {
	if mask != 0 {
		return x
	}
	return 0
}

// choose is the twin of SELECT.
func choose[T any](mask int32, a, b T) T {
	if mask != 0 {
		return a
	}
	return b
}
