package character

import (
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
	"github.com/slate/slate/physics/internal/vicinity"
)

// surroundings is what is near a character during one move. All is in the character's frame, with its
// origin at the feet before the move and y up. A position is that of the feet.
type surroundings struct {
	vicinity.Set
	data    *state.Data
	self    *state.Character
	body    int32
	filter  state.Filter
	dt      float32
	stepped bool // the world has just been stepped, so awake bodies have moved
	easing  bool // any obstacle may overlap the character at the start

	radius    float32 // with the skin
	low, span float32 // the height of the lower centre, and from there to the upper
	step      float32 // the highest that it climbs
	tolerance float32 // of an overlap

	motions arena.List[motion] // for each obstacle
	covered geom.Bounds        // the positions for which the set is complete
	left    float32            // the share of the step that is still to come

	from       geom.Vec3 // where the stride began,
	leftBefore float32   // and left as it was then
}

// motion is how an obstacle takes part in the move.
type motion struct {
	move                geom.Vec3 // in the step, near the character. The set has its pose after the step
	slack               float32   // overlap that is allowed with a rod, or with exit; triangles have their own
	exit                plane     // the face by which to leave a polytope that holds the axis, if there is a normal
	kind                state.Kind
	character, yielding bool // it is one; it is being pushed along, and so is no step
}

// A contact is the nearest or deepest point of an obstacle.
type contact struct {
	part, triangle int32
	pos, normal    geom.Vec3
	move           geom.Vec3 // the obstacle's
	depth          float32
}

func (s *surroundings) cover(from, to geom.Vec3, spare float32) {
	s.covered = geom.Bounds{Min: from.Min(to), Max: from.Max(to)}.Expand(spare)
	// The feet may go up or down by a step and a slope, with ground a radius further down.
	drop := s.step + s.step + s.radius
	box := geom.Bounds{
		Min: s.covered.Min.Sub(geom.Vec3{X: s.radius, Y: drop, Z: s.radius}),
		Max: s.covered.Max.Add(geom.Vec3{X: s.radius, Y: s.low + s.span + s.radius + s.step, Z: s.radius}),
	}
	s.covered.Min.Y, s.covered.Max.Y = s.covered.Min.Y-s.step, s.covered.Max.Y+s.step
	s.motions.Truncate(0)
	for _, part := range s.Search(box, s.body, s.filter) {
		s.add(part, box)
	}
}

// ensure makes the set complete for a position.
func (s *surroundings) ensure(x geom.Vec3) {
	if !s.covered.Contains(geom.Bounds{Min: x, Max: x}) {
		s.cover(x, x, s.radius)
	}
}

func (s *surroundings) add(part int32, box geom.Bounds) {
	id := s.Parts.All[part].Body
	b, info := &s.Bodies.States[id], &s.Bodies.Infos[id]
	m, center := motion{kind: info.Kind, character: s.data.Characters.Bodies.Has(id) && info.Kind == state.Kinematic}, b.Center
	if s.stepped && s.Bodies.Awake.Has(id) {
		if m.character {
			center = b.WasCenter // characters move at once, each among the others' old places
		} else {
			m.move = s.carried(id, geom.Vec3{Y: s.low})
			box = box.Union(geom.Bounds{Min: box.Min.Add(m.move), Max: box.Max.Add(m.move)})
		}
	}
	o := s.Add(part, center, b.Rot, box)
	if o == nil {
		return
	}
	if s.easing || m.character || m.kind == state.Dynamic {
		s.allowOverlap(o, &m, m.move, float32(tolerance.EaseSpeed*s.dt))
	}
	if m.character && m.slack == 0 {
		// Two that approach each other share the gap.
		if c := s.nearRod(o, geom.Vec3{}); c.depth < 0 && s.stepped && s.Basis.Unrotate(b.Vel.Lin).Dot(c.normal) > 0 {
			m.slack = float32(0.5 * c.depth)
		}
	}
	if m.kind == state.Dynamic && s.self.Ground.Body.Index != id {
		own := s.Basis.Unrotate(s.Bodies.States[s.body].Vel.Lin).Scale(s.dt)
		m.yielding = level(m.move).Dot(own) > 0.2*level(own).LenSq() && b.MaxInvMass()*s.self.Def.Mass > 1
	}
	s.motions.Append(m)
}

// carried returns how far the last step moved a point that is fixed to an awake body.
func (s *surroundings) carried(id int32, point geom.Vec3) geom.Vec3 {
	b := &s.Bodies.States[id]
	move := b.Center.Sub(b.WasCenter)
	if b.Rot != b.WasRot {
		arm := s.Frame.Pos.Sub(b.WasCenter).Add(s.Basis.Rotate(point))
		move = move.Add(b.Rot.Rotate(b.WasRot.Unrotate(arm)).Sub(arm))
	}
	return s.Basis.Unrotate(move)
}

// allowOverlap lets the capsule overlap an obstacle by as much as it does at x, less ease.
func (s *surroundings) allowOverlap(o *vicinity.Obstacle, m *motion, x geom.Vec3, ease float32) {
	if o.Radius > 0 {
		m.slack = lanes.Max(s.nearRod(o, x).depth-ease, 0)
		return
	}
	if convex := s.ShapeOf(&s.Parts.All[o.Part]).Convex(); convex != nil {
		if m.exit = s.exitFrom(convex, &o.Pose, x); m.exit.normal != (geom.Vec3{}) {
			m.slack = lanes.Max(s.depthIn(&m.exit, x)-ease, 0)
			return
		}
	}
	triangles := s.Triangles(o)
	for i := range triangles {
		c, _ := s.nearTriangle(&triangles[i], x, 0)
		triangles[i].Slack = lanes.Max(c.depth-ease, 0)
	}
}

// depthIn returns how far the capsule at x reaches behind a plane.
func (s *surroundings) depthIn(p *plane, x geom.Vec3) float32 {
	return s.radius + p.offset - p.normal.Dot(s.lowerCenter(x)) - lanes.Min(float32(p.normal.Y*s.span), 0)
}

func (s *surroundings) lowerCenter(x geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: x.X, Y: x.Y + s.low, Z: x.Z}
}

// exitFrom returns the face of least depth of a convex shape that the axis passes through at x, and otherwise the zero plane.
func (s *surroundings) exitFrom(c *shape.Convex, pose *geom.Transform, x geom.Vec3) (exit plane) {
	from, run := pose.Unapply(s.lowerCenter(x)), pose.Rot.Unrotate(geom.Vec3{Y: s.span})
	enter, leave, least, best := float32(0), float32(1), float32(-vicinity.Miss), 0
	faces := c.Faces
	if c.Kind == shape.Revolved {
		tangents := c.TangentsNear(from, run)
		faces = tangents[:]
	}
	for i := range faces {
		f := &faces[i]
		over, rise := f.Normal.Dot(from)-f.Offset, f.Normal.Dot(run)
		switch {
		case over > 0 && over+rise > 0:
			return plane{}
		case over > 0:
			enter = lanes.Max(-over/rise, enter)
		case over+rise > 0:
			leave = lanes.Min(-over/rise, leave)
		}
		// The way down usually leads into the floor.
		if depth := -over - float32(2*lanes.Min(rise, 0)); depth < least {
			least, best = depth, i
		}
	}
	if enter > leave {
		return plane{}
	}
	normal := pose.Rot.Rotate(faces[best].Normal)
	return plane{normal, faces[best].Offset + normal.Dot(pose.Pos)}
}

// nearRod returns the contact of the capsule at x with a rod, however far.
func (s *surroundings) nearRod(o *vicinity.Obstacle, x geom.Vec3) contact {
	from, axis := s.lowerCenter(x), geom.Vec3{Y: s.span}
	u, v := collide.NearestOnSegments(from, axis, o.From, o.Run)
	onRod := o.From.AddScaled(o.Run, v)
	apart := from.AddScaled(axis, u).Sub(onRod)
	distance, normal := apart.Len(), apart.Normalize()
	if distance < 1e-5 {
		// Two characters in one place must choose opposite ways, and a heap of them many.
		sin, cos := geom.SinCos(float32((o.Body + s.body) & 1023))
		if normal = (geom.Vec3{X: cos, Z: sin}); o.Body < s.body {
			normal = normal.Neg()
		}
	}
	return contact{pos: onRod.AddScaled(normal, o.Radius), normal: normal, depth: s.radius + o.Radius - distance}
}

// nearTriangle returns the contact of the capsule at x with the front of a triangle, if that is deeper than least.
func (s *surroundings) nearTriangle(t *vicinity.Triangle, x geom.Vec3, least float32) (c contact, ok bool) {
	from, n, reach := s.lowerCenter(x), t.Normal, s.radius-least
	over, rise := from.Sub(t.Corners[0]).Dot(n), float32(n.Y*s.span)
	lowest, highest := lanes.Min(over, over+rise), lanes.Max(over, over+rise)
	if lowest >= reach || highest < -s.tolerance {
		return contact{}, false
	}
	// The face is met, if at all, by the point of the axis that is nearest to its plane.
	near, axis := from, geom.Vec3{Y: s.span}
	if lowest < 0 && highest > 0 {
		near.Y -= over / n.Y
	} else if rise < 0 {
		near.Y += s.span
	}
	inside, a := true, t.Corners[2]
	for _, b := range &t.Corners {
		run := b.Sub(a)
		out := run.Cross(n)
		if beyond := out.Dot(near.Sub(a)); beyond > 0 {
			inside = false
			if beyond = lanes.Min(out.Dot(from.Sub(a)), out.Dot(from.Add(axis).Sub(a))); beyond > 0 && beyond*beyond > reach*reach*out.LenSq() {
				return contact{}, false
			}
		}
		a = b
	}
	if inside {
		if lowest+highest < 0 {
			return contact{}, false // the capsule is mostly behind it
		}
		return contact{triangle: t.Number, pos: near.AddScaled(n, -lanes.Max(lowest, 0)), normal: n, depth: s.radius - lowest}, true
	}
	bestSq := float32(reach * lanes.Abs(reach))
	for _, b := range &t.Corners {
		u, v := collide.NearestOnSegments(from, axis, a, b.Sub(a))
		onEdge := a.Lerp(b, v)
		if apart := from.AddScaled(axis, u).Sub(onEdge); apart.LenSq() < bestSq {
			bestSq, c.pos, c.normal, ok = apart.LenSq(), onEdge, apart, true
		}
		a = b
	}
	if !ok || c.normal.Dot(n) < -s.tolerance {
		return contact{}, false
	}
	if c.triangle, c.depth, c.normal = t.Number, s.radius-geom.Sqrt(bestSq), c.normal.Normalize(); bestSq < 1e-10 {
		c.normal = n
	}
	return c, true
}

// deepest returns the contact that the capsule at x overlaps most, beyond what is allowed. Only the deepest can be
// trusted: a lesser one may be with an edge that is buried in a flat wall.
func (s *surroundings) deepest(x geom.Vec3, clear *cleared) (worst contact, ok bool) {
	worst.depth = s.tolerance
	obstacles, motions, index := s.Obstacles(), s.motions.Items(), 0
	for i := range obstacles {
		o, m := &obstacles[i], &motions[i]
		shift := m.move.Scale(s.left)
		at := x.Add(shift)
		keep := func(c *contact, slack float32) {
			if c.depth -= slack; c.depth > worst.depth {
				c.part, c.move, c.pos = o.Part, m.move, c.pos.Sub(shift)
				worst, ok = *c, true
			}
		}
		triangles := s.Triangles(o)
		switch {
		case o.Radius > 0:
			c := s.nearRod(o, at)
			keep(&c, m.slack)
		case m.exit.normal != geom.Vec3{}:
			keep(&contact{pos: s.lowerCenter(at), normal: m.exit.normal, depth: s.depthIn(&m.exit, at)}, m.slack)
		default:
			for k := range triangles {
				if t := &triangles[k]; !clear.has(index + k) {
					if c, touches := s.nearTriangle(t, at, worst.depth+t.Slack); touches && (t.Slack > 0 || !s.entersFromBehind(t, m)) {
						keep(&c, t.Slack)
					}
				}
			}
		}
		index += len(triangles)
	}
	return worst, ok
}

// entersFromBehind reports whether the capsule was in the back of a triangle when the stride began. Then
// the triangle lets it pass for this move, and eases it out of its front from the next on.
func (s *surroundings) entersFromBehind(t *vicinity.Triangle, m *motion) bool {
	back := t.Flipped()
	if _, was := s.nearTriangle(&back, s.from.AddScaled(m.move, s.leftBefore), tolerance.CharacterCrushDepth); !was {
		return false
	}
	t.Slack, s.easing = check.MaxFloat, true
	return true
}

// cleared marks, among the set's first triangles, those that a standing capsule is above. It only saves time.
type cleared [4]uint64

func (c *cleared) has(i int) bool { return i < 64*len(c) && c[i/64]>>(i%64)&1 != 0 }

func (c *cleared) add(i int) {
	if i < 64*len(c) {
		c[i/64] |= 1 << (i % 64)
	}
}

// level returns v without its vertical part.
func level(v geom.Vec3) geom.Vec3 { return geom.Vec3{X: v.X, Z: v.Z} }
