package level

import (
	"cmp"
	"math"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/gltf"
	"github.com/slate/slate/physics"
)

// A drive pushes a joint's coordinate with stiffness·(position − x) + damping·(velocity − ẋ), up to maxForce.
type drive struct {
	stiffness, damping, position, velocity, maxForce float32
	// acceleration means that the sum is one, and not a force.
	acceleration bool
}

func (e *extension) readDrives(label string, chain []joint, list gltf.Value) {
	for i, v := range list.Items() {
		const most = 6 // one for each axis
		if i == most {
			list.Failf("has more than %d drives", most)
		}
		d := &drive{
			stiffness: nonNegative(v.Field("stiffness"), 0), damping: nonNegative(v.Field("damping"), 0),
			position: v.Field("positionTarget").Float(0), velocity: v.Field("velocityTarget").Float(0),
			maxForce: nonNegative(v.Field("maxForce"), math.MaxFloat32), acceleration: v.Field("mode").Text() == "acceleration",
		}
		kind := map[string]physics.JointKind{"linear": physics.JointSlider, "angular": physics.JointHinge}[v.Field("type").Text()]
		on := slices.IndexFunc(chain, func(j joint) bool { return j.def.Kind == kind && j.axis == v.Field("axis").Int(0) })
		switch {
		case d.stiffness == 0 && d.damping == 0:
			continue
		case kind == physics.JointBall || on < 0 || chain[on].drive != nil:
			e.warnf("%s has a drive that is not along a slider or about a hinge, which is left out", label)
			continue
		case d.isMotor():
			e.warnf("%s has a drive with a target speed, which is replaced by a motor with the force that it has at rest", label)
		case v.Field("maxForce").Exists():
			e.warnf("%s has a spring whose maxForce is left out", label)
		}
		chain[on].drive = d
	}
}

func (d *drive) isMotor() bool { return d.velocity != 0 && d.damping > 0 }

// apply sets a joint's motor or spring, given the mass or moment that its coordinate has.
func (d drive) apply(def *physics.JointDef, mass float32) {
	if !d.acceleration {
		d.stiffness, d.damping = d.stiffness/mass, d.damping/mass
	}
	if d.isMotor() {
		def.Motor = physics.JointMotor{Speed: d.velocity, MaxForce: min(d.damping*mass*max(d.velocity, -d.velocity), d.maxForce)}
		return
	}
	const (
		leastOmega = 1e-2 // rad/s: a spring so weak that only its damping is felt
		most       = 1e6  // that physics takes for a frequency or a ratio
	)
	omega := max(geom.Sqrt(d.stiffness), leastOmega)
	def.Spring = physics.JointSpring{Hertz: min(omega/(2*math.Pi), most), Damping: min(d.damping/(2*omega), most), Target: d.position}
}

func (in *Instance) addJoint(j *joint, scale float32) error {
	def := j.def
	def.FrameA.Pos, def.FrameB.Pos = def.FrameA.Pos.Scale(scale), def.FrameB.Pos.Scale(scale)
	linear := def.Kind == physics.JointSlider || def.Kind == physics.JointDistance
	if linear && def.Limit != nil {
		def.Limit = &physics.JointLimit{Min: max(def.Limit.Min*scale, free.min), Max: min(def.Limit.Max*scale, free.max)}
	}
	if j.drive != nil {
		a, errA := in.mobility(j.a, def.FrameA, linear)
		b, errB := in.mobility(j.b, def.FrameB, linear)
		if err := cmp.Or(errA, errB); err != nil {
			return err
		}
		j.drive.scaled(scale, linear).apply(&def, 1/cmp.Or(a+b, 1))
	}
	handle, err := in.world.AddJoint(in.Bodies[j.a], in.Bodies[j.b], def)
	in.Joints = append(in.Joints, handle)
	return err
}

// scaled returns the drive that moves a scaled level as d moves the original.
func (d drive) scaled(scale float32, linear bool) drive {
	growth := scale * scale * scale // of the mass or moment
	if linear {
		d.position, d.velocity, d.maxForce = d.position*scale, d.velocity*scale, d.maxForce*scale
	} else {
		growth *= scale * scale
	}
	if d.maxForce = min(d.maxForce*growth, math.MaxFloat32); !d.acceleration {
		d.stiffness, d.damping = d.stiffness*growth, d.damping*growth
	}
	return d
}

// mobility returns the inverse of a body's mass, or of its moment about the z axis of a frame on it.
func (in *Instance) mobility(body int, frame geom.Transform, linear bool) (float32, error) {
	m, err := in.world.Mass(in.Bodies[body])
	switch {
	case err != nil || in.level.bodies[body].kind != physics.Dynamic:
		return 0, err
	case linear:
		return 1 / m.Total, nil
	}
	axis := frame.Rot.Rotate(identity.Z)
	principal := m.Axes.Unrotate(axis)
	return 1 / (principal.Mul(principal).Dot(m.Moments) + float32(m.Total*m.Center.Sub(frame.Pos).Cross(axis).LenSq())), nil
}
