package ccd

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/broad"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/ids"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Speculative contacts stop a body on the path that was foreseen. One that the solver has sent another way may meet
// what it has no contact with. As the last resort, the centroid of each of its parts is cast as a ray, and
// the body is moved back out along the normal of what was crossed. The next step's contact then stops it.

// slides is how many surfaces a body is moved out of before its whole step is undone.
const slides = 4

// bullet is a fast body that is cast against moving ones, and where that leaves it.
type bullet struct {
	id     int32
	center geom.Vec3
}

// crossing is where a point of a body went into another part.
type crossing struct {
	rank, depth    float32 // the least is dealt with first; how far the body must go back
	normal         geom.Vec3
	obstacle, part int32
	unheld         bool // the part began the step in static scenery, and no contact stopped it
}

func (x *crossing) precedes(y *crossing) bool {
	return y.part == 0 || x.rank < y.rank || x.rank == y.rank && (x.obstacle < y.obstacle || x.obstacle == y.obstacle && x.part < y.part)
}

// isFast reports whether a body's last step was long enough for a part to pass through something.
func (c *Stage) isFast(id int32) bool {
	s := &c.Bodies.States[id]
	if s.Center.Sub(s.WasCenter).LenSq() >= s.Fast*s.Fast {
		return true
	}
	return s.Reach > 0 && state.Travel(s) >= s.Fast
}

// isUnforeseen reports whether a body may have left the path that was foreseen.
func (c *Stage) isUnforeseen(id int32) bool {
	for pair := range c.Pairs.Edges.Of(id) {
		if info := &c.Pairs.Infos[pair]; info.Count > 0 || info.Mesh { // a mesh is swept less exactly
			return true
		}
	}
	s := &c.Bodies.States[id]
	return s.Joints > 0 || s.Center.Sub(s.WasCenter).Sub(s.Vel.Lin.Scale(c.forecast.Dt)).Len() > 0.25*s.Fast
}

// isNearScenery reports whether the ball about a body met the box of a static or kinematic part in the last step.
func (c *Stage) isNearScenery(s *body.State) (near bool) {
	path := geom.Bounds{Min: state.Least(s.WasCenter, s.Center), Max: state.Least(s.WasCenter.Neg(), s.Center.Neg()).Neg()}
	c.Broad.Overlap(path.Expand(s.Extent), broad.Static, func(int32) bool {
		near = true
		return false
	})
	return near || c.scenery != broad.Static
}

// sceneryScope returns where in the broad phase the static and kinematic parts are.
func (c *Stage) sceneryScope() broad.Scope {
	for range c.Bodies.Kinematic.Words {
		return broad.All
	}
	return broad.Static
}

// keepOutOfScenery, on a worker, moves a body out of the static and kinematic parts that it has passed into.
// The broad phase answers with the boxes of the step's start until it is refitted.
func (c *Stage) keepOutOfScenery(id int32) {
	s := &c.Bodies.States[id]
	for slide := 0; ; slide++ {
		x := c.firstCrossing(id, c.scenery, false)
		if x.part == 0 {
			x = c.deepestCorner(id)
		}
		if x.part == 0 {
			return
		}
		if slide == slides {
			s.Center, s.Rot, s.Vel = s.WasCenter, s.WasRot, lanes.Row{} // it is wedged
			return
		}
		s.Center = s.Center.AddScaled(body.WhereFree(x.normal, s.InvMass), x.depth)
		if c.crowded || x.unheld { // no contact may come to stop it
			s.Vel.Lin = s.Vel.Lin.AddScaled(body.WhereFree(x.normal, s.InvMass), lanes.Max(-s.Vel.Lin.Dot(x.normal), 0))
		}
	}
}

// firstCrossing returns the first crossing of a body's centroids into parts in scope that are dynamic or not, as asked.
func (c *Stage) firstCrossing(id int32, scope broad.Scope, dynamic bool) (first crossing) {
	s := &c.Bodies.States[id]
	for p, part := range c.PartsOf(id) {
		from, to := geom.Vec3{}, s.Center.Sub(s.WasCenter)
		if arm := part.Middle; arm != (geom.Vec3{}) {
			from, to = s.WasRot.Rotate(arm), s.Rot.Rotate(arm).Add(to)
		}
		standoff := 0.5 * part.Inner
		switch move := to.Sub(from); {
		case part.Sensor:
			continue
		case c.crowded: // pairs are missing, so the ray stands in for the contacts of a ball
			to, standoff = to.AddScaled(move.Normalize(), part.Inner), 0
		case move.LenSq() < standoff*standoff:
			continue
		}
		box := geom.Bounds{Min: state.Least(from, to).Add(s.WasCenter), Max: s.WasCenter.Sub(state.Least(from.Neg(), to.Neg()))}
		c.Broad.OverlapFor(p, box, scope, func(obstacle int32) bool {
			o := &c.Parts.All[obstacle]
			if (c.Bodies.Infos[o.Body].Kind == state.Dynamic) != dynamic || o.Sensor || o.Body == id || part.OneWay {
				return true
			}
			before, after := c.posesOf(o, s.WasCenter)
			start := before.Unapply(from)
			move := after.Unapply(to).Sub(start)
			if hit, ok := c.ShapeOf(o).Ray(start, move, 1); ok && c.MayCollide(obstacle, p) {
				x := crossing{hit.T, standoff - float32(move.Dot(hit.Normal)*(1-hit.T)), after.Rot.Rotate(hit.Normal), obstacle, p, false}
				x.unheld = c.Bodies.Infos[o.Body].Kind == state.Static && -move.Dot(hit.Normal)*hit.T < standoff+tolerance.Flush
				if x.precedes(&first) && o.Stops(c.Bodies.States[o.Body].Rot, x.normal) {
					first = x
				}
			}
			return true
		})
	}
	return first
}

// posesOf returns a part's poses before and after the last step, seen from origin.
func (c *Stage) posesOf(p *state.Part, origin geom.Vec3) (before, after geom.Transform) {
	s := &c.Bodies.States[p.Body]
	if after = p.PoseAt(s.Center.Sub(origin), s.Rot); !c.Bodies.Awake.Has(p.Body) {
		return after, after
	}
	return p.PoseAt(s.WasCenter.Sub(origin), s.WasRot), after
}

// stopBullets moves the bullets out of the dynamic parts that they have passed into. All are cast
// before any is moved, so that none sees another's result.
func (c *Stage) stopBullets(f *slate.Frame) {
	bullets := arena.NewList[bullet](f.Worker().Scratch(), 0)
	for block, fast := range c.fastBullets {
		for at := range ids.Bits(int32(block*lanes.Width), uint64(fast)) {
			bullets.Append(bullet{id: c.bodies[at]})
		}
	}
	c.bullets = bullets.Items()
	f.For(len(c.bullets), 32, c.bulletJob)
	for _, b := range c.bullets {
		if s := &c.Bodies.States[b.id]; s.Center != b.center {
			s.Center = b.center
			c.keepOutOfScenery(b.id)
			c.updateProxies(b.id, c.renewed.of(f.Worker()))
		}
	}
}

func (c *Stage) castBullets(_ *slate.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		b := &c.bullets[i]
		s := &c.Bodies.States[b.id]
		x := c.firstCrossing(b.id, broad.Moving, true)
		b.center = s.Center.AddScaled(body.WhereFree(x.normal, s.InvMass), x.depth)
	}
}
