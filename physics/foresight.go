package physics

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/collision/sweep"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/contact"
)

// Moving bodies are not swept against each other, so two that close fast would end a step
// deep in each other. They get their contact a step early instead.

// plunge is the overlap, in metres, that two moving parts may be heading for without that.
const plunge = 0.08

// foreseen returns the part of a body's next move that its boxes must cover, so that its pairs
// exist in time. Each of two bodies may leave out half a plunge, unless it has joints.
func foreseen(s *body.State, dt float32) geom.Vec3 {
	move := s.Vel.Lin.Scale(dt)
	if s.Joints > 0 {
		return move
	}
	return move.Scale(1 - plunge/2/max(move.Len(), plunge/2))
}

// approach returns how a pair's second body will move against its first in this step, or
// nothing if the pair gets no early contact.
func (w *World) approach(info *pairInfo, mark *contact.Pair) geom.Vec3 {
	if info.mesh || info.sensor || !w.bodies.awake.Has(mark.BodyA) || !w.bodies.awake.Has(mark.BodyB) {
		return geom.Vec3{}
	}
	return w.bodies.states[mark.BodyB].Vel.Lin.Sub(w.bodies.states[mark.BodyA].Vel.Lin).Scale(w.step.dt)
}

// lead returns the gap below which a pair might need an early contact.
func (w *World) lead(info *pairInfo, mark *contact.Pair) float32 {
	if move, _, ok := w.landing(info, mark); ok {
		return move.Len()
	}
	return max(w.approach(info, mark).Len()-plunge, 0)
}

// foresee gives the one job, which has no points, its early contact if it is due. Otherwise it
// shortens the job's gap, so that the pair is looked at again in time.
func (w *World) foresee(pair int32, jobs []collide.Job) {
	job, move := &jobs[0], w.approach(&w.pairs.infos[pair], &w.pairs.marks[pair])
	closing := job.Cache.Closing(move)
	if job.Gap -= max(closing-plunge, 0); job.Gap >= 0 {
		return
	}
	// A contact is a whole plane, so make sure that they do not just pass each other.
	if hit, ok := sweep.Cast(&job.A.Core, &job.PoseA, &job.B.Core, &job.PoseB, move, 1); ok && -hit.Normal.Dot(move)*(1-hit.T) > plunge {
		collide.Pairs(jobs, contact.Margin+float32(hit.T*move.Len()))
		job.Gap = lanes.Min(job.Gap, 0)
	}
}

// passesBy reports whether a job's contact, of a ball or of two round parts, would deflect
// what is about to be a near miss.
func (w *World) passesBy(pair int32, job *collide.Job) bool {
	m, mark := &job.Manifold, &w.pairs.marks[pair]
	if m.Count > 1 || m.Points[0].Sep <= 0 || job.A.Radius == 0 && job.B.Kind != shape.Sphere || job.B.Radius == 0 && job.A.Kind != shape.Sphere {
		return false
	}
	move := w.bodies.states[mark.BodyB].Vel.Lin.Sub(w.bodies.states[mark.BodyA].Vel.Lin).Scale(w.step.dt)
	if -move.Dot(m.Normal) <= m.Points[0].Sep || move.LenSq() < contact.Margin*contact.Margin {
		return false // it would not push, or is too slow to matter
	}
	_, hit := sweep.Cast(&job.A.Core, &job.PoseA, &job.B.Core, &job.PoseB, move, 1)
	return !hit
}
