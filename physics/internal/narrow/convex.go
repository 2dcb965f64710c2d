package narrow

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Two convex parts are swept by conservative advancement (Mirtich, 1996; Catto, 2013). Colliding them gives a plane
// that separates them. They move on until they reach it and are collided again, until they touch or the step is over.

// maxAdvances and maxSlices bound the work on one pair. They serve turns of up to 25 rad in a step.
const maxAdvances, maxSlices = 96, 64

// advance acts on the result of a job. It reports whether the job is to be run again, at the poses that it has set.
func (n *Stage) advance(s *sweep, job *collide.Job) (again bool) {
	m, gap := &job.Manifold, job.Gap
	if m.Count > 0 {
		gap = m.Nearest()
		if gap <= s.touch() || s.time == 0 && s.takesMargin() || s.advances >= maxAdvances/4 && gap < 10*tolerance.Touch {
			if gap <= -lanes.Min(s.partA.Inner, s.partB.Inner) {
				n.keepSide(s, job)
				n.separateConcentric(s.id, m)
			}
			n.storeTouch(s, []collide.Manifold{*m}, recycleDistance(s))
			return false
		}
	}
	if s.time == 0 {
		s.gap = gap
	}
	if gap < s.travel && !s.info.Sensor && s.advances < maxAdvances {
		if s.advances == 0 {
			n.words[s.word].Sweeps++
		}
		if time, reaches := s.reach(job, gap); reaches {
			s.time, s.advances, job.Holds = time, s.advances+1, 0
			job.PoseA, job.PoseB = s.partsAt(time)
			return true
		}
	}
	n.storeGap(s, s.gap)
	return false
}

// keepSide makes a deep contact push its parts back the way that they came. Once a thin part has pierced
// another, the shortest way out may lead on through, or past the other's edge.
func (n *Stage) keepSide(s *sweep, job *collide.Job) {
	if s.info.Dirty || s.info.Sensor || s.time > 0 || !collide.HasFaces(job) {
		return
	}
	var normal geom.Vec3
	if s.info.Count > 0 {
		normal = n.Pairs.ManifoldsOf(s.info)[0].Normal
	} else {
		then := [1]collide.Job{{A: job.A, B: job.B}}
		then[0].PoseA, then[0].PoseB = s.partA.PoseAt(geom.Vec3{}, s.before.RotA), s.partB.PoseAt(s.before.Offset, s.before.RotB)
		collide.Pairs(then[:], tolerance.ContactMargin)
		normal = then[0].Manifold.Normal
	}
	// It turns with the larger part.
	from, to := s.before.RotA, s.cached.RotA
	if job.B.Outer > job.A.Outer {
		from, to = s.before.RotB, s.cached.RotB
	}
	if normal = to.Rotate(from.Unrotate(normal)).Normalize(); normal.Dot(job.Manifold.Normal) < tolerance.SameFace {
		collide.Along(job, normal, tolerance.ContactMargin)
	}
}

// reach returns when the parts of a job close the gap along its normal, or a little earlier, if they do within the step.
func (s *sweep) reach(job *collide.Job, gap float32) (time float32, reaches bool) {
	normal := job.Manifold.Normal
	closing := -s.move.Dot(normal)
	swing := float32(s.turnA.Cross(normal).Len()*s.cached.ReachA) + float32(s.turnB.Cross(normal).Len()*s.cached.ReachB)
	if (closing+swing)*(s.end-s.time) < gap || gap <= 0 {
		return 0, false
	}
	if swing < tolerance.Touch {
		return s.time + gap/(closing+swing), true
	}
	// The plane turns with the larger part, whose far ends would otherwise swing through it.
	larger, turn := job.A, s.turnA
	if job.B.Outer > job.A.Outer {
		larger, turn = job.B, s.turnB
	}
	if larger.Kind == shape.Sphere {
		turn = geom.Vec3{}
	}
	from, slice := s.time, 1/s.slices(maxSlices)
	if slice < 1 && turn == (geom.Vec3{}) {
		// The smaller part cannot reach the plane before the ball about its body's centre does.
		clear := s.cached.Offset.AddScaled(s.move, from).Dot(normal) - top(job.A, &job.PoseA, normal) - s.partB.Reach - s.partB.Radius
		if job.B.Outer > job.A.Outer {
			clear = -top(job.B, &job.PoseB, normal.Neg()) - s.partA.Reach - s.partA.Radius
		}
		if clear > 0 && clear >= closing*(s.end-from) {
			return 0, false
		}
		if clear > slice*closing && clear > 0 {
			return from + clear/closing, true
		}
	}
	// The job's poses have the bodies' rotations at this time.
	at := contact.Pair{RotA: job.PoseA.Rot, RotB: job.PoseB.Rot}
	if s.partA.Local.Rot != geom.Identity() || s.partB.Local.Rot != geom.Identity() {
		at.RotA, at.RotB = at.RotA.Mul(s.partA.Local.Rot.Conj()), at.RotB.Mul(s.partB.Local.Rot.Conj())
	}
	count := int(0.999*(s.end-from)/slice) + 1
	slice = (s.end - from) / float32(count)
	stepA, stepB, stepAxis, axis := body.Rotation(s.turnA.Scale(slice)), body.Rotation(s.turnB.Scale(slice)), geom.Identity(), normal
	if turn == s.turnA {
		stepAxis = stepA
	} else if turn == s.turnB {
		stepAxis = stepB
	}
	for range count {
		to := from + slice
		at.RotA, at.RotB, axis = stepA.Mul(at.RotA), stepB.Mul(at.RotB), stepAxis.Rotate(axis)
		a, b := s.partA.PoseAt(geom.Vec3{}, at.RotA), s.partB.PoseAt(s.cached.Offset.AddScaled(s.move, to), at.RotB)
		left := -top(job.A, &a, axis) - top(job.B, &b, axis.Neg())
		if left < 0 {
			// The least of several separations is concave in time, so the chord reaches zero first.
			return from + float32(slice*(gap/(gap-left))), true
		}
		from, gap = to, left
	}
	return 0, false
}

// top returns how far a shape at a pose reaches along a unit axis.
func top(c *shape.Convex, pose *geom.Transform, axis geom.Vec3) float32 {
	local := pose.Rot.Unrotate(axis)
	return c.Farthest(local).Dot(local) + pose.Pos.Dot(axis) + c.Radius
}
