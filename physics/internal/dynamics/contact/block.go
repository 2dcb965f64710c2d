package contact

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Block is eight manifolds within a step, with the fields in the order that passes need them.
// A "response" is the change in a relative speed for a unit impulse. Those of type Vec3 are
// to the three kinds of impulse that the points make: along n, about t and about b.
type Block struct {
	rowA, rowB         lanes.Int
	anchorA, anchorB   lanes.Vec3
	n, t, b            lanes.Vec3
	armT, armB         [4]lanes.Float
	sep, mass, impulse [4]lanes.Float
	greatShare         lanes.Float    // see points
	coupling           [6]lanes.Float // responses of points 1, 2, 3 to 0; of 2, 3 to 1; of 3 to 2
	massA, massB       lanes.Vec3     // inverse
	inertiaA, inertiaB symmetric      // inverse

	// The relaxing pass also needs:
	startSep, total             [4]lanes.Float
	friction, twistFriction     lanes.Float // the most sliding and twisting impulse, over the normal one
	slideMass, twistMass        lanes.Float
	slideT, slideB, twist       lanes.Float
	ofSlideT, ofSlideB, ofTwist lanes.Vec3  // responses
	twistT, twistB              lanes.Float // responses of sliding to twisting
	chordT, chordB              lanes.Float // what sliding gains over the step as both bodies turn together
	dip, dipped                 lanes.Float // what the speed along n gains as the smaller part's core swings, and the way so far
	rolls, bounces              uint32      // the lanes that may; a block with none skips that work
	_                           [6]uint32

	// Rolling resistance and restitution also need:
	rolling, rollMass, rollT, rollB lanes.Float
	ofRollT, ofRollB                lanes.Vec3 // responses
	restitution                     lanes.Float
	approach                        [4]lanes.Float // speeds along n before the step
	struck                          lanes.Float    // the highest closing speed of a point that pushed before the last Refresh
	spent                           lanes.Float    // and the normal impulse until then
}

// symmetric is a body.Inertia for each lane.
type symmetric struct{ diag, off lanes.Vec3 }

func (s *symmetric) apply(i int, v geom.Vec3) geom.Vec3 {
	m := body.Inertia{Diag: s.diag.At(i), Off: s.off.At(i)}
	return m.Apply(v)
}

// Step is what the kernels know of a step.
type Step struct {
	invH, scale, rate, pushOut, bounceSpeed, hitSpeed lanes.Float
	inherit                                           lanes.Float // from a stored force to an impulse
	halfStep                                          lanes.Float // in seconds; zero against a fixed body
	h, halfSpan                                       lanes.Float // in seconds: a substep, and half of how long the anchors stand still
	leaving, leavingSep                               lanes.Float // see ease
	greatSpeed, greatShare, blow, blowTotal, arrival  lanes.Float

	states    []body.State
	pairs     []Pair
	manifolds []Manifold
}

// Tuning is the constants of a step's contacts.
type Tuning struct {
	Omega        float32 // the angular frequency of a contact's spring
	PushOutSpeed float32
	BounceSpeed  float32
	Carries      bool    // the bodies may be light links of trees that are solved exactly
	HitSpeed     float32 // Store reports the contacts that closed faster
}

// Reset readies s for a step. Contacts against a fixed body, which cannot give way, have twice the frequency,
// unless they carry trees. A load far over the effective mass is damped only while (ω·h)² < 2.
func (s *Step) Reset(env *body.Env, pairs []Pair, manifolds []Manifold, fixed bool, tuning Tuning) {
	soft := body.Soften(tuning.Omega, tolerance.ContactDamping, env.H)
	halfStep := float32(env.H * float32(env.Substeps) / 2)
	halfSpan := halfStep
	if env.Turning {
		halfSpan = env.H / 2
	}
	leaving := tuning.PushOutSpeed
	if fixed {
		halfStep, leaving = 0, math.MaxFloat32
	}
	if fixed && !tuning.Carries {
		soft = body.Soften(2*tuning.Omega, tolerance.ContactDamping/2, env.H)
	}
	s.states, s.pairs, s.manifolds = env.States, pairs, manifolds
	for i := range lanes.Width {
		s.invH[i], s.scale[i], s.rate[i], s.inherit[i] = env.InvH, soft.Scale, soft.ScaledBiasRate(), env.Inherit
		s.pushOut[i], s.bounceSpeed[i], s.hitSpeed[i] = -tuning.PushOutSpeed, -tuning.BounceSpeed, tuning.HitSpeed
		s.leaving[i], s.leavingSep[i] = leaving, -tolerance.LeavingDepth
		s.h[i], s.halfSpan[i] = env.H, halfSpan
		s.halfStep[i], s.greatSpeed[i], s.greatShare[i], s.arrival[i] = halfStep, greatSpeed, greatShare, arrival
		s.blow[i], s.blowTotal[i] = -tolerance.BlowSpeed, blowTotal
	}
}

// relative returns the motion of B against A at the anchors.
func relative(a, b *lanes.Row, anchorA, anchorB geom.Vec3) (lin, ang geom.Vec3) {
	return b.Ang.Cross(anchorB).Add(b.Lin).Sub(a.Ang.Cross(anchorA).Add(a.Lin)), b.Ang.Sub(a.Ang)
}

// project returns lane i's relative motion in the coordinates that move its points (along n,
// about t, about b) and in the other three (along t, along b, about n).
func (k *Block) project(i int, a, b *lanes.Row) (normal, tangent geom.Vec3) {
	lin, ang := relative(a, b, k.anchorA.At(i), k.anchorB.At(i))
	n, t, bi := k.n.At(i), k.t.At(i), k.b.At(i)
	return geom.Vec3{X: lin.Dot(n), Y: ang.Dot(t), Z: ang.Dot(bi)}, geom.Vec3{X: lin.Dot(t), Y: lin.Dot(bi), Z: ang.Dot(n)}
}

// at returns the part of a motion, given as project's first result, that point p sees.
func (k *Block) at(i, p int, x geom.Vec3) float32 {
	return x.X + float32(x.Y*k.armT[p][i]) + float32(x.Z*k.armB[p][i])
}

// gather returns sum plus the impulse of point p, along n, about t and about b.
func (k *Block) gather(i, p int, impulse float32, sum geom.Vec3) geom.Vec3 {
	return sum.AddScaled(geom.Vec3{X: 1, Y: k.armT[p][i], Z: k.armB[p][i]}, impulse)
}

// applyNormal applies impulses along n, about t and about b.
func (k *Block) applyNormal(i int, a, b *lanes.Row, normal geom.Vec3) {
	k.apply(i, a, b, k.n.At(i).Scale(normal.X), k.t.At(i).Scale(normal.Y).AddScaled(k.b.At(i), normal.Z))
}

// applyAll applies impulses in all six of project's coordinates.
func (k *Block) applyAll(i int, a, b *lanes.Row, normal, tangent geom.Vec3) {
	n, t, bi := k.n.At(i), k.t.At(i), k.b.At(i)
	k.apply(i, a, b,
		n.Scale(normal.X).AddScaled(t, tangent.X).AddScaled(bi, tangent.Y),
		t.Scale(normal.Y).AddScaled(bi, normal.Z).AddScaled(n, tangent.Z))
}

// apply gives B a linear and an angular impulse at its anchor, and A the opposite.
func (k *Block) apply(i int, a, b *lanes.Row, lin, ang geom.Vec3) {
	a.Lin = a.Lin.Sub(lin.Mul(k.massA.At(i)))
	a.Ang = a.Ang.Sub(k.inertiaA.apply(i, k.anchorA.At(i).Cross(lin).Add(ang)))
	b.Lin = b.Lin.Add(lin.Mul(k.massB.At(i)))
	b.Ang = b.Ang.Add(k.inertiaB.apply(i, k.anchorB.At(i).Cross(lin).Add(ang)))
}

// chunk bounds the blocks in one call of a kernel. A kernel cannot be preempted, but each
// has a frame large enough that its prologue yields to the collector.
const chunk = 256
