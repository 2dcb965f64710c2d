package vehicle

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/wheel"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
	"github.com/slate/slate/physics/internal/vicinity"
)

// A wheel is swept down its suspension where the step is about to take it. Its length now is known from the last
// step, so the solver is given the ground as a chord between the two. A tangent alone would take the edge
// of a kerb for a ramp as long as the step's travel, and launch a fast vehicle.

// car is one vehicle while it is prepared.
type car struct {
	*Stage
	near vicinity.Set

	v       *state.Listed
	rig     *wheel.Rig
	wheels  []wheel.Wheel
	chassis *body.State
	mass    float32

	// As they will be after the step.
	center geom.Vec3
	frame  geom.Transform // the chassis's origin, with the vehicle's axes
	axes   shape.Basis

	speed    float32 // forward, over the ground
	touching int
}

// ahead returns where a body will be after the step, if nothing changes its velocity.
func (s *Stage) ahead(b *body.State) (center geom.Vec3, rot geom.Quat) {
	if b.Vel.Ang == (geom.Vec3{}) {
		return b.Center.AddScaled(b.Vel.Lin, s.dt), b.Rot
	}
	return b.Center.AddScaled(b.Vel.Lin, s.dt), b.Rot.Integrate(b.Vel.Ang, s.dt)
}

func (c *car) begin(id int32) {
	c.v, c.rig, c.chassis, c.mass = c.Vehicles.Of(id), c.Stage.rig(id), &c.Bodies.States[id], c.Bodies.Infos[id].Mass.Total
	c.wheels = c.Step.Wheels[c.rig.First:c.rig.End]
	center, rot := c.ahead(c.chassis)
	c.center, c.frame = center, geom.Transform{Pos: center.Sub(rot.Rotate(c.chassis.LocalCenter)), Rot: rot.Mul(c.v.Def.Axes)}
	c.axes.Set(c.frame.Rot)
	sprung, i := c.mass/float32(len(c.wheels)), 0
	c.speed, c.touching = Speed(c.Data, id)
	for number, w := range c.Vehicles.WheelsOf(c.v) {
		d, omega := &w.Def, float32(2*math.Pi*w.Def.Hertz)
		stiffness := float32(sprung * omega * omega)
		c.wheels[i] = wheel.Wheel{
			Number: number, Partner: d.Partner, Length: w.Length, Spin: w.Spin, Angle: w.Angle, Forces: w.Forces,
			SlipAlong: w.SlipAlong, SlipAcross: w.SlipAcross, Rolling: w.Rolling,
			Radius: d.Radius, Travel: d.Travel, Inertia: d.Inertia, Stiffness: stiffness, Damping: 2 * d.Damping * sprung * omega,
			AntiRoll: d.AntiRoll * stiffness, Lock: d.Lock, Resistance: d.RollingResistance * d.Radius, AlongCurve: d.Along, AcrossCurve: d.Across,
		}
		i++
	}
}

// hub returns a wheel's highest place, in the vehicle's axes.
func (c *car) hub(w *state.Wheel) geom.Vec3 {
	if c.v.Def.Axes == geom.Identity() {
		return w.Def.Pos
	}
	return c.v.Def.Axes.Unrotate(w.Def.Pos)
}

// findGrounds sweeps the wheels, and reports whether any has come onto another body or left its own.
func (c *car) findGrounds() (changed bool) {
	// What the step would take a wheel through is still found.
	above := lanes.Max(-c.chassis.Vel.Lin.Dot(c.axes.Y)*c.dt, 0)
	var box geom.Bounds
	for i := range c.wheels {
		w := &c.Vehicles.Wheels[c.wheels[i].Number]
		hub, reach := c.hub(w), w.Def.Radius+float32(0.5*w.Def.Width)
		own := geom.Bounds{Min: hub.Sub(geom.Vec3{X: reach, Y: w.Def.Travel + w.Def.Radius, Z: reach}), Max: hub.Add(geom.Vec3{X: reach, Y: above, Z: reach})}
		if i == 0 {
			box = own
		}
		box = box.Union(own)
	}
	c.near.SetFrame(c.frame)
	parts := c.near.Search(box, c.rig.Body, c.Parts.All[c.Bodies.Infos[c.rig.Body].FirstPart].Filter)
	for i := range c.wheels {
		row := &c.wheels[i]
		w, ground := &c.Vehicles.Wheels[row.Number], &c.grounds[int(c.rig.First)+i]
		if hit := c.sweep(w, parts, above); hit.part != 0 {
			*ground = c.touch(row, w, &hit)
		} else {
			*ground, row.Length, row.Forces, row.SlipAlong, row.SlipAcross = state.Touch{}, w.Def.Travel, wheel.Forces{Lock: row.Forces.Lock}, 0, 0
		}
		if ground.Body == w.Ground.Body && (row.Ground == 0 || c.Bodies.Awake.Has(row.Ground)) {
			w.Ground = *ground
		} else {
			changed = true
		}
	}
	return changed
}

// hit is where a wheel rests, in its own frame: that of its highest place, steered.
type hit struct {
	vicinity.Rest
	tilt           float32 // the normal's part along the axle
	part, triangle int32
}

func (c *car) sweep(w *state.Wheel, parts []int32, above float32) (best hit) {
	frame := geom.Transform{Pos: c.frame.Pos.Add(c.axes.Rotate(c.hub(w))), Rot: c.frame.Rot}
	if w.Steer != 0 {
		sin, cos := geom.SinCos(0.5 * w.Steer)
		frame.Rot = frame.Rot.Mul(geom.Quat{Y: -sin, W: cos})
	}
	c.near.SetFrame(frame)
	disc := vicinity.Disc{Radius: w.Def.Radius, HalfWidth: 0.5 * w.Def.Width}
	box := geom.Bounds{Min: geom.Vec3{X: -disc.HalfWidth, Y: -w.Def.Travel - disc.Radius, Z: -disc.Radius}, Max: geom.Vec3{X: disc.HalfWidth, Y: above, Z: disc.Radius}}
	best.Height = -w.Def.Travel
	consider := func(h hit) {
		if h.Height > best.Height && h.Height-float32(h.Y*disc.Radius) <= above {
			best = h
		}
	}
	for _, part := range parts {
		id := c.Parts.All[part].Body
		if c.Characters.Bodies.Has(id) {
			continue
		}
		c.near.Empty()
		center, rot := c.ahead(&c.Bodies.States[id])
		o := c.near.Add(part, center, rot, box)
		if o == nil {
			continue
		}
		if o.Radius > 0 {
			consider(hit{Rest: disc.DropOnRod(o), part: part})
		}
		triangles := c.near.Triangles(o)
		// Faces come first, since they rule out the costly edges of most triangles.
		for i := range triangles {
			t := &triangles[i]
			if t.Slack = vicinity.Miss; t.Normal.Y < tolerance.WheelUpward {
				continue
			}
			if rest, within := disc.DropOnPlane(t); within {
				consider(hit{rest, t.Normal.X, part, t.Number})
			} else {
				t.Slack = rest.Height
			}
		}
		for i := range triangles {
			if t := &triangles[i]; t.Slack > best.Height {
				consider(hit{disc.DropOnEdges(t), t.Normal.X, part, t.Number})
			}
		}
	}
	return best
}

// touch fills in the rows of the wheel that was last swept. The forces act in its middle plane, since the rim that
// really bears it changes sides with the least tilt.
func (c *car) touch(row *wheel.Wheel, w *state.Wheel, h *hit) state.Touch {
	basis, part := &c.near.Basis, &c.Parts.All[h.part]
	ground, info := &c.Bodies.States[part.Body], &c.Bodies.Infos[part.Body]
	pos := c.near.Frame.Pos.Add(basis.Rotate(geom.Vec3{Y: h.Height - float32(h.Y*row.Radius), Z: -h.Z * row.Radius}))
	inPlane := geom.Sqrt(lanes.Max(1-float32(h.tilt*h.tilt), 0))
	local := geom.Vec3{X: h.tilt, Y: lanes.Max(h.Y*inPlane, tolerance.WheelUpward), Z: h.Z * inPlane}.Normalize()
	normal := basis.Rotate(local)
	row.Touches, row.Stretch = true, 1/local.Y
	row.Arm, row.GroundArm = pos.Sub(c.center), pos.Sub(ground.Center.AddScaled(ground.Vel.Lin, c.dt))

	// The solver keeps the axes fixed, so they are those of the middle of the step.
	back := float32(-0.5 * c.dt * c.chassis.Vel.Ang.Dot(normal))
	axle := basis.X.AddScaled(normal.Cross(basis.X), back)
	row.Arm = row.Arm.AddScaled(normal.Cross(row.Arm), back)
	row.Normal.Dir, row.Along.Dir = normal, axle.Cross(normal).Normalize()
	row.Across.Dir = normal.Cross(row.Along.Dir)

	touch := state.Touch{Body: c.Bodies.Handle(part.Body), Part: part.Index, Triangle: h.triangle, Pos: pos, Normal: normal}
	groundVel, offset := ground.Vel.Lin.Add(ground.Vel.Ang.Cross(row.GroundArm)), c.BeltAt(&touch)
	if info.Kind == state.Dynamic {
		row.Ground, row.GroundShare = part.Body, lanes.Min(tolerance.MaxWheelLoadRatio*info.Mass.Total/c.mass, 1)
	} else {
		offset = offset.Add(groundVel)
	}
	row.Normal.Offset, row.Along.Offset, row.Across.Offset = offset.Dot(normal), offset.Dot(row.Along.Dir), offset.Dot(row.Across.Dir)
	friction := c.MaterialOf(part, h.triangle).Friction
	for _, curve := range [...]*wheel.Curve{&row.AlongCurve, &row.AcrossCurve} {
		curve.Peak, curve.Slide = curve.Peak*friction, curve.Slide*friction
	}

	rate := float32(c.chassis.Vel.Lin.Add(c.chassis.Vel.Ang.Cross(row.Arm)).Sub(groundVel).Dot(normal) * row.Stretch)
	if w.Ground.Body.Index != 0 {
		row.Swell = (-h.Height-row.Length)/c.dt - rate
	} else {
		row.Length = -h.Height - float32(lanes.Min(rate, 0)*c.dt)
		row.Swell = -lanes.Max(rate, 0)
	}
	return touch
}
