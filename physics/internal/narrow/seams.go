package narrow

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/broad"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/collision/mesh"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

const (
	// flush is how far, in metres, a static part may stand above its neighbour and still be level with it.
	flush = 0.002
	// sameWay is the cosine above which two normals count as one.
	sameWay = 0.99999
)

// onSeam reports whether a job's contact is with the edge of a static or kinematic part that lies
// level with a nearer neighbour, which is static too or of the same body. The plane of the
// neighbour's contact then keeps the moving part off both, and the edge would only trip it.
func (n *Stage) onSeam(pair int32, job *collide.Job) bool {
	info, cached := &n.Pairs.Infos[pair], &n.Pairs.CachedPoses[pair]
	ground, mover, side := cached.BodyA, info.PartB, float32(1)
	own, probe := info.PartA, collide.Job{A: job.A, B: job.B, PoseA: job.PoseA, PoseB: job.PoseB}
	if n.Bodies.Infos[cached.BodyB].Kind != state.Dynamic {
		ground, mover, side = cached.BodyB, info.PartA, -1
		own, probe = info.PartB, collide.Job{A: job.B, B: job.A, PoseA: job.PoseB, PoseB: job.PoseA}
	}
	kind, scope := n.Bodies.Infos[ground].Kind, broad.Static
	if info.Sensor || kind == state.Dynamic {
		return false
	}
	if kind == state.Kinematic {
		if scope = broad.Moving; n.Parts.All[n.Bodies.Infos[ground].FirstPart].Next == 0 {
			return false
		}
	}
	found := &job.Manifold
	at := found.Points[0].Pos.AddScaled(found.Normal, -0.5*side*found.Points[0].Sep)
	if probe.A.Kind == shape.Box && !nearEdge(probe.A.Half, probe.PoseA.Unapply(at)) {
		return false
	}
	covered, origin := false, n.Bodies.States[cached.BodyA].Center
	near := origin.Add(at)
	n.Broad.Overlap(geom.Bounds{Min: near, Max: near}.Expand(tolerance.ContactMargin), scope, func(id int32) bool {
		if p := &n.Parts.All[id]; id != own && !p.Sensor && (kind == state.Static || p.Body == ground) && n.MayCollide(id, mover) {
			covered = n.shields(p, origin, &probe, found.Normal.Scale(side), found.Nearest())
		}
		return !covered
	})
	return covered
}

// shields reports whether a part has a contact with a job's B that is nearer than sep, differs
// from normal, and has all of the job's A under its plane.
func (n *Stage) shields(p *state.Part, origin geom.Vec3, job *collide.Job, normal geom.Vec3, sep float32) bool {
	s, neighbour := &n.Bodies.States[p.Body], n.Shapes.At(p.Shape)
	pose := p.PoseAt(s.Center.Sub(origin), s.Rot)
	differs := func(m *collide.Manifold) bool { return m.Nearest() < sep && m.Normal.Dot(normal) < sameWay }
	if neighbour.Mesh() == nil {
		jobs := [1]collide.Job{{A: neighbour.Convex(), B: job.B, PoseA: pose, PoseB: job.PoseB}}
		collide.Pairs(jobs[:], tolerance.ContactMargin)
		m := &jobs[0].Manifold
		return m.Count > 0 && differs(m) && top(job.A, &job.PoseA, m.Normal) <= top(neighbour.Convex(), &pose, m.Normal)+flush
	}
	var found mesh.Contacts
	count, _ := neighbour.Mesh().Collide(job.B, &pose, &job.PoseB, tolerance.ContactMargin, &found)
	for i := range count {
		m := &found.Manifolds[i]
		plane := m.Points[0].Pos.Dot(m.Normal) - float32(0.5*m.Points[0].Sep)
		if differs(m) && top(job.A, &job.PoseA, m.Normal) <= plane+flush {
			return true
		}
	}
	return false
}

// nearEdge reports whether a point on a box is at one of its edges.
func nearEdge(half, p geom.Vec3) bool {
	inside := half.Sub(p.Abs())
	x, y, z := inside.X < tolerance.ContactMargin, inside.Y < tolerance.ContactMargin, inside.Z < tolerance.ContactMargin
	return x && y || y && z || x && z
}

// top returns how far a shape at a pose reaches along a unit axis.
func top(c *shape.Convex, pose *geom.Transform, axis geom.Vec3) float32 {
	local := pose.Rot.Unrotate(axis)
	return c.Points[c.Support(local)].Dot(local) + pose.Pos.Dot(axis) + c.Radius
}
