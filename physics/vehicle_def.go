package physics

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/dynamics/wheel"
	"github.com/slate/slate/physics/internal/state"
)

// VehicleDef describes the wheels and the drivetrain of a chassis. Start from DefaultCar.
type VehicleDef struct {
	_ struct{}

	// Forward and Up are in the chassis's axes. Zero means +z and +y. The suspension acts along Up.
	Forward, Up geom.Vec3
	Wheels      []WheelDef // from 1 to 1,024
	Engine      Engine
	Gearbox     Gearbox

	SteerTime float32 // the seconds from straight to full lock; zero means at once
	// AntiLock keeps braked wheels turning at their best grip. TractionControl holds the engine to what the tyres can take.
	AntiLock, TractionControl bool
	// SkidSpeed, unless it is zero, steers as tracks do. It is the speed, in m/s, that full lock adds to the
	// driven wheels of one side and takes from the other, with at most the torque of the first gear.
	SkidSpeed float32
	// BalanceHertz, unless it is zero, leans a two-wheeler into its turns by a spring of that frequency, such as 2.
	BalanceHertz float32
}

// WheelDef describes a cylinder that is swept along its suspension. It has no mass of its own.
type WheelDef struct {
	_ struct{}

	Pos     geom.Vec3 // of its centre on the chassis, at the bump stop
	Radius  float32   // zero means 0.35
	Width   float32   // zero means 0.22
	Inertia float32   // about its axle; zero means that of a disc of 1.5% of the chassis's mass

	Travel float32 // how far down from Pos it can go; zero means 0.3
	// Hertz is the frequency of its spring under an equal share of the chassis, which sinks it by g/(2π·Hertz)². Zero means 1.5.
	Hertz   float32
	Damping float32 // as a share of critical; zero means 0.5

	Steer            float32 // its angle at full lock, in radians; negative for one that steers the other way
	Drive            float32 // its weight in the sharing of the engine's torque
	Brake, Handbrake float32 // the torques of each, in N·m

	Along, Across     SlipCurve
	RollingResistance float32 // as a share of its load

	// Partner is the index of the wheel to which AntiRoll and Lock join it. Set them on one of the two.
	Partner int
	// AntiRoll is the stiffness of a bar, as a multiple of that of the spring.
	AntiRoll float32
	// Lock is the most torque, in N·m, that a limited-slip differential passes between them. Zero leaves it open.
	Lock float32
}

// SlipCurve is a tyre's grip in one direction, as a multiple of its load and of the ground's Friction. Slip is the
// speed of its tread over the ground, divided by its rolling speed. Grip rises to Peak at PeakSlip, and falls
// to Slide at SlideSlip.
type SlipCurve struct {
	_ struct{}

	PeakSlip  float32 // zero means 0.1 along the wheel, and 0.14 across it
	Peak      float32 // zero means 1
	SlideSlip float32 // zero means 0.5 more than PeakSlip
	Slide     float32 // zero means 92% of Peak
}

func (c SlipCurve) inner(usualSlip float32) wheel.Curve {
	slip, peak := cmp.Or(c.PeakSlip, usualSlip), cmp.Or(c.Peak, 1)
	return wheel.Curve{PeakSlip: slip, Peak: peak, SlideSlip: cmp.Or(c.SlideSlip, slip+0.5), Slide: cmp.Or(c.Slide, 0.92*peak)}
}

// Engine describes what drives a vehicle.
type Engine struct {
	_ struct{}

	// Torque, in N·m, is at up to 16 evenly spaced speeds from IdleRPM to MaxRPM. None means that of DefaultCar.
	Torque  []float32
	IdleRPM float32
	MaxRPM  float32 // zero means 6,500
	Inertia float32 // zero means a thousandth of the greatest Torque
	Braking float32 // its drag with no throttle at MaxRPM, in N·m
}

// Gearbox describes the turns of the engine for each turn of the wheels, the final drive included.
type Gearbox struct {
	_ struct{}

	Ratios    []float32 // up to 16, falling; none means those of DefaultCar
	Reverse   float32   // zero means the first of Ratios
	ShiftTime float32   // the seconds without torque between two forward gears
	Manual    bool      // whether Controls.Gear chooses
}

var (
	usualTorque = [...]float32{170, 230, 260, 270, 250, 210}
	usualRatios = [...]float32{12.5, 7.6, 5.3, 4, 3.2}
)

// DefaultCar returns an automatic car with four driven wheels: front left, front right, rear left and rear right. It suits
// a chassis of 1,300 kg with half extents (0.9, 0.3, 2.1) that faces +z, whose centre then rides 0.6 m over the road.
func DefaultCar() VehicleDef {
	torque, ratios := usualTorque, usualRatios
	def := VehicleDef{
		Engine:    Engine{Torque: torque[:], IdleRPM: 900, MaxRPM: 6500, Braking: 50},
		Gearbox:   Gearbox{Ratios: ratios[:], ShiftTime: 0.2},
		SteerTime: 0.25, AntiLock: true, TractionControl: true,
	}
	front := WheelDef{Radius: 0.35, Width: 0.22, Travel: 0.3, Hertz: 1.5, Damping: 0.5, Drive: 1, Brake: 2200, RollingResistance: 0.015, Steer: 0.6}
	rear := front
	rear.Steer, rear.Brake, rear.Handbrake = 0, 1400, 3000
	// Rear tyres that are stiffer and grip more make it run wide at the limit, and not spin.
	rear.Across = SlipCurve{PeakSlip: 0.1, Peak: 1.3, Slide: 1.3}
	for i, w := range [...]WheelDef{front, front, rear, rear} {
		if w.Pos = (geom.Vec3{X: 0.85, Y: -0.06, Z: 1.35}).Mul(geom.Vec3{X: float32(1 - i%2*2), Y: 1, Z: float32(1 - i/2*2)}); i%2 == 1 {
			w.Partner, w.AntiRoll, w.Lock = i-1, 0.4, 100
		}
		def.Wheels = append(def.Wheels, w)
	}
	return def
}

// inner checks a definition for a chassis of some mass, fills in its defaults, and appends its wheels.
func (def *VehicleDef) inner(mass float32, wheels []state.Wheel) (v state.VehicleDef, _ []state.Wheel, err error) {
	if v.Axes, err = def.axes(); err != nil {
		return v, wheels, err
	}
	if n := len(def.Wheels); n < 1 || n > state.MaxWheels {
		return v, wheels, fmt.Errorf("physics: VehicleDef.Wheels has %d, not from 1 to %d: %w", n, state.MaxWheels, ErrInvalid)
	}
	for bit, on := range [...]bool{def.Gearbox.Manual, def.AntiLock, def.TractionControl} {
		if on {
			v.Flags |= state.Manual << bit
		}
	}
	e, g := &def.Engine, &def.Gearbox
	torque, ratios := e.Torque, g.Ratios
	if len(torque) == 0 {
		torque = usualTorque[:]
	}
	if len(ratios) == 0 {
		ratios = usualRatios[:]
	}
	copy(v.Torque[:], torque)
	copy(v.Gears[:], ratios)
	v.TorqueKeys, v.GearCount = int32(min(len(torque), 1<<30)), int32(min(len(ratios), 1<<30))
	v.IdleRPM, v.MaxRPM, v.Inertia, v.EngineBraking = e.IdleRPM, cmp.Or(e.MaxRPM, 6500), e.Inertia, e.Braking
	for _, t := range torque {
		if e.Inertia == 0 && !(t/1000 < v.Inertia) {
			v.Inertia = max(t/1000, 1e-6)
		}
	}
	v.Reverse, v.ShiftTime, v.SteerTime, v.BalanceHertz = cmp.Or(g.Reverse, ratios[0]), g.ShiftTime, def.SteerTime, def.BalanceHertz
	v.SkidSpeed = def.SkidSpeed
	err = v.Check()
	for i := 0; i < len(def.Wheels) && err == nil; i++ {
		w := def.Wheels[i].inner(mass)
		wheels, err = append(wheels, state.Wheel{Def: w, Length: w.Travel}), w.Check(i, len(def.Wheels))
	}
	return v, wheels, err
}

// axes returns the rotation that takes +z to Forward, and +y to Up.
func (def *VehicleDef) axes() (geom.Quat, error) {
	if err := cmp.Or(check.Vector("VehicleDef.Forward", def.Forward, check.MaxCoordinate), check.Vector("VehicleDef.Up", def.Up, check.MaxCoordinate)); err != nil {
		return geom.Quat{}, err
	}
	forward, up := cmp.Or(def.Forward, geom.Vec3{Z: 1}).Normalize(), cmp.Or(def.Up, geom.Vec3{Y: 1}).Normalize()
	if !(up.Cross(forward).LenSq() > 0.99) {
		return geom.Quat{}, fmt.Errorf("physics: VehicleDef.Forward, %v, is not square to VehicleDef.Up, %v: %w", forward, up, ErrInvalid)
	}
	upright := state.Upright(up)
	if level := upright.Unrotate(forward); level != (geom.Vec3{Z: 1}) {
		return upright.Mul(geom.AxisAngle(geom.Vec3{Y: 1}, geom.Atan2(level.X, level.Z))).Normalize(), nil
	}
	return upright, nil
}

func (w *WheelDef) inner(mass float32) state.WheelDef {
	radius := cmp.Or(w.Radius, 0.35)
	return state.WheelDef{
		Pos: w.Pos, Radius: radius, Width: cmp.Or(w.Width, 0.22), Inertia: cmp.Or(w.Inertia, min(max(0.0075*mass*radius*radius, 1e-9), 1e9)),
		Travel: cmp.Or(w.Travel, 0.3), Hertz: cmp.Or(w.Hertz, 1.5), Damping: cmp.Or(w.Damping, 0.5),
		Steer: w.Steer, Drive: w.Drive, Brake: w.Brake, Handbrake: w.Handbrake,
		Along: w.Along.inner(0.1), Across: w.Across.inner(0.14), RollingResistance: w.RollingResistance,
		Partner: int32(min(max(w.Partner, -1), state.MaxWheels)), AntiRoll: w.AntiRoll, Lock: w.Lock,
	}
}
