package joint

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/body"
)

// Store keeps the impulses for the next step, works out the reactions, and
// marks the joints that they break. It reports whether any broke.
func (b *Batch) Store(env *body.Env, joints []Joint, lo, hi int) (broke bool) {
	invStep := env.InvH / body.Substeps
	for k := lo; k < hi; k++ {
		items := b.lanes[k].Item[:b.lanes[k].Count]
		if b.class == classPoint {
			broke = b.points[k].store(joints, items, invStep) || broke
		} else {
			broke = b.rows[k].store(joints, items, invStep) || broke
		}
	}
	return broke
}

func (p *pivots) store(joints []Joint, items []int32, invStep float32) (broke bool) {
	for i, item := range items {
		j, lin := &joints[item], p.lin.At(i)
		force := lin.Add(p.linSum.At(i)).Scale(invStep)
		j.held, j.force = lin, force
		if !(force.LenSq() <= j.forceBound) {
			broke = j.overload() || broke
		}
	}
	return broke
}

func (r *rows) store(joints []Joint, items []int32, invStep float32) (broke bool) {
	for i, item := range items {
		j := &joints[item]
		j.held, j.spring, j.motor = r.held.At(i), r.spring.At(i), r.motor.At(i)
		j.position, j.limit, j.cone = r.position[i], r.limit.impulse[i], r.cone.impulse[i]
		force := r.lin.At(i).Add(r.linSum.At(i)).Scale(invStep)
		torque := r.ang.At(i).Add(r.angSum.At(i)).Scale(invStep)
		j.force, j.torque = force, torque
		if !(force.LenSq() <= j.forceBound && torque.LenSq() <= j.torqueBound) {
			broke = j.overload() || broke
		}
	}
	return broke
}

// overload breaks a joint whose reaction is past a break load. If the reaction
// has overflowed it also forgets the impulses, which would spoil every later step.
func (j *Joint) overload() (broke bool) {
	force, torque := j.force.LenSq(), j.torque.LenSq()
	j.broken = j.def.Break.Force > 0 && force > j.forceBound || j.def.Break.Torque > 0 && torque > j.torqueBound
	if !(geom.Vec3{X: force, Y: torque, Z: j.position}).IsFinite() {
		j.held, j.force = geom.Vec3{}, geom.Vec3{}
		j.forgetRows()
	}
	return j.broken
}

// forgetRows zeroes what only a joint with free rows has.
func (j *Joint) forgetRows() {
	j.spring, j.motor, j.torque = geom.Vec3{}, geom.Vec3{}, geom.Vec3{}
	j.limit, j.cone, j.position = 0, 0, 0
}
