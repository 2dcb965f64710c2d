package character

import (
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
	"github.com/slate/slate/physics/internal/vicinity"
)

func (m *mover) init(d *state.Data, scratch *arena.Arena, dt float32, stepped bool) {
	m.Set, m.motions = vicinity.NewSet(&d.Colliders, scratch), arena.NewList[motion](scratch, 16)
	m.data, m.dt, m.stepped = d, dt, stepped
}

// begin puts the frame at a character's feet, as they were before the solver moved its body. Nothing of the
// last character is left, since which that was depends on the number of workers.
func (m *mover) begin(c *state.Character, def *state.CharacterDef) {
	*m = mover{
		surroundings: surroundings{Set: m.Set, motions: m.motions, data: m.data, dt: m.dt, stepped: m.stepped},
		slope:        m.slope, minUp: m.minUp, maxGrade: m.maxGrade,
		footing: c.Footing, base: c.Base,
	}
	b := &m.Bodies.States[c.Body]
	frame := b.Pose()
	if m.stepped && m.Bodies.Awake.Has(c.Body) {
		frame = geom.Transform{Pos: b.WasCenter.Sub(b.WasRot.Rotate(b.LocalCenter)), Rot: b.WasRot}
	}
	m.SetFrame(frame)
	if def.MaxSlope != m.slope {
		sin, cos := geom.SinCos(def.MaxSlope + 1e-4) // so that a slope of exactly that is walked on
		m.slope, m.minUp, m.maxGrade = def.MaxSlope, cos, sin/cos
	}
	m.self, m.body, m.filter, m.easing = c, c.Body, m.Parts.All[m.Bodies.Infos[c.Body].FirstPart].Filter, c.Flags&state.Overlapping != 0
	m.radius, m.low, m.span = def.Radius+tolerance.CharacterSkin, def.Radius, def.Height-float32(2*def.Radius)
	m.step = lanes.Max(def.StepHeight+tolerance.StepAllowance, m.bump())
	// Positions are rounded to a share of their size.
	size := frame.Pos.Abs()
	m.tolerance = tolerance.CharacterOverlap + float32(2e-7*max(size.X, size.Y, size.Z))
}

// overlap returns the greatest depth of the capsule in anything, allowed or not.
func (m *mover) overlap() (depth float32) {
	obstacles, motions := m.Obstacles(), m.motions.Items()
	for i := range obstacles {
		m.allowOverlap(&obstacles[i], &motions[i], m.pos, 0)
		depth = lanes.Max(motions[i].slack, depth)
		for _, t := range m.Triangles(&obstacles[i]) {
			depth = lanes.Max(t.Slack, depth)
		}
	}
	return depth
}

// move moves a walker. Of its character it writes all but the ground, which others may read.
func (m *mover) move(w *walker) {
	c := m.data.Characters.Of(w.id)
	m.begin(c, &c.Def)
	own, carry := m.Basis.Unrotate(w.ownVelocity(c, m.dt)), geom.Vec3{}
	if id := carrier(m.data, c); id != 0 && m.stepped {
		carry = m.carried(id, geom.Vec3{})
	}
	carry = carry.AddScaled(m.Basis.Unrotate(belt(m.data, c)), m.dt)
	way := own.Scale(m.dt).Sub(m.Basis.Unrotate(w.lag))
	if c.Flags&state.Placed != 0 {
		way = way.Add(m.leaveMesh())
	}
	m.run(way, carry)
	if m.pos.LenSq() < 0.01*m.tolerance*m.tolerance && carry == (geom.Vec3{}) && m.footing != state.InAir {
		m.pos = geom.Vec3{} // rounding is not motion
	}
	moved := m.Basis.Rotate(m.pos)
	w.pos, c.Vel = m.Frame.Pos.Add(moved), moved.Scale(1/m.dt)
	m.findHit(w, c, own.Add(carry.Scale(1/m.dt)))
	m.updateDrift(w, c, carry)

	w.footing, w.ground, c.Base = m.footing, state.Touch{}, 0
	if m.footing != state.InAir {
		// One that found no clear place keeps the ground that it had.
		if w.ground, c.Base = c.Ground, m.base-m.pos.Y; m.ground.part != 0 {
			w.ground = m.publish(&m.ground.contact)
		}
	}
	c.Touches, c.TouchCount = [state.MaxTouches]state.Touch{}, 0
	for i := 0; i < m.touched && c.TouchCount < state.MaxTouches; i++ {
		if t := &m.touches[i]; m.footing != state.OnGround || t.normal.Y < m.minUp {
			c.Touches[c.TouchCount] = m.publish(&t.contact)
			c.TouchCount++
		}
	}
	if c.Flags = 0; m.crushed || w.pressed {
		c.Flags = state.Crushed
	}
	if w.struck {
		c.Flags |= state.Struck
	}
	if m.behind {
		c.Flags |= state.Placed | state.Overlapping
	} else if m.easing && m.overlap() > 2*m.tolerance {
		c.Flags |= state.Overlapping
	}
}

// publish returns a contact as the state holds it.
func (m *mover) publish(c *contact) state.Touch {
	p := &m.Parts.All[c.part]
	return state.Touch{Body: m.Bodies.Handle(p.Body), Part: p.Index, Triangle: c.triangle, Pos: m.Frame.Pos.Add(m.Basis.Rotate(c.pos)), Normal: m.Basis.Rotate(c.normal)}
}

// findHit notes a landing, or else the hardest new touch of something that is not dynamic.
func (m *mover) findHit(w *walker, c *state.Character, vel geom.Vec3) {
	consider := func(t *contact) {
		if speed := t.move.Scale(1 / m.dt).Sub(vel).Dot(t.normal); speed > w.speed {
			w.hit, w.speed = m.publish(t), speed
		}
	}
	if c.Footing == state.InAir && m.footing == state.OnGround {
		consider(&m.ground.contact)
		return
	}
touches:
	for i := range m.touched {
		t := &m.touches[i]
		id, normal := m.Parts.All[t.part].Body, m.Basis.Rotate(t.normal)
		for k := range c.TouchCount {
			if c.Touches[k].Normal.Dot(normal) > tolerance.SameFace {
				continue touches
			}
		}
		if m.Bodies.Infos[id].Kind != state.Dynamic {
			consider(&t.contact)
		}
	}
}

// updateDrift adds gravity to the drift, takes from it what was stopped, and keeps it against the ground, if there is any.
func (m *mover) updateDrift(w *walker, c *state.Character, carry geom.Vec3) {
	stayed := c.Footing == state.OnGround && m.footing == state.OnGround
	if stayed && c.Drift == (geom.Vec3{}) && m.touched == 0 {
		return
	}
	carried := carry.Scale(1 / m.dt)
	drift := m.Basis.Unrotate(c.Drift).Add(carried)
	if c.Footing != state.OnGround {
		drift.Y -= float32(w.gravity * m.dt)
	}
	var planes [maxPlanes]plane
	for i := range m.touched {
		t := &m.touches[i]
		speed := t.move.Dot(t.stops) / m.dt
		if m.Bodies.Infos[m.Parts.All[t.part].Body].Kind == state.Dynamic {
			speed = lanes.Min(speed, lanes.Max(drift.Dot(t.stops), 0)) // Exchange has dealt with its blow
		}
		planes[i] = plane{t.stops, speed}
	}
	clipped, ok := nearest(drift, planes[:m.touched])
	switch {
	case !ok || m.crushed:
		drift = geom.Vec3{}
	case stayed:
		drift = level(clipped.Sub(carried))
	case m.footing == state.OnGround:
		landed := *c
		landed.Footing, landed.Ground = state.OnGround, m.publish(&m.ground.contact)
		drift = level(clipped.Sub(m.Basis.Unrotate(GroundVelocity(m.data, &landed))))
	default:
		drift = clipped
	}
	if drift.LenSq() < 1e-8 && m.footing != state.InAir {
		drift = geom.Vec3{}
	}
	c.Drift = capped(m.Basis.Rotate(drift))
}
