// Package character moves characters. Each has a kinematic body, by which the rest of the world sees it, and
// takes part in a step three times:
//
//	Aim, before pairs are found, gives the body the velocity that the character intends;
//	Exchange, before the solver, pushes and weighs on the dynamic bodies that it touches, and takes their blows;
//	Move, after the solver, finds where it really ends up among the other bodies' new poses.
//
// So a character never drives its unstoppable body into anything, and it rides what carries it exactly. Move
// runs on the workers, and reads only what no character writes: they all move at once, and their results are stored afterwards.
package character

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Stage is bound to one world's state.
type Stage struct {
	*state.Data

	dt      float32
	walkers []walker // in the frame's scratch
	moveJob func(worker *slate.Worker, lo, hi int)
}

// walker is one character within a step.
type walker struct {
	id      int32 // of its body
	up      geom.Vec3
	gravity float32
	carried geom.Vec3 // the velocity of its ground
	lag     geom.Vec3 // what its drift overstates of its move, since a blow came late in the step
	struck  bool      // by such a blow
	pressed bool      // by more than its CrushForce

	// What Move found, and commit stores.
	pos     geom.Vec3
	footing state.Footing
	ground  state.Touch
	hit     state.Touch
	speed   float32 // of hit, if there is one
}

// Init binds the stage.
func (s *Stage) Init(d *state.Data) { s.Data, s.moveJob = d, s.moveWalkers }

// isSteered reports whether a character's body is still in the world as it was added.
func isSteered(d *state.Data, c *state.Character) bool {
	info := &d.Bodies.Infos[c.Body]
	return info.Kind == state.Kinematic && !info.OutOfBounds && info.FirstPart != 0
}

// Aim begins a step of dt.
func (s *Stage) Aim(f *slate.Frame, dt float32) {
	if s.dt, s.walkers = dt, nil; s.Characters.Count == 0 {
		return
	}
	s.walkers = arena.MakeRaw[walker](f.Worker().Scratch(), s.Characters.Count)[:0]
	for id := range s.Characters.Bodies.All {
		if c := s.Characters.Of(id); isSteered(s.Data, c) {
			s.walkers = append(s.walkers, walker{id: id})
			w := &s.walkers[len(s.walkers)-1]
			s.prepare(w, c, dt)
			s.SetCharacterVelocity(c.Body, s.intent(w, c))
		}
	}
}

// prepare stands a character upright, and brings its velocities to those of the coming move.
func (s *Stage) prepare(w *walker, c *state.Character, dt float32) {
	w.up, w.gravity = c.Def.UpAndGravity(s.Settings.Gravity)
	if b, rot := &s.Bodies.States[c.Body], state.Upright(w.up); rot != b.Rot {
		// It turns about its lower centre, which keeps it on the ground.
		lower := geom.Vec3{Y: c.Def.Radius}
		s.PlaceCharacter(c.Body, geom.Transform{Pos: b.Pose().Apply(lower).Sub(rot.Rotate(lower)), Rot: rot})
		c.Flags |= state.Overlapping
	}
	w.carried = GroundVelocity(s.Data, c)
	acceleration := c.Def.AirAcceleration
	if c.Footing != state.InAir {
		acceleration = c.Def.Acceleration
		across := c.Drift.AddScaled(w.up, -c.Drift.Dot(w.up))
		if c.Drift = c.Drift.Sub(across); c.Footing == state.OnGround {
			c.Drift = geom.Vec3{}
		}
		c.Drift = c.Drift.Add(approach(across, geom.Vec3{}, float32(c.Def.Braking*dt)))
	}
	if wish := c.Wish.AddScaled(w.up, -c.Wish.Dot(w.up)); acceleration == 0 {
		c.Walk = wish
	} else {
		c.Walk = approach(c.Walk.AddScaled(w.up, -c.Walk.Dot(w.up)), wish, float32(acceleration*dt))
	}
}

// approach returns from, moved towards to by at most step.
func approach(from, to geom.Vec3, step float32) geom.Vec3 {
	if gap := to.Sub(from); gap.LenSq() > step*step {
		return from.AddScaled(gap, step/gap.Len())
	}
	return to
}

// ownVelocity returns a character's mean velocity over a move of dt, against its ground if it has one.
func (w *walker) ownVelocity(c *state.Character, dt float32) geom.Vec3 {
	if c.Footing == state.OnGround {
		return c.Walk.Add(c.Drift)
	}
	return c.Walk.Add(c.Drift).AddScaled(w.up, float32(-0.5*w.gravity*dt))
}

// intent returns the velocity of a character that nothing stops. That of one at rest on ground at rest is zero, so that both can sleep.
func (s *Stage) intent(w *walker, c *state.Character) geom.Vec3 {
	if s.isIdle(c) {
		return geom.Vec3{}
	}
	own := w.ownVelocity(c, s.dt)
	if rise := c.Ground.Normal.Dot(w.up); c.Footing == state.OnGround && rise > 0.5 {
		own = own.AddScaled(w.up, -own.Dot(c.Ground.Normal)/rise)
	}
	return own.Add(w.carried)
}

func (s *Stage) isIdle(c *state.Character) bool {
	if c.Footing == state.InAir || c.Walk != (geom.Vec3{}) || c.Drift != (geom.Vec3{}) || !s.Bodies.Has(c.Ground.Body) {
		return false
	}
	id := c.Ground.Body.Index
	return !s.Bodies.Awake.Has(id) || s.Bodies.Infos[id].Kind == state.Dynamic && s.Bodies.States[id].Rest > 0
}

// carrier returns the body whose motion a character shares, or 0.
func carrier(d *state.Data, c *state.Character) int32 {
	id := c.Ground.Body.Index
	if c.Footing != state.OnGround || !d.Bodies.Has(c.Ground.Body) || !d.Bodies.Awake.Has(id) {
		return 0
	}
	if info := &d.Bodies.Infos[id]; d.Characters.Bodies.Has(id) || info.Kind == state.Dynamic && info.Mass.Total < c.Def.Mass*tolerance.CarrierShare {
		return 0
	}
	return id
}

// GroundVelocity returns the velocity that a character's ground gives it.
func GroundVelocity(d *state.Data, c *state.Character) geom.Vec3 {
	if id := carrier(d, c); id != 0 {
		return pointVelocity(&d.Bodies.States[id], d.Bodies.States[c.Body].Center).Add(belt(d, c))
	}
	return belt(d, c)
}

// belt returns the share of that which is from a conveyor.
func belt(d *state.Data, c *state.Character) geom.Vec3 {
	if c.Footing != state.OnGround || !d.Bodies.Has(c.Ground.Body) {
		return geom.Vec3{}
	}
	return d.BeltAt(&c.Ground)
}

// GroundSpin returns the angular velocity of what carries a character.
func GroundSpin(d *state.Data, c *state.Character) geom.Vec3 {
	return d.Bodies.States[carrier(d, c)].Vel.Ang
}

func pointVelocity(b *body.State, at geom.Vec3) geom.Vec3 {
	return b.Vel.Lin.Add(b.Vel.Ang.Cross(at.Sub(b.Center)))
}

// Jump adds to a character's velocity. If that has an upward part, it leaves the ground with the ground's velocity.
func Jump(d *state.Data, c *state.Character, vel geom.Vec3) {
	if up, _ := c.Def.UpAndGravity(d.Settings.Gravity); c.Footing != state.InAir && vel.Dot(up) > 0 {
		c.Drift = c.Drift.Add(GroundVelocity(d, c))
		d.SetGround(c, state.InAir, state.Touch{})
	}
	c.Drift = capped(c.Drift.Add(vel))
}

func capped(v geom.Vec3) geom.Vec3 {
	if v.LenSq() < tolerance.FlushSq {
		return geom.Vec3{}
	}
	return approach(geom.Vec3{}, v, tolerance.MaxSpeed)
}

// Move follows the solver. It marks in reports the bodies whose bounds it has used up.
func (s *Stage) Move(f *slate.Frame, reports []body.Report) {
	if len(s.walkers) == 0 {
		return
	}
	const grain = 8
	f.For(len(s.walkers), grain, s.moveJob)
	for i := range s.walkers {
		s.commit(&s.walkers[i])
	}
	for _, g := range s.Plan.Groups[s.Plan.DynamicGroups:] {
		for at := g.Bodies.Lo; at < g.Bodies.Hi; at++ {
			if id := s.Plan.Bodies[at]; s.Characters.Bodies.Has(id) && s.Bodies.States[id].BoundsMargin <= 0 {
				reports[at/lanes.Width].NeedsBounds |= 1 << (at % lanes.Width)
			}
		}
	}
}

func (s *Stage) moveWalkers(worker *slate.Worker, lo, hi int) {
	scratch := worker.Scratch()
	defer scratch.Rewind(scratch.Mark())
	var m mover
	m.init(s.Data, scratch, s.dt, true)
	for i := lo; i < hi; i++ {
		m.move(&s.walkers[i])
	}
}

// commit stores the result of a move in the body.
func (s *Stage) commit(w *walker) {
	c := s.Characters.Of(w.id)
	b := &s.Bodies.States[c.Body]
	s.SetGround(c, w.footing, w.ground)
	if !s.Bodies.Awake.Has(c.Body) {
		if w.pos != b.Pose().Pos {
			s.PlaceCharacter(c.Body, geom.Transform{Pos: w.pos, Rot: b.Rot})
			s.NoteStepped(c.Body)
		}
		return
	}
	center := w.pos.Add(b.Rot.Rotate(b.LocalCenter))
	b.Center, b.BoundsMargin, b.Vel = center, b.BoundsMargin-center.Sub(b.Center).Len(), lanes.Row{}
	if !s.isIdle(c) {
		b.Vel.Lin = capped(c.Vel)
		// The solver did not see the two in touch, and the ground must not fall asleep alone.
		if s.Bodies.IsDynamic(c.Ground.Body) && s.Bodies.Awake.Has(c.Ground.Body.Index) {
			s.Bodies.States[c.Ground.Body.Index].Rest = 0
		}
	}
}

// LogHits logs the step's landings, and its blows against what the solver does not see characters touch.
func (s *Stage) LogHits() {
	for i := range s.walkers {
		if w := &s.walkers[i]; w.speed > s.Settings.HitSpeed {
			s.LogTouch(w.id, &w.hit, w.speed)
		}
	}
}

// MoveAlone moves one character for dt through a world that stands still.
func (s *Stage) MoveAlone(scratch *arena.Arena, id int32, dt float32) {
	c, w := s.Characters.Of(id), walker{id: id}
	if !isSteered(s.Data, c) {
		return
	}
	defer scratch.Rewind(scratch.Mark())
	s.prepare(&w, c, dt)
	var m mover
	m.init(s.Data, scratch, dt, false)
	m.move(&w)
	s.SetGround(c, w.footing, w.ground)
	if s.Settings.Bounds.Contains(geom.Bounds{Min: w.pos, Max: w.pos}) {
		s.PlaceCharacter(c.Body, geom.Transform{Pos: w.pos, Rot: s.Bodies.States[c.Body].Rot})
	}
}

// Fits reports whether a character with other settings would overlap nothing by more than it does now.
func (s *Stage) Fits(scratch *arena.Arena, c *state.Character, def *state.CharacterDef) bool {
	defer scratch.Rewind(scratch.Mark())
	var m mover
	m.init(s.Data, scratch, 0, false)
	depth := func(def *state.CharacterDef) float32 {
		m.begin(c, def)
		m.cover(geom.Vec3{}, geom.Vec3{}, 0)
		return m.overlap()
	}
	return !isSteered(s.Data, c) || depth(def) <= depth(&c.Def)+tolerance.StepAllowance
}
