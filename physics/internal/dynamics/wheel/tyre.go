package wheel

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/tolerance"
)

// A tyre's slip along an axis is s = v/V, for the speed v of its tread over the ground and V of its hub. The two are
// combined as σ = |(s/PeakSlip)|, and the force is N·Peak·f(σ)·(s/PeakSlip)/σ, with f = σ·(2 − σ) up to the peak
// (Pacejka, "Tyre and Vehicle Dynamics", on similarity). Solved for v, that is a compliance which grows with V:
//
//	λ = −v₀/(w + c·t), where c = PeakSlip/(Peak·λN) and t = V·σ/f(σ)
//
// for the speed v₀ without the tyre, and the response w. At rest t is zero, and the tyre holds like any contact.
// Past the peak, t is whatever brings the impulse back onto the friction ellipse.

// fade finds how far past its peak the tyre was in the last substep.
func (w *Wheel) fade() {
	speed := lanes.Max(lanes.Abs(w.Rolling), tolerance.SlipSpeed)
	past := func(slip float32, c *Curve) float32 {
		return lanes.Max(lanes.Abs(slip)-float32(c.PeakSlip*speed), 0) / ((c.SlideSlip - c.PeakSlip) * speed)
	}
	along, across := past(w.SlipAlong, &w.AlongCurve), past(w.SlipAcross, &w.AcrossCurve)
	w.sliding = lanes.Min(geom.Sqrt(float32(along*along)+float32(across*across)), 1)
}

// patch is a tyre's problem, with impulses as shares of their limits: u = −v₀/(w + c·t) and |u| ≤ 1.
type patch struct {
	limitAlong, limitAcross float32
	along, across           float32 // c, times the limit
	slipAcross, wAcross     float32 // v₀; and w, times the limit
	t                       float32
}

// solve returns the impulses, given v₀ and w along the wheel.
func (p *patch) solve(slip, response float32) (along, across float32) {
	wAlong, t := float32(response*p.limitAlong), p.t
	for i := 0; ; i++ {
		x, y := 1/(wAlong+float32(p.along*t)), 1/(p.wAcross+float32(p.across*t))
		u, v := float32(slip*x), float32(p.slipAcross*y)
		uu, vv := float32(u*u), float32(v*v)
		if uu+vv <= 1 {
			return -u * p.limitAlong, -v * p.limitAcross
		}
		size := geom.Sqrt(uu + vv)
		if i == 2 {
			return -u / size * p.limitAlong, -v / size * p.limitAcross
		}
		// 1/|u| is nearly linear in t, so Newton's method on it takes a step or two (Moré and Sorensen, 1983).
		t += (size - 1) * (uu + vv) / (float32(uu*p.along*x) + float32(vv*p.across*y))
	}
}

// grip solves a tyre together with its wheel's spin and a brake of the given impulse. Taken in turn they would
// converge slowly, since the wheel is so much lighter than the chassis.
func (w *Wheel) grip(p *pair, brake float32) {
	f, a, b := &w.Forces, &w.AlongCurve, &w.AcrossCurve
	load, rolling, aside := f.Spring+f.Stop, p.speed(&w.Along), p.speed(&w.Across)
	free := rolling - float32(f.Along*w.Along.response)
	const least = 1e-9
	gripAlong, gripAcross := a.Peak+float32((a.Slide-a.Peak)*w.sliding), b.Peak+float32((b.Slide-b.Peak)*w.sliding)
	c := patch{
		limitAlong: float32(gripAlong*load) + least, limitAcross: float32(gripAcross*load) + least, along: a.PeakSlip, across: b.PeakSlip,
		slipAcross: aside - float32(f.Across*w.Across.response),
	}
	c.wAcross = float32(w.Across.response * c.limitAcross)
	u, v := f.Along/c.limitAlong, f.Across/c.limitAcross
	c.t = lanes.Abs(rolling) / (1 + geom.Sqrt(lanes.Max(1-geom.Sqrt(float32(u*u)+float32(v*v)), 0)))

	// The brake holds the wheel at some spin if it can: still, or with anti-lock at the peak of the curve.
	most, spin := brake+float32(w.Resistance*load), float32(0)
	lo, hi := -most, most
	if w.AntiLock && lanes.Abs(rolling) > tolerance.SlipSpeed {
		if spin = (1 - a.PeakSlip) * rolling / w.Radius; spin > 0 {
			hi = 0
		} else {
			lo = 0
		}
	}
	var along, across float32
	held := float32((spin - w.freeSpin) * w.Inertia)
	if lanes.Abs(held) <= most+float32(c.limitAlong*w.Radius) {
		along, across = c.solve(free-float32(spin*w.Radius), w.Along.response)
		held += float32(along * w.Radius)
	}
	if held < lo || held > hi {
		spin = w.freeSpin + lanes.Min(lanes.Max(held, lo), hi)/w.Inertia
		along, across = c.solve(free-float32(spin*w.Radius), w.Along.response+w.Radius*w.Radius/w.Inertia)
		spin -= along * w.Radius / w.Inertia
	}
	p.push(&w.Along, along-f.Along)
	p.push(&w.Across, across-f.Across)
	f.Along, f.Across, w.Spin, w.Rolling = along, across, spin, free+float32(along*w.Along.response)
	w.SlipAlong, w.SlipAcross = w.Rolling-float32(spin*w.Radius), c.slipAcross+float32(across*w.Across.response)
}
