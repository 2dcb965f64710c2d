package island

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/plan"
	"github.com/slate/slate/physics/internal/dynamics/solver"
	"github.com/slate/slate/physics/internal/parallel"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// The solver learns of a load only after it has borne it for a step or two. That is too late for
// a blow, so the effort for those is asked for here, before the step in which they land.

// forecast asks for the effort that the coming step will need.
type forecast struct {
	*state.Data
	dt, h, compliance float32
	most              uint8
	changed           bool   // the class of some body
	strikes           []bool // for each watched contact, whether it may
}

func newForecast(d *state.Data, dt float32) forecast {
	s := d.Settings.Solver
	h := s.Substep(d.Pace, dt)
	return forecast{Data: d, dt: dt, h: h, compliance: s.Compliance(h), most: s.Budget().Level}
}

func (f *forecast) ask(s *body.State, effort body.Effort) {
	if s.InvMoments != (geom.Vec3{}) && s.Effort.Ask(effort) {
		f.changed = true
	}
}

// run looks at the manifolds that the plan watches. The workers pass over most of them, with findStrikes as their job.
func (f *forecast) run(frame *slate.Frame, job func(w *slate.Worker, lo, hi int)) {
	n := len(f.Plan.Watched)
	f.strikes = arena.MakeRaw[bool](frame.Worker().Scratch(), n)
	frame.For(n, parallel.GrainIf(n >= leastShared, grain), job)
	f.contacts(f.Plan.Watched)
}

func (f *forecast) findStrikes(_ *slate.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		c := &f.Plan.Watched[i]
		f.strikes[i] = f.mayStrike(&f.Bodies.States[c.A], &f.Bodies.States[c.B], c.Heaviest)
	}
}

// contacts asks for effort in order, since one request may depend on an earlier one.
func (f *forecast) contacts(watched []plan.Watch) {
	for i, strikes := range f.strikes {
		if !strikes {
			continue
		}
		c := &watched[i]
		a, b, m := &f.Bodies.States[c.A], &f.Bodies.States[c.B], &f.Pairs.Manifolds.All[c.Item]
		closing, touches := m.Closing(&f.Pairs.CachedPoses[c.Pair], a, b, f.dt)
		if !touches {
			continue
		}
		// A limb that is stopped leaves the rest of its body to go on for a substep or so.
		if level := body.LevelFor(closing*f.h/tolerance.JointTravel, 2, f.most); level > 0 {
			for _, s := range [...]*body.State{a, b} {
				if s.Joints > 0 {
					f.ask(s, body.Effort{Level: level})
				}
			}
		}
		unloaded := m.Forces.Normal == [4]float32{}
		f.carry(a, b, c.Heaviest, closing, unloaded)
		f.carry(b, a, c.Heaviest, closing, unloaded)
		f.squeeze(a, c.B, m.Normal, closing, unloaded, c.Anchored)
		f.squeeze(b, c.A, m.Normal.Neg(), closing, unloaded, c.Anchored)
	}
}

// mayStrike reports whether two bodies differ enough, in speed or in mass, for their contact to need a closer look.
func (f *forecast) mayStrike(a, b *body.State, heaviest float32) bool {
	wA, wB := a.MaxInvMass(), b.MaxInvMass()
	if isStill(a, wA) && isStill(b, wB) {
		return false
	}
	return b.Vel.Lin.Sub(a.Vel.Lin).LenSq()*f.h*f.h > tolerance.JointTravel*tolerance.JointTravel ||
		lanes.Max(wA, wB)*heaviest > tolerance.SqueezeRatio ||
		lanes.Min(wA, wB) > 0 && lanes.Max(wA, wB) > lanes.Min(wA, wB)*tolerance.SqueezeRatio
}

// isStill reports whether a body has been slow for a step or, if it is not dynamic, does not move.
func isStill(s *body.State, invMass float32) bool {
	return s.Rest > 0 && invMass > 0 || invMass == 0 && s.Vel == lanes.Row{}
}

// carry asks for the stiffness with which a light link, such as a foot or a wheel, can stop the heaviest body that may
// be joined to it, on another. With ratio the one mass over the other, it would sink by
//
//	closing·√(ratio·compliance) in a blow, and g·ratio·compliance under a new load
func (f *forecast) carry(link, other *body.State, heaviest, closing float32, unloaded bool) {
	if link.Joints == 0 {
		return
	}
	ratio := link.MaxInvMass() / (1/heaviest + other.MaxInvMass())
	if !(ratio > tolerance.SqueezeRatio) {
		return
	}
	allowed := lanes.Max(link.Size*tolerance.NoticedFlatShare, tolerance.NoticedSag)
	level := body.LevelFor(closing*geom.Sqrt(ratio*f.compliance)/allowed, 2, f.most)
	if unloaded {
		level = max(level, body.LevelFor(f.Settings.Gravity.Len()*ratio*f.compliance/allowed, 4, f.most))
	}
	f.ask(link, body.Effort{Level: level, LevelSteps: tolerance.SqueezeSteps})
}

// squeeze asks for the stiffness with which a light body can stop a much heavier one that comes at
// it along n, or is being set on it.
func (f *forecast) squeeze(heavy *body.State, id int32, n geom.Vec3, closing float32, unloaded, anchored bool) {
	light := &f.Bodies.States[id]
	if w := heavy.MaxInvMass(); !(w > 0 && light.MaxInvMass() > w*tolerance.SqueezeRatio) {
		return
	}
	accel := lanes.Min(closing, heavy.Vel.Lin.Dot(n)+float32(heavy.Vel.Ang.Len()*heavy.Reach)) / f.dt
	if unloaded {
		accel = lanes.Max(accel, 0) + float32(body.WhereFree(f.Settings.Gravity, heavy.InvMass).Dot(n)*heavy.GravityScale)
	}
	sag := accel * (light.MaxInvMass() / heavy.MaxInvMass()) * f.compliance
	if level := body.LevelFor(sag/solver.AllowedSag(light.Size), 4, f.most); sag > solver.NoticedSag(light.Size, true) && level >= light.Effort.Level && (anchored && light.Joints > 0 || f.backed(id, n)) {
		f.ask(light, body.Effort{Level: level, LevelSteps: tolerance.SqueezeSteps})
	}
}

// backed reports whether a contact may keep a body from giving way along n.
func (f *forecast) backed(id int32, n geom.Vec3) bool {
	for pair := range f.Pairs.Edges.Of(id) {
		if info := &f.Pairs.Infos[pair]; !info.Sensor {
			outward := n
			if f.Pairs.CachedPoses[pair].BodyB == id {
				outward = n.Neg()
			}
			manifolds := f.Pairs.ManifoldsOf(info)
			for i := range manifolds {
				if manifolds[i].Normal.Dot(outward) > tolerance.Opposed {
					return true
				}
			}
		}
	}
	return false
}
