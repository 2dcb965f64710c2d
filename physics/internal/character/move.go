package character

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// A move is cut into strides shorter than the radius. Each puts the capsule at its goal, and then finds the nearest
// place that is clear: the deepest contact gives a plane, the goal is projected onto all the planes so far, and
// so on until nothing overlaps (Kelley's cutting planes, 1960). On the ground the search is in two dimensions,
// with the height given by the support. Obstacles move on with each stride.

// mover takes one character through one move.
type mover struct {
	surroundings
	slope, minUp, maxGrade float32 // the steepest, with its cosine and tangent

	pos     geom.Vec3
	footing state.Footing
	ground  support
	base    float32 // the height from which a step is measured
	crushed bool
	behind  bool // it was placed behind a face of a mesh

	start   geom.Vec3 // of the attempt, once the ground has carried it
	search  search
	touches [maxPlanes]touch // of the whole move
	touched int
}

// search is the state of one attempt to find a clear place.
type search struct {
	planes   [maxPlanes]plane
	contacts [maxPlanes]contact
	count    int

	pos      geom.Vec3
	ground   support
	standing bool
}

// touch is a contact, and the normal along which it stopped the character.
type touch struct {
	contact
	stops geom.Vec3
}

// run moves the character by its own displacement and that of its ground.
func (m *mover) run(own, carry geom.Vec3) {
	stride := float32(tolerance.StrideShare * m.radius)
	if most := float32(tolerance.MaxStrides * stride); own.LenSq() > most*most {
		own = own.Scale(most / own.Len())
	}
	total := own.Add(carry)
	m.cover(m.pos, m.pos.Add(total), float32(0.02*m.radius))
	farthestSq := own.LenSq()
	for _, o := range m.motions.Items() {
		farthestSq = max(total.Sub(o.move).LenSq(), carry.Sub(o.move).LenSq(), farthestSq)
	}
	strides := 1 + int(lanes.Min(geom.Sqrt(farthestSq)/stride, tolerance.MaxStrides))
	share := 1 / float32(strides)
	own, carry = own.Scale(share), carry.Scale(share)
	for i := strides - 1; i >= 0; i-- {
		m.from, m.leftBefore, m.left = m.pos, float32(float32(i+1)*share), float32(float32(i)*share)
		m.stride(own, carry, share)
	}
}

// stride tries the whole stride; then only to give way to what has moved; and then, crushed, to go no deeper into anything.
func (m *mover) stride(own, carry geom.Vec3, share float32) {
	if m.attempt(own, carry, share) || own != (geom.Vec3{}) && m.attempt(geom.Vec3{}, carry, share) {
		return
	}
	m.ensure(m.pos)
	if c, ok := m.deepest(m.pos, new(cleared)); ok {
		m.note(&c, c.normal)
	}
	obstacles, motions := m.Obstacles(), m.motions.Items()
	for i := range obstacles {
		o, motion := &obstacles[i], &motions[i]
		m.allowOverlap(o, motion, m.pos.AddScaled(motion.move, m.left), 0)
		depth := motion.slack
		for _, t := range m.Triangles(o) {
			depth = lanes.Max(t.Slack, depth)
		}
		m.easing = m.easing || depth > m.tolerance
		m.crushed = m.crushed || depth > tolerance.CharacterCrushDepth && !motion.character
	}
	_ = m.attempt(own, carry, share) || m.attempt(own, geom.Vec3{}, share)
}

// attempt takes one stride, or reports that it found no clear place and changed nothing.
func (m *mover) attempt(own, carry geom.Vec3, share float32) bool {
	from := m.pos.Add(carry)
	m.start = from
	if m.footing != state.InAir {
		base, goal := m.base+carry.Y, from.Add(level(own))
		// Where a step would lift the head into something, the step is a wall.
		found := m.walk(from, goal, base, m.step) || m.walk(from, goal, base, m.bump())
		if !found {
			m.noteSearch()
			// Where the ground falls away under something, the level way may still be mostly clear.
			found = m.slide(goal, true) && (m.search.count == 0 || m.search.pos.Sub(from).Dot(own) > 0.5*level(own).LenSq())
		}
		if found && (m.search.standing || m.footing == state.OnGround) {
			m.accept(base)
			return true
		}
		if m.footing == state.OnGround {
			return false
		}
	}
	return m.fly(from, own, share)
}

// bump returns the height of what the round bottom meets no more steeply than a slope.
func (m *mover) bump() float32 { return float32(m.radius*(1-m.minUp)) + tolerance.StepAllowance }

// accept moves to the result of the search.
func (m *mover) accept(base float32) {
	s := &m.search
	m.noteSearch()
	m.pos, m.footing = s.pos, state.InAir
	if s.standing {
		if m.footing, m.ground, m.base = state.OnGround, s.ground, s.ground.pos.Y; s.ground.steep {
			m.base = lanes.Min(base, m.base)
		}
	}
}

func (m *mover) noteSearch() {
	for i := range m.search.count {
		m.note(&m.search.contacts[i], m.search.planes[i].normal)
	}
}

// note adds a touch, or renews one of the same surface.
func (m *mover) note(c *contact, stops geom.Vec3) {
	at := 0
	for at < m.touched && (m.touches[at].part != c.part || m.touches[at].normal.Dot(c.normal) < tolerance.SameNormal) {
		at++
	}
	at = min(at, maxPlanes-1)
	m.touches[at], m.touched = touch{*c, stops}, max(m.touched, at+1)
}

// cut adds the plane on which a contact's depth is gone, if that falls by gradient·Δ, and
// moves to the nearest place that all planes allow. It reports whether there is one within a stride.
func (m *mover) cut(goal geom.Vec3, c *contact, gradient geom.Vec3) bool {
	s, rate := &m.search, gradient.Len()
	if s.count == maxPlanes || rate < 1e-3 {
		return false
	}
	normal := gradient.Scale(1 / rate)
	s.planes[s.count], s.contacts[s.count] = plane{normal, normal.Dot(s.pos) + c.depth/rate}, *c
	s.count++
	var ok bool
	s.pos, ok = nearest(goal, s.planes[:s.count])
	// From a clear start, the axis crosses no surface within a radius.
	most := lanes.Max(0.95*m.radius, float32(2*tolerance.EaseSpeed*m.dt))
	return ok && s.pos.Sub(goal).Len() < most && level(s.pos.Sub(m.start)).Len() < most
}

// walk searches for the clear place on the ground that is nearest to goal, or for one at its height if the ground ends.
func (m *mover) walk(from, goal geom.Vec3, base, step float32) bool {
	s := &m.search
	s.pos, s.count = goal, 0
	pace := float32(1)
	for brink := false; ; {
		m.ensure(s.pos)
		slope := float32(level(s.pos.Sub(from)).Len()*m.maxGrade) + tolerance.StepAllowance
		r := reach{top: base + step, bottom: base - m.step - slope, ramp: from.Y + slope, edges: true}
		var clear cleared
		if s.standing = !brink; s.standing {
			s.ground, s.standing = m.support(s.pos, &r, &clear)
		}
		if g := &s.ground; s.standing && g.normal.Y < m.minUp && g.height < from.Y-m.tolerance && !m.hasFooting(s.pos, g) {
			s.standing = false
		}
		var tilt geom.Vec3 // how fast the feet fall along each level axis
		if s.standing {
			const steepest = 0.3 // on an edge the tangent can be upright, and says nothing of the next centimetre
			s.pos.Y, tilt = s.ground.height, level(s.ground.normal).Scale(1/lanes.Max(s.ground.normal.Y, steepest))
		}
		c, overlaps := m.deepest(s.pos, &clear)
		if !overlaps {
			return true
		}
		gradient := level(c.normal).AddScaled(tilt, -c.normal.Y)
		if s.standing && s.ground.normal.Y < m.minUp && c.normal.Y > 0 {
			// On an edge a steep face is left straight out, unless it is the way down from that edge.
			if gradient = level(c.normal); gradient.Dot(tilt) > 0 && s.pos.Y < from.Y {
				s.pos.Y, brink = from.Y, true
				continue
			}
		}
		// Where the last cut undid only a share of the same overlap, the next goes further by as much: the secant method.
		if last := &s.contacts[max(s.count-1, 0)]; s.count > 0 && last.part == c.part && last.normal.Dot(c.normal) > tolerance.SameNormal && c.depth < last.depth {
			const slowest = 0.05
			pace = lanes.Max(pace*(1-c.depth/last.depth), slowest)
		} else {
			pace = 1
		}
		if !m.cut(goal, &c, gradient.Scale(pace)) {
			return false
		}
	}
}

// slide searches for the clear place that is nearest to goal. With upright, steep faces count as walls, and give no lift.
func (m *mover) slide(goal geom.Vec3, upright bool) bool {
	s := &m.search
	s.pos, s.count, s.standing = goal, 0, false
	for {
		m.ensure(s.pos)
		c, overlaps := m.deepest(s.pos, new(cleared))
		if !overlaps {
			return true
		}
		gradient := c.normal
		if upright && gradient.Y > 0 && gradient.Y < m.minUp {
			gradient.Y = 0
		}
		if !m.cut(goal, &c, gradient) {
			return false
		}
	}
}

// fly takes a stride in the air: first across, and then up or down.
func (m *mover) fly(from, own geom.Vec3, share float32) bool {
	s, before, footing, touched := &m.search, m.pos, m.footing, m.touched
	if across := level(own); across != (geom.Vec3{}) && m.slide(from.Add(across), true) {
		m.accept(0)
		from = m.pos
	} else if across != (geom.Vec3{}) && len(m.Obstacles()) > 0 && m.movesWithAny() {
		from = from.Add(across) // what rises under it or falls on it is clear only after the whole stride
	}
	goal := geom.Vec3{X: from.X, Y: from.Y + own.Y, Z: from.Z}
	if m.land(goal, own.Y/share) {
		return true
	}
	if !m.slide(goal, false) {
		// In a tight wedge the planes of a deep overlap may leave no place, though it can stay where it is.
		if s.pos = from; own.Y >= 0 || !m.isClear(from) {
			m.pos, m.footing, m.touched = before, footing, touched
			return false
		}
	}
	m.accept(0)
	if own.Y < 0 && s.count > 0 && s.pos.Y-from.Y > 0.02*own.Y {
		flattest := &s.contacts[0]
		for i := range s.count {
			if s.contacts[i].normal.Y > flattest.normal.Y {
				flattest = &s.contacts[i]
			}
		}
		if flattest.normal.Y > upward {
			if level(own) == (geom.Vec3{}) && m.isClear(from) {
				m.pos = from // or it would creep along the groove
			}
			m.footing, m.ground, m.base = state.Wedged, support{contact: *flattest}, m.pos.Y
		}
	}
	return true
}

func (m *mover) isClear(x geom.Vec3) bool {
	m.ensure(x)
	_, overlaps := m.deepest(x, new(cleared))
	return !overlaps
}

func (m *mover) movesWithAny() bool {
	for _, o := range m.motions.Items() {
		if o.move != (geom.Vec3{}) {
			return true
		}
	}
	return false
}

// land stands the capsule on walkable ground that it has come down to at x, rising by rise in the whole step.
func (m *mover) land(x geom.Vec3, rise float32) bool {
	m.ensure(x)
	r := reach{top: x.Y + m.radius, bottom: x.Y - tolerance.StepAllowance}
	if m.easing {
		r.top += m.step
	}
	g, ok := m.support(x, &r, new(cleared))
	if !ok || g.height < x.Y-m.tolerance || rise > g.move.Y {
		return false
	}
	if x.Y = g.height; !m.walk(x, x, g.pos.Y, m.bump()) || !m.search.standing {
		return false
	}
	m.accept(g.pos.Y)
	return true
}
