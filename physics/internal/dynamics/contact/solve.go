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
func (s *Step) SolveBiased(motions []body.Motion, blocks []Block) {
	s.pass(motions, blocks, solveBiasedAsm, (*Step).solveBiased)
}

// Relax is the pass after the bodies have moved. It measures the separations, takes back the
// speed that pushing out added, and applies friction:
//
//	λ ← max(λ − m·(J·v + max(C, 0)/h), 0)
//	λt ← λt − mt·Jt·v, within μ·Σλ
func (s *Step) Relax(motions []body.Motion, blocks []Block) {
	s.pass(motions, blocks, relaxAsm, (*Step).relax)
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
	// One sweep over four points would leave a box that lands flat spinning.
	const sweeps = 4
	for j := range blocks {
		for n := 0; n < sweeps && blocks[j].bounces != 0; n++ {
			s.pass(motions, blocks[j:j+1], restitutionAsm, (*Step).applyRestitution)
		}
	}
}

func (s *Step) pass(motions []body.Motion, blocks []Block,
	kernel func(*Step, *body.Motion, *Block, int), twin func(s *Step, k *Block, i int, a, b *body.Motion),
) {
	if lanes.Asm {
		for i := 0; i < len(blocks); i += chunk {
			kernel(s, &motions[0], &blocks[i], min(chunk, len(blocks)-i))
		}
		return
	}
	for j := range blocks {
		k := &blocks[j]
		for i := range lanes.Width {
			twin(s, k, i, &motions[k.rowA[i]], &motions[k.rowB[i]])
		}
	}
}

// sweep is one Gauss-Seidel sweep over a lane's points.
type sweep struct {
	speed    [4]float32
	sum      geom.Vec3 // the impulses added: along n, about t and about b
	coupling int
}

func (k *Block) startSweep(i int, motion geom.Vec3) (w sweep) {
	for p := range w.speed {
		w.speed[p] = k.at(i, p, motion)
	}
	return w
}

// accumulate sets point p's accumulated impulse to want, or to zero if that would pull.
func (w *sweep) accumulate(k *Block, i, p int, accumulated *float32, want float32) {
	want = lanes.Max(want, 0)
	change := want - *accumulated
	*accumulated = want
	for q := p + 1; q < 4; q++ {
		w.speed[q] += float32(change * k.coupling[w.coupling][i])
		w.coupling++
	}
	w.sum = k.gather(i, p, change, w.sum)
}

func (s *Step) solveBiased(k *Block, i int, a, b *body.Motion) {
	motion, _ := k.project(i, &a.Vel, &b.Vel)
	w := k.startSweep(i, motion)
	for p := range 4 {
		sep, mass, scale := k.sep[p][i], k.mass[p][i], s.scale[i]
		// rate is under 1/h, so the larger product is the right one on either side of zero.
		bias := lanes.Max(lanes.Max(sep*s.invH[i], sep*s.rate[i]), s.pushOut[i])
		if sep > 0 {
			scale = 1
		}
		w.accumulate(k, i, p, &k.impulse[p][i], float32((k.impulse[p][i]-float32(w.speed[p]*mass))*scale)-float32(bias*mass))
	}
	k.applyNormal(i, &a.Vel, &b.Vel, w.sum)
}

func (s *Step) relax(k *Block, i int, a, b *body.Motion) {
	moved, _ := k.project(i, &a.Delta, &b.Delta)
	motion, slip := k.project(i, &a.Vel, &b.Vel)
	w := k.startSweep(i, motion)
	var load float32
	for p := range 4 {
		k.sep[p][i] = k.at(i, p, moved) + k.startSep[p][i]
		bias := float32(lanes.Max(k.sep[p][i], 0) * s.invH[i])
		w.accumulate(k, i, p, &k.impulse[p][i], k.impulse[p][i]-float32((w.speed[p]+bias)*k.mass[p][i]))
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
	w := k.startSweep(i, motion)
	for p := range 4 {
		var mass float32
		if k.total[p][i] > 0 && k.restitution[i] > 0 && k.approach[p][i] < s.bounceSpeed[i] {
			mass = k.mass[p][i]
		}
		excess := w.speed[p] + float32(k.approach[p][i]*k.restitution[i])
		w.accumulate(k, i, p, &k.total[p][i], k.total[p][i]-float32(excess*mass))
	}
	k.applyNormal(i, &a.Vel, &b.Vel, w.sum)
}
