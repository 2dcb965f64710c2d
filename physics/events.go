package physics

import (
	"slices"

	"github.com/slate/slate/geom"
)

// EventKind says what an Event reports.
type EventKind uint8

// The kinds of event. Snapshots store these values.
const (
	// EventContactBegin reports that two parts met at Pos, or came slowly within 2 cm of each other.
	EventContactBegin EventKind = iota + 1
	// EventContactEnd follows each EventContactBegin exactly once, also if a body is removed.
	EventContactEnd
	// EventHit reports that two parts met at Pos with a closing Speed above Config.HitSpeed.
	EventHit
	// EventSensorBegin reports that part B began to overlap the sensor A.
	EventSensorBegin
	// EventSensorEnd follows each EventSensorBegin exactly once, also if a body is removed.
	EventSensorEnd
	// EventSleep reports that the dynamic body A fell asleep.
	EventSleep
	// EventWake reports that the dynamic body A woke.
	EventWake
	// EventJointBreak reports that Joint, between A and B, broke and was removed.
	EventJointBreak
	// EventOutOfBounds reports that body A left Config.Bounds, or that its state stopped being
	// finite. It is set aside at its last good pose: it neither moves nor collides until it is teleported.
	EventOutOfBounds
)

// Event is something that happened in a step, or because of a call before it. Fields that its
// kind does not use are zero. Its bodies may have been removed since, so it carries their user data.
type Event struct {
	_ struct{}

	Kind                 EventKind
	A, B                 Body
	PartA, PartB         int
	UserDataA, UserDataB uint64

	// For EventContactBegin and EventHit. If one part is a mesh it is A, and Triangle is its.
	Triangle int
	Material int // the place of that triangle's among its shape's Materials
	Pos      geom.Vec3
	Normal   geom.Vec3 // from A to B
	Speed    float32
	Impulse  float32 // of an EventHit: what the parts gave each other along their normals in the step, in N·s

	Joint         Joint
	JointUserData uint64
}

// Events appends the last step's events to dst. They come in a fixed order, that in which they
// happened: what calls before the step caused; contacts and sensors that began or ended, with the
// bodies that this woke; those that began by a fast move within the step; bodies out of bounds; hits;
// broken joints; and bodies that fell asleep.
func (w *World) Events(dst []Event) ([]Event, error) {
	if err := w.rlock(); err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	events := w.data.Events.All[:w.data.Events.Published]
	dst = slices.Grow(dst, len(events))
	for i := range events {
		e := &events[i]
		dst = append(dst, Event{
			Kind: EventKind(e.Kind), A: w.bodyOf(e.A), B: w.bodyOf(e.B), PartA: int(e.PartA), PartB: int(e.PartB),
			UserDataA: e.UserDataA, UserDataB: e.UserDataB, Triangle: int(e.Triangle), Pos: e.Pos, Normal: e.Normal, Speed: e.Speed,
			Material: int(e.Material), Impulse: e.Impulse,
			Joint: Joint(w.bodyOf(e.Joint)), JointUserData: e.JointUserData,
		})
	}
	return dst, nil
}
