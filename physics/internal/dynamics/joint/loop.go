package joint

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/tolerance"
)

// A joint that closes a loop may contradict the others, and then stays open for good. Its force, the error times the
// matrix of its effective mass, does not point along the error, and would drive the loop round like a motor. Such a
// joint is therefore as stiff in every direction, which makes the force that of a spring with a potential.

// isotropicMass is the mass that a loop's joint has in every direction, over the inverse trace of its responses.
const isotropicMass = 1.5

// bind gives a hinge or a slider that no motor drives the friction with which a misaligned one binds, once after each load.
// It takes up the spring's energy, and is negligible where the joint is closed.
func (r *rows) bind(i int, linear bool) {
	if r.ball[i] != 0 || r.speed.At(i) != (geom.Vec3{}) {
		return
	}
	gap, turn, perLength := r.gap.At(i), vec(r.turn.X[i], r.turn.Y[i], 0), float32(1)
	if linear {
		gap, turn.Z, perLength = r.freeErrors(i), r.turn.Z[i], 1/tolerance.BindingLength
		gap.Z = 0
	}
	tilt := turn.Len()
	r.maxImpulse[i] += float32((float32(r.lin.At(i).Len()*gap.Len()) + float32(r.ang.At(i).Len()*(tilt+tilt))) * perLength * tolerance.BindingFriction)
}

// freeErrors returns those of the free rows as they were before reduce.
func (r *rows) freeErrors(i int) geom.Vec3 {
	gap := r.gap.At(i)
	return r.free.lower(i, r.err.At(i)).Add(vec(gap.Dot(r.row[0].coupling.At(i)), gap.Dot(r.row[1].coupling.At(i)), gap.Dot(r.row[2].coupling.At(i))))
}

// makeIsotropic replaces the errors of the base rows and the locks, after reduce, by those that
// give the impulses of such a spring.
func (r *rows) makeIsotropic(i int, linear bool) {
	if r.ball[i] != 0 {
		return // a ball turns until its force is along its error
	}
	baseTrace, freeTrace := r.traces(i)
	if linear {
		baseTrace, freeTrace = freeTrace, baseTrace
	}
	gap, reduced, f := r.gap.At(i), r.err.At(i), &r.free
	x, y, z := r.row[0].coupling.At(i), r.row[1].coupling.At(i), r.row[2].coupling.At(i)
	free := r.freeErrors(i).Scale(isotropicMass / (freeTrace + constants.tiny))
	free.Z = keep(r.rigid[i], free.Z)
	base := gap.Scale(isotropicMass/(baseTrace+constants.tiny)).AddScaled(x, free.X).AddScaled(y, free.Y).AddScaled(z, free.Z)
	r.gap.Set(i, r.factor.respond(i, base))
	err := f.upper(i, free).Mul(r.invMass.At(i))
	err.Z = choose(r.rigid[i], err.Z, reduced.Z)
	r.err.Set(i, err)
}

// traces returns those of the pivots' linear and angular responses. Neither changes as the bodies turn.
func (p *pivots) traces(i int) (lin, ang float32) {
	for _, s := range [...]*side{&p.a, &p.b} {
		arm, turns := s.arm.At(i), s.inertia.trace(i)
		across := lanes.Max(float32(turns*arm.LenSq())-s.inertia.mul(i, arm).Dot(arm), 0)
		lin, ang = lin+float32((s.mass.X[i]+s.mass.Y[i]+s.mass.Z[i]+across)*s.shares(i)), ang+float32(turns*s.shares(i))
	}
	return lin, ang
}

// lower returns L·v, and upper Lᵀ·v.
func (f *factor) lower(i int, v geom.Vec3) geom.Vec3 {
	return vec(v.X, v.Y+float32(v.X*f.yx[i]), v.Z+float32(v.X*f.zx[i])+float32(v.Y*f.zy[i]))
}

func (f *factor) upper(i int, v geom.Vec3) geom.Vec3 {
	return vec(v.X+float32(v.Y*f.yx[i])+float32(v.Z*f.zx[i]), v.Y+float32(v.Z*f.zy[i]), v.Z)
}

// respond is the inverse of solve.
func (f *factor) respond(i int, impulse geom.Vec3) geom.Vec3 {
	v, mass := f.upper(i, impulse), f.mass.At(i)
	return f.lower(i, v.Mul(vec(invert(mass.X, 0, 0), invert(mass.Y, 0, 0), invert(mass.Z, 0, 0))))
}
