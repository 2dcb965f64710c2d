package joint

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// reduceGo eliminates the base rows from the free ones, and each free row from those after it.
// With the joint's J·M⁻¹·Jᵀ in blocks K (base), G (free) and P (between them), that is a Schur complement:
//
//	coupling = K⁻¹·P, G − Pᵀ·K⁻¹·P = L·D·Lᵀ
func (c *call) reduceGo() {
	for k := range c.rows {
		for i := range lanes.Width {
			c.rows[k].reduce(i, c.linear != 0, c.invH, c.overshoot)
		}
	}
}

func (r *rows) reduce(i int, linear bool, invH, overshoot float32) {
	// What a unit impulse along each free row does to the rates of the free and the base rows.
	var free, base [3]geom.Vec3
	var trace float32
	for n := range r.row {
		axis := r.row[n].axis.At(i)
		torqueA, torqueB, armA, armB := axis, axis, r.a.arm.At(i), r.b.arm.At(i)
		if linear {
			torqueA, torqueB = armA.Cross(axis), armB.Cross(axis)
		}
		spinA, spinB := r.a.inertia.mul(i, torqueA).Scale(r.a.shares(i)), r.b.inertia.mul(i, torqueB).Scale(r.b.shares(i))
		free[n], base[n] = spinB.Add(spinA), spinB.Cross(armB).Add(spinA.Cross(armA))
		if linear {
			free[n], base[n] = base[n].Add(r.mass(i).Mul(axis)), free[n]
		}
		trace += free[n].Dot(axis)
		r.row[n].coupling.Set(i, r.factor.solve(i, base[n]))
	}
	entry := func(m, n int) float32 {
		return free[n].Dot(r.row[m].axis.At(i)) - base[n].Dot(r.row[m].coupling.At(i))
	}
	floor, f := noise(trace), &r.free
	d := geom.Vec3{X: entry(0, 0), Y: entry(1, 1), Z: entry(2, 2)}
	r.invMass.Set(i, f.set(i, d, entry(0, 1), entry(0, 2), entry(1, 2), floor, floor))

	// Errors are reduced too: each is taken as it will be once the rows before it have
	// closed theirs. Otherwise the joint's stiffness is not symmetric, and structures flutter.
	gap, err := r.gap.At(i), r.err.At(i)
	shift := geom.Vec3{X: gap.Dot(r.row[0].coupling.At(i)), Y: gap.Dot(r.row[1].coupling.At(i)), Z: gap.Dot(r.row[2].coupling.At(i))}
	r.err.Set(i, f.forward(i, err.Sub(shift)))
	shift.X, shift.Y = shift.X-choose(r.ball[i], 0, err.X), shift.Y-choose(r.ball[i], 0, err.Y)
	shift = f.forward(i, shift)
	r.drive.Set(i, f.forward(i, r.speed.At(i)))
	r.reduceStop(i, &r.limit, shift, floor, invH, overshoot)
	r.reduceStop(i, &r.cone, shift, floor, invH, overshoot)
	r.drive.Set(i, r.drive.At(i).Scale(r.limit.shareAllowed(i, r.drive.At(i), invH)))
	r.angSum.Set(i, r.ang.At(i).Add(r.angSum.At(i)))
}

// reduceStop multiplies a stop's direction by Lᵀ, leaves out locked rows, and finds its mass.
func (r *rows) reduceStop(i int, s *stop, shift geom.Vec3, floor, invH, overshoot float32) {
	f, d := &r.free, s.dir.At(i)
	d.X = keep(r.ball[i], d.X+float32(d.Y*f.yx[i])+float32(d.Z*f.zx[i]))
	d.Y = keep(r.ball[i], d.Y+float32(d.Z*f.zy[i]))
	s.dir.Set(i, d)
	by := shift.Dot(d)
	s.lower[i], s.upper[i] = lanes.Min(by+s.lower[i], overshoot), lanes.Max(by+s.upper[i], -overshoot)
	s.mass[i] = invert(d.Mul(d).Dot(r.invMass.At(i)), floor, floor)

	// The motor asks for no speed that would pass the limit, which is soft and would give way to a strong one.
	drive := r.drive.At(i)
	rate, allowed := s.allow(i, drive, invH)
	r.drive.Set(i, drive.AddScaled(d.Mul(r.invMass.At(i)), float32((allowed-rate)*s.mass[i])))
}

// allow returns the rate at which a motor's speed moves the stop's coordinate, and the nearest that stays in range.
func (s *stop) allow(i int, drive geom.Vec3, invH float32) (rate, allowed float32) {
	rate = s.dir.At(i).Dot(drive)
	return rate, lanes.Min(lanes.Max(rate, lanes.Min(s.lower[i]*invH, 0)), lanes.Max(s.upper[i]*invH, 0))
}

// shareAllowed returns how much of a motor's speed stays in range. Turning it aside from the cone may have
// taken it past the limit again, and no share of it passes the cone.
func (s *stop) shareAllowed(i int, drive geom.Vec3, invH float32) float32 {
	if rate, allowed := s.allow(i, drive, invH); lanes.Abs(rate-allowed) > constants.creep {
		return allowed / rate
	}
	return 1
}
