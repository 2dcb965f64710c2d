package contact

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// Refresh follows body.Turn: it takes the bodies' new inertia, moves the anchors with the axes, which are
// by motion, and applies the last substep's impulses again. Restitution starts anew from the present speeds.
func (s *Step) Refresh(motions []body.Motion, blocks []Block, plans []body.Lanes, axes []body.Axis) {
	if lanes.Asm {
		for i := 0; i < len(blocks); i += chunk {
			refreshAsm(s, &motions[0], &blocks[i], min(chunk, len(blocks)-i), &plans[i], &axes[0])
		}
		return
	}
	for j := range blocks {
		k, plan := &blocks[j], &plans[j]
		k.bounces = 0
		for i := range lanes.Width {
			a, b := &s.states[plan.BodyA[i]], &s.states[plan.BodyB[i]]
			rowA, rowB, pair := k.rowA[i], k.rowB[i], &s.pairs[plan.Pair[i]]
			k.loadInertia(i, a, b)
			k.followAxes(i, &axes[rowA], &axes[rowB], a.Radius(), b.Radius(), pair.ReachA < pair.ReachB)
			moved, _ := k.project(i, &motions[rowA].Delta, &motions[rowB].Delta)
			for p := range 4 {
				k.startSep[p][i] = k.sep[p][i] - k.at(i, p, moved)
			}
			k.dropBlow(i)
			k.struck[i], k.spent[i] = k.hardestBlow(i), k.stepImpulse(i)
			s.noteApproach(k, i, &a.Vel, &b.Vel)
			s.followDip(k, i, pair, a, b)
			k.effectiveMasses(i)
			k.warmStart(i, &motions[rowA].Vel, &motions[rowB].Vel)
		}
	}
}

func (k *Block) loadInertia(i int, a, b *body.State) {
	k.inertiaA.diag.Set(i, a.Inertia.Diag)
	k.inertiaA.off.Set(i, a.Inertia.Off)
	k.inertiaB.diag.Set(i, b.Inertia.Diag)
	k.inertiaB.off.Set(i, b.Inertia.Off)
}

// followAxes moves each anchor as its own body's axis moves the core beneath it, and the points with that of the smaller part.
// They do not turn about the axis: a wheel touches the ground in the same place however far it rolls.
func (k *Block) followAxes(i int, a, b *body.Axis, radiusA, radiusB float32, smallerIsA bool) {
	k.anchorA.Set(i, k.anchorA.At(i).Add(a.Shift(k.anchorA.At(i).Sub(k.n.At(i).Scale(radiusA)))))
	k.anchorB.Set(i, k.anchorB.At(i).Add(b.Shift(k.anchorB.At(i).AddScaled(k.n.At(i), radiusB))))
	if smallerIsA {
		b = a
	}
	// A point's offset is armT·b − armB·t.
	t, bi := k.t.At(i), k.b.At(i)
	was, change := geom.Vec3{X: b.Was.Dot(bi), Y: b.Was.Dot(t)}, geom.Vec3{X: b.Change.Dot(bi), Y: b.Change.Dot(t)}
	for p := range 4 {
		along := float32(was.X*k.armT[p][i]) - float32(was.Y*k.armB[p][i])
		k.armT[p][i] += float32(along * change.X)
		k.armB[p][i] -= float32(along * change.Y)
	}
}
