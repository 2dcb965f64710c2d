package joint

import (
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/tolerance"
)

// storeAhead is how many blocks ahead Store asks the cache for joints.
const storeAhead = 4

// Store keeps the last forces for the next step, works out the reactions, and
// marks the joints that they break. It reports whether any broke. In a turning island it runs after every substep.
func (b *Batch) Store(env *body.Env, joints []Joint, lo, hi int) (broke bool) {
	invStep := env.InvH / float32(env.Substeps)
	for k := lo; k < hi; k++ {
		if k+storeAhead < hi {
			b.fetch(joints, &b.lanes[k+storeAhead].Item)
		}
		if b.class == classPoint {
			broke = b.points[k].store(env, joints, &b.lanes[k], invStep, b.exact) || broke
		} else {
			broke = b.rows[k].store(env, joints, &b.lanes[k], invStep, b.exact) || broke
		}
		if b.axes != nil {
			b.axes[k].store(env, b.generals.All, &b.lanes[k], mostRows[b.class])
		}
	}
	return broke
}

// fetch asks the cache for what Store writes of some joints: the first line of a plain ball, and otherwise all.
func (b *Batch) fetch(joints []Joint, items *lanes.Int) {
	if b.class != classPoint {
		lanes.Fetch(joints, items[:])
		return
	}
	type line [64]byte
	var lines lanes.Int
	for i, item := range items {
		lines[i] = item * int32(unsafe.Sizeof(Joint{})/unsafe.Sizeof(line{}))
	}
	lanes.Fetch(unsafe.Slice((*line)(unsafe.Pointer(&joints[0])), 1), lines[:])
}

func (p *pivots) store(env *body.Env, joints []Joint, l *body.Lanes, invStep float32, exact bool) (broke bool) {
	for i, item := range l.Item[:l.Count] {
		j, lin := &joints[item], p.lin.At(i)
		force := lin.Add(p.linSum.At(i)).Scale(invStep)
		if env.Turning {
			force = runningMean(env, j.force, lin)
		}
		j.base, j.force = lin.Scale(env.InvH), force
		forceSq := force.LenSq()
		if !exact && p.underTension(i, forceSq) {
			p.scaleInertia(i, env, l, forceSq)
		}
		if !(forceSq <= j.forceBound) && env.Substep == env.Substeps-1 {
			broke = j.checkBreak() || broke
		}
	}
	return broke
}

func (r *rows) store(env *body.Env, joints []Joint, l *body.Lanes, invStep float32, exact bool) (broke bool) {
	for i, item := range l.Item[:l.Count] {
		j := &joints[item]
		j.base, j.spring, j.motor = r.base.At(i).Scale(env.InvH), r.spring.At(i).Scale(env.InvH), r.motor.At(i).Scale(env.InvH)
		j.position, j.limit, j.cone = r.position[i], r.limit.impulse[i]*env.InvH, r.cone.impulse[i]*env.InvH
		if env.Turning {
			j.force, j.torque = runningMean(env, j.force, r.lin.At(i)), runningMean(env, j.torque, r.ang.At(i))
		} else {
			j.force, j.torque = r.lin.At(i).Add(r.linSum.At(i)).Scale(invStep), r.ang.At(i).Add(r.angSum.At(i)).Scale(invStep)
		}
		forceSq := j.force.LenSq()
		if speed := r.speed.At(i); speed != (geom.Vec3{}) && r.running(i, speed) {
			keepAwake(&env.States[l.BodyA[i]])
			keepAwake(&env.States[l.BodyB[i]])
		}
		if !exact && r.underTension(i, forceSq) {
			r.scaleInertia(i, env, l, forceSq)
		}
		if !(forceSq <= j.forceBound && j.torque.LenSq() <= j.torqueBound) && env.Substep == env.Substeps-1 {
			broke = j.checkBreak() || broke
		}
	}
	return broke
}

// runningMean returns the mean force of a turning island's step so far, given that before the last substep, and its impulse.
func runningMean(env *body.Env, mean, last geom.Vec3) geom.Vec3 {
	if env.Substep == 0 {
		return last.Scale(env.InvH)
	}
	return mean.Lerp(last.Scale(env.InvH), 1/float32(env.Substep+1))
}

// running reports whether a motor is neither stalled nor at a limit.
func (r *rows) running(i int, speed geom.Vec3) bool {
	return r.drive.At(i).LenSq() > speed.LenSq()/4 && r.motorImpulse(i, r.motor.At(i)) < r.maxImpulse[i]*0.99
}

// keepAwake restarts a dynamic body's time at rest, so that a slow motor does not fall asleep.
// Workers may do so at once.
func keepAwake(s *body.State) {
	if s.InvMoments != (geom.Vec3{}) {
		atomic.StoreUint32((*uint32)(unsafe.Pointer(&s.Rest)), 0)
	}
}

// underTension reports whether either body might need more inertia.
func (p *pivots) underTension(i int, forceSq float32) bool {
	geometricStiffness := p.a.geometricStiffness[i] + p.b.geometricStiffness[i]
	return forceSq*geometricStiffness*geometricStiffness > 1
}

// scaleInertia asks for more inertia for a light body under great tension. The tension
// turns the body into line like a spring, and tension·geometricStiffness is the square of the phase
// that this spring goes through in a substep. Past 1 it soon swings without
// bound, so the body gets enough inertia to stay at 1, after Andrews, Teichmann
// and Kry, "Geometric Stiffness for Real-time Constrained Multibody Dynamics".
// Weight and forces at rest are unchanged.
func (p *pivots) scaleInertia(i int, env *body.Env, l *body.Lanes, forceSq float32) {
	force := geom.Sqrt(forceSq)
	raise(&env.States[l.BodyA[i]].InertiaScale, float32(force*p.a.geometricStiffness[i])-1)
	raise(&env.States[l.BodyB[i]].InertiaScale, float32(force*p.b.geometricStiffness[i])-1)
}

// raise sets *to to x if that is more. Workers may do so at once, in any order.
func raise(to *float32, x float32) {
	if !(x > 0) {
		return
	}
	// Positive floats are ordered as their bits are.
	word, bits := (*uint32)(unsafe.Pointer(to)), math.Float32bits(lanes.Min(x, tolerance.MaxInertiaScale))
	for old := atomic.LoadUint32(word); old < bits && !atomic.CompareAndSwapUint32(word, old, bits); {
		old = atomic.LoadUint32(word)
	}
}

// checkBreak breaks a joint whose reaction is past a break load. If the reaction
// has overflowed it also forgets the forces, which would spoil every later step.
func (j *Joint) checkBreak() (broke bool) {
	force, torque := j.force.LenSq(), j.torque.LenSq()
	j.broken = j.def.Break.Force > 0 && force > j.forceBound || j.def.Break.Torque > 0 && torque > j.torqueBound
	if !(geom.Vec3{X: force, Y: torque, Z: j.position}).IsFinite() {
		j.base, j.force = geom.Vec3{}, geom.Vec3{}
		j.forgetRows()
	}
	return j.broken
}

// forgetRows zeroes what only a joint with free rows has.
func (j *Joint) forgetRows() {
	j.spring, j.motor, j.torque = geom.Vec3{}, geom.Vec3{}, geom.Vec3{}
	j.limit, j.cone, j.position = 0, 0, 0
}
