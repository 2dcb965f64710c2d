package ccd

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/broad"
	"github.com/slate/slate/physics/internal/collision/sweep"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/ids"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Continuous collision takes a fast body back along the path that the solver gave it, to just
// before its first impact. The next step's contact stops or bounces it.

// bullet is a fast body that is swept against moving ones, and where that leaves it.
type bullet struct {
	id   int32
	hit  bool
	time float32
	pose geom.Transform // of its centre of mass
}

// isFast reports whether a body's last step was long enough to pass through something.
func isFast(s *body.State) bool { return state.Travel(s) >= s.Fast }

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
func (c *Stage) sceneryScope() broad.Scope {
	for range c.Bodies.Kinematic.Words {
		return broad.All
	}
	return broad.Static
}

// stopAtScenery, on a worker, stops a fast body at its first impact with a static or kinematic
// one. The broad phase answers with the boxes of the step's start until it is refitted.
func (c *Stage) stopAtScenery(id int32) {
	if pose, t, hit := c.stop(id, c.scenery, false); hit {
		c.stopAt(&c.Bodies.States[id], pose, t)
	}
}

// stopAt leaves a body at a pose that it reached at time t of the step. It gives back the speed
// that it gained by falling after that, or a ball would bounce higher each time.
func (c *Stage) stopAt(s *body.State, pose geom.Transform, t float32) {
	gravity := body.WhereFree(c.Settings.Gravity.Scale(s.GravityScale), s.InvMass)
	if work := float32(gravity.Dot(s.Center.Sub(s.WasCenter)) * (1 - t)); work > 0 {
		down := gravity.Normalize()
		if speed := s.Vel.Lin.Dot(down); speed > 0 {
			s.Vel.Lin = s.Vel.Lin.AddScaled(down, geom.Sqrt(max(float32(speed*speed)-float32(2*work), 0))-speed)
		}
	}
	s.Center, s.Rot = pose.Pos, pose.Rot
	// It overlaps as far as its centre. While it turns about the overlapping edge, every step ends here.
	if t == 0 {
		s.Vel.Lin, s.Vel.Ang = s.Vel.Lin.Scale(0.25), geom.Vec3{}
	}
}

// stop returns where a body's centre is left by its first impact with a part in scope, if any, and when.
func (c *Stage) stop(id int32, scope broad.Scope, dynamicToo bool) (pose geom.Transform, t float32, hit bool) {
	t, other := c.firstImpact(id, scope, dynamicToo)
	if other == 0 {
		return pose, 0, false
	}
	origin, target := c.Bodies.States[id].WasCenter, c.Parts.All[other].Body
	path := c.pathOf(id, origin)
	pose = path.Center(t)
	// Another fast bullet stops too. Anything else that moves goes on, and takes the body along.
	if c.Bodies.Awake.Has(target) && !(c.Bodies.Infos[target].Dynamics.Bullet && isFast(&c.Bodies.States[target])) {
		path = c.pathOf(target, origin)
		pose = path.To.Mul(path.Center(t).Inverse().Mul(pose))
	}
	return geom.Transform{Pos: origin.Add(pose.Pos), Rot: pose.Rot.Normalize()}, t, true
}

// pathOf returns the path of a body in the last step, seen from origin.
func (c *Stage) pathOf(id int32, origin geom.Vec3) sweep.Motion {
	s := &c.Bodies.States[id]
	path := sweep.Still(geom.Transform{Pos: s.Center.Sub(origin), Rot: s.Rot})
	if c.Bodies.Awake.Has(id) {
		path.From = geom.Transform{Pos: s.WasCenter.Sub(origin), Rot: s.WasRot}
	}
	return path
}

// firstImpact returns when a body first meets a part in scope, and that part, or 0. Every part is
// swept along its whole path, so that the answer does not depend on the order of the search.
func (c *Stage) firstImpact(id int32, scope broad.Scope, dynamicToo bool) (first float32, other int32) {
	for p := c.Bodies.Infos[id].FirstPart; p != 0; p = c.Parts.All[p].Next {
		c.Broad.Overlap(c.sweptBox(&c.Parts.All[p]), scope, func(obstacle int32) bool {
			if !dynamicToo && c.Bodies.Infos[c.Parts.All[obstacle].Body].Kind == state.Dynamic {
				return true
			}
			if t, hit := c.impact(obstacle, p); hit && (other == 0 || t < first || t == first && obstacle < other) {
				first, other = t, obstacle
			}
			return true
		})
	}
	return first, other
}

// sweptBox returns a box around all that a convex part passed through in the last step.
func (c *Stage) sweptBox(p *state.Part) geom.Bounds {
	s, convex := &c.Bodies.States[p.Body], c.Shapes.At(p.Shape).Convex()
	from, to, radius := s.WasCenter, s.Center, p.Reach+p.Radius
	if radius > 1.5*convex.Outer {
		// Far from the centre of mass, follow the part's own ball, which swings along an arc.
		arm, turn := p.Offset.Add(p.Local.Rot.Rotate(convex.Center)), sweep.Turn(s.WasRot, s.Rot)
		from, to = from.Add(s.WasRot.Rotate(arm)), to.Add(s.Rot.Rotate(arm))
		radius = convex.Outer + float32(0.25*turn*turn*arm.Len())
	}
	return geom.Bounds{Min: state.Least(from, to), Max: state.Least(from.Neg(), to.Neg()).Neg()}.Expand(radius + tolerance.ContactMargin)
}

// impact returns when a fast body's part must stop, if it is not to pass into another.
func (c *Stage) impact(obstacle, fast int32) (t float32, hit bool) {
	a, b := &c.Parts.All[obstacle], &c.Parts.All[fast]
	if a.Sensor || b.Sensor || !c.MayCollide(obstacle, fast) {
		return 0, false
	}
	origin := c.Bodies.States[b.Body].WasCenter
	pathA, pathB := c.pathOf(a.Body, origin), c.pathOf(b.Body, origin)
	pathA.Local, pathB.Local = geom.Transform{Pos: a.Offset, Rot: a.Local.Rot}, geom.Transform{Pos: b.Offset, Rot: b.Local.Rot}
	shapeA, convex := c.Shapes.At(a.Shape), c.Shapes.At(b.Shape).Convex()
	if shapeA.Mesh() != nil {
		return shapeA.Mesh().Impact(&pathA, convex, &pathB)
	}
	return sweep.Impact(&shapeA.Convex().Core, &pathA, convex, &pathB)
}

// stopBullets stops the fast bullets at their first impacts with moving bodies. All are swept
// before any is stopped, so that none sees another's result.
func (c *Stage) stopBullets(f *slate.Frame) {
	scratch := f.Worker().Scratch()
	bullets := arena.NewList[bullet](scratch, 0)
	for block, fast := range c.fastBullets {
		for at := range ids.Bits(int32(block*lanes.Width), uint64(fast)) {
			bullets.Append(bullet{id: c.bodies[at]})
		}
	}
	if c.bullets = bullets.Items(); len(c.bullets) == 0 {
		return
	}
	f.For(len(c.lost), 32, c.coverJob)
	c.Broad.Refit(f, c.Parts.Moved.List(scratch))
	f.For(len(c.bullets), 8, c.bulletJob)
	for _, b := range c.bullets {
		if s := &c.Bodies.States[b.id]; b.hit {
			c.stopAt(s, b.pose, b.time)
			c.updateProxies(b.id, c.renewed.of(f.Worker()))
		}
	}
	c.renewed.drain(&c.Parts.Moved)
}

// coverPaths stretches the boxes of the bodies that left theirs back to where they started,
// so that a bullet finds whatever crossed its path.
func (c *Stage) coverPaths(_ *slate.Worker, lo, hi int) {
	for block := lo; block < hi; block++ {
		bodies := c.bodies[block*lanes.Width:][:lanes.Width]
		for lane := range ids.Bits(0, uint64(c.reports[block].NeedsBounds)) {
			if id := bodies[lane]; lane == 0 || id != bodies[lane-1] {
				c.coverPath(id)
			}
		}
	}
}

func (c *Stage) coverPath(id int32) {
	s := &c.Bodies.States[id]
	for p := c.Bodies.Infos[id].FirstPart; p != 0; p = c.Parts.All[p].Next {
		part := &c.Parts.All[p]
		if box, was := c.Broad.Box(p), c.TightBox(part, s.WasCenter, s.WasRot); !box.Contains(was) {
			c.Broad.Set(p, box.Union(was))
			c.Parts.Moved.AddShared(p)
		}
	}
}

func (c *Stage) sweepBullets(_ *slate.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		b := &c.bullets[i]
		b.pose, b.time, b.hit = c.stop(b.id, broad.Moving, true)
	}
}
