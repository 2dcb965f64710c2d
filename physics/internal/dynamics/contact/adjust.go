package contact

import (
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Split lowers the effective masses of prepared blocks as their plans ask.
func Split(blocks []Block, plans []body.Lanes) {
	for j := range blocks {
		plan := &plans[j]
		for i := range int(plan.Count) {
			blocks[j].split(i, float32(plan.SplitA[i]), float32(plan.SplitB[i]))
		}
	}
}

// split lowers lane i's effective masses, as if each body had that many more shares of its mass to serve.
func (k *Block) split(i int, moreA, moreB float32) {
	n := k.n.At(i)
	armA, armB := k.anchorA.At(i).Cross(n), k.anchorB.At(i).Cross(n)
	ofA := k.massA.At(i).Mul(n).Dot(n) + k.inertiaA.apply(i, armA).Dot(armA)
	ofB := k.massB.At(i).Mul(n).Dot(n) + k.inertiaB.apply(i, armB).Dot(armB)
	more := float32(ofA*moreA) + float32(ofB*moreB)
	if !(more > 0) {
		return
	}
	share := (ofA + ofB) / (ofA + ofB + more)
	for _, mass := range [...]*lanes.Float{&k.mass[0], &k.mass[1], &k.mass[2], &k.mass[3], &k.slideMass, &k.twistMass, &k.rollMass} {
		mass[i] *= share
	}
}

// Unstress drops the forces of the deep manifolds, before Prepare. Bodies that were spawned through each other
// push every way at once. Forces kept from step to step would build up, and be let go as speed.
func (s *Step) Unstress(plans []body.Lanes) {
	for j := range plans {
		for _, item := range plans[j].Item[:plans[j].Count] {
			if m := &s.manifolds[item]; min(m.Sep[0], m.Sep[1], m.Sep[2], m.Sep[3]) < -tolerance.CrushDepth {
				m.Forces = Forces{}
			}
		}
	}
}

// FollowChords makes the surfaces of turning kinematic bodies move along the chord of their path over a step of
// dt, where that lies in the surface. Along the tangent, what rides on a turntable would creep outward.
// Such bodies have the motions from lo to hi, one for each contact.
func FollowChords(blocks []Block, motions []body.Motion, lo, hi int32, dt float32) {
	for j := range blocks {
		k := &blocks[j]
		for i := range lanes.Width {
			row, anchor := k.rowA[i], &k.anchorA
			if row < lo {
				row, anchor = k.rowB[i], &k.anchorB
			}
			if row < hi && row >= lo {
				v, n := &motions[row].Vel, k.n.At(i)
				inward := v.Ang.Cross(v.Ang.Cross(anchor.At(i)))
				v.Lin = v.Lin.AddScaled(inward.AddScaled(n, -inward.Dot(n)), dt/2)
			}
		}
	}
}
