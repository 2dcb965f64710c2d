package narrow

import (
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/collision/mesh"
	"github.com/slate/slate/physics/internal/collision/sweep"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Continuous collision stops one body and not those joined to it, which would tear a falling
// ragdoll open. So a fast body with joints is also swept before the solver runs, and is given now
// the contact that it would find at the impact. The solver then stops the others with it.

// landing reports whether a pair is of scenery and a fast body with joints, which of the two that
// body is, and how it will move against the scenery in this step.
func (n *Stage) landing(info *state.PairInfo, cached *contact.Pair) (move geom.Vec3, isA, ok bool) {
	if n.Joints.Edges.Len() == 0 || info.Sensor {
		return move, false, false
	}
	ground, mover := cached.BodyA, cached.BodyB
	if isA = n.Bodies.Infos[ground].Kind == state.Dynamic; isA {
		ground, mover = mover, ground
	}
	s := &n.Bodies.States[mover]
	if n.Bodies.Infos[ground].Kind == state.Dynamic || s.Joints == 0 {
		return move, false, false
	}
	move = s.Vel.Lin.Sub(n.Bodies.States[ground].Vel.Lin).Scale(n.dt)
	return move, isA, move.Len() >= max(s.Fast, tolerance.ContactMargin)
}

// land gives a job that has no points its contact at the impact, and reports whether it did.
// It shortens the job's gap, so that the pair is looked at again in time.
func land(job *collide.Job, move geom.Vec3, isA bool) bool {
	if job.Gap -= move.Len(); job.Gap >= 0 {
		return false
	}
	then := [1]collide.Job{{A: job.A, B: job.B, PoseA: job.PoseA, PoseB: job.PoseB}}
	probe := &then[0]
	if isA {
		*probe = collide.Job{A: job.B, B: job.A, PoseA: job.PoseB, PoseB: job.PoseA}
	}
	ground, path := sweep.Still(probe.PoseA), straight(probe.PoseB, move)
	t, hit := sweep.Impact(&probe.A.Core, &ground, probe.B, &path)
	if !hit {
		return false
	}
	probe.PoseB = path.Center(t)
	if collide.Pairs(then[:], tolerance.ContactMargin); probe.Manifold.Count == 0 || !takeBack(&probe.Manifold, move.Scale(t)) {
		return false
	}
	if job.Manifold = probe.Manifold; isA {
		job.Manifold.Normal = job.Manifold.Normal.Neg()
	}
	return true
}

// landOnMesh appends to a mesh's manifolds, within their capacity, those at the impact that face a new way.
func (n *Stage) landOnMesh(info *state.PairInfo, surface *mesh.Mesh, job *collide.Job, move geom.Vec3, now []collide.Manifold) []collide.Manifold {
	ground, path := sweep.Still(job.PoseA), straight(job.PoseB, move)
	t, hit := surface.Impact(&ground, job.B, &path)
	if !hit {
		return now
	}
	var found mesh.Contacts
	pose := path.Center(t)
	count, _ := surface.Collide(job.B, &job.PoseA, &pose, tolerance.ContactMargin, &found)
	for _, m := range n.passRims(&found, count, info.PartA, info.PartB) {
		known := slices.ContainsFunc(now, func(old collide.Manifold) bool { return old.Normal.Dot(m.Normal) > tolerance.SameNormal })
		if n := len(now); !known && n < cap(now) && takeBack(&m, move.Scale(t)) {
			now = now[:n+1]
			now[n] = m
		}
	}
	return now
}

// straight returns the motion of a shape that moves from a pose without turning.
func straight(pose geom.Transform, move geom.Vec3) sweep.Motion {
	path := sweep.Still(pose)
	path.To.Pos = pose.Pos.Add(move)
	return path
}

// takeBack turns a manifold that was found after a move of B into one for before it, and reports
// whether the move closed it.
func takeBack(m *collide.Manifold, move geom.Vec3) bool {
	closed := -move.Dot(m.Normal)
	for k := range m.Count {
		p := &m.Points[k]
		p.Pos, p.Sep = p.Pos.Sub(move), p.Sep+closed
	}
	return closed > 0
}
