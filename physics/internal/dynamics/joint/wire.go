package joint

import (
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
)

// MinEncodedSize is the fewest bytes that Encode appends.
const MinEncodedSize = 4 * (1 + 2*7 + 2 + 2*3 + 1)

// ellipticalBall stands for the kind of a ball joint with a ConeY.
const ellipticalBall = uint32(Pulley) + 1

// Encode appends the joint's definition and all of it that affects later steps.
// Most of a plain ball is constant, and is left out. g is nil unless the kind is general.
func (j *Joint) Encode(w *wire.Writer, g *General) {
	d := &j.def
	if d.ConeY != 0 {
		w.U32(ellipticalBall)
	} else {
		w.U32(uint32(d.Kind))
	}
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
	if d.ConeY != 0 {
		w.F32(d.ConeY)
	} else if g != nil {
		g.encode(w, d)
	}
}

func (a *AxisDef) numbers() [7]*float32 {
	return [...]*float32{&a.Limit.Min, &a.Limit.Max, &a.Motor.MaxForce, &a.Motor.Speed, &a.Spring.Hertz, &a.Spring.Damping, &a.Spring.Target}
}

func (g *General) encode(w *wire.Writer, d *Def) {
	if d.Kind != SixAxis {
		w.F32(d.Ratio)
		w.Vec3(d.OverA)
		w.Vec3(d.OverB)
		w.U32(uint32(d.Reference))
		w.F32(g.phaseA)
		w.F32(g.phaseB)
	}
	for n := 0; n < Axes && d.Kind == SixAxis; n++ {
		w.Bool(g.axes[n].Free)
		w.Bool(g.axes[n].Limited)
		for _, v := range g.axes[n].numbers() {
			w.F32(*v)
		}
	}
	for n := range d.Kind.rows() {
		w.Vec3(vec(g.rows[n].spring, g.rows[n].motor, g.rows[n].limit))
	}
}

// rows returns how many a general kind has.
func (k Kind) rows() int {
	if k == SixAxis {
		return Axes
	}
	return 1
}

// decode reads the definition, and leaves the forces.
func (g *General) decode(r *wire.Reader, d *Def) {
	if *g = (General{}); d.Kind != SixAxis {
		d.Ratio, d.OverA, d.OverB = r.Finite(), r.Vec3(), r.Vec3()
		d.Reference, g.phaseA, g.phaseB = Reference(r.Below(int(otherX)+1)), r.Finite(), r.Finite()
		return
	}
	for n := range g.axes {
		a := &g.axes[n]
		a.Free, a.Limited, a.Spring.Rot = r.Bool(), r.Bool(), geom.Identity()
		for _, v := range a.numbers() {
			*v = r.Finite()
		}
	}
	if _, f := g.axes.Check(); f.Field != "" {
		r.Fail(f.damage())
	}
}

func (f Fault) damage() error {
	return fmt.Errorf("a joint's %s is %v: it %s", f.Field, f.Value, f.Rule)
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

// Decode reads what Encode wrote into j, and into g if the kind is general, or fails r. The caller then calls SetCenters.
func (j *Joint) Decode(r *wire.Reader, g *General) {
	*j = Joint{}
	d := &j.def
	kind := uint32(r.Below(int(ellipticalBall) + 1))
	if kind != ellipticalBall {
		d.Kind = Kind(kind)
	}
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
	if kind == ellipticalBall {
		d.ConeY = r.Finite()
	} else if d.Kind.IsGeneral() {
		g.decode(r, d)
	}
	if r.Err != nil {
		return
	}
	if f := d.Check(); f.Field != "" {
		r.Fail(f.damage())
		return
	}
	if j.bake(); d.Kind.IsGeneral() {
		g.Bake(j, &g.axes)
		for n := range d.Kind.rows() {
			g.rows[n].spring, g.rows[n].motor, g.rows[n].limit = r.Finite(), r.Finite(), r.Finite()
		}
	}
}
