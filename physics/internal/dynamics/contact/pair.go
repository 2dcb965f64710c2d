// Package contact owns what persists of a contact and the kernels that solve it.
//
// While a pair of parts has barely moved, its manifolds are kept, with normal and anchors
// fixed in world axes, and only the separations follow the motion, to first order. This is
// Erin Catto's contact recycling, from Box3D. The solver is his soft step.
package contact

import (
	"math/bits"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// Pair remembers how two bodies stood when two of their parts were last collided.
// The zero Pair is stale.
type Pair struct {
	Offset          geom.Vec3 // from A's centre to B's
	RecycleDistance float32   // how far the parts may move against each other before that is redone
	RotA, RotB      geom.Quat
	ReachA, ReachB  float32 // from each body's centre to the farthest core point of its part
	BodyA, BodyB    int32
}

// Cache records the bodies' present poses.
func (p *Pair) Cache(a, b *body.State, slack float32) {
	p.Offset, p.RecycleDistance, p.RotA, p.RotB = b.Center.Sub(a.Center), slack, a.Rot, b.Rot
}

// Drift returns how the bodies have moved since Cache. All the translation is given to B.
func (p *Pair) Drift(a, b *body.State) (ofA, ofB lanes.Row) {
	return lanes.Row{Ang: Turn(p.RotA, a.Rot)},
		lanes.Row{Lin: b.Center.Sub(a.Center).Sub(p.Offset), Ang: Turn(p.RotB, b.Rot)}
}

// Turn returns twice the vector part of to·from⁻¹: for a small turn its axis times its
// angle, and for any turn as long as the chord that a point at unit distance travels.
func Turn(from, to geom.Quat) geom.Vec3 {
	u, v := geom.Vec3{X: from.X, Y: from.Y, Z: from.Z}, geom.Vec3{X: to.X, Y: to.Y, Z: to.Z}
	t := u.Cross(v).AddScaled(v, from.W).Sub(u.Scale(to.W))
	return t.Add(t)
}

// Lookahead is the step for which manifolds must hold.
type Lookahead struct {
	Dt    float32
	Slack float32 // how much of that step's travel the contact margin covers
}

// Stale returns those of the pairs in the set asked, which is not empty, that have used up their RecycleDistance,
// or would within the step. With travel(x) = |x.Lin| + |x.Ang of A|·ReachA + |x.Ang of B|·ReachB:
//
//	travel(drift) + max(travel(velocity)·dt − slack, 0) ≥ RecycleDistance
func Stale(pairs *[64]Pair, states []body.State, asked uint64, ahead *Lookahead) (stale uint64) {
	if lanes.Asm {
		var fresh [8]uint8
		first, last := bits.TrailingZeros64(asked)/lanes.Width, (bits.Len64(asked)-1)/lanes.Width
		freshAsm(&pairs[first*lanes.Width], &states[0], &fresh[first], last-first+1, ahead)
		for i, b := range fresh {
			stale |= uint64(^b) << (i * lanes.Width)
		}
		return stale & asked
	}
	for ; asked != 0; asked &= asked - 1 {
		p := &pairs[bits.TrailingZeros64(asked)]
		a, b := &states[p.BodyA], &states[p.BodyB]
		ofA, ofB := p.Drift(a, b)
		lead := float32(p.Travel(a.Vel.Ang, b.Vel.Ang, b.Vel.Lin.Sub(a.Vel.Lin))*ahead.Dt) - ahead.Slack
		if !(p.Travel(ofA.Ang, ofB.Ang, ofB.Lin)+lanes.Max(lead, 0) < p.RecycleDistance) {
			stale |= asked & -asked
		}
	}
	return stale
}

// Travel bounds how far the parts move against each other as the bodies turn, and B moves against A.
func (p *Pair) Travel(turnA, turnB, move geom.Vec3) float32 {
	return float32(turnA.Len()*p.ReachA) + float32(turnB.Len()*p.ReachB) + move.Len()
}

// TakeBack turns a manifold that was set after a move of the bodies into one for before it. Its anchors
// stay those of the impact, and its separations are such that the solver closes them by the same move.
func (m *Manifold) TakeBack(ofA, ofB *lanes.Row) {
	t, b := tangents(m.Normal)
	lin, ang := relative(ofA, ofB, m.AnchorA, m.AnchorB)
	closed := geom.Vec3{X: lin.Dot(m.Normal), Y: ang.Dot(t), Z: ang.Dot(b)}
	for k := range m.Count {
		m.Sep[k] -= closed.Dot(geom.Vec3{X: 1, Y: m.ArmT[k], Z: m.ArmB[k]})
	}
}

// Nearest returns the least separation, as of the cached poses.
func (m *Manifold) Nearest() float32 {
	return lanes.Min(lanes.Min(m.Sep[0], m.Sep[1]), lanes.Min(m.Sep[2], m.Sep[3]))
}

// Offset returns point k's offset from the centre of the patch, in its plane.
func (m *Manifold) Offset(k int32) geom.Vec3 {
	t, b := tangents(m.Normal)
	return m.offset(k, t, b)
}

// Loaded lists the points that bear a load, as seen from A's centre, and returns how many there are.
func (m *Manifold) Loaded(out *[4]geom.Vec3) (n int) {
	for k := range m.Count {
		if m.Forces.Normal[k] > 0 {
			out[n] = m.AnchorA.Add(m.Offset(k))
			n++
		}
	}
	return n
}
