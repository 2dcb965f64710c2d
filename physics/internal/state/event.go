package state

import (
	"slices"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
)

// EventKind is physics.EventKind.
type EventKind uint8

// The kinds of event. Snapshots store these values.
const (
	ContactBegin EventKind = iota + 1
	ContactEnd
	Hit
	SensorBegin
	SensorEnd
	Slept
	Woke
	JointBreak
	LeftBounds
)

func touchKind(sensor, touching bool) EventKind {
	begin, end := ContactBegin, ContactEnd
	if sensor {
		begin, end = SensorBegin, SensorEnd
	}
	if touching {
		return begin
	}
	return end
}

// Event is physics.Event, with handles that name no world.
type Event struct {
	Kind                                EventKind
	PartA, PartB, Triangle, Material    int32
	A, B, Joint                         Handle
	UserDataA, UserDataB, JointUserData uint64
	Pos, Normal                         geom.Vec3
	Speed, Impulse                      float32
}

// Events holds the last step's events, then those that the next step will publish.
type Events struct {
	All       []Event
	Published int
	Lost      int // how many have found no room
	store     *arena.Store
}

// ForgetPublished drops the last step's events.
func (l *Events) ForgetPublished() { l.All, l.Published = slices.Delete(l.All, 0, l.Published), 0 }

// Publish makes all that was logged the last step's events.
func (l *Events) Publish() { l.Published = len(l.All) }

// Reserve makes room for n events in all.
func (l *Events) Reserve(n int) (err error) {
	l.All, err = arena.Grow(l.store, "events", l.All, n)
	return err
}

// log appends an event. It returns nil if there is no room.
func (l *Events) log(kind EventKind) *Event {
	n := len(l.All)
	if n == cap(l.All) && l.Reserve(n+1) != nil {
		l.Lost++
		return nil
	}
	l.All = append(l.All, Event{Kind: kind})
	return &l.All[n]
}

// LogPair appends an event that is yet to be described: it has no bodies, and its pair as PartA.
// Describing it is mostly cache misses, which a step leaves to the workers.
func (l *Events) LogPair(kind EventKind, pair int32) {
	if e := l.log(kind); e != nil {
		e.PartA = pair
	}
}

func (d *Data) logBody(kind EventKind, id int32) {
	if e := d.Events.log(kind); e != nil {
		e.A, e.UserDataA = d.Bodies.Handle(id), d.Bodies.Infos[id].UserData
	}
}

func (e *Event) setBodies(bodies *Bodies, a, b int32) {
	e.A, e.UserDataA = bodies.Handle(a), bodies.Infos[a].UserData
	e.B, e.UserDataB = bodies.Handle(b), bodies.Infos[b].UserData
}

// Describe completes those of some events that LogPair appended.
func Describe(events []Event, c *Colliders, pairs *Pairs) {
	for i := range events {
		e := &events[i]
		if e.A.Index != 0 {
			continue
		}
		info, cached := &pairs.Infos[e.PartA], &pairs.CachedPoses[e.PartA]
		a, b := &c.Parts.All[info.PartA], &c.Parts.All[info.PartB]
		if b.Sensor {
			a, b = b, a
		}
		e.PartA, e.PartB = a.Index, b.Index
		e.setBodies(&c.Bodies, a.Body, b.Body)
		if e.Kind != ContactBegin && e.Kind != Hit {
			continue
		}
		manifolds := pairs.ManifoldsOf(info)
		hardest := &manifolds[0]
		for k := range manifolds {
			if e.Kind == Hit {
				e.Impulse += manifolds[k].Forces.Impulse
			}
			if m := &manifolds[k]; m.Forces.Approach > hardest.Forces.Approach {
				hardest = m
			}
		}
		e.Pos = hardest.Center(cached, &c.Bodies.States[a.Body], &c.Bodies.States[b.Body])
		e.Normal, e.Triangle, e.Speed = hardest.Normal, hardest.Triangle, hardest.Forces.Approach
		e.Material = int32(c.ShapeOf(a).MaterialAt(e.Triangle))
	}
}
