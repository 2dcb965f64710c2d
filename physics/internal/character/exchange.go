package character

import (
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Exchange follows the narrow phase, whose manifolds say which dynamic bodies each character is about to touch.
func (s *Stage) Exchange() {
	for i := range s.walkers {
		w := &s.walkers[i]
		c := s.Characters.Of(w.id)
		s.weigh(w, c)
		s.meetBodies(w, c)
	}
}

// response returns the speed that a unit impulse along n gives a point of a body.
func response(b *body.State, at, n geom.Vec3) float32 {
	inertia, lever := b.WorldInertia(), at.Sub(b.Center).Cross(n)
	return n.Mul(b.InvMass).Dot(n) + inertia.Apply(lever).Dot(lever)
}

func push(b *body.State, at, force geom.Vec3) {
	b.Load = lanes.Row{Lin: b.Load.Lin.Add(force), Ang: b.Load.Ang.Add(at.Sub(b.Center).Cross(force))}
}

// weigh presses on a dynamic ground. The force should be F = M·(g + a), for the ground's upward acceleration a.
// Each step goes the share m/(m + M) of the way there, which is exact for a free ground of effective mass m.
func (s *Stage) weigh(w *walker, c *state.Character) {
	id := c.Ground.Body.Index
	if !s.Bodies.IsDynamic(c.Ground.Body) || s.Bodies.Infos[id].OutOfBounds {
		return
	}
	if c.Weight == 0 || s.Bodies.States[c.Body].Vel != (lanes.Row{}) && !s.Bodies.Awake.Has(id) {
		s.Wake(id)
	}
	if !s.Bodies.Awake.Has(id) {
		return
	}
	b := &s.Bodies.States[id]
	rise, mass, yields := pointVelocity(b, c.Ground.Pos).Dot(w.up), c.Def.Mass, response(b, c.Ground.Pos, w.up)
	if c.Weight == 0 {
		c.Rise = rise
	}
	wanted := float32(mass * (w.gravity + (rise-c.Rise)/s.dt))
	weight := c.Weight + (wanted-c.Weight)/(1+float32(mass*yields))
	const least = 1e-6 // zero would mean that it has just stepped on
	weight = lanes.Max(lanes.Min(weight, tolerance.MaxWeightRatio*w.gravity/(yields+1e-9)), least)
	if lanes.Abs(weight-c.Weight) > 1e-3*weight {
		b.Rest = 0 // it must not sleep before it bears the whole
	}
	c.Weight, c.Rise = weight, rise
	push(b, c.Ground.Pos, w.up.Scale(-c.Weight))
}

// meeting is a dynamic body that a character touches, or is about to.
type meeting struct {
	pair, body int32
	at, normal geom.Vec3 // from the body to the character
	gap, force float32   // beyond the skin; of the last step
}

// nextMeeting returns the meeting whose pair has the next number, since the order of a body's list depends on the world's history.
func (s *Stage) nextMeeting(c *state.Character, after int32) (e meeting) {
	for pair, other := range s.Pairs.Edges.Of(c.Body) {
		if pair > after && (e.pair == 0 || pair < e.pair) && s.Pairs.Touching.Has(pair) && !s.Pairs.Infos[pair].Sensor && s.Bodies.Handle(other) != c.Ground.Body {
			e.pair, e.body = pair, other
		}
	}
	if e.pair == 0 {
		return e
	}
	cached, m := &s.Pairs.CachedPoses[e.pair], &s.Pairs.ManifoldsOf(&s.Pairs.Infos[e.pair])[0]
	if e.normal, e.gap = m.Normal, check.MaxFloat; cached.BodyA == c.Body {
		e.normal = e.normal.Neg()
	}
	for k := range m.Count {
		pos, sep := m.Point(k, cached, &s.Bodies.States[cached.BodyA], &s.Bodies.States[cached.BodyB])
		e.at, e.gap, e.force = e.at.AddScaled(pos, 1/float32(m.Count)), lanes.Min(sep, e.gap), e.force+m.Forces.Normal[k]
	}
	e.gap = lanes.Max(e.gap-tolerance.CharacterSkin, 0)
	return e
}

// meetBodies pushes the bodies that a character walks into, and takes the blows of those that come at it. It
// leaves the character's body a velocity that drives it into none of them, nor into what stopped its last move.
func (s *Stage) meetBodies(w *walker, c *state.Character) {
	var met [maxPlanes]meeting
	n, budget, load, heaviest := 0, c.Def.PushForce, float32(0), float32(0)
	for e := s.nextMeeting(c, 0); e.pair != 0; e = s.nextMeeting(c, e.pair) {
		if c.Flags&state.Struck != 0 {
			e.force = 0 // that of the blow
		}
		if s.Bodies.Awake.Has(e.body) && s.takeBlow(w, c, &e) {
			heaviest = lanes.Max(s.Bodies.Infos[e.body].Mass.Total, heaviest)
		}
		if e.force > 0 && isBacked(c, e.normal) {
			load += e.force
		}
		if budget -= s.pushAway(w, c, &e, budget); n < len(met) {
			met[n] = e
			n++
		}
	}
	if n == 0 {
		return
	}
	w.pressed = c.Def.CrushForce > 0 && load > c.Def.CrushForce

	var room [2 * maxPlanes]plane
	planes := room[:0]
	for _, e := range met[:n] {
		// A body that moves away may yet be stopped in the step, so it is followed only as fast as the
		// ground goes. One that is lighter than what pushes the character is driven along.
		if s.Bodies.Infos[e.body].Mass.Total >= heaviest {
			follows := lanes.Max(pointVelocity(&s.Bodies.States[e.body], e.at).Dot(e.normal), w.carried.Dot(e.normal))
			planes = append(planes, plane{e.normal, lanes.Min(follows-e.gap/s.dt, 0)})
		}
	}
	for _, t := range c.Touches[:c.TouchCount] {
		if s.Bodies.Has(t.Body) && !s.Bodies.IsDynamic(t.Body) {
			planes = append(planes, plane{t.Normal, lanes.Min(pointVelocity(&s.Bodies.States[t.Body.Index], t.Pos).Dot(t.Normal), 0)})
		}
	}
	if c.Footing != state.InAir {
		planes = append(planes, plane{c.Ground.Normal, lanes.Min(w.carried.Dot(c.Ground.Normal), 0)})
	}
	vel, ok := nearest(s.intent(w, c), planes)
	if !ok {
		vel = geom.Vec3{}
	}
	if s.Bodies.Awake.Has(c.Body) || vel != (geom.Vec3{}) {
		s.SetCharacterVelocity(c.Body, vel)
	}
}

// isBacked reports whether something keeps a character from giving way along n.
func isBacked(c *state.Character, n geom.Vec3) bool {
	opposes := func(t state.Touch) bool { return -t.Normal.Dot(n) > tolerance.Opposed }
	return opposes(c.Ground) || slices.ContainsFunc(c.Touches[:c.TouchCount], opposes)
}

// takeBlow gives a character the speed that it and a body would share, if the body reaches it in the step or presses on
// it harder than its footing holds. The solver then slows the body to that speed, which keeps the momentum:
//
//	Δv = (closing speed + F·dt/m) / (1 + M/m), for the body's effective mass m and the force F between them
func (s *Stage) takeBlow(w *walker, c *state.Character, e *meeting) (moved bool) {
	b, n := &s.Bodies.States[e.body], e.normal
	closing := pointVelocity(b, e.at).Dot(n) - lanes.Max(c.Drift.Add(w.carried).Dot(n), 0)
	if e.force == 0 && closing*s.dt <= e.gap {
		return false
	}
	force, change, yields := e.force, n, response(b, e.at, n)
	if c.Footing == state.OnGround {
		if change = n.AddScaled(w.up, -n.Dot(w.up)); c.Drift == (geom.Vec3{}) {
			force -= c.Def.Mass * c.Def.Braking / lanes.Max(change.Len(), 1e-3)
		}
	}
	gain := (closing + float32(force*yields*s.dt)) / (1 + float32(c.Def.Mass*yields))
	if !(gain > 1e-3) {
		return false
	}
	c.Drift = capped(c.Drift.AddScaled(change, gain))
	if e.force == 0 && e.gap > 0 {
		// The new speed holds only from the impact on. The solver takes it from the start, so the gap is narrowed to match.
		lag := gain * e.gap / closing
		m := &s.Pairs.ManifoldsOf(&s.Pairs.Infos[e.pair])[0]
		for k := range m.Count {
			m.Sep[k] -= float32(lag * change.Dot(n))
		}
		w.lag, w.struck, s.Pairs.CachedPoses[e.pair].RecycleDistance = w.lag.AddScaled(change, lag), true, 0
	}
	return true
}

// pushAway pushes a body along the ground, so that it keeps ahead of the character, and returns the force that took.
func (s *Stage) pushAway(w *walker, c *state.Character, e *meeting, most float32) (force float32) {
	id, at, n := e.body, e.at, e.normal
	keeping := pointVelocity(&s.Bodies.States[id], at).Dot(n) - e.gap/s.dt // the speed along n at which the character would just keep touch
	across := n.AddScaled(w.up, -n.Dot(w.up))
	share := across.Len()
	closing := lanes.Min(keeping, 0) - w.ownVelocity(c, s.dt).Add(w.carried).Dot(across)
	if closing <= 0 || most <= 0 || share < 0.1 {
		return 0
	}
	s.Wake(id)
	b, away := &s.Bodies.States[id], across.Scale(-1/share)
	force = lanes.Min(closing/(share*s.dt*(response(b, at, away)+1e-12)), most)
	push(b, at, away.Scale(force))
	return force
}
