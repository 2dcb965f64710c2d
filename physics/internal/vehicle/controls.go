package vehicle

import (
	"math"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/wheel"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// rpmPerSpin turns rad/s into revolutions a minute.
const rpmPerSpin = 60 / (2 * math.Pi)

func clamp(v, lo, hi float32) float32 { return lanes.Min(lanes.Max(v, lo), hi) }

// steer turns the wheels about one point on the line of those that do not steer, as Ackermann's linkage does.
func (c *car) steer() {
	v := c.v
	if gap := v.Controls.Steer - v.Steer; lanes.Abs(gap)*v.Def.SteerTime > c.dt {
		v.Steer += float32(gap / lanes.Abs(gap) * c.dt / v.Def.SteerTime)
	} else {
		v.Steer = v.Controls.Steer
	}
	var pivot geom.Vec3
	var fixed float32
	for _, w := range c.Vehicles.WheelsOf(v) {
		if w.Steer = 0; w.Def.Steer == 0 {
			pivot, fixed = pivot.Add(c.hub(w)), fixed+1
		}
	}
	if v.Steer == 0 {
		return
	}
	pivot = pivot.Scale(1 / lanes.Max(fixed, 1))
	for _, w := range c.Vehicles.WheelsOf(v) {
		if w.Def.Steer == 0 {
			continue
		}
		from, most := c.hub(w).Sub(pivot), lanes.Abs(w.Def.Steer)
		if v.Def.BalanceHertz > 0 && c.speed != 0 {
			// A two-wheeler turns no harder than it can lean: v²·tan δ/L ≤ g·tan(lean).
			most = lanes.Min(most, tolerance.MaxLeanGrade*c.Settings.Gravity.Len()*lanes.Abs(from.Z)/(float32(c.speed*c.speed)+1e-9))
		}
		if w.Steer = v.Steer * clamp(w.Def.Steer, -most, most); lanes.Abs(from.Z) > w.Def.Radius {
			sin, cos := geom.SinCos(w.Steer)
			w.Steer = geom.Atan2(sin, lanes.Max(cos+float32(sin*from.X/from.Z), 0.1))
		}
	}
}

// ratio returns the turns of the engine for one of the wheels in a gear: negative in reverse, and zero in neutral.
func ratio(d *state.VehicleDef, gear int32) float32 {
	switch gear {
	case -1:
		return -d.Reverse
	case 0:
		return 0
	}
	return d.Gears[gear-1]
}

// torqueAt reads the engine's curve.
func torqueAt(d *state.VehicleDef, rpm float32) float32 {
	at := float32(clamp((rpm-d.IdleRPM)/(d.MaxRPM-d.IdleRPM), 0, 1) * float32(d.TorqueKeys-1))
	key := int32(at)
	return d.Torque[key] + float32((d.Torque[min(key+1, d.TorqueKeys-1)]-d.Torque[key])*(at-float32(key)))
}

// drive sets the brakes, the gear, and the engine's torque on the wheels.
func (c *car) drive() {
	v, d := c.v, &c.v.Def
	throttle, brake := v.Controls.Throttle, v.Controls.Brake
	var shares, spin, rolling float32
	for i := range c.wheels {
		shares += c.Vehicles.Wheels[c.wheels[i].Number].Def.Drive
	}
	for i := range c.wheels {
		row := &c.wheels[i]
		row.Drive = c.Vehicles.Wheels[row.Number].Def.Drive / lanes.Max(shares, 1e-9)
		rolling += float32(row.Drive * c.speed / row.Radius)
	}

	gear := v.Controls.Gear
	if d.Flags&state.Manual == 0 {
		if throttle*c.speed < 0 && lanes.Abs(c.speed) > tolerance.SlipSpeed {
			throttle, brake = 0, lanes.Max(brake, lanes.Abs(throttle))
		}
		gear = c.chooseGear(throttle, rolling*rpmPerSpin)
		throttle = lanes.Abs(throttle)
	}
	if v.Shifting = lanes.Max(v.Shifting-c.dt, 0); gear != v.Gear && gear > 0 && v.Gear > 0 {
		v.Shifting = d.ShiftTime
	}
	v.Gear, throttle = gear, lanes.Max(throttle, 0)
	gearing, way := ratio(d, gear), float32(1)
	if gearing < 0 {
		gearing, way = -gearing, -1
	}
	if v.Shifting > 0 {
		gearing = 0
	}

	c.rig.Skid = wheel.Skid{}
	if d.SkidSpeed > 0 {
		c.rig.Skid = wheel.Skid{Speed: v.Steer * d.SkidSpeed, Most: slices.Max(d.Torque[:d.TorqueKeys]) * d.Gears[0], Torque: v.Skid}
	}
	for i := range c.wheels {
		row := &c.wheels[i]
		w := &c.Vehicles.Wheels[row.Number]
		row.Brake = float32(brake*w.Def.Brake) + float32(v.Controls.Handbrake*w.Def.Handbrake)
		row.AntiLock = d.Flags&state.AntiLock != 0 && brake > 0 && v.Controls.Handbrake*w.Def.Handbrake == 0
		row.Inertia += float32(row.Drive * d.Inertia * gearing * gearing)
		row.Side = row.Drive * clamp(c.hub(w).X*1e3, -1, 1)
		row.Drive *= way
		spin += float32(row.Drive * row.Spin)
	}
	c.runEngine(throttle, gearing, spin)
}

// chooseGear is the automatic gearbox. It goes by the speed of the ground, so that spinning wheels do not shift it.
func (c *car) chooseGear(throttle, wheelRPM float32) int32 {
	d, gear := &c.v.Def, c.v.Gear
	up := d.IdleRPM + float32((d.MaxRPM-d.IdleRPM)*(0.4+float32(0.5*throttle)))
	switch {
	case throttle < 0:
		return -1
	case gear <= 0 && (throttle > 0 || c.speed > -tolerance.SlipSpeed):
		return 1
	case gear <= 0 || c.v.Shifting > 0 || c.touching == 0:
		return gear
	case gear < d.GearCount && wheelRPM*ratio(d, gear) > up:
		return gear + 1
	case gear > 1 && wheelRPM*ratio(d, gear-1) < up*tolerance.ShiftDownShare:
		return gear - 1
	}
	return gear
}

// runEngine takes the spin of the driven wheels. The clutch works itself: it slips while they would hold the engine under
// a speed that rises with the throttle, so the engine never stalls.
func (c *car) runEngine(throttle, gearing, spin float32) {
	v, d := c.v, &c.v.Def
	span := d.MaxRPM - d.IdleRPM
	drag := func(rpm float32) float32 {
		return float32(d.EngineBraking * (1 - throttle) * clamp((rpm-d.IdleRPM)/span, 0, 1))
	}
	c.rig.Torque, c.rig.Traction = 0, d.Flags&state.TractionControl != 0
	wanted := d.IdleRPM + float32(throttle*span)
	if gearing > 0 {
		wanted = lanes.Max(spin*gearing*rpmPerSpin, d.IdleRPM+float32(tolerance.LaunchShare*throttle*span))
		c.rig.Torque = (float32(throttle*torqueAt(d, wanted)) - drag(float32(spin*gearing*rpmPerSpin))) * gearing
		c.rig.SpinLimit = d.MaxRPM / (gearing * rpmPerSpin)
	} else if v.Shifting > 0 {
		wanted = lanes.Max(spin*lanes.Abs(ratio(d, v.Gear))*rpmPerSpin, d.IdleRPM)
	}
	change := float32(lanes.Max(torqueAt(d, v.RPM), d.EngineBraking) / d.Inertia * c.dt * rpmPerSpin)
	v.RPM = clamp(wanted, v.RPM-change, v.RPM+change)
}

// balance leans a two-wheeler so that gravity and its turn pull along its own down. The spring is
// sized by the inertia about the tyres, over which it would fall.
func (c *car) balance() {
	b, gravity := &c.rig.Balance, c.Settings.Gravity.Scale(c.chassis.GravityScale)
	if *b = (wheel.Balance{}); c.v.Def.BalanceHertz == 0 || gravity.LenSq() < 1e-6 {
		return
	}
	var height float32
	for i := range c.wheels {
		if row := &c.wheels[i]; row.Touches {
			height = lanes.Max(-row.Arm.Dot(c.axes.Y), height)
		}
	}
	if height == 0 {
		return
	}
	up := gravity.Normalize().Neg()
	b.Axis = c.axes.Z.AddScaled(up, -c.axes.Z.Dot(up)).Normalize()
	turning := up.Cross(b.Axis).Scale(c.chassis.Vel.Ang.Dot(up) * c.speed)
	wanted, own := turning.Sub(gravity), c.chassis.Rot.Mul(c.v.Def.Axes).Rotate(geom.Vec3{Y: 1})
	omega, inertia := float32(2*math.Pi*c.v.Def.BalanceHertz), float32(c.mass*height*height)+momentAbout(c.chassis, b.Axis)
	b.Error = geom.Atan2(own.Cross(wanted).Dot(b.Axis), own.Dot(wanted))
	b.Stiffness, b.Damping, b.Torque = inertia*omega*omega, 2*inertia*omega, c.v.Balance
}

func momentAbout(b *body.State, axis geom.Vec3) float32 {
	local := b.Rot.Mul(b.Principal).Unrotate(axis)
	return local.Mul(local).Dot(geom.Vec3{X: 1 / b.InvMoments.X, Y: 1 / b.InvMoments.Y, Z: 1 / b.InvMoments.Z})
}
