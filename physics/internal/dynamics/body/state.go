// Package body owns the layout of a rigid body and its integration: the kernels that
// begin a step, carry each substep, and finish the step. The constraint packages
// read these layouts and change only a Motion's velocity.
//
// A State is large and scattered, so a step touches it only at its start and end. In between, the
// solver works on a dense array of Motions, one cache line each, that holds changes of pose
// and not poses: far from the origin a substep's move would be lost to rounding.
package body

import (
	_ "embed"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// State is what the kernels know of a body between steps. Kernels gather it 16 bytes at
// a time, which is why each vector is followed by a scalar. Its five cache lines, an
// odd number, spread the poses over all cache sets. Body 0 is a massless dummy.
type State struct {
	Center       geom.Vec3 // of mass
	BoundsMargin float32   // how far any point may travel before the parts' bounds need a look
	Rot          geom.Quat
	Vel          lanes.Row

	InvMass      geom.Vec3 // along each world axis: zero where locked, and unless dynamic
	InertiaScale float32   // the extra inertia, as a multiple of its own, that joints under tension ask for the next step
	Inertia      Inertia   // inverse, in world axes, as of the start of the step
	Joints       float32   // how many joints the body has; kernels gather it with Inertia.Off

	Rest   float32 // seconds spent slower than SleepSpeed, or shaking in one place
	Extent float32 // from the centre to the farthest point
	Reach  float32 // the same without the radii of spheres and capsules
	Fast   float32 // travel in one step beyond which the body could pass through things

	Principal    geom.Quat // from the axes of inertia to the body's
	Moments      geom.Vec3 // about those axes; zero if there is no gyroscopic torque
	LinDamping   float32
	InvMoments   geom.Vec3
	AngDamping   float32
	Turns        geom.Vec3 // 1 for each world axis the body may turn about, otherwise 0
	GravityScale float32
	Load         lanes.Row // force and torque for the next step

	WasCenter  geom.Vec3 // the pose before the last step
	SleepSpeed float32   // under which all its points must stay for it to rest
	WasRot     geom.Quat

	LocalCenter geom.Vec3 // the centre of mass in the body's frame
	_           float32

	Slope geom.Vec3 // from Begin to Finish: s(ωm) of free flight; see euler
	_     float32

	RestMove geom.Vec3 // since Rest began
	Size     float32   // the thickness of its thickest part, and the largest float unless it is dynamic
	RestTurn geom.Vec3 // likewise
	Effort   Effort
}

// MaxInvMass returns the inverse mass along the freest axis.
func (s *State) MaxInvMass() float32 {
	return lanes.Max(lanes.Max(s.InvMass.X, s.InvMass.Y), s.InvMass.Z)
}

// Energy returns twice the kinetic energy that a dynamic body has at a velocity.
func (s *State) Energy(v *lanes.Row) (energy float32) {
	if w := s.MaxInvMass(); w > 0 {
		energy = v.Lin.LenSq() / w
	}
	spin := s.Rot.Mul(s.Principal).Unrotate(v.Ang)
	return energy + spin.Mul(spin).Dot(geom.Vec3{X: 1 / s.InvMoments.X, Y: 1 / s.InvMoments.Y, Z: 1 / s.InvMoments.Z})
}

// Radius returns how far the surface lies beyond the core: that of a sphere or a capsule.
func (s *State) Radius() float32 { return s.Extent - s.Reach }

// Pose returns the body's origin and rotation.
func (s *State) Pose() geom.Transform {
	return geom.Transform{Pos: s.Center.Sub(s.Rot.Rotate(s.LocalCenter)), Rot: s.Rot}
}

// Inertia is a symmetric 3×3 matrix.
type Inertia struct {
	Diag  geom.Vec3 // xx, yy, zz
	Scale float32   // the State's InertiaScale that the matrix includes
	Off   geom.Vec3 // xy, xz, yz
}

// Apply returns m·v.
func (m *Inertia) Apply(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{
		X: v.Dot(geom.Vec3{X: m.Diag.X, Y: m.Off.X, Z: m.Off.Y}),
		Y: v.Dot(geom.Vec3{X: m.Off.X, Y: m.Diag.Y, Z: m.Off.Z}),
		Z: v.Dot(geom.Vec3{X: m.Off.Y, Y: m.Off.Z, Z: m.Diag.Z}),
	}
}

// Motion is a body within a step. Its padding stays zero.
type Motion struct {
	Vel   lanes.Row
	Delta lanes.Row // Δp and Δθ: the sums of h·Vel since the step began
}

// Axis is how a body's axis of symmetry moved in the last substep. Its contacts' anchors move with it.
// It is zero where they stand still.
type Axis struct {
	Was    geom.Vec3
	_      float32
	Change geom.Vec3
	_      float32
}

// Shift returns how far the axis took a point at offset r from the body's centre.
func (a *Axis) Shift(r geom.Vec3) geom.Vec3 { return a.Change.Scale(a.Was.Dot(r)) }

// Lanes names up to eight constraints that share no dynamic body. Lanes from Count on
// are empty: they name item 0 and body 0, and a Motion that stays zero.
type Lanes struct {
	Item         lanes.Int // the manifold or the joint
	BodyA, BodyB lanes.Int // into Env.States
	RowA, RowB   lanes.Int // into Env.Motions; a side that is not dynamic has its own
	Pair         lanes.Int // of a manifold
	Count        int32

	// Into how many shares, less one, the mass of each side is split; see plan.Hub.
	SplitA, SplitB [lanes.Width]uint16

	// For joints in trees: the block's place in the order of elimination, and the lanes in which A is the child.
	Place, ChildIsA int32
	Anchored        int32 // for joints: the lanes whose island has a joint to what is not dynamic, or a loop of joints
	_               [4]int32
}

// Scramble returns bits that look random and depend on two body numbers alone. Whatever is solved
// first takes more than its share of a load. In a regular stack it is always on the same side, and
// the stack leans; varying the order by these bits lets the errors cancel.
func Scramble(a, b int32) uint32 {
	h := uint32((uint64(a)<<32 | uint64(b)) * 0x9e3779b97f4a7c15 >> 32)
	return (h ^ h>>15) * 0x85ebca6b >> 24
}

// Env is what a constraint's kernels know of the step.
type Env struct {
	States            []State
	Motions           []Motion
	H, InvH           float32 // the length of a substep in seconds, and its inverse
	Inherit           float32 // for how many seconds stored forces act in the first substep
	Level             uint8   // of effort
	Turning           bool    // whether Turn starts each substep after the first
	Substep, Substeps int     // this one, from 0, and how many the step has
}

// Softness turns a constraint into a damped spring, stepped by implicit Euler (Catto, "Solver2D", 2024).
// For effective mass m, speed v and error C, the impulse λ becomes Scale·(λ − m·(v + BiasRate·C)).
type Softness struct {
	Scale       float32
	omega, drag float32
}

// Soften returns the softness of a spring of angular frequency omega and the given damping ratio,
// over substeps of h seconds.
func Soften(omega, ratio, h float32) Softness {
	phase := float32(omega * h)
	drag := ratio + ratio + phase
	stiffness := float32(phase * drag)
	return Softness{Scale: stiffness / (stiffness + 1), omega: omega, drag: drag + 1e-30}
}

// BiasRate returns the speed that the spring asks for, over its error.
func (s Softness) BiasRate() float32 { return s.omega / s.drag }

// ScaledBiasRate returns Scale·BiasRate.
func (s Softness) ScaledBiasRate() float32 { return s.Scale * s.omega / s.drag }

// Other packages' kernels include body.h. Embedding it lets the build cache see it change.
//
//go:embed body.h
var header string

var _ = header
