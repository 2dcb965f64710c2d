package physics

import (
	"cmp"
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/state"
)

// Line is a segment in world space, for any renderer to draw.
type Line struct {
	_ struct{}

	From, To geom.Vec3
	Kind     LineKind
	// Body has the shape, or is the second body of the contact or joint.
	Body Body
}

// LineKind says what a Line shows, so that a renderer can choose its colour.
type LineKind uint8

const (
	// LineAwake outlines a part of a dynamic body that is awake.
	LineAwake LineKind = iota
	// LineAsleep outlines a part of a dynamic body that is asleep or out of bounds.
	LineAsleep
	// LineStatic outlines a part of a static body.
	LineStatic
	// LineKinematic outlines a part of a kinematic body.
	LineKinematic
	// LineSensor outlines a sensor.
	LineSensor
	// LineContact runs from a point of contact along its normal.
	LineContact
	// LineJoint runs from a centre of mass to a pivot, between two pivots, or along a joint's axis.
	LineJoint
	// LineLimit shows the range of a limit or the rim of a cone.
	LineLimit
)

// LineFilter chooses what DebugLines draws. The zero LineFilter draws everything.
type LineFilter struct {
	_ struct{}

	NoShapes, NoContacts, NoJoints bool
	// Within, unless it is zero, leaves out the parts, triangles, contacts and joints that are clear of it.
	Within geom.Bounds
	// Size is the length of normals and axes, in metres. Zero means 0.1.
	Size float32
}

// circleSides is the number of lines in a whole circle.
const circleSides = 16

// DebugLines appends to dst lines that show the shapes, then the contacts, then the joints. Disabled bodies have none.
func (w *World) DebugLines(filter LineFilter, dst []Line) ([]Line, error) {
	if err := w.rlock(); err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	if err := cmp.Or(
		check.Vector("LineFilter.Within.Min", filter.Within.Min, check.MaxFloat),
		check.Vector("LineFilter.Within.Max", filter.Within.Max, check.MaxFloat),
		check.Range("LineFilter.Size", filter.Size, 0, check.MaxCoordinate),
	); err != nil {
		return dst, err
	}
	// Nothing is as far out as this, and a box of this size can be turned without overflow.
	everywhere := geom.Bounds{}.Expand(10 * check.MaxCoordinate)
	within := cmp.Or(filter.Within, everywhere)
	p := pen{
		lines: dst, size: cmp.Or(filter.Size, 0.1),
		within: geom.Bounds{Min: within.Min.Max(everywhere.Min), Max: within.Max.Min(everywhere.Max)},
	}
	disabled := func(body int32) bool { return w.data.Bodies.Infos[body].Disabled }
	if !filter.NoShapes {
		for id := range w.data.Parts.Live.All {
			if part := &w.data.Parts.All[id]; !disabled(part.Body) {
				w.drawPart(&p, part)
			}
		}
		for id := range w.data.Vehicles.Bodies.All {
			if !disabled(id) {
				drawWheels(w, &p, id)
			}
		}
	}
	if !filter.NoContacts {
		for id := range w.data.Pairs.Touching.All {
			w.drawContacts(&p, id)
		}
	}
	if !filter.NoJoints {
		for id := range w.data.Joints.Edges.Live.All {
			if a, b := w.data.Joints.Edges.Bodies(id); !disabled(a) && !disabled(b) {
				w.drawJoint(&p, id)
			}
		}
	}
	return p.lines, nil
}

// pen appends lines of one kind and body.
type pen struct {
	lines  []Line
	within geom.Bounds
	size   float32
	kind   LineKind
	body   Body
}

func (p *pen) line(from, to geom.Vec3) {
	p.lines = append(p.lines, Line{From: from, To: to, Kind: p.kind, Body: p.body})
}

// arc draws center + x·cos θ + y·sin θ between two angles, and returns its ends.
func (p *pen) arc(center, x, y geom.Vec3, from, to float32) (first, last geom.Vec3) {
	sides := max(int(float32((to-from)*(circleSides/(2*math.Pi)))+0.99), 1)
	for i := range sides + 1 {
		sin, cos := geom.SinCos(from + (to-from)*float32(i)/float32(sides))
		next := center.AddScaled(x, cos).AddScaled(y, sin)
		if i == 0 {
			first = next
		} else {
			p.line(last, next)
		}
		last = next
	}
	return first, last
}

func (w *World) drawPart(p *pen, part *state.Part) {
	p.body = w.bodyHandle(part.Body)
	switch kind := w.data.Bodies.Infos[part.Body].Kind; {
	case part.Sensor:
		p.kind = LineSensor
	case kind == state.Static:
		p.kind = LineStatic
	case kind == state.Kinematic:
		p.kind = LineKinematic
	case w.data.Bodies.Awake.Has(part.Body):
		p.kind = LineAwake
	default:
		p.kind = LineAsleep
	}
	s, pose := w.data.Shapes.At(part.Shape), w.data.PoseOf(part)
	if s.Convex() != nil {
		if s.Convex().BoundsAt(&pose).Overlaps(p.within) {
			p.convex(s.Convex(), pose)
		}
		return
	}
	middle, half := p.within.Min.Lerp(p.within.Max, 0.5), p.within.Max.Sub(p.within.Min).Scale(0.5)
	x, y, z := pose.Rot.Axes()
	middle, half = pose.Unapply(middle), geom.Vec3{X: x.Abs().Dot(half), Y: y.Abs().Dot(half), Z: z.Abs().Dot(half)}
	s.Mesh().Visit(geom.Bounds{Min: middle.Sub(half), Max: middle.Add(half)}, func(_ int32, corners [3]geom.Vec3) bool {
		a, b, c := pose.Apply(corners[0]), pose.Apply(corners[1]), pose.Apply(corners[2])
		if p.within.Overlaps(geom.Bounds{Min: a.Min(b).Min(c), Max: a.Max(b).Max(c)}) {
			p.line(a, b)
			p.line(b, c)
			p.line(c, a)
		}
		return true
	})
}

// revolved draws the circles at the ends of the side, and four lines from pole to pole.
func (p *pen) revolved(profile *shape.Profile, pose geom.Transform) {
	x, y, z := pose.Rot.Axes()
	for end := range profile.Ends {
		if rim := profile.OnSide(end, geom.Vec3{X: 1}); rim.X > 0 {
			p.arc(pose.Pos.AddScaled(y, rim.Y), x.Scale(rim.X), z.Scale(rim.X), 0, 2*math.Pi)
		}
	}
	for _, out := range [...]geom.Vec3{x, z, x.Neg(), z.Neg()} {
		outline := profile.Outline()
		for i, to := range outline[1:] {
			if from := outline[i]; from != to {
				p.line(pose.Pos.AddScaled(y, from.Y).AddScaled(out, from.X), pose.Pos.AddScaled(y, to.Y).AddScaled(out, to.X))
			}
		}
	}
}

func (p *pen) convex(c *shape.Convex, pose geom.Transform) {
	if c.Kind == shape.Revolved {
		p.revolved(c.Profile, pose)
		return
	}
	if c.Kind != shape.Sphere && c.Kind != shape.Capsule {
		for _, e := range c.Edges {
			p.line(pose.Apply(c.Points[e.From]), pose.Apply(c.Points[e.To]))
		}
		return
	}
	// The axes turn with the body, so that its rolling shows.
	from, to := c.Points[0], c.Points[len(c.Points)-1]
	x, y, z := pose.Rot.Mul(geom.Arc(geom.Vec3{Z: 1}, to.Sub(from))).Axes()
	x, y, z = x.Scale(c.Radius), y.Scale(c.Radius), z.Scale(c.Radius)
	long := from != to
	from, to = pose.Apply(from), pose.Apply(to)
	p.arc(from, x, y, 0, 2*math.Pi)
	if long {
		p.arc(to, x, y, 0, 2*math.Pi)
	}
	for _, side := range [...]geom.Vec3{x, y} {
		a, b := p.arc(from, side, z.Neg(), 0, math.Pi)
		c, d := p.arc(to, side, z, 0, math.Pi)
		if long {
			p.line(a, c)
			p.line(b, d)
		}
	}
}

func (w *World) drawContacts(p *pen, pair int32) {
	p.kind, p.body = LineContact, w.bodyHandle(w.data.Parts.All[w.data.Pairs.Infos[pair].PartB].Body)
	w.visitPoints(pair, func(c Contact) {
		if p.within.Overlaps(geom.Bounds{Min: c.Pos, Max: c.Pos}) {
			p.line(c.Pos, c.Pos.AddScaled(c.Normal, p.size))
		}
	})
}

func (w *World) drawJoint(p *pen, id int32) {
	s, def := w.jointState(id), w.data.Joints.All[id].Def()
	a, b := s.FrameA.Pos, s.FrameB.Pos
	if !p.within.Overlaps(geom.Bounds{Min: a.Min(b), Max: a.Max(b)}) {
		return
	}
	p.kind, p.body = LineJoint, s.B
	for _, end := range [...]struct {
		body  int32
		pivot geom.Vec3
	}{{s.A.index, a}, {s.B.index, b}} {
		// The centre of the ground is no place to draw from.
		if w.data.Bodies.Infos[end.body].Kind != state.Static {
			p.line(w.data.Bodies.States[end.body].Center, end.pivot)
		}
	}
	if s.Kind == JointPulley {
		p.line(a, def.OverA)
		p.line(def.OverA, def.OverB)
		p.line(def.OverB, b)
		return
	}
	p.line(a, b)
	x, y, z := s.FrameA.Rot.Axes()
	if s.Kind == JointDistance {
		z = b.Sub(a).Normalize()
	} else {
		hand, _, axis := s.FrameB.Rot.Axes()
		p.line(b, b.AddScaled(axis, p.size))
		p.line(b, b.AddScaled(hand, p.size))
	}

	p.kind = LineLimit
	switch {
	case s.Kind == JointSixAxis:
		axes := [...]geom.Vec3{x, y, z}
		for n, axis := range w.data.Joints.Generals.Of(id).Axes() {
			if axis.Limited && n < len(axes) {
				p.line(a.AddScaled(axes[n], axis.Limit.Min), a.AddScaled(axes[n], axis.Limit.Max))
			} else if axis.Limited {
				p.sector(a, axes[(n+1)%3], axes[(n+2)%3], axis.Limit.Min, axis.Limit.Max)
			}
		}
	case !def.Limited || s.Kind == JointGear || s.Kind == JointRack:
	case s.Kind == JointSlider || s.Kind == JointDistance:
		p.line(a.AddScaled(z, def.Limit.Min), a.AddScaled(z, def.Limit.Max))
	default:
		p.sector(a, x, y, def.Limit.Min, def.Limit.Max)
	}
	if def.ConeY > 0 {
		p.ellipticalCone(s.FrameA, def.Cone, def.ConeY)
	} else if def.Cone > 0 {
		sin, cos := geom.SinCos(def.Cone)
		center, x, y := a.AddScaled(z, p.size*cos), x.Scale(p.size*sin), y.Scale(p.size*sin)
		p.arc(center, x, y, 0, 2*math.Pi)
		for _, out := range [...]geom.Vec3{x, y, x.Neg(), y.Neg()} {
			p.line(a, center.Add(out))
		}
	}
}

// sector draws a range of angles from the unit vector x towards y.
func (p *pen) sector(center, x, y geom.Vec3, from, to float32) {
	first, last := p.arc(center, x.Scale(p.size), y.Scale(p.size), from, to)
	p.line(center, first)
	p.line(center, last)
}

// ellipticalCone draws where the z axis of a frame can swing to.
func (p *pen) ellipticalCone(frame geom.Transform, aboutX, aboutY float32) {
	const sides = 24
	var last geom.Vec3
	for i := range sides + 1 {
		sin, cos := geom.SinCos(float32(i) * (2 * math.Pi / sides))
		swing := geom.Vec3{X: aboutX * cos, Y: aboutY * sin}
		tip := frame.Apply(geom.AxisAngle(swing, swing.Len()).Rotate(geom.Vec3{Z: p.size}))
		if i > 0 {
			p.line(last, tip)
		}
		if last = tip; i%(sides/4) == 1 {
			p.line(frame.Pos, tip)
		}
	}
}
