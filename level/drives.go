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

// drives has those along three axes, and then those about them.
type drives [6]*drive

// readDrives returns those that act on an axis that the limits leave open.
func (e *extension) readDrives(label string, f *freedoms, list gltf.Value) (all drives) {
	for i, v := range list.Items() {
		if i == len(all) {
			list.Failf("has more than %d drives", len(all))
		}
		d := &drive{
			stiffness: nonNegative(v.Field("stiffness"), 0), damping: nonNegative(v.Field("damping"), 0),
			position: v.Field("positionTarget").Float(0), velocity: v.Field("velocityTarget").Float(0),
			maxForce: nonNegative(v.Field("maxForce"), math.MaxFloat32), acceleration: v.Field("mode").Text() == "acceleration",
		}
		first, known := map[string]int{"linear": 0, "angular": 3}[v.Field("type").Text()]
		axis, spans := v.Field("axis").Int(0), slices.Concat(f.linear[:], f.angular[:])
		switch {
		case d.stiffness == 0 && d.damping == 0:
			continue
		case !known || axis < 0 || axis > 2 || spans[first+axis].locked() || all[first+axis] != nil:
			e.warnf("%s has a drive on an axis that is locked, unknown or driven already, which is left out", label)
			continue
		case d.isMotor():
			e.warnf("%s has a drive with a target speed, which is replaced by a motor with the force that it has at rest", label)
		case v.Field("maxForce").Exists():
			e.warnf("%s has a spring whose maxForce is left out", label)
		}
		all[first+axis] = d
	}
	return all
}

func (d *drive) isMotor() bool { return d.velocity != 0 && d.damping > 0 }

// apply sets an axis's motor or spring, given the mass or moment that it has.
func (d drive) apply(axis *physics.JointAxis, mass float32) {
	if !d.acceleration {
		d.stiffness, d.damping = d.stiffness/mass, d.damping/mass
	}
	if d.isMotor() {
		axis.Motor = physics.JointMotor{Speed: d.velocity, MaxForce: min(d.damping*mass*max(d.velocity, -d.velocity), d.maxForce)}
		return
	}
	const (
		leastOmega = 1e-2 // rad/s: a spring so weak that only its damping is felt
		most       = 1e6  // that physics takes for a frequency or a ratio
	)
	omega := max(geom.Sqrt(d.stiffness), leastOmega)
	axis.Spring = physics.JointSpring{Hertz: min(omega/(2*math.Pi), most), Damping: min(d.damping/(2*omega), most), Target: d.position}
}

func (in *Instance) addJoint(j *joint, scale float32) error {
	def := j.def
	def.FrameA.Pos, def.FrameB.Pos = def.FrameA.Pos.Scale(scale), def.FrameB.Pos.Scale(scale)
	if def.Kind == physics.JointSlider || def.Kind == physics.JointDistance {
		def.Limit = scaleTravel(def.Limit, scale)
	}
	var axes physics.JointAxes
	if def.Axes != nil {
		axes, def.Axes = *def.Axes, &axes
	}
	for i, d := range j.drives {
		if i < 3 {
			axes[i].Limit = scaleTravel(axes[i].Limit, scale)
		}
		if d == nil {
			continue
		}
		a, errA := in.mobility(j.a, def.FrameA, i)
		b, errB := in.mobility(j.b, def.FrameB, i)
		if err := cmp.Or(errA, errB); err != nil {
			return err
		}
		if d.scaled(scale, i < 3).apply(&axes[i], 1/cmp.Or(a+b, 1)); def.Axes == nil {
			def.Motor, def.Spring = axes[i].Motor, axes[i].Spring
		}
	}
	handle, err := in.world.AddJoint(in.Bodies[j.a], in.Bodies[j.b], def)
	in.Joints = append(in.Joints, handle)
	return err
}

func scaleTravel(limit *physics.JointLimit, scale float32) *physics.JointLimit {
	if limit == nil {
		return nil
	}
	return &physics.JointLimit{Min: max(limit.Min*scale, free.min), Max: min(limit.Max*scale, free.max)}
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

// mobility returns the inverse of a body's mass, or of its moment about an axis of a frame on it.
func (in *Instance) mobility(body int, frame geom.Transform, freedom int) (float32, error) {
	m, err := in.world.Mass(in.Bodies[body])
	switch {
	case err != nil || in.level.bodies[body].kind != physics.Dynamic:
		return 0, err
	case freedom < 3:
		return 1 / m.Total, nil
	}
	axis := frame.Rot.Rotate(unitAxes[freedom-3])
	principal := m.Axes.Unrotate(axis)
	return 1 / (principal.Mul(principal).Dot(m.Moments) + float32(m.Total*m.Center.Sub(frame.Pos).Cross(axis).LenSq())), nil
}
