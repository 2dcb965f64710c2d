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

// drift returns how the bodies have moved since Cache. All the translation is given to B.
func (p *Pair) drift(a, b *body.State) (ofA, ofB lanes.Row) {
	return lanes.Row{Ang: turn(p.RotA, a.Rot)},
		lanes.Row{Lin: b.Center.Sub(a.Center).Sub(p.Offset), Ang: turn(p.RotB, b.Rot)}
}

// turn returns twice the vector part of to·from⁻¹: for a small turn its axis times its
// angle, and for any turn as long as the chord that a point at unit distance travels.
func turn(from, to geom.Quat) geom.Vec3 {
	u, v := geom.Vec3{X: from.X, Y: from.Y, Z: from.Z}, geom.Vec3{X: to.X, Y: to.Y, Z: to.Z}
	t := u.Cross(v).AddScaled(v, from.W).Sub(u.Scale(to.W))
	return t.Add(t)
}

// Stale returns those of the pairs in the set asked, which is not empty, that have used up their RecycleDistance.
func Stale(pairs *[64]Pair, states []body.State, asked uint64) (stale uint64) {
	if lanes.Asm {
		var fresh [8]uint8
		first, last := bits.TrailingZeros64(asked)/lanes.Width, (bits.Len64(asked)-1)/lanes.Width
		freshAsm(&pairs[first*lanes.Width], &states[0], &fresh[first], last-first+1)
		for i, b := range fresh {
			stale |= uint64(^b) << (i * lanes.Width)
		}
		return stale & asked
	}
	for ; asked != 0; asked &= asked - 1 {
		p := &pairs[bits.TrailingZeros64(asked)]
		a, b := p.drift(&states[p.BodyA], &states[p.BodyB])
		if !(float32(a.Ang.Len()*p.ReachA)+float32(b.Ang.Len()*p.ReachB)+b.Lin.Len() < p.RecycleDistance) {
			stale |= asked & -asked
		}
	}
	return stale
}
