package physics

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/broad"
	"github.com/slate/slate/physics/internal/collide"
	"github.com/slate/slate/physics/internal/contact"
	"github.com/slate/slate/physics/internal/shape"
)

const (
	// flush is how far, in metres, a static part may stand above its neighbour and still be level with it.
	flush = 0.002
	// sameWay is the cosine above which two normals count as one.
	sameWay = 0.99999
)

// onSeam reports whether a job's contact is with the edge of a static part that lies level with
// a nearer static neighbour. The plane of the neighbour's contact then keeps the moving part off
// both, and the edge would only trip it.
func (w *World) onSeam(pair int32, job *collide.Job) bool {
	info, mark := &w.pairs.infos[pair], &w.pairs.marks[pair]
	if info.sensor || w.bodies.awake.Has(mark.BodyA) && w.bodies.awake.Has(mark.BodyB) {
		return false
	}
	partA, partB, origin := info.partA, info.partB, w.bodies.states[mark.BodyA].Center
	static, mover, side := partA, partB, float32(1)
	probe := collide.Job{A: job.A, B: job.B, PoseA: job.PoseA, PoseB: job.PoseB}
	if w.bodies.infos[mark.BodyB].kind == Static {
		static, mover, side = partB, partA, -1
		probe = collide.Job{A: job.B, B: job.A, PoseA: job.PoseB, PoseB: job.PoseA}
	} else if w.bodies.infos[mark.BodyA].kind != Static {
		return false
	}
	solid, pose, found := probe.A, probe.PoseA, &job.Manifold
	at := found.Points[0].Pos.AddScaled(found.Normal, -0.5*side*found.Points[0].Sep)
	if solid.Kind == shape.Box && !nearEdge(solid.Half, pose.Unapply(at)) {
		return false
	}
	covered, near := false, origin.Add(at)
	w.broad.Overlap(geom.Bounds{Min: near, Max: near}.Expand(contact.Margin), broad.Static, func(id int32) bool {
		part := &w.parts.all[id]
		if id == static || part.sensor || w.isMesh(part) || !w.mayCollide(id, mover) {
			return true
		}
		s, jobs := &w.bodies.states[part.body], [1]collide.Job{probe}
		jobs[0].A, jobs[0].PoseA = w.shapes.at(part.shape).convex, part.poseAt(s.Center.Sub(origin), s.Rot)
		collide.Pairs(jobs[:], contact.Margin)
		if m := &jobs[0].Manifold; m.Count > 0 && m.Nearest() < found.Nearest() && side*m.Normal.Dot(found.Normal) < sameWay {
			covered = top(solid, &pose, m.Normal) <= top(jobs[0].A, &jobs[0].PoseA, m.Normal)+flush
		}
		return !covered
	})
	return covered
}

// nearEdge reports whether a point on a box is at one of its edges.
func nearEdge(half, p geom.Vec3) bool {
	inside := half.Sub(p.Abs())
	x, y, z := inside.X < contact.Margin, inside.Y < contact.Margin, inside.Z < contact.Margin
	return x && y || y && z || x && z
}

// top returns how far a shape at a pose reaches along a unit axis.
func top(c *shape.Convex, pose *geom.Transform, axis geom.Vec3) float32 {
	local := pose.Rot.Unrotate(axis)
	return c.Points[c.Support(local)].Dot(local) + pose.Pos.Dot(axis) + c.Radius
}
