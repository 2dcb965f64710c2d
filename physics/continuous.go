package physics

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/broad"
	"github.com/slate/slate/physics/internal/collision/sweep"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/ids"
)

// Continuous collision takes a fast body back along the path that the solver gave it, to just
// before its first impact. The next step's contact stops or bounces it.

// bullet is a fast body that is swept against moving ones, and where that leaves it.
type bullet struct {
	body int32
	hit  bool
	time float32
	pose geom.Transform // of its centre of mass
}

// isFast reports whether a body's last step was long enough to pass through something.
func isFast(s *body.State) bool { return travelOf(s) >= s.Fast }

// travelOf returns how far any of a body's core points can have moved in the last step.
func travelOf(s *body.State) float32 {
	travel := s.Center.Sub(s.WasCenter).Len()
	if s.Reach > 0 {
		travel += float32(sweep.Turn(s.WasRot, s.Rot) * s.Reach)
	}
	return travel
}

// carrySpin turns a fast body's spin with it, if that would otherwise gain much energy. The solver
// works with the inertia of the step's start, so a blow can leave a rod a great spin along its old
// length, which is across its new one.
func carrySpin(s *body.State) {
	energy := func(rot geom.Quat) float32 {
		spin := rot.Mul(s.Principal).Unrotate(s.Vel.Ang)
		return spin.Mul(spin).Dot(s.Moments)
	}
	if s.Turns == (geom.Vec3{X: 1, Y: 1, Z: 1}) && sweep.Turn(s.WasRot, s.Rot) > 0.1 && energy(s.Rot) > 1.1*energy(s.WasRot) {
		s.Vel.Ang = s.Rot.Rotate(s.WasRot.Unrotate(s.Vel.Ang))
	}
}

// sceneryScope returns where in the broad phase the static and kinematic parts are.
func (w *World) sceneryScope() broad.Scope {
	for range w.bodies.kinematic.Words {
		return broad.All
	}
	return broad.Static
}

// stopAtScenery, on a worker, stops a fast body at its first impact with a static or kinematic
// one. The broad phase answers with the boxes of the step's start until it is refitted.
func (w *World) stopAtScenery(id int32) {
	if pose, t, hit := w.stop(id, w.step.scenery, false); hit {
		w.stopAt(&w.bodies.states[id], pose, t)
	}
}

// stopAt leaves a body at a pose that it reached at time t of the step. It gives back the speed
// that it gained by falling after that, or a ball would bounce higher each time.
func (w *World) stopAt(s *body.State, pose geom.Transform, t float32) {
	gravity := body.WhereFree(w.config.Gravity.Scale(s.GravityScale), s.InvMass)
	if work := float32(gravity.Dot(s.Center.Sub(s.WasCenter)) * (1 - t)); work > 0 {
		down := gravity.Normalize()
		if speed := s.Vel.Lin.Dot(down); speed > 0 {
			s.Vel.Lin = s.Vel.Lin.AddScaled(down, geom.Sqrt(max(float32(speed*speed)-float32(2*work), 0))-speed)
		}
	}
	s.Center, s.Rot = pose.Pos, pose.Rot
	// It is in up to its centre. While it rolls about its sunken edge, every step ends here.
	if t == 0 {
		s.Vel.Lin, s.Vel.Ang = s.Vel.Lin.Scale(0.25), geom.Vec3{}
	}
}

// stop returns where a body's centre is left by its first impact with a part in scope, if any, and when.
func (w *World) stop(id int32, scope broad.Scope, dynamicToo bool) (pose geom.Transform, t float32, hit bool) {
	t, other := w.firstImpact(id, scope, dynamicToo)
	if other == 0 {
		return pose, 0, false
	}
	origin, target := w.bodies.states[id].WasCenter, w.parts.all[other].body
	path := w.pathOf(id, origin)
	pose = path.Center(t)
	// Another fast bullet stops too. Anything else that moves goes on, and takes the body along.
	if w.bodies.awake.Has(target) && !(w.bodies.infos[target].dynamics.Bullet && isFast(&w.bodies.states[target])) {
		path = w.pathOf(target, origin)
		pose = path.To.Mul(path.Center(t).Inverse().Mul(pose))
	}
	return geom.Transform{Pos: origin.Add(pose.Pos), Rot: pose.Rot.Normalize()}, t, true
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
func (w *World) firstImpact(id int32, scope broad.Scope, dynamicToo bool) (first float32, other int32) {
	for p := w.bodies.infos[id].firstPart; p != 0; p = w.parts.all[p].next {
		w.broad.Overlap(w.sweptBox(&w.parts.all[p]), scope, func(obstacle int32) bool {
			if !dynamicToo && w.bodies.infos[w.parts.all[obstacle].body].kind == Dynamic {
				return true
			}
			if t, hit := w.impact(obstacle, p); hit && (other == 0 || t < first || t == first && obstacle < other) {
				first, other = t, obstacle
			}
			return true
		})
	}
	return first, other
}

// sweptBox returns a box around all that a convex part passed through in the last step.
func (w *World) sweptBox(p *part) geom.Bounds {
	s, c := &w.bodies.states[p.body], w.shapes.at(p.shape).convex
	from, to, radius := s.WasCenter, s.Center, p.reach+p.radius
	if radius > 1.5*c.Outer {
		// Far from the centre of mass, follow the part's own ball, which swings along an arc.
		arm, turn := p.offset.Add(p.local.Rot.Rotate(c.Center)), sweep.Turn(s.WasRot, s.Rot)
		from, to = from.Add(s.WasRot.Rotate(arm)), to.Add(s.Rot.Rotate(arm))
		radius = c.Outer + float32(0.25*turn*turn*arm.Len())
	}
	return geom.Bounds{Min: least(from, to), Max: least(from.Neg(), to.Neg()).Neg()}.Expand(radius + contact.Margin)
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
			w.stopAt(s, b.pose, b.time)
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
		for lane := range ids.Bits(0, uint64(w.step.solved.Reports[block].NeedsBounds)) {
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
		b.pose, b.time, b.hit = w.stop(b.body, broad.Moving, true)
	}
}
