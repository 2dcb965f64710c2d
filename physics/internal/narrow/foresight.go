package narrow

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/collision/sweep"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Moving bodies are not swept against each other, so two that close fast would end a step
// deep in each other. They get their contact a step early instead.

// approach returns how a pair's second body will move against its first in this step, or
// nothing if the pair gets no early contact.
func (n *Stage) approach(info *state.PairInfo, cached *contact.Pair) geom.Vec3 {
	if info.Mesh || info.Sensor || !n.Bodies.Awake.Has(cached.BodyA) || !n.Bodies.Awake.Has(cached.BodyB) {
		return geom.Vec3{}
	}
	return n.Bodies.States[cached.BodyB].Vel.Lin.Sub(n.Bodies.States[cached.BodyA].Vel.Lin).Scale(n.dt)
}

// lead returns the gap below which a pair might need an early contact.
func (n *Stage) lead(info *state.PairInfo, cached *contact.Pair) float32 {
	if move, _, ok := n.landing(info, cached); ok {
		return move.Len()
	}
	return max(n.approach(info, cached).Len()-tolerance.MaxPenetration, 0)
}

// foresee gives the one job, which has no points, its early contact if it is due. Otherwise it
// shortens the job's gap, so that the pair is looked at again in time.
func (n *Stage) foresee(pair int32, jobs []collide.Job) {
	job, move := &jobs[0], n.approach(&n.Pairs.Infos[pair], &n.Pairs.CachedPoses[pair])
	closing := job.Cache.Closing(move)
	if job.Gap -= max(closing-tolerance.MaxPenetration, 0); job.Gap >= 0 {
		return
	}
	// A contact is a whole plane, so make sure that they do not just pass each other.
	if hit, ok := sweep.Cast(&job.A.Core, &job.PoseA, &job.B.Core, &job.PoseB, move, 1); ok && -hit.Normal.Dot(move)*(1-hit.T) > tolerance.MaxPenetration {
		collide.Pairs(jobs, tolerance.ContactMargin+float32(hit.T*move.Len()))
		job.Gap = lanes.Min(job.Gap, 0)
	}
}

// passesBy reports whether a job's contact, of a ball or of two round parts, would deflect
// what is about to be a near miss.
func (n *Stage) passesBy(pair int32, job *collide.Job) bool {
	m, cached := &job.Manifold, &n.Pairs.CachedPoses[pair]
	if m.Count > 1 || m.Points[0].Sep <= 0 || job.A.Radius == 0 && job.B.Kind != shape.Sphere || job.B.Radius == 0 && job.A.Kind != shape.Sphere {
		return false
	}
	move := n.Bodies.States[cached.BodyB].Vel.Lin.Sub(n.Bodies.States[cached.BodyA].Vel.Lin).Scale(n.dt)
	if -move.Dot(m.Normal) <= m.Points[0].Sep || move.LenSq() < tolerance.ContactMargin*tolerance.ContactMargin {
		return false // it would not push, or is too slow to matter
	}
	_, hit := sweep.Cast(&job.A.Core, &job.PoseA, &job.B.Core, &job.PoseB, move, 1)
	return !hit
}
