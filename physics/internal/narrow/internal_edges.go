package narrow

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/collision/mesh"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/ids"
	"github.com/slate/slate/physics/internal/parallel"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Where two parts lie level, the edges between them are internal to the surface that they make. Contacts are soft,
// so what slides over that surface is a little sunk, and would trip on those edges. One rule removes them for all
// kinds of body and shape: a contact of a moving part is removed if what it touches lies wholly behind the plane of
// another of that part's contacts, and the part in front of it. That plane already keeps the two apart.

// maxNeighbours is the most pairs that a body may have for its contacts to be compared with each other.
const maxNeighbours = 256

// suspect is a pair that may touch an internal edge, and which of its manifolds do.
type suspect struct {
	id, word int32
	internal uint8
}

// isSuspect reports whether some new manifolds of a pair may be with an internal edge. One of convex parts is judged only
// when it appears or turns: in a heap, removing a contact that bears a load would make it come and go.
func (n *Stage) isSuspect(s *sweep, found []collide.Manifold, at *contact.Pair) bool {
	m := &found[0]
	if s.info.Mesh {
		for i := range found {
			if found[i].AtEdge {
				return true
			}
		}
		return false
	}
	cos := float32(-1)
	if s.info.Count > 0 {
		if cos = n.Pairs.ManifoldsOf(s.info)[0].Normal.Dot(m.Normal); cos > tolerance.SameNormal {
			return false
		}
	}
	// A dynamic part is level with a neighbour only while it hardly turns.
	slide := s.move.LenSq() + float32(tolerance.Touch*tolerance.Touch)
	isGround := func(p *state.Part, turn geom.Vec3, reach float32) bool {
		return cos < tolerance.SameFace && 64*turn.LenSq()*reach*reach < slide || !p.Moves
	}
	return isGround(s.partA, s.turnA, at.ReachA) && s.partB.Moves && n.isAtEdge(s.partA, geom.Vec3{}, at.RotA, m) ||
		isGround(s.partB, s.turnB, at.ReachB) && s.partA.Moves && n.isAtEdge(s.partB, at.Offset, at.RotB, m)
}

// isAtEdge reports whether a manifold may be at an edge of a part, whose body has the given centre and rotation.
func (n *Stage) isAtEdge(p *state.Part, center geom.Vec3, rot geom.Quat, m *collide.Manifold) bool {
	c := n.Shapes.At(p.Shape).Convex()
	if c.Kind != shape.Box {
		return c.Kind != shape.Sphere
	}
	pose := p.PoseAt(center, rot)
	for _, q := range m.Points[:m.Count] {
		inside, near := c.Half.Sub(pose.Unapply(q.Pos).Abs()), tolerance.ContactMargin+lanes.Abs(q.Sep)
		x, y, z := inside.X < near, inside.Y < near, inside.Z < near
		if !(x && y || y && z || x && z) {
			return false
		}
	}
	return true
}

// removeInternalEdges judges all the suspects before it changes any, so that their order does not matter.
func (n *Stage) removeInternalEdges(f *slate.Frame, shared bool) {
	list := arena.NewList[suspect](f.Worker().Scratch(), 0)
	for i := range n.words {
		for id := range ids.Bits(n.changes[i].Word*64, n.words[i].suspects) {
			list.Append(suspect{id: id, word: int32(i)})
		}
	}
	n.suspects = list.Items()
	f.For(len(n.suspects), parallel.GrainIf(shared, 4), n.edgeJob)
	for _, s := range n.suspects {
		if s.internal == 0 {
			continue
		}
		info, cached, changes := &n.Pairs.Infos[s.id], &n.Pairs.CachedPoses[s.id], &n.changes[s.word]
		all := n.Pairs.ManifoldsOf(info)
		info.Count, cached.RecycleDistance = 0, lanes.Min(cached.RecycleDistance, tolerance.Flush)
		for i := range all {
			if s.internal>>i&1 == 0 {
				all[info.Count] = all[i]
				info.Count++
			}
		}
		changes.Routine &^= 1 << (s.id & 63)
		if changes.Recounted |= 1 << (s.id & 63); info.Count == 0 {
			changes.Foreseen &^= 1 << (s.id & 63)
		}
	}
}

func (n *Stage) findInternalEdges(_ *slate.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		s := &n.suspects[i]
		info := &n.Pairs.Infos[s.id]
		manifolds := n.Pairs.ManifoldsOf(info)
		for k := range manifolds {
			m := &manifolds[k]
			if m.Forces.Normal != [4]float32{} { // what bears a load is not needless
				continue
			}
			if (m.AtEdge || !info.Mesh) && (n.isInternal(s.id, m, info.PartB) || !info.Mesh && n.isInternal(s.id, m, info.PartA)) {
				s.internal |= 1 << k
			}
		}
	}
}

// touch is a manifold as one of its parts has it.
type touch struct {
	*contact.Manifold
	pair           int32
	part, other    *state.Part
	normal, anchor geom.Vec3 // towards the part, and from its body's centre
}

func (n *Stage) touchOf(pair int32, m *contact.Manifold, part int32) touch {
	info := &n.Pairs.Infos[pair]
	if info.PartA == part {
		return touch{m, pair, &n.Parts.All[part], &n.Parts.All[info.PartB], m.Normal.Neg(), m.AnchorA}
	}
	return touch{m, pair, &n.Parts.All[part], &n.Parts.All[info.PartA], m.Normal, m.AnchorB}
}

// isInternal reports whether another contact of a part makes one of its manifolds needless.
func (n *Stage) isInternal(pair int32, m *contact.Manifold, part int32) (internal bool) {
	own, id := n.touchOf(pair, m, part), n.Parts.All[part].Body
	if !own.part.Moves || n.Shapes.At(own.other.Shape).IsSphere() {
		return false
	}
	neighbours := 0
	for other := range n.Pairs.Edges.Of(id) {
		if neighbours++; neighbours > maxNeighbours {
			return false
		}
		info := &n.Pairs.Infos[other]
		if internal || info.Count == 0 || info.Sensor || info.PartA != part && info.PartB != part {
			continue
		}
		manifolds := n.Pairs.ManifoldsOf(info)
		for i := range manifolds {
			t := n.touchOf(other, &manifolds[i], part)
			if t.other.Moves && !own.other.Moves && t.Nearest() < -tolerance.ContactMargin { // what gives way does not hide the scenery
				continue
			}
			above := own.anchor.Sub(t.anchor).Dot(t.normal)
			if above < tolerance.ContactMargin+lanes.Abs(own.Nearest()) && n.wouldTrip(&own, &t, id) {
				internal = internal || n.isBehind(&own, &t, id) && (n.stopsSlide(&own, &t, id) || !n.isBehind(&t, &own, id)) && n.isInFront(&n.Parts.All[part], &t)
			}
		}
	}
	return internal
}

// wouldTrip reports whether a contact would deflect a body that slides on the plane of another. One that faces nearly the same
// way does so only at speed. Until then it is kept, since the body may tip onto it about the other.
func (n *Stage) wouldTrip(t, plane *touch, body int32) bool {
	cos := plane.normal.Dot(t.normal)
	if cos <= tolerance.SameFace || cos >= tolerance.SameWay {
		return cos <= tolerance.SameFace
	}
	slide := n.Bodies.States[body].Vel.Lin.Sub(n.Bodies.States[t.other.Body].Vel.Lin)
	return slide.Cross(plane.normal).LenSq() > tolerance.SlowSpeed*tolerance.SlowSpeed
}

// stopsSlide reports whether a body slides along the plane of one contact, and fast into another with a mesh. A round part
// just short of a seam has two so nearly alike that each lies behind the other's plane, and this tells which is the ground.
func (n *Stage) stopsSlide(t, plane *touch, body int32) bool {
	slide := n.Bodies.States[body].Vel.Lin.Sub(n.Bodies.States[t.other.Body].Vel.Lin)
	return -slide.Dot(t.normal) > float32(2*lanes.Abs(slide.Dot(plane.normal)))+tolerance.SleepSpeed && n.IsMesh(t.other)
}

// isInFront reports whether a part is in front of the plane of one of its contacts, but for what it has sunk. One that
// hangs over the end of a face and dips under its plane is held by the edge there.
func (n *Stage) isInFront(part *state.Part, plane *touch) bool {
	pose := n.poseFrom(part, part.Body)
	dip := n.levelOf(plane, part.Body) + top(n.ShapeOf(part).Convex(), &pose, plane.normal.Neg())
	return dip <= tolerance.Flush-float32(2*lanes.Min(plane.Nearest(), 0))
}

// isBehind reports whether what a body touches in one contact lies behind the plane of another.
func (n *Stage) isBehind(t, plane *touch, body int32) bool {
	surface := n.ShapeOf(t.other).Mesh()
	if surface != nil && !t.AtEdge {
		return false
	}
	level := n.levelOf(plane, body) + tolerance.Flush
	pose := n.poseFrom(t.other, body)
	if surface == nil {
		return top(n.ShapeOf(t.other).Convex(), &pose, plane.normal) <= level
	}
	// A mesh may rise again farther on, so it is only asked to stay clear of a small ball on the plane, over each point.
	for k := range t.Count {
		at := n.onMesh(t, k, body)
		height := at.Dot(plane.normal)
		ball := geom.Transform{Pos: pose.Unapply(at.AddScaled(plane.normal, level-height+clearance.Radius)), Rot: geom.Identity()}
		// What lies well under the plane is reached only by tipping over the other contact, which does not prevent that.
		if height > level || plane.AtEdge && height < level-3*tolerance.Flush+lanes.Min(plane.Nearest(), 0) {
			return false
		}
		if _, rises := surface.Overlap(clearance, &ball); rises {
			return false
		}
	}
	return true
}

// clearance is that ball. Beside tolerance.Flush, it clears slopes of up to 33°.
var clearance = shape.NewSphere(0.01)

// poseFrom returns a part's pose as seen from a body's centre.
func (n *Stage) poseFrom(p *state.Part, body int32) geom.Transform {
	s := &n.Bodies.States[p.Body]
	return p.PoseAt(s.Center.Sub(n.Bodies.States[body].Center), s.Rot)
}

// levelOf returns how far the plane of a contact lies from a body's centre, along its normal.
func (n *Stage) levelOf(t *touch, body int32) float32 {
	if c := n.ShapeOf(t.other).Convex(); c != nil {
		pose := n.poseFrom(t.other, body)
		return top(c, &pose, t.normal)
	}
	// A manifold's points are flattened onto one plane, which may lie too low. The true one is no farther from the part than its separation.
	pose := n.poseFrom(t.part, body)
	return lanes.Max(n.onMesh(t, 0, body).Dot(t.normal), -top(n.ShapeOf(t.part).Convex(), &pose, t.normal.Neg())-t.Nearest())
}

// onMesh returns where a point of a contact with a mesh meets that, as seen from the centre of the body that it is on.
func (n *Stage) onMesh(t *touch, k, body int32) geom.Vec3 {
	other, s := &n.Bodies.States[t.other.Body], &n.Bodies.States[body]
	// A point keeps its place on the mesh while its manifold is recycled.
	cached := &n.Pairs.CachedPoses[t.pair]
	pos := t.AnchorA.Add(t.Offset(k)).AddScaled(t.normal, -mesh.Lift(t.Nearest()))
	way := n.forecast.Against(other, s)
	if closing, sep := -way.Dot(t.normal), t.Sep[k]; sep > tolerance.Touch && closing >= 0.99*sep {
		pos = pos.AddScaled(way, sep/closing).AddScaled(t.normal, sep)
	}
	return other.Rot.Rotate(cached.RotA.Unrotate(pos)).Add(other.Center.Sub(s.Center))
}
