package narrow

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/collision/mesh"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/tolerance"
)

const (
	// maxMeshSlices bounds the sweeps of one pair with a mesh.
	maxMeshSlices = 48
	// gapSteps is for how many steps' travel a gap is sought.
	gapSteps = 3
)

// collideMesh sweeps a pair whose A is a mesh. The mesh takes the motion as linear, so a great turn is cut into slices.
func (n *Stage) collideMesh(s *sweep, c *mesh.Collider) {
	c.Shape = n.Shapes.At(s.partB.Shape).Convex()
	n.recall(s, &c.Query)
	n.recallLoad(s, &c.Query)
	s.cached.Cache(s.bodyA, s.bodyB, 0)
	surface, counts := n.Shapes.At(s.partA.Shape).Mesh(), &n.words[s.word].Counts

	// A pair that will be stale at the next step has no use for points beyond the margin.
	recycle := recycleDistance(s)
	if s.travel+lanes.Max(s.travel-n.lookahead.Slack, 0) >= recycle {
		recycle = 0
	}
	c.Reach = tolerance.ContactMargin + recycle
	if c.Horizon = c.Reach; s.info.Count == 0 {
		c.Horizon += tolerance.Lookahead + float32(gapSteps*s.travel)
	}
	// One that touches is swept in one go, since its first slice would hit.
	slices := s.slices(maxMeshSlices)
	moves, turns, looks := 1/slices, 1/slices, slices
	switch {
	case s.slow || s.info.Sensor:
		moves, turns, looks = 0, 0, 1
	case s.info.Count > 0:
		moves, looks = 1, 1
	}
	for look := float32(0); look < looks; look++ {
		s.time = look / slices
		c.MeshPose, c.Pose = s.partsAt(s.time)
		c.Ahead = against(s.cached.Offset.AddScaled(s.move, s.time), s.move.Scale(moves), s.turnA.Scale(turns), s.turnB.Scale(turns))
		c.Collide(surface)
		if counts.Triangles += int32(c.Triangles); s.travel > tolerance.ContactMargin {
			counts.Sweeps++
		}
		if c.Sharp {
			recycle = lanes.Min(recycle, tolerance.SharpRecycle)
		}
		if look == 0 {
			// Away from sharp edges, the manifolds stand for all that is near, as they do when recycled. The bound from boxes and planes may be less.
			if s.gap = c.Gap; recycle > 0 && !s.info.Sensor && !c.Sharp {
				s.gap = lanes.Max(lanes.Min(nearest(c.Manifolds()), tolerance.ContactMargin+recycle), c.Gap)
			}
			s.info.Cache.KeepSides(c.Out, &c.Passing)
			c.Retreat = geom.Vec3{}
		}
		if c.Hit || len(c.Manifolds()) > 0 && s.takesMargin() && nearest(c.Manifolds()) <= tolerance.ContactMargin {
			n.storeTouch(s, c.Manifolds(), recycle)
			return
		}
	}
	n.storeGap(s, s.gap)
}

// against returns how the points of B, whose centre is at offset, move against A.
func against(offset, move, turnA, turnB geom.Vec3) mesh.Twist {
	return mesh.Twist{Move: move.Sub(turnB.Cross(offset)), Turn: turnB.Sub(turnA)}
}

// recallLoad tells a query where a thin hull or a disc bears a load.
func (n *Stage) recallLoad(s *sweep, q *mesh.Query) {
	if q.Holds = 0; s.info.Count != 1 || s.info.Sensor || !collide.KeepsLoadedPoints(q.Shape) {
		return
	}
	_, pose := s.partsAt(0)
	q.Holds = n.Pairs.ManifoldsOf(s.info)[0].Loaded(&q.Held)
	for i, at := range q.Held[:q.Holds] {
		q.Held[i] = pose.Unapply(at)
	}
}

// recall tells a query how its shape came to be where it is, from what the pair has cached.
func (n *Stage) recall(s *sweep, q *mesh.Query) {
	if q.History = (mesh.History{}); s.info.Dirty || s.info.Sensor {
		q.Sunk = check.MaxFloat
		return
	}
	offset := s.bodyB.Center.Sub(s.bodyA.Center)
	var turnA geom.Vec3
	if s.cached.RotA != s.bodyA.Rot {
		turnA = contact.Turn(s.bodyA.Rot, s.cached.RotA)
	}
	q.Back = against(offset, s.cached.Offset.Sub(offset), turnA, contact.Turn(s.bodyB.Rot, s.cached.RotB))
	q.Out, q.Passing = s.info.Cache.Sides()

	was, now := s.cached.Offset, offset
	if arm := s.partB.Middle; arm != (geom.Vec3{}) {
		was, now = was.Add(s.cached.RotB.Rotate(arm)), now.Add(s.bodyB.Rot.Rotate(arm))
	}
	if turnA != (geom.Vec3{}) {
		was = s.bodyA.Rot.Rotate(s.cached.RotA.Unrotate(was))
	}
	if q.Retreat, q.Sunk = was.Sub(now), -s.cached.RecycleDistance; s.info.Count > 0 {
		q.Sunk = 0
	}
	manifolds := n.Pairs.ManifoldsOf(s.info)
	for i := range manifolds {
		q.Sunk = lanes.Max(-manifolds[i].Nearest(), q.Sunk)
	}
}
