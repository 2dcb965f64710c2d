// Package fluid is the stage that floats and slows the awake bodies that overlap water. It reads the
// pairs of water parts, and adds to the bodies' loads and velocities before the solver.
package fluid

import (
	"cmp"
	"slices"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/state"
)

// Stage is bound to one world's state.
type Stage struct {
	*state.Colliders
	pairs *state.Pairs

	up         geom.Vec3
	immersions []immersion
	job        func(worker *slate.Worker, lo, hi int)
}

// immersion is how much of a part is under one water.
type immersion struct {
	body, part, water int32
	volume            float32
	section           float32   // the volume lost for each metre that it rises, no less, on its way out of the water
	arm               geom.Vec3 // from the body's centre to that of the volume
}

// Init binds the stage.
func (s *Stage) Init(colliders *state.Colliders, pairs *state.Pairs) {
	s.Colliders, s.pairs, s.job = colliders, pairs, s.measure
}

// Run acts on the bodies for a step. Without gravity, water has its surface on top along y.
func (s *Stage) Run(f *slate.Frame, gravity geom.Vec3, dt float32) {
	s.Bodies.Floating.Clear()
	if s.immersions = s.list(f.Worker().Scratch()); len(s.immersions) == 0 {
		return
	}
	s.up = cmp.Or(gravity.Neg().Normalize(), geom.Vec3{Y: 1})
	f.For(len(s.immersions), 32, s.job)
	for rest := s.immersions; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].body == rest[0].body {
			n++
		}
		s.act(rest[:n], gravity, dt)
		rest = rest[n:]
	}
}

// list returns the overlaps of water with awake, dynamic bodies, in an order that follows from the state.
func (s *Stage) list(scratch *arena.Arena) []immersion {
	list := arena.NewList[immersion](scratch, 0)
	for water := range s.Parts.Water.All {
		for pair, other := range s.pairs.Edges.Of(s.Parts.All[water].Body) {
			info := &s.pairs.Infos[pair]
			if info.Count > 0 && (info.PartA == water || info.PartB == water) && s.Bodies.Awake.Has(other) && s.Bodies.Infos[other].Kind == state.Dynamic {
				list.Append(immersion{body: other, part: info.PartA + info.PartB - water, water: water})
			}
		}
	}
	slices.SortFunc(list.Items(), func(a, b immersion) int { return int(cmp.Or(a.body-b.body, a.part-b.part, a.water-b.water)) })
	return list.Items()
}

func (s *Stage) measure(_ *slate.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		m := &s.immersions[i]
		b, water, part := &s.Bodies.States[m.body], &s.Parts.All[m.water], &s.Parts.All[m.part]
		pool, of := s.ShapeOf(water).Convex(), &s.Bodies.States[water.Body]
		poolPose, pose := water.PoseAt(of.Center.Sub(b.Center), of.Rot), part.PoseAt(geom.Vec3{}, b.Rot)
		level := poolPose.Apply(pool.Farthest(poolPose.Rot.Unrotate(s.up))).Sub(pose.Pos).Dot(s.up) + pool.Radius
		convex, up := s.ShapeOf(part).Convex(), pose.Rot.Unrotate(s.up)
		volume, centroid := convex.Under(up, level)
		if m.volume, m.arm = volume, pose.Apply(centroid); volume > 0 {
			m.section = 3 * volume / (level - convex.Farthest(up.Neg()).Dot(up) + convex.Radius) // as of a cone
		}
	}
}

// act sums Archimedes' force and the drag over one body's parts.
func (s *Stage) act(all []immersion, gravity geom.Vec3, dt float32) {
	id := all[0].body
	var sum effect
	for len(all) > 0 {
		m := all[0]
		for ; len(all) > 0 && all[0].part == m.part; all = all[1:] {
			if all[0].volume > m.volume {
				m = all[0]
			}
		}
		water := &s.Parts.All[m.water]
		of, displaced := &s.Bodies.States[water.Body], float32(m.volume*water.Material.Density)
		force, own := gravity.Scale(-displaced), float32(displaced*water.Material.Friction)
		sum.lift = lanes.Row{Lin: sum.lift.Lin.Add(force), Ang: sum.lift.Ang.Add(m.arm.Cross(force))}
		sum.flow = sum.flow.AddScaled(of.Rot.Rotate(water.Local.Rot.Rotate(water.Material.Velocity)).Add(of.Vel.Lin), own)
		sum.drag, sum.stiffness = sum.drag+own, sum.stiffness+float32(m.section*water.Material.Density*gravity.Len())
	}
	s.push(id, &sum, gravity.Len(), dt)
}

// effect is what water does to a body.
type effect struct {
	lift            lanes.Row
	drag, stiffness float32   // the force for each m/s through the water, and for each metre deeper
	flow            geom.Vec3 // times the drag
}

// push loads a body. The lift is that of the middle of the step, or bobbing would grow. What it exceeds the weight by is
// eased if the body with its cargo, of mass m, is so light that it would overshoot within the step, and the drag D is implicit.
// In the lift's terms, m and the weight are those of the effective mass where it acts, which is less off the centre:
//
//	F = weight + (lift − k·v·dt/2 − weight)·min(m/((D + k·dt)·dt), 1) + D·(flow − v)/(1 + D·dt/m)
func (s *Stage) push(id int32, e *effect, gravity, dt float32) {
	b, own := &s.Bodies.States[id], s.Bodies.Infos[id].Mass.Total
	mass, lag := own, float32(0.5*e.stiffness*dt)
	if lift := e.lift.Lin.Dot(s.up); lift > 0 {
		mass += s.cargo(id) / gravity
		inertia, arm := b.WorldInertia(), e.lift.Ang.Scale(1/lift)
		effective := mass / (1 + float32(own*arm.Dot(inertia.Apply(arm))))
		weight, force := float32(effective*gravity), lanes.Max(lift-float32(lag*b.Vel.Lin.Dot(s.up)), 0)
		if force > weight {
			force = weight + float32((force-weight)*lanes.Min(effective/((e.drag+lag+lag)*dt), 1))
		}
		s.Bodies.Floating.Put(id, lift > 0.999*own*gravity)
		force = float32(force * b.GravityScale)
		b.Load = lanes.Row{Lin: b.Load.Lin.AddScaled(s.up, force), Ang: b.Load.Ang.AddScaled(e.lift.Ang, force/lift)}
	}
	b.Load.Lin = b.Load.Lin.AddScaled(e.flow.AddScaled(b.Vel.Lin, -e.drag), 1/(1+e.drag*dt/mass))
	b.Vel.Ang = b.Vel.Ang.Scale(1 / (1 + (e.drag+lag)*dt/own))
}

// cargo returns the force with which contacts pressed a body down in the last step. It is summed in whole micronewtons, whose order does not matter.
func (s *Stage) cargo(id int32) float32 {
	const unit, most = 1e-6, 1e9
	var sum int64
	for pair := range s.pairs.Edges.Of(id) {
		if info := &s.pairs.Infos[pair]; !info.Sensor {
			for _, m := range s.pairs.ManifoldsOf(info) {
				down := float32(m.Normal.Dot(s.up) * (m.Forces.Normal[0] + m.Forces.Normal[1] + m.Forces.Normal[2] + m.Forces.Normal[3]))
				if s.pairs.CachedPoses[pair].BodyB == id {
					down = -down
				}
				sum += int64(lanes.Min(lanes.Max(down, 0), most) / unit)
			}
		}
	}
	return float32(float32(sum) * unit)
}
