package narrow

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// sweep is a pair on its way through the step, from time 0 to 1. A's centre stays at the origin.
type sweep struct {
	id, word     int32 // the pair, and its place in Stage.changes
	info         *state.PairInfo
	cached       *contact.Pair // the poses at time 0
	before       contact.Pair  // those at which a convex pair was last collided
	partA, partB *state.Part
	bodyA, bodyB *body.State

	move, turnA, turnB geom.Vec3 // B's move against A, and their turns
	travel             float32   // a bound of how far the parts move against each other
	slow               bool

	time, end float32 // beyond end the parts cannot touch
	gap       float32 // at time 0
	advances  int32
}

// begin starts the sweep of a pair.
func (n *Stage) begin(s *sweep, id, word int32) {
	s.id, s.word, s.info, s.cached, s.time, s.advances = id, word, &n.Pairs.Infos[id], &n.Pairs.CachedPoses[id], 0, 0
	s.partA, s.partB = &n.Parts.All[s.info.PartA], &n.Parts.All[s.info.PartB]
	s.bodyA, s.bodyB = &n.Bodies.States[s.cached.BodyA], &n.Bodies.States[s.cached.BodyB]
	s.move = n.forecast.Against(s.bodyA, s.bodyB)
}

// addTurns completes it, for a pair whose bounding balls meet.
func (n *Stage) addTurns(s *sweep) {
	s.turnA, s.turnB = n.turnOf(s.partA, s.bodyA), n.turnOf(s.partB, s.bodyB)
	n.setTravel(s, s.cached.Travel(s.turnA, s.turnB, s.move))
}

func (n *Stage) setTravel(s *sweep, travel float32) {
	s.travel, s.slow = travel, travel < tolerance.SlowSpeed*n.forecast.Dt
}

// turnOf returns a body's turn without what leaves a part as it is: all of it for a ball about the
// body's centre, and a fast spin about its axis for a capsule or solid of revolution whose axis passes through there.
func (n *Stage) turnOf(p *state.Part, s *body.State) geom.Vec3 {
	if p.Reach == 0 {
		return geom.Vec3{}
	}
	turn := s.Vel.Ang.Scale(n.forecast.Dt)
	if p.Girth == 0 || turn.LenSq()*p.Reach*p.Reach < tolerance.ContactMargin*tolerance.ContactMargin {
		return turn
	}
	const onAxis = 1e-4 // m
	pose := p.PoseAt(geom.Vec3{}, s.Rot)
	from, to := n.ShapeOf(p).Convex().Axis()
	if axis := pose.Rot.Rotate(to.Sub(from)).Normalize(); pose.Apply(from).Cross(axis).LenSq() < onAxis*onAxis {
		return turn.AddScaled(axis, -turn.Dot(axis))
	}
	return turn
}

// takesMargin reports whether the pair touches whenever it is within the contact margin, even if it will not hit.
func (s *sweep) takesMargin() bool { return s.info.Count > 0 || s.slow || s.info.Sensor }

// touch returns the separation within which the pair has hit. The solver follows a turn less exactly than this.
func (s *sweep) touch() float32 {
	if s.advances == 0 {
		return tolerance.Touch
	}
	return lanes.Max(tolerance.SwingShare*(s.travel-s.move.Len()), tolerance.Touch)
}

// slices returns into how many slices the turns cut the step, up to limit.
func (s *sweep) slices(limit float32) float32 {
	if s.turnA.LenSq()+s.turnB.LenSq() < tolerance.SliceTurn*tolerance.SliceTurn/2 {
		return 1
	}
	return float32(int(lanes.Min((s.turnA.Len()+s.turnB.Len())/tolerance.SliceTurn+1, limit)))
}

// bodiesAt sets the bodies' poses at a time.
func (s *sweep) bodiesAt(time float32, at *contact.Pair) {
	c := s.cached
	at.Offset, at.RotA, at.RotB = c.Offset.AddScaled(s.move, time), turned(c.RotA, s.turnA, time), turned(c.RotB, s.turnB, time)
}

// partsAt returns the parts' poses at a time.
func (s *sweep) partsAt(time float32) (a, b geom.Transform) {
	c := s.cached
	if time == 0 {
		return s.partA.PoseAt(geom.Vec3{}, c.RotA), s.partB.PoseAt(c.Offset, c.RotB)
	}
	return s.partA.PoseAt(geom.Vec3{}, turned(c.RotA, s.turnA, time)), s.partB.PoseAt(c.Offset.AddScaled(s.move, time), turned(c.RotB, s.turnB, time))
}

// turned returns a rotation after a share of a turn.
func turned(rot geom.Quat, turn geom.Vec3, share float32) geom.Quat {
	if turn == (geom.Vec3{}) {
		return rot
	}
	return body.Rotation(turn.Scale(share)).Mul(rot)
}
