package body

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// Euler's equations, ω̇ = I⁻¹·(I·ω × ω) in principal axes, are stepped by the implicit midpoint rule:
//
//	ω₀ = ωm − s(ωm), ω₁ = ωm + s(ωm), where s(ω) = ω̇·dt/2
//
// The body turns about ωm, and constraints act on ωm. Free flight then keeps both the energy and the
// vector of angular momentum (Lewis and Simo, "Conserving algorithms for the dynamics of Hamiltonian
// systems on Lie groups", 1994).

// euler holds a body's principal moments, and k = (Iy − Iz, Iz − Ix, Ix − Iy)/I·dt/2.
type euler struct{ moments, k geom.Vec3 }

func newEuler(c *Clock, s *State) euler {
	m, one := s.Moments, geom.Vec3{X: 1, Y: 1, Z: 1}
	// Only moments that no real body has go past ±1.
	k := geom.Vec3{X: m.Y - m.Z, Y: m.Z - m.X, Z: m.X - m.Y}.Mul(s.InvMoments).Min(one).Max(one.Neg())
	return euler{m, k.Scale(c.halfDt)}
}

// rates returns k for the spin w. The rule turns a body by 2·atan(θ/2) for θ = |w|·dt, so a factor
// of tan(θ/2)/(θ/2) makes that θ. Past a radian it would not converge, and the term fades.
func (e *euler) rates(c *Clock, w geom.Vec3) geom.Vec3 {
	angleSq := float32(w.LenSq() * c.dtSq)
	x := lanes.Min(angleSq, 1)
	return e.k.Scale((float32((float32(x*c.halfTan[1])+c.halfTan[0])*x) + 1) / geom.Sqrt(lanes.Max(angleSq, 1)))
}

// energy returns twice the kinetic energy of the spin w.
func (e *euler) energy(w geom.Vec3) float32 { return w.Mul(w).Dot(e.moments) }

// withEnergy scales w to the given energy.
func (e *euler) withEnergy(w geom.Vec3, energy float32) geom.Vec3 {
	if now := e.energy(w); now > 1e-30 {
		return w.Scale(geom.Sqrt(energy / now))
	}
	return w
}

func slope(w, k geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: w.Y * w.Z, Y: w.Z * w.X, Z: w.X * w.Y}.Mul(k)
}

// sweep is one Gauss-Seidel iteration of mid = w + slope(mid).
func sweep(w, mid, k geom.Vec3) geom.Vec3 {
	mid.X = w.X + float32(float32(mid.Y*mid.Z)*k.X)
	mid.Y = w.Y + float32(float32(mid.Z*mid.X)*k.Y)
	mid.Z = w.Z + float32(float32(mid.X*mid.Y)*k.Z)
	return mid
}

// midpoint returns ωm and s(ωm) for ω₀ = w. The two are orthogonal in the metric of the energy.
func (e *euler) midpoint(c *Clock, w geom.Vec3) (mid, s geom.Vec3) {
	mid = sweep(w, w, e.rates(c, w))
	k := e.rates(c, mid)
	mid = sweep(w, sweep(w, sweep(w, mid, k), k), k)
	s = slope(mid, k)
	return e.withEnergy(mid, e.energy(w)-e.energy(s)), s
}

// slopeEnergy bounds what endSpin adds, as a multiple of the energy of s. A rotor that its bearing holds off its
// principal axes needs 5. A body without joints gets back no more than midpoint took.
const slopeEnergy = 6

// endSpin returns ω₁, in world axes, for a body that has turned from WasRot to Rot and is left with ωm = spin.
// The gyroscopic torque of the whole step is that of this spin, so the first half's is replaced:
//
//	ω₁ = ωm + 2·s(ωm) − Slope
//
// If a blow changed the spin on the way, it differs between the old axes and the new. A ball's should then stay
// as it is in the world, and a needle's as it is in the body, so the two are blended by how round the body is.
func endSpin(c *Clock, s *State, spin geom.Vec3) geom.Vec3 {
	e, axes, m := newEuler(c, s), s.Rot.Mul(s.Principal), s.Moments
	was, now := s.WasRot.Mul(s.Principal).Unrotate(spin), axes.Unrotate(spin)
	mid := was.AddScaled(now.Sub(was), lanes.Min(lanes.Min(m.X, m.Y), m.Z)/lanes.Max(lanes.Max(m.X, m.Y), m.Z))
	half := slope(mid, e.rates(c, mid))
	end := mid.Add(half.Add(half).Sub(s.Slope))
	taken := float32(e.energy(s.Slope) * lanes.Min(float32(s.Joints*c.slopeEnergy)+1, c.slopeEnergy))
	most := e.energy(was) + lanes.Min(e.energy(half)*c.slopeEnergy, taken)
	return spin.Add(axes.Rotate(e.withEnergy(end, lanes.Min(e.energy(end), most)).Sub(now)))
}
