package contact

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// SolveBiased is the biased pass: each point acts as a spring against overlap, and where there is a
// gap only keeps it from closing within the substep. For point p at offset d, with separation C:
//
//	J = [−n, −(rA + d)×n, n, (rB + d)×n], m = 1/(J·M⁻¹·Jᵀ)
//	λ ← max(scale·(λ − m·J·v) − m·max(rate·C, −pushOut), 0)
func (s *Step) SolveBiased(motions []body.Motion, blocks []Block, apart bool) {
	s.pass(motions, blocks, apart, biasedPass)
}

// Relax is the pass after the bodies have moved. It measures the separations, takes back the
// speed that pushing out added, and applies friction:
//
//	λ ← max(λ − m·(J·v + room/h), 0), where room is the gap before the move, or none once it has closed
//	λt ← λt − mt·Jt·v, within μ·Σλ
func (s *Step) Relax(motions []body.Motion, blocks []Block, apart bool) {
	s.pass(motions, blocks, apart, relaxPass)
}

// HasRestitution reports whether ApplyRestitution has anything to do for these prepared blocks.
func HasRestitution(blocks []Block) bool {
	for j := range blocks {
		if blocks[j].bounces != 0 {
			return true
		}
	}
	return false
}

// ApplyRestitution applies restitution, after the last substep, to the step's total impulse Λ:
//
//	Λ ← max(Λ − m·(J·v + e·J·v₀), 0)
func (s *Step) ApplyRestitution(motions []body.Motion, blocks []Block) {
	for j := range blocks {
		if blocks[j].bounces != 0 {
			s.pass(motions, blocks[j:j+1], false, restitutionPass)
		}
	}
}

// stageBlocks is the most blocks that a kernel takes through its stages together.
const stageBlocks = 8

// A kernel is named by number, since a call through a function value would move the Step to the heap.
type kernel uint8

const (
	biasedPass kernel = iota
	relaxPass
	restitutionPass
)

// pass runs a kernel or its twin. apart says that no two of the blocks share a dynamic body.
func (s *Step) pass(motions []body.Motion, blocks []Block, apart bool, which kernel) {
	if lanes.Asm {
		n := 1
		if apart {
			n = stageBlocks
		}
		for i := 0; i < len(blocks); i += n {
			switch rows, first, count := &motions[0], &blocks[i], min(n, len(blocks)-i); which {
			case biasedPass:
				solveBiasedAsm(s, rows, first, count)
			case relaxPass:
				relaxAsm(s, rows, first, count)
			case restitutionPass:
				restitutionAsm(s, rows, first, count)
			}
		}
		return
	}
	for j := range blocks {
		k := &blocks[j]
		for i := range lanes.Width {
			switch a, b := &motions[k.rowA[i]], &motions[k.rowB[i]]; which {
			case biasedPass:
				s.solveBiased(k, i, a, b)
			case relaxPass:
				s.relax(k, i, a, b)
			case restitutionPass:
				s.applyRestitution(k, i, a, b)
			}
		}
	}
}

func (s *Step) solveBiased(k *Block, i int, a, b *body.Motion) {
	motion, _ := k.project(i, &a.Vel, &b.Vel)
	motion.X += k.dip[i]
	var w points
	for p := range 4 {
		sep, mass, scale := k.sep[p][i], k.mass[p][i], s.scale[i]
		// rate is under 1/h, so the larger product is the right one on either side of zero.
		bias := lanes.Max(lanes.Max(sep*s.invH[i], sep*s.rate[i]), s.pushOut[i])
		if sep > 0 {
			scale = 1
		}
		w.want[p], w.gain[p] = float32((k.impulse[p][i]-float32(k.at(i, p, motion)*mass))*scale)-float32(bias*mass), mass*scale
	}
	w.solve(k, i, &k.impulse)
	k.applyNormal(i, &a.Vel, &b.Vel, w.sum)
}

// arrival is how many times smaller a gap must become in a substep for the point to have arrived. Until
// then it keeps the room that it had, so that nothing slows or bounces short of the surface.
const arrival = 256

func (s *Step) relax(k *Block, i int, a, b *body.Motion) {
	moved, _ := k.project(i, &a.Delta, &b.Delta)
	motion, slip := k.project(i, &a.Vel, &b.Vel)
	k.dipped[i] += float32(k.dip[i] * s.h[i])
	moved.X, motion.X = moved.X+k.dipped[i], motion.X+k.dip[i]
	slip.X, slip.Y = slip.X+k.chordT[i], slip.Y+k.chordB[i]
	for p := range 4 { // a point bounces with the speed at which it arrives
		if k.restitution[i] > 0 && k.approach[p][i] < s.bounceSpeed[i] && k.total[p][i]+k.impulse[p][i] == 0 {
			k.approach[p][i] = k.at(i, p, motion)
		}
	}
	var w points
	for p := range 4 {
		sep := k.at(i, p, moved) + k.startSep[p][i]
		bias := float32(lanes.Max(lanes.Min(sep*arrival, k.sep[p][i]), 0) * s.invH[i])
		k.sep[p][i], w.gain[p] = sep, k.mass[p][i]
		w.want[p] = k.impulse[p][i] - float32((k.at(i, p, motion)+bias)*k.mass[p][i])
	}
	w.solve(k, i, &k.impulse)
	var load float32
	for p := range 4 {
		k.total[p][i] += k.impulse[p][i]
		load += k.impulse[p][i]
	}
	sum := w.sum
	if k.rolls != 0 {
		t, b := planeFriction(&k.rollT[i], &k.rollB[i],
			sum.Dot(k.ofRollT.At(i))+motion.Y, sum.Dot(k.ofRollB.At(i))+motion.Z, k.rollMass[i], load*k.rolling[i])
		sum.Y, sum.Z = sum.Y+t, sum.Z+b
	}

	limit := float32(load * k.twistFriction[i])
	twist := k.twist[i] - float32((sum.Dot(k.ofTwist.At(i))+slip.Z)*k.twistMass[i])
	twist = lanes.Max(lanes.Min(twist, limit), -limit)
	change := geom.Vec3{Z: twist - k.twist[i]}
	k.twist[i] = twist

	change.X, change.Y = planeFriction(&k.slideT[i], &k.slideB[i],
		sum.Dot(k.ofSlideT.At(i))+slip.X+float32(change.Z*k.twistT[i]),
		sum.Dot(k.ofSlideB.At(i))+slip.Y+float32(change.Z*k.twistB[i]),
		k.slideMass[i], load*k.friction[i])
	k.applyAll(i, &a.Vel, &b.Vel, sum, change)
}

// planeFriction sets the impulse (t, b) against a speed in a plane, within limit, and returns its change.
func planeFriction(t, b *float32, speedT, speedB, mass, limit float32) (changeT, changeB float32) {
	x, y := *t-float32(speedT*mass), *b-float32(speedB*mass)
	scale := float32(1)
	if length := geom.Sqrt(float32(x*x) + float32(y*y)); length > limit {
		scale = limit / length
	}
	x, y = float32(x*scale), float32(y*scale)
	changeT, changeB, *t, *b = x-*t, y-*b, x, y
	return changeT, changeB
}

// applyRestitution adds to the step's total impulses and not to the last substep's, so that the next
// step does not start by repeating the bounce.
func (s *Step) applyRestitution(k *Block, i int, a, b *body.Motion) {
	motion, _ := k.project(i, &a.Vel, &b.Vel)
	var w points
	for p := range 4 {
		if k.total[p][i] > 0 && k.restitution[i] > 0 && k.approach[p][i] < s.bounceSpeed[i] {
			w.gain[p] = k.mass[p][i]
		}
		excess := k.at(i, p, motion) + float32(k.approach[p][i]*k.restitution[i])
		w.want[p] = k.total[p][i] - float32(excess*w.gain[p])
	}
	w.solve(k, i, &k.total)
	k.applyNormal(i, &a.Vel, &b.Vel, w.sum)
}
