package physics

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/body"
	"github.com/slate/slate/physics/internal/broad"
	"github.com/slate/slate/physics/internal/contact"
	"github.com/slate/slate/physics/internal/ids"
	"github.com/slate/slate/physics/internal/sweep"
)

// Continuous collision takes a fast body back along the path that the solver gave it, to just
// before its first impact. It keeps its velocity, and the next step's contact stops or bounces it.

// bullet is a fast body that is swept against moving ones, and where that leaves it.
type bullet struct {
	body int32
	hit  bool
	pose geom.Transform // of its centre of mass
}

// isFast reports whether a body's last step was long enough to pass through something.
func isFast(s *body.State) bool {
	travel := s.Center.Sub(s.WasCenter).Len()
	if s.Reach > 0 {
		travel += float32(sweep.Turn(s.WasRot, s.Rot) * s.Reach)
	}
	return travel >= s.Fast
}

// stopAtStatics, on a worker, stops a fast body at its first impact with a static one.
func (w *World) stopAtStatics(id int32) {
	s := &w.bodies.states[id]
	if t, other := w.firstImpact(id, broad.Static); other != 0 {
		path := w.pathOf(id, s.WasCenter)
		at := path.Center(t)
		s.Center, s.Rot = s.WasCenter.Add(at.Pos), at.Rot
	}
}

// pathOf returns the path of a body in the last step, seen from origin.
func (w *World) pathOf(id int32, origin geom.Vec3) sweep.Motion {
	s := &w.bodies.states[id]
	path := sweep.Still(geom.Transform{Pos: s.Center.Sub(origin), Rot: s.Rot})
	if w.bodies.awake.Has(id) {
		path.From = geom.Transform{Pos: s.WasCenter.Sub(origin), Rot: s.WasRot}
	}
	return path
}

// firstImpact returns when a body first meets a part in scope, and that part, or 0. Every part is
// swept along its whole path, so that the answer does not depend on the order of the search.
func (w *World) firstImpact(id int32, scope broad.Scope) (first float32, other int32) {
	s := &w.bodies.states[id]
	swept := geom.Bounds{Min: s.WasCenter.Min(s.Center), Max: s.WasCenter.Max(s.Center)}.Expand(s.Extent + contact.Margin)
	w.broad.Overlap(swept, scope, func(obstacle int32) bool {
		for p := w.bodies.infos[id].firstPart; p != 0; p = w.parts.all[p].next {
			t, hit := w.impact(obstacle, p)
			if hit && (other == 0 || t < first || t == first && obstacle < other) {
				first, other = t, obstacle
			}
		}
		return true
	})
	return first, other
}

// impact returns when a fast body's part must stop, if it is not to pass into another.
func (w *World) impact(obstacle, fast int32) (t float32, hit bool) {
	a, b := &w.parts.all[obstacle], &w.parts.all[fast]
	if a.sensor || b.sensor || !w.mayCollide(obstacle, fast) {
		return 0, false
	}
	origin := w.bodies.states[b.body].WasCenter
	pathA, pathB := w.pathOf(a.body, origin), w.pathOf(b.body, origin)
	pathA.Local, pathB.Local = geom.Transform{Pos: a.offset, Rot: a.local.Rot}, geom.Transform{Pos: b.offset, Rot: b.local.Rot}
	shapeA, convex := w.shapes.at(a.shape), w.shapes.at(b.shape).convex
	if shapeA.mesh != nil {
		return shapeA.mesh.Impact(&pathA, convex, &pathB)
	}
	return sweep.Impact(&shapeA.convex.Core, &pathA, convex, &pathB)
}

// stopBullets stops the fast bullets at their first impacts with moving bodies. All are swept
// before any is stopped, so that none sees another's result.
func (w *World) stopBullets(f *slate.Frame) {
	scratch := f.Worker().Scratch()
	bullets := arena.NewList[bullet](scratch, 0)
	for block, fast := range w.step.fastBullets {
		for at := range ids.Bits(int32(block*lanes.Width), uint64(fast)) {
			bullets.Append(bullet{body: w.plan.Bodies[at]})
		}
	}
	if w.step.bullets = bullets.Items(); len(w.step.bullets) == 0 {
		return
	}
	f.For(len(w.step.lost), 32, w.step.coverPaths)
	w.broad.Refit(f, w.parts.moved.List(scratch))
	f.For(len(w.step.bullets), 8, w.step.sweepBullets)
	for _, b := range w.step.bullets {
		if s := &w.bodies.states[b.body]; b.hit {
			s.Center, s.Rot = b.pose.Pos, b.pose.Rot
			w.followParts(b.body, w.step.renewed.of(f.Worker()))
		}
	}
	w.step.renewed.drain(&w.parts.moved)
}

// coverPaths stretches the boxes of the bodies that left theirs back to where they started,
// so that a bullet finds whatever crossed its path.
func (w *World) coverPaths(_ *slate.Worker, lo, hi int) {
	for block := lo; block < hi; block++ {
		bodies := w.plan.Bodies[block*lanes.Width:][:lanes.Width]
		for lane := range ids.Bits(0, uint64(w.step.solved.Reports[block].Stirred)) {
			if id := bodies[lane]; lane == 0 || id != bodies[lane-1] {
				w.coverPath(id)
			}
		}
	}
}

func (w *World) coverPath(id int32) {
	s := &w.bodies.states[id]
	for p := w.bodies.infos[id].firstPart; p != 0; p = w.parts.all[p].next {
		part := &w.parts.all[p]
		if box, was := w.broad.Box(p), w.nearBox(part, s.WasCenter, s.WasRot); !box.Contains(was) {
			w.broad.Set(p, box.Union(was))
			w.parts.moved.AddShared(p)
		}
	}
}

func (w *World) sweepBullets(_ *slate.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		b := &w.step.bullets[i]
		t, other := w.firstImpact(b.body, broad.Moving)
		if b.hit = other != 0; !b.hit {
			continue
		}
		origin, target := w.bodies.states[b.body].WasCenter, w.parts.all[other].body
		path, targetPath := w.pathOf(b.body, origin), w.pathOf(target, origin)
		b.pose = path.Center(t)
		// Another fast bullet stops too. Anything else goes on, and takes the bullet along.
		if !(w.bodies.infos[target].dynamics.Bullet && w.bodies.awake.Has(target) && isFast(&w.bodies.states[target])) {
			b.pose = targetPath.To.Mul(targetPath.Center(t).Inverse().Mul(b.pose))
		}
		b.pose = geom.Transform{Pos: origin.Add(b.pose.Pos), Rot: b.pose.Rot.Normalize()}
	}
}
