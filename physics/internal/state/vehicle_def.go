package state

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/dynamics/wheel"
)

// The limits of a vehicle.
const (
	MaxWheels               = 1024
	MaxGears, MaxTorqueKeys = 16, 16
)

// VehicleDef is the settings of physics.VehicleDef, with its defaults filled in.
type VehicleDef struct {
	Axes  geom.Quat // from x to the left, y up and z forward, to the chassis's axes
	Flags VehicleFlags

	Torque                                      [MaxTorqueKeys]float32
	TorqueKeys                                  int32
	IdleRPM, MaxRPM, Inertia, EngineBraking     float32
	Gears                                       [MaxGears]float32
	GearCount                                   int32
	Reverse, ShiftTime, SteerTime, BalanceHertz float32
	SkidSpeed                                   float32
}

// VehicleFlags is a set of the bits below. Snapshots store them.
type VehicleFlags uint32

// The flags of a vehicle.
const (
	Manual VehicleFlags = 1 << iota
	AntiLock
	TractionControl
	allVehicleFlags = 2*TractionControl - 1
)

// WheelDef is physics.WheelDef, with its defaults filled in.
type WheelDef struct {
	Pos                            geom.Vec3
	Radius, Width, Inertia         float32
	Travel, Hertz, Damping         float32
	Steer, Drive, Brake, Handbrake float32
	Along, Across                  wheel.Curve
	RollingResistance              float32
	Partner                        int32
	AntiRoll, Lock                 float32
}

// Controls is physics.Controls.
type Controls struct {
	Throttle, Brake, Handbrake, Steer float32
	Gear                              int32
}

// Check returns an error for the first field that is out of range.
func (v *VehicleDef) Check() error {
	if v.Flags > allVehicleFlags || !check.IsUnit(v.Axes) || v.TorqueKeys < 1 || v.GearCount < 1 {
		return fmt.Errorf("physics: a vehicle has unknown flags, bad axes, no torque or no gears: %w", check.ErrInvalid)
	}
	const leastRatio, mostRatio = 1e-3, 1e4
	err := cmp.Or(
		check.Count("the length of VehicleDef.Engine.Torque", int(v.TorqueKeys), MaxTorqueKeys),
		check.Count("the length of VehicleDef.Gearbox.Ratios", int(v.GearCount), MaxGears))
	for i := 0; i < int(v.TorqueKeys) && err == nil; i++ {
		err = check.Range("VehicleDef.Engine.Torque", v.Torque[i], 0, check.MaxCoefficient)
	}
	for i, most := 0, float32(mostRatio); i < int(v.GearCount) && err == nil; i, most = i+1, v.Gears[i] {
		err = check.Range("VehicleDef.Gearbox.Ratios, which must fall,", v.Gears[i], leastRatio, most)
	}
	return cmp.Or(err,
		check.Range("VehicleDef.Engine.MaxRPM", v.MaxRPM, 1, 1e6),
		check.Range("VehicleDef.Engine.IdleRPM", v.IdleRPM, 0, 0.9*v.MaxRPM),
		check.Range("VehicleDef.Engine.Inertia", v.Inertia, 1e-6, check.MaxCoefficient),
		check.Range("VehicleDef.Engine.Braking", v.EngineBraking, 0, check.MaxCoefficient),
		check.Range("VehicleDef.Gearbox.Reverse", v.Reverse, leastRatio, mostRatio),
		check.Range("VehicleDef.Gearbox.ShiftTime", v.ShiftTime, 0, 60),
		check.Range("VehicleDef.SteerTime", v.SteerTime, 0, 60),
		check.Range("VehicleDef.SkidSpeed", v.SkidSpeed, 0, 100),
		check.Range("VehicleDef.BalanceHertz", v.BalanceHertz, 0, 100))
}

// Check returns an error for the first field that is out of range, in wheel i of so many.
func (w *WheelDef) Check(i, count int) error {
	const mostSize, mostSteer, mostForce = 100, 1.5, 1e9
	err := cmp.Or(
		check.Vector("WheelDef.Pos", w.Pos, 10*mostSize),
		check.Range("WheelDef.Radius", w.Radius, 1e-3, mostSize),
		check.Range("WheelDef.Width", w.Width, 1e-4, mostSize),
		check.Range("WheelDef.Inertia", w.Inertia, 1e-9, mostForce),
		check.Range("WheelDef.Travel", w.Travel, 1e-4, mostSize),
		check.Range("WheelDef.Hertz", w.Hertz, 1e-2, 100),
		check.Range("WheelDef.Damping", w.Damping, 0, 100),
		check.Range("WheelDef.Steer, in radians,", w.Steer, -mostSteer, mostSteer),
		check.Range("WheelDef.Drive", w.Drive, 0, check.MaxCoefficient),
		check.Range("WheelDef.Brake", w.Brake, 0, mostForce),
		check.Range("WheelDef.Handbrake", w.Handbrake, 0, mostForce),
		checkCurve(&alongNames, &w.Along), checkCurve(&acrossNames, &w.Across),
		check.Range("WheelDef.RollingResistance", w.RollingResistance, 0, 1),
		check.Count("WheelDef.Partner", int(w.Partner), count-1),
		check.Range("WheelDef.AntiRoll", w.AntiRoll, 0, 10),
		check.Range("WheelDef.Lock", w.Lock, 0, mostForce))
	if err == nil && int(w.Partner) == i && (w.AntiRoll > 0 || w.Lock > 0) {
		err = fmt.Errorf("physics: WheelDef.Partner is the wheel itself: %w", check.ErrInvalid)
	}
	if err != nil {
		return fmt.Errorf("%w, in VehicleDef.Wheels[%d]", err, i)
	}
	return nil
}

var alongNames, acrossNames = curveNames("WheelDef.Along"), curveNames("WheelDef.Across")

func curveNames(of string) [4]string {
	return [...]string{of + ".PeakSlip", of + ".Peak", of + ".SlideSlip", of + ".Slide"}
}

func checkCurve(names *[4]string, c *wheel.Curve) error {
	const least, most = 1e-3, 100
	return cmp.Or(check.Range(names[0], c.PeakSlip, least, most/2), check.Range(names[1], c.Peak, 0, most),
		check.Range(names[2], c.SlideSlip, c.PeakSlip+least, most), check.Range(names[3], c.Slide, 0, c.Peak))
}

// Check returns an error for the first field that is out of range, for a vehicle with so many gears.
func (c *Controls) Check(gears int32) error {
	return cmp.Or(
		check.Range("Controls.Throttle", c.Throttle, -1, 1), check.Range("Controls.Brake", c.Brake, 0, 1),
		check.Range("Controls.Handbrake", c.Handbrake, 0, 1), check.Range("Controls.Steer", c.Steer, -1, 1),
		check.Range("Controls.Gear", float32(c.Gear), -1, float32(gears)))
}
