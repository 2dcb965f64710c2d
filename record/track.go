package record

import "github.com/slate/slate/geom"

// What counts as standing still: a twentieth of a millimetre, and 0.01°.
const (
	stillDistance = 5e-5
	stillTurn     = 1e-4 // between unit quaternions: half the angle in radians
)

// A track is one property over time. Frames at which it stands still get no
// key, so resting bodies cost nothing.
type track[T any] struct {
	frames []int32
	values []T
	last   int32 // the newest frame seen, which may have no key
}

// add takes the value at a later frame, and returns how many keys that made.
func (t *track[T]) add(frame int32, value T, still func(a, b T) bool) int {
	before, waited := len(t.frames), t.last
	t.last = frame
	if before > 0 {
		held := t.values[before-1]
		if still(held, value) {
			return 0
		}
		if t.frames[before-1] != waited { // the rest ends here
			t.frames, t.values = append(t.frames, waited), append(t.values, held)
		}
	}
	t.frames, t.values = append(t.frames, frame), append(t.values, value)
	return len(t.frames) - before
}

func samePlace(a, b geom.Vec3) bool { return a.Sub(b).LenSq() <= stillDistance*stillDistance }

func sameTurn(a, b geom.Quat) bool {
	d := a.Conj().Mul(b)
	return geom.Vec3{X: d.X, Y: d.Y, Z: d.Z}.LenSq() <= stillTurn*stillTurn
}

// An actor is a node of the recording.
type actor struct {
	name   string
	parent int // in Recorder.actors, or -1
	mesh   *int
	pos    track[geom.Vec3]
	rot    track[geom.Quat]
}

// add takes the pose, in the parent's frame, at a later frame, and returns how many keys that made.
func (a *actor) add(frame int32, pose geom.Transform) int {
	return a.pos.add(frame, pose.Pos, samePlace) + a.rot.add(frame, pose.Rot, sameTurn)
}

// left reports whether the actor missed the frame before one. It is shown for one span, so what comes back needs another.
func (a *actor) left(frame int32) bool { return a.pos.last < frame-1 }
