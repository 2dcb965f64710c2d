package contact

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Prepare fills each block from the manifolds that its plan names, and applies their forces for a substep.
func (s *Step) Prepare(motions []body.Motion, blocks []Block, plans []body.Lanes) {
	if lanes.Asm {
		for i := 0; i < len(blocks); i += chunk {
			prepareAsm(s, &motions[0], &blocks[i], min(chunk, len(blocks)-i), &plans[i])
		}
		return
	}
	for j := range blocks {
		k, plan := &blocks[j], &plans[j]
		k.rowA, k.rowB, k.rolls, k.bounces = plan.RowA, plan.RowB, 0, 0
		for i := range lanes.Width {
			m := &s.manifolds[plan.Item[i]]
			s.load(k, i, m, &s.pairs[plan.Pair[i]], &s.states[plan.BodyA[i]], &s.states[plan.BodyB[i]])
			k.effectiveMasses(i)
			k.warmStart(i, &motions[k.rowA[i]].Vel, &motions[k.rowB[i]].Vel)
		}
	}
}

// load copies a manifold and its bodies to lane i, and brings the separations up to date.
func (s *Step) load(k *Block, i int, m *Manifold, pair *Pair, a, b *body.State) {
	t, bi := tangents(m.Normal)
	k.n.Set(i, m.Normal)
	k.t.Set(i, t)
	k.b.Set(i, bi)
	k.anchorA.Set(i, m.AnchorA)
	k.anchorB.Set(i, m.AnchorB)
	k.massA.Set(i, a.InvMass)
	k.massB.Set(i, b.InvMass)
	k.loadInertia(i, a, b)
	k.friction[i], k.restitution[i], k.rolling[i] = m.Friction, m.Restitution, m.Rolling
	k.twistFriction[i] = m.Rolling + float32(m.Lever*m.Friction)
	old, scale := &m.Forces, s.inherit[i]
	k.slideT[i], k.slideB[i], k.twist[i] = old.SlideT*scale, old.SlideB*scale, old.Twist*scale
	k.rollT[i], k.rollB[i] = old.RollT*scale, old.RollB*scale
	if m.Rolling > 0 {
		k.rolls |= 1 << i
	}

	ofA, ofB := pair.Drift(a, b)
	drift, _ := k.project(i, &ofA, &ofB)
	for p := range 4 {
		k.armT[p][i], k.armB[p][i], k.impulse[p][i] = m.ArmT[p], m.ArmB[p], old.Normal[p]*scale
		k.sep[p][i] = k.at(i, p, drift) + m.Sep[p]
		k.startSep[p][i] = k.sep[p][i]
	}
	k.struck[i], k.spent[i] = 0, 0
	s.noteApproach(k, i, &a.Vel, &b.Vel)
	s.ease(k, i, &a.Vel, &b.Vel)
	s.followChord(k, i, &a.Vel, &b.Vel)
	k.chordT[i], k.chordB[i] = k.chordT[i]+m.BeltT, k.chordB[i]+m.BeltB
	s.followDip(k, i, pair, a, b)
}

// ease makes light of the overlap of bodies that are parting, one of them fast; see tolerance.LeavingDepth.
func (s *Step) ease(k *Block, i int, a, b *lanes.Row) {
	ofA, ofB := a.Lin.Dot(k.n.At(i)), b.Lin.Dot(k.n.At(i))
	if lanes.Max(-ofA, ofB) > s.leaving[i] && ofB > ofA {
		for p := range 4 {
			k.sep[p][i] = lanes.Max(k.sep[p][i], s.leavingSep[i])
			k.startSep[p][i] = k.sep[p][i]
		}
	}
}

// followChord corrects the sliding of bodies that turn together about the normal, as a turntable and its rider do.
// The anchors stand still, so friction would send the rider along the tangent and not the chord of its path:
//
//	chord = −ω²·(rB − rA)·dt/2, with ω the spin that they share
func (s *Step) followChord(k *Block, i int, a, b *lanes.Row) {
	n := k.n.At(i)
	ofA, ofB := a.Ang.Dot(n), b.Ang.Dot(n)
	shared := lanes.Max(lanes.Min(lanes.Min(ofA*ofA, ofB*ofB), ofA*ofB), 0)
	chord := k.anchorA.At(i).Sub(k.anchorB.At(i)).Scale(shared * s.halfStep[i])
	k.chordT[i], k.chordB[i] = chord.Dot(k.t.At(i)), chord.Dot(k.b.At(i))
}

// The half turn, in radians over a span, under which the dip is left out, and that past which it would be wrong.
const leastHalfTurnSq, mostHalfTurnSq = 1e-4, 0.25

// followDip finds how much faster the smaller part closes, over the span, than it does now. Its core moves on an
// arc and its anchor on the tangent. A whirling capsule would sink by the difference, be pushed out again, and
// so gain energy. With m the normal into the part, c its core's offset and ω the relative spin:
//
//	dip = min(m·(ω×(ω×c)), 0)·span/2
//
// An arc that rises is left out, since a many-sided wheel has the next corner coming down.
func (s *Step) followDip(k *Block, i int, pair *Pair, a, b *body.State) {
	k.dip[i], k.dipped[i] = 0, 0
	spin, half := b.Vel.Ang.Sub(a.Vel.Ang), s.halfSpan[i]
	spinSq := spin.LenSq()
	halfTurnSq := float32(float32(spinSq*half) * half)
	if !(halfTurnSq > leastHalfTurnSq && halfTurnSq < mostHalfTurnSq) {
		return
	}
	m, anchor, radius := k.n.At(i), k.anchorB.At(i), b.Radius()
	if pair.ReachA < pair.ReachB {
		m, anchor, radius = m.Neg(), k.anchorA.At(i), a.Radius()
	}
	about, height := spin.Dot(m), anchor.Dot(m)
	across := spin.Dot(anchor) - float32(about*height)
	curve := float32(about*across) - float32((spinSq-float32(about*about))*lanes.Min(height+radius, 0))
	k.dip[i] = lanes.Min(curve, 0) * half
}

// noteApproach starts lane i's total impulses, and records its points' speeds.
func (s *Step) noteApproach(k *Block, i int, a, b *lanes.Row) {
	speed, _ := k.project(i, a, b)
	var least float32
	for p := range 4 {
		k.approach[p][i], k.total[p][i] = k.at(i, p, speed), 0
		least = lanes.Min(k.approach[p][i], least)
	}
	if least < s.bounceSpeed[i] && k.restitution[i] > 0 {
		k.bounces |= 1 << i
	}
	if k.greatShare[i] = greatShare; least < -tolerance.BlowSpeed {
		k.greatShare[i] = 0
	}
}

// hardestBlow returns the highest closing speed of a point of lane i that has pushed in this step.
func (k *Block) hardestBlow(i int) float32 {
	speed := k.struck[i]
	for p := range 4 {
		if k.total[p][i] > 0 {
			speed = lanes.Max(-k.approach[p][i], speed)
		}
	}
	return speed
}

// dropBlow forgets lane i's impulses if they are those of a blow, which the next substep would repeat. They are if
// a point closed fast and the last substep made up most of the total.
func (k *Block) dropBlow(i int) {
	last := k.impulse[0][i] + k.impulse[1][i] + k.impulse[2][i] + k.impulse[3][i]
	total := k.total[0][i] + k.total[1][i] + k.total[2][i] + k.total[3][i]
	if k.greatShare[i] == 0 && total < last*blowTotal {
		k.impulse[0][i], k.impulse[1][i], k.impulse[2][i], k.impulse[3][i] = 0, 0, 0, 0
		k.slideT[i], k.slideB[i], k.twist[i], k.rollT[i], k.rollB[i] = 0, 0, 0, 0, 0
	}
}

// blowTotal allows for restitution, which doubles the total at most.
const blowTotal = 3

// effectiveMasses computes lane i's responses and effective masses.
func (k *Block) effectiveMasses(i int) {
	n, t, b := k.n.At(i), k.t.At(i), k.b.At(i)
	anchorA, anchorB, mass := k.anchorA.At(i), k.anchorB.At(i), k.massA.At(i).Add(k.massB.At(i))
	// linearResponse returns the relative motion that a unit impulse along d makes, and angularResponse one about d.
	linearResponse := func(d geom.Vec3) (lin, ang geom.Vec3) {
		ofA, ofB := k.inertiaA.apply(i, anchorA.Cross(d)), k.inertiaB.apply(i, anchorB.Cross(d))
		return mass.Mul(d).Add(ofA.Cross(anchorA)).Add(ofB.Cross(anchorB)), ofA.Add(ofB)
	}
	angularResponse := func(d geom.Vec3) geom.Vec3 { return k.inertiaA.apply(i, d).Add(k.inertiaB.apply(i, d)) }

	// The matrix of responses is symmetric, so each result serves as its transpose too.
	lin, ang := linearResponse(t)
	k.ofSlideT.Set(i, geom.Vec3{X: lin.Dot(n), Y: ang.Dot(t), Z: ang.Dot(b)})
	k.twistT[i] = ang.Dot(n)
	tt, tb := lin.Dot(t), lin.Dot(b)
	lin, ang = linearResponse(b)
	k.ofSlideB.Set(i, geom.Vec3{X: lin.Dot(n), Y: ang.Dot(t), Z: ang.Dot(b)})
	k.twistB[i] = ang.Dot(n)
	k.slideMass[i] = planeMass(tt, tb, lin.Dot(b))

	lin, ang = linearResponse(n)
	ofNormal := geom.Vec3{X: lin.Dot(n), Y: ang.Dot(t), Z: ang.Dot(b)}
	aboutN, aboutT := angularResponse(n), angularResponse(t)
	k.ofTwist.Set(i, geom.Vec3{X: ang.Dot(n), Y: aboutN.Dot(t), Z: aboutN.Dot(b)})
	k.twistMass[i] = inverse(aboutN.Dot(n))
	ofRollT := geom.Vec3{X: ofNormal.Y, Y: aboutT.Dot(t), Z: aboutT.Dot(b)}
	ofRollB := geom.Vec3{X: ofNormal.Z, Y: ofRollT.Z, Z: angularResponse(b).Dot(b)}
	k.ofRollT.Set(i, ofRollT)
	k.ofRollB.Set(i, ofRollB)
	k.rollMass[i] = planeMass(ofRollT.Y, ofRollT.Z, ofRollB.Z)

	c := 0
	for p := range 4 {
		response := ofNormal.AddScaled(ofRollT, k.armT[p][i]).AddScaled(ofRollB, k.armB[p][i])
		k.mass[p][i] = inverse(k.at(i, p, response))
		for q := p + 1; q < 4; q++ {
			k.coupling[c][i] = k.at(i, q, response)
			c++
		}
	}
}

// inverse returns the mass for a response, and zero where nothing responds.
func inverse(response float32) float32 {
	if response > 1e-30 {
		return 1 / response
	}
	return 0
}

// planeMass returns one mass for both axes of a plane: the inverse of the larger eigenvalue
// of the responses. Unlike the inverse matrix, it leaves limited friction opposite to the sliding.
func planeMass(xx, xy, yy float32) float32 {
	mean := float32((xx + yy) * 0.5)
	d := xx - mean
	return inverse(mean + geom.Sqrt(float32(d*d)+float32(xy*xy)))
}

// warmStart applies the impulses that lane i inherited.
func (k *Block) warmStart(i int, a, b *lanes.Row) {
	sum := geom.Vec3{Y: k.rollT[i], Z: k.rollB[i]}
	for p := range 4 {
		sum = k.gather(i, p, k.impulse[p][i], sum)
	}
	k.applyAll(i, a, b, sum, geom.Vec3{X: k.slideT[i], Y: k.slideB[i], Z: k.twist[i]})
}

// Store writes the impulses back to the manifolds, as forces. For each block, hits gets the lanes that
// pushed after closing faster than the hit speed.
func (s *Step) Store(blocks []Block, plans []body.Lanes, hits []uint8) {
	if lanes.Asm {
		for i := 0; i < len(blocks); i += chunk {
			storeAsm(s, &hits[i], &blocks[i], min(chunk, len(blocks)-i), &plans[i])
		}
		return
	}
	for j := range blocks {
		k := &blocks[j]
		hits[j] = 0
		for i := range lanes.Width {
			k.dropBlow(i)
		}
		for i, item := range plans[j].Item[:plans[j].Count] {
			invH := s.invH[i]
			out := Forces{SlideT: k.slideT[i] * invH, SlideB: k.slideB[i] * invH, Twist: k.twist[i] * invH, RollT: k.rollT[i] * invH, RollB: k.rollB[i] * invH}
			for p := range 4 {
				out.Normal[p] = k.impulse[p][i] * invH
			}
			out.Impulse = k.stepImpulse(i)
			if out.Approach = k.hardestBlow(i); out.Approach > s.hitSpeed[i] {
				hits[j] |= 1 << i
			}
			s.manifolds[item].Forces = out
		}
	}
}

// stepImpulse returns the sum of lane i's normal impulses since Prepare.
func (k *Block) stepImpulse(i int) float32 {
	return k.total[0][i] + k.total[1][i] + k.total[2][i] + k.total[3][i] + k.spent[i]
}
