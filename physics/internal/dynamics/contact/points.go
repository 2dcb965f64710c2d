package contact

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// points is the problem that a pass sets for one manifold. With δ the changes in the accumulated
// impulses λ, and c the coupling between points, each point should end with
//
//	λp + δp = max(wantp − gainp·Σ cpq·δq, 0), over q ≠ p
//
// One Gauss-Seidel sweep follows a load that changes slowly. It would give a blow mostly to the first
// point, and so tilt a box that lands flat. A great change is therefore solved as a block first.
type points struct {
	want, gain [4]float32
	sum        geom.Vec3 // the impulses added: along n, about t and about b
}

const (
	// greatSpeed, in m/s, and greatShare, of the load, add up to the least change that counts as great.
	// A blow is no load, and has no share.
	greatSpeed, greatShare = 0.05, 0.25

	// blockRelaxation keeps the block from being singular: four points move in only three ways.
	blockRelaxation = 1 - 1e-4
)

// couplingOf returns the index in Block.coupling of points p < q.
func couplingOf(p, q int) int { return p*(5-p)/2 + q - 1 }

// solve updates lane i's accumulated impulses.
func (w *points) solve(k *Block, i int, accumulated *[4]lanes.Float) {
	var before, after float32
	var active [4]bool
	count := 0
	for p := range 4 {
		before, after = before+accumulated[p][i], after+lanes.Max(w.want[p], 0)
		if active[p] = w.want[p] > 0 || accumulated[p][i] > 0; active[p] {
			count++
		}
	}
	if count > 1 && lanes.Abs(after-before) > float32(k.mass[0][i]*greatSpeed)+float32(before*k.greatShare[i]) {
		w.solveBlock(k, i, accumulated, active)
	}
	for p := range 4 {
		change := w.accumulate(k, i, p, accumulated, w.want[p])
		for q := p + 1; q < 4; q++ {
			w.couple(k, i, couplingOf(p, q), q, change)
		}
	}
}

// accumulate sets point p's impulse to want, or to zero if that would pull, and returns the change.
func (w *points) accumulate(k *Block, i, p int, accumulated *[4]lanes.Float, want float32) float32 {
	want = lanes.Max(want, 0)
	change := want - accumulated[p][i]
	accumulated[p][i], w.sum = want, k.gather(i, p, change, w.sum)
	return change
}

// couple passes another point's change on to point q.
func (w *points) couple(k *Block, i, coupling, q int, change float32) {
	w.want[q] -= float32(change * float32(w.gain[q]*k.coupling[coupling][i]))
}

// solveBlock solves the active points together, and again without any that would pull.
func (w *points) solveBlock(k *Block, i int, accumulated *[4]lanes.Float, active [4]bool) {
	var change [4]float32
	for pulls := true; pulls; {
		change, pulls = w.eliminate(k, i, accumulated, active), false
		for p := range 4 {
			if active[p] && accumulated[p][i]+change[p] < 0 {
				active[p], pulls = false, true
			}
		}
	}
	for p := range 4 {
		change := w.accumulate(k, i, p, accumulated, accumulated[p][i]+change[p])
		for q := range 4 {
			if q != p {
				w.couple(k, i, couplingOf(min(p, q), max(p, q)), q, change)
			}
		}
	}
}

// eliminate returns the changes that satisfy the active points and unload the others, by Gaussian elimination.
func (w *points) eliminate(k *Block, i int, accumulated *[4]lanes.Float, active [4]bool) (z [4]float32) {
	var gain [4]float32
	var c, u [4][4]float32
	for p := range 4 {
		if z[p] = 0 - accumulated[p][i]; active[p] {
			z[p], gain[p] = (w.want[p]-accumulated[p][i])*blockRelaxation, w.gain[p]*blockRelaxation
		}
		for q := p + 1; q < 4; q++ {
			c[p][q] = k.coupling[couplingOf(p, q)][i]
		}
	}
	for p := range 4 {
		if p > 0 {
			pivot := 1 / (1 + float32(c[p][p]*gain[p]))
			z[p], gain[p] = z[p]*pivot, gain[p]*pivot
		}
		for q := p + 1; q < 4; q++ {
			u[p][q] = float32(c[p][q] * gain[p])
			z[q] -= float32(float32(c[p][q]*z[p]) * gain[q])
			for r := q; r < 4; r++ {
				c[q][r] -= float32(u[p][q] * c[p][r])
			}
		}
	}
	for p := 2; p >= 0; p-- {
		for q := p + 1; q < 4; q++ {
			z[p] -= float32(z[q] * u[p][q])
		}
	}
	return z
}
