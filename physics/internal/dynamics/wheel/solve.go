package wheel

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/tolerance"
)

// SolveBiased begins a substep: it drives the wheels, and solves their rows.
func (s *Step) SolveBiased(env *body.Env, r *Rig) {
	wheels := s.Wheels[r.First:r.End]
	drive := float32(r.torque(wheels, env.InvH) * env.H)
	for i := range wheels {
		w := &wheels[i]
		w.preload, w.freeSpin = float32(w.Stiffness*(w.Travel-w.Length)), w.Spin+(float32(w.Drive*drive)+float32(w.Side*r.Skid.Torque)+w.Forces.Lock)/w.Inertia
	}
	for i := range wheels {
		w, partner := &wheels[i], &wheels[wheels[i].Partner]
		bar := float32(w.AntiRoll * (lanes.Min(partner.Length, partner.Travel) - partner.Travel - lanes.Min(w.Length, w.Travel) + w.Travel))
		w.preload, partner.preload = w.preload+bar, partner.preload-bar
		partner.freeSpin -= w.Forces.Lock / partner.Inertia
		w.fade()
	}
	r.solve(env, wheels, true)
}

// Relax ends the substep. Only a bump stop has a bias, so only then are the rows solved again.
func (s *Step) Relax(env *body.Env, r *Rig) {
	wheels := s.Wheels[r.First:r.End]
	var p pair
	p.load(env, r)
	stopped := false
	for i := range wheels {
		w := &wheels[i]
		if w.Angle += float32(env.H * w.Spin); w.Touches {
			p.choose(env, w)
			w.Length += float32(env.H * (float32(p.speed(&w.Normal)*w.Stretch) + w.Swell))
			stopped = stopped || w.Forces.Stop > 0
		}
	}
	r.Balance.Error -= float32(env.H * p.ang.Dot(r.Balance.Axis))
	if stopped {
		r.solve(env, wheels, false)
	}
}

// torque returns the engine's, less what the rev limiter and traction control take.
func (r *Rig) torque(wheels []Wheel, invH float32) float32 {
	if r.Torque <= 0 {
		return r.Torque
	}
	var spin, grip float32
	for i := range wheels {
		w := &wheels[i]
		spin += float32(w.Drive * w.Spin)
		if w.Drive != 0 && w.Touches {
			// Cornering has first call on the tyre, up to a point.
			most, across := float32(w.AlongCurve.Peak*(w.Forces.Spring+w.Forces.Stop)), w.Forces.Across*w.AlongCurve.Peak/(w.AcrossCurve.Peak+1e-9)
			left := geom.Sqrt(lanes.Max(float32(most*most)-float32(across*across), 0.1*most*most))
			// One that spins already must be let slow down.
			grip += float32(left * w.Radius * (1 - float32(0.5*lanes.Min(w.sliding*4, 1))))
		}
	}
	torque := r.Torque * lanes.Min(lanes.Max((1-spin/r.SpinLimit)/tolerance.LimiterShare, 0), 1)
	if r.Traction {
		torque = lanes.Min(torque, tolerance.TractionShare*grip*invH)
	}
	return torque
}

func (r *Rig) solve(env *body.Env, wheels []Wheel, biased bool) {
	var p pair
	p.load(env, r)
	for i := range wheels {
		if w := &wheels[i]; w.Touches {
			p.choose(env, w)
			w.suspend(&p, env, biased)
		}
	}
	for i := range wheels {
		w := &wheels[i]
		if brake := float32(w.Brake * env.H); w.Touches {
			p.choose(env, w)
			w.grip(&p, brake)
		} else {
			slowing := brake/w.Inertia + float32(tolerance.BearingDrag*env.H)
			w.Spin = w.freeSpin - clamp(w.freeSpin, slowing)
		}
	}
	for i := range wheels {
		if w := &wheels[i]; w.Lock > 0 {
			w.lock(&wheels[w.Partner], env.H)
		}
	}
	if r.Skid.Most > 0 {
		r.Skid.solve(wheels, env.H)
	}
	if b := &r.Balance; b.Stiffness > 0 {
		// λ = h·(k·(C − h·ω) − c·ω) while biased, after which C has moved on.
		drag := b.Damping
		if biased {
			drag += float32(b.Stiffness * env.H)
		}
		wanted := float32(env.H * (float32(b.Stiffness*b.Error) - float32(drag*p.ang.Dot(b.Axis))))
		change := (wanted - b.Torque) / (1 + float32(env.H*drag*b.turn.Dot(b.Axis)))
		p.ang, b.Torque = p.ang.AddScaled(b.turn, change), b.Torque+change
	}
	p.store(env, r)
}

func clamp(v, limit float32) float32 { return lanes.Min(lanes.Max(v, -limit), limit) }

// suspend solves the spring and the bump stop. The length L changes at L' = σ·v + swell, for the speed v
// along the normal and the Stretch σ, so by virtual work a force F along the suspension is σ·F along the normal:
//
//	λ = h·σ·(k·(travel − L − h·L') + bar − c·L') ≥ 0
func (w *Wheel) suspend(p *pair, env *body.Env, biased bool) {
	f, speed := &w.Forces, p.speed(&w.Normal)
	rate, drag, length := float32(speed*w.Stretch)+w.Swell, w.Damping+float32(w.Stiffness*env.H), w.Length
	if biased {
		length += float32(env.H * rate)
	}
	var spring float32
	if gain := float32(env.H * w.Stretch); length < w.Travel {
		wanted := float32(gain * (w.preload - float32(drag*rate)))
		spring = lanes.Max(f.Spring+(wanted-f.Spring)/(1+float32(gain*drag*w.Stretch*w.Normal.response)), 0)
		spring = lanes.Min(spring, gain*lanes.Max(w.preload+float32(drag*tolerance.BlowOffSpeed), 0))
	}
	speed += float32((spring - f.Spring) * w.Normal.response)

	// The stop lets the length close and no more. What the ground's curvature presses in is eased out, and leaves no speed.
	allowed := float32(lanes.Max(w.Length, 0)*env.InvH) + lanes.Max(w.Swell, 0)
	if biased && w.Length < 0 {
		allowed -= lanes.Min(-tolerance.StopShare*w.Length*env.InvH, tolerance.PushOutSpeed)
	}
	stop := lanes.Max(f.Stop-(speed+allowed/w.Stretch)/w.Normal.response, 0)
	p.push(&w.Normal, spring-f.Spring+stop-f.Stop)
	f.Spring, f.Stop = spring, stop
}

// solve brings Σ side·(ω − side's sign·Speed/radius) to zero.
func (s *Skid) solve(wheels []Wheel, h float32) {
	gap, response := float32(0), float32(1e-20)
	for i := range wheels {
		w := &wheels[i]
		gap, response = gap+lanes.Abs(w.Side)*s.Speed/w.Radius-float32(w.Side*w.Spin), response+w.Side*w.Side/w.Inertia
	}
	impulse := clamp(s.Torque+gap/response, s.Most*h)
	for i := range wheels {
		w := &wheels[i]
		change := w.Side * (impulse - s.Torque) / w.Inertia
		w.Spin, w.freeSpin = w.Spin+change, w.freeSpin+change
	}
	s.Torque = impulse
}

// lock solves a limited-slip differential, as friction between two wheels' spins.
func (w *Wheel) lock(partner *Wheel, h float32) {
	impulse := clamp(w.Forces.Lock+(partner.Spin-w.Spin)/(1/w.Inertia+1/partner.Inertia), w.Lock*h)
	own, other := (impulse-w.Forces.Lock)/w.Inertia, (impulse-w.Forces.Lock)/partner.Inertia
	w.Forces.Lock = impulse
	w.Spin, w.freeSpin, partner.Spin, partner.freeSpin = w.Spin+own, w.freeSpin+own, partner.Spin-other, partner.freeSpin-other
}
