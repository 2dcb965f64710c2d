package state

import (
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Motion is all that SetMotions gives a body.
type Motion struct {
	Body                          int32
	Pose                          geom.Transform // of its origin
	Vel                           lanes.Row
	Asleep, OutOfBounds, Airborne bool
	Disabled                      bool // implies OutOfBounds
}

// SetMotions copies motions from another world. A body that has its motion already is left alone. One that is to sleep
// wakes nothing by being moved, and stays awake only while its island has a body that is not to.
func (d *Data) SetMotions(motions []Motion) {
	b := &d.Bodies
	for i := range motions {
		d.setMotion(&motions[i])
	}
	for i := range motions {
		if m := &motions[i]; m.Asleep && b.Awake.Has(m.Body) && d.maySleep(m.Body) && b.States[m.Body].Vel == (lanes.Row{}) {
			b.Placed.Add(m.Body)
		}
	}
	for i := range motions {
		if id := motions[i].Body; b.Placed.Has(id) && b.Awake.Has(id) {
			d.sleepIfPlaced(id)
		}
	}
}

func (d *Data) maySleep(id int32) bool {
	info := &d.Bodies.Infos[id]
	return info.Kind == Kinematic || info.Kind == Dynamic && !info.Dynamics.NoSleep && !d.Settings.NoSleep
}

func (d *Data) setMotion(m *Motion) {
	b, id := &d.Bodies, m.Body
	s, info := &b.States[id], &b.Infos[id]
	if m.Asleep {
		m.Vel = lanes.Row{}
	}
	// Between the origin and the centre of mass, rounding may differ each way.
	inPlace := m.Pose.Rot == s.Rot && (m.Pose.Pos == s.Pose().Pos || m.Pose.Apply(s.LocalCenter) == s.Center)
	d.correctCharacter(m, inPlace)
	if inPlace && m.Vel == s.Vel && m.Asleep && !b.Awake.Has(id) && m.OutOfBounds == info.OutOfBounds && m.Disabled == info.Disabled {
		return
	}
	d.TouchBody(id)
	b.cancelTarget(id)
	b.Placed.Remove(id)
	info.Disabled = m.Disabled
	if !inPlace || info.OutOfBounds && !m.OutOfBounds {
		b.jump(id, m.Pose)
		b.Displaced.Add(id)
		if info.OutOfBounds = info.OutOfBounds && m.OutOfBounds; info.Kind != Dynamic {
			d.wakeNeighbours(id)
		}
		d.moveProxies(id)
		d.refilterPairs(id)
	}
	switch {
	case m.OutOfBounds:
		d.disable(id)
	case m.Asleep && info.Kind == Dynamic && d.maySleep(id) && !d.hasAwakeJoined(id):
		s.Vel, s.Load, s.Rest = lanes.Row{}, lanes.Row{}, tolerance.SleepTime
		b.Placed.Add(id)
	case m.Vel != s.Vel || !b.Awake.Has(id):
		d.SetVelocity(id, m.Vel)
	}
}

// hasAwakeJoined reports whether a body that has come back within bounds is joined to one that is awake.
func (d *Data) hasAwakeJoined(id int32) bool {
	for joint, other := range d.Joints.Edges.Of(id) {
		if d.Bodies.Awake.Has(other) && !d.Joints.Active.Has(joint) {
			return true
		}
	}
	return false
}

// sleepIfPlaced puts the island of an awake body to sleep if all of it is Placed. None of it that stays awake stays Placed.
func (d *Data) sleepIfPlaced(id int32) {
	b := &d.Bodies
	island, whole := append(b.queue[:0], id), true
	b.Placed.Remove(id)
	b.Awake.Remove(id) // marks it as visited
	visit := func(other int32) {
		if !b.Awake.Has(other) {
			return
		}
		if whole = whole && b.Placed.Has(other); b.Infos[other].Kind == Dynamic || b.Placed.Has(other) {
			b.Placed.Remove(other)
			b.Awake.Remove(other)
			island = append(island, other)
		}
	}
	for i := 0; i < len(island); i++ {
		for pair, other := range d.Pairs.Edges.Of(island[i]) {
			if d.Pairs.Touching.Has(pair) && !d.Pairs.Infos[pair].Sensor {
				visit(other)
			}
		}
		for _, other := range d.Joints.Edges.Of(island[i]) {
			visit(other)
		}
		for _, other := range d.Vehicles.Grounds.Of(island[i]) {
			visit(other)
		}
	}
	slices.Sort(island)
	b.Awake.AddAll(island)
	if whole {
		d.Sleep(island)
		b.Placed.AddAll(island)
	}
}

// wakeAtTouch follows the beginning or the end of a contact. A new one wakes its bodies, unless one was Placed against
// what is at rest. One that ends wakes what a Placed body has left behind.
func (d *Data) wakeAtTouch(a, b int32, begins bool) {
	placedA, placedB := d.Bodies.Placed.Has(a), d.Bodies.Placed.Has(b)
	switch {
	case begins && (!placedA && !placedB || d.Bodies.Awake.Has(a) || d.Bodies.Awake.Has(b)):
		d.wakeSleepers(a, b)
	case !begins && placedA && !placedB:
		d.wakeSleepers(b, b)
	case !begins && placedB && !placedA:
		d.wakeSleepers(a, a)
	}
}

// forgetPlaced follows the step's contacts.
func (d *Data) forgetPlaced() {
	for id := range d.Bodies.Placed.All {
		d.TouchBody(id)
		d.Bodies.Placed.Remove(id)
	}
}

// IsAirborne reports whether a body is that of a character with no ground.
func (d *Data) IsAirborne(id int32) bool {
	c := d.Characters.Of(id)
	return c != nil && c.Footing == InAir
}

// correctCharacter precedes the setting of a body that may be a character's. Its motion along the ground follows from
// what it is told, so only that of a jump or a fall is copied.
func (d *Data) correctCharacter(m *Motion, inPlace bool) {
	c, s := d.Characters.Of(m.Body), &d.Bodies.States[m.Body]
	if c == nil {
		return
	}
	up, gravity := c.Def.UpAndGravity(d.Settings.Gravity)
	vel := limited(m.Vel.Lin, tolerance.MaxSpeed)
	switch wasAirborne := c.Footing == InAir; {
	case m.Airborne && wasAirborne:
		c.Drift = limited(c.Drift.AddScaled(up, vel.Sub(s.Vel.Lin).Dot(up)), tolerance.MaxSpeed)
	case m.Airborne: // a body's velocity is the mean over the last step
		c.Drift = up.Scale(vel.Dot(up) - float32(0.5*gravity*d.Pace.Mean))
		d.SetGround(c, InAir, Touch{})
	case wasAirborne:
		c.Drift = geom.Vec3{}
	}
	if m.Pose.Pos.Sub(s.Pose().Pos).LenSq() > c.Def.Radius*c.Def.Radius {
		d.unseat(m.Body)
	} else if !inPlace {
		c.Flags |= Overlapping
	}
}
