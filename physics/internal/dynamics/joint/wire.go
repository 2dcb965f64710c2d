package joint

import (
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
)

// MinEncodedSize is the fewest bytes that Encode appends.
const MinEncodedSize = 4 * (1 + 2*7 + 2 + 2*3 + 1)

// Encode appends the joint's definition and all of it that affects later steps.
// Most of a plain ball is constant, and is left out.
func (j *Joint) Encode(w *wire.Writer) {
	d := &j.def
	w.U32(uint32(d.Kind))
	w.Transform(d.FrameA)
	w.Transform(d.FrameB)
	w.F32(d.Break.Force)
	w.F32(d.Break.Torque)
	w.Vec3(j.base)
	w.Vec3(j.force)

	w.Bool(j.plain())
	if j.plain() {
		return
	}
	w.Bool(d.Limited)
	for _, v := range [...]float32{
		d.Length, d.Limit.Min, d.Limit.Max, d.Cone, d.Motor.MaxForce, d.Motor.Speed,
		d.Spring.Hertz, d.Spring.Damping, d.Spring.Target, j.position, j.limit, j.cone,
	} {
		w.F32(v)
	}
	w.Vec3(d.Motor.AngVel)
	w.Quat(d.Spring.Rot)
	w.Vec3(j.spring)
	w.Vec3(j.motor)
	w.Vec3(j.torque)
}

// Upgrade turns the impulses that format 1 held, for a substep of h seconds, into forces.
func (j *Joint) Upgrade(h float32) {
	if h > 0 {
		j.base, j.spring, j.motor = j.base.Scale(1/h), j.spring.Scale(1/h), j.motor.Scale(1/h)
		j.limit, j.cone = j.limit/h, j.cone/h
	}
}

// plain reports whether the joint is a ball with no setting at all.
func (j *Joint) plain() bool {
	return j.class == classPoint && j.def.Motor == Motor{} && j.def.Spring == Spring{Rot: geom.Identity()}
}

// Decode reads what Encode wrote into j, or fails r. The caller then calls SetCenters.
func (j *Joint) Decode(r *wire.Reader) {
	*j = Joint{}
	d := &j.def
	d.Kind = Kind(r.Below(int(Weld) + 1))
	d.FrameA, d.FrameB = r.Transform(), r.Transform()
	d.Break = Break{Force: r.Finite(), Torque: r.Finite()}
	j.base, j.force = r.Vec3(), r.Vec3()

	d.Spring.Rot = geom.Identity()
	if plain := r.Bool(); !plain {
		d.Limited = r.Bool()
		for _, v := range [...]*float32{
			&d.Length, &d.Limit.Min, &d.Limit.Max, &d.Cone, &d.Motor.MaxForce, &d.Motor.Speed,
			&d.Spring.Hertz, &d.Spring.Damping, &d.Spring.Target, &j.position, &j.limit, &j.cone,
		} {
			*v = r.Finite()
		}
		d.Motor.AngVel, d.Spring.Rot = r.Vec3(), r.Quat()
		j.spring, j.motor, j.torque = r.Vec3(), r.Vec3(), r.Vec3()
	}
	if r.Err != nil {
		return
	}
	if f := d.Check(); f.Field != "" {
		r.Fail(fmt.Errorf("a joint's %s is %v: it %s", f.Field, f.Value, f.Rule))
		return
	}
	j.bake()
}
