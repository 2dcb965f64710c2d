package physics

import (
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
	"github.com/slate/slate/physics/internal/vehicle"
)

// Vehicle is the handle of a vehicle in one world. The zero Vehicle is none.
type Vehicle struct {
	index      int32 // of its chassis
	generation uint32
	world      uint32
}

// Controls is what a driver does.
type Controls struct {
	_ struct{}

	// Throttle is from −1 to 1. With an automatic gearbox its sign is the way to go, and against the motion
	// it brakes. With a manual one, under 0 is 0.
	Throttle         float32
	Brake, Handbrake float32 // from 0 to 1
	Steer            float32 // from −1, left, to 1, right
	Gear             int     // of a manual gearbox: −1 is reverse and 0 neutral
}

// VehicleState is a vehicle's drivetrain after the last step.
type VehicleState struct {
	_ struct{}

	Chassis  Body
	Controls Controls
	Speed    float32 // forward, over its ground, in m/s
	RPM      float32
	Gear     int
	Shifting bool
}

// WheelState is where a wheel is, and how it meets the ground.
type WheelState struct {
	_ struct{}

	// Pos and Rot are in the world. The wheel's x axis is its axle.
	Pos           geom.Vec3
	Rot           geom.Quat
	Radius, Width float32

	Length float32 // of its suspension, from the bump stop
	Steer  float32 // in radians, to the right
	Spin   float32 // in rad/s, forward

	OnGround bool
	Ground   Touch
	Load     float32 // along the ground's normal, in newtons
	// SlipAlong is positive while it spins, and −1 while it is locked. SlipAcross is the tangent of the slip angle, to the right.
	SlipAlong, SlipAcross float32
}

// vehicleAt returns the vehicle that a handle names.
func vehicleAt(w *World, v Vehicle) (*state.Listed, error) {
	inner := w.data.Vehicles.Of(v.index)
	if v.world != w.data.Tag || inner == nil || inner.Generation != v.generation {
		return nil, w.handleError("vehicle", v.index, v.world)
	}
	return inner, nil
}

func vehicleOn(w *World, chassis int32) Vehicle {
	if v := w.data.Vehicles.Of(chassis); v != nil {
		return Vehicle{chassis, v.Generation, w.data.Tag}
	}
	return Vehicle{}
}

// lockVehicle is lock for a call about one vehicle, which it touches in the journal.
func (w *World) lockVehicle(v Vehicle) (inner *state.Listed, err error) {
	if err = w.lock(); err == nil {
		if inner, err = vehicleAt(w, v); err != nil {
			w.mu.Unlock()
		} else {
			w.data.TouchVehicle(v.index)
		}
	}
	return inner, err
}

// rlockVehicle is rlock for a call about one vehicle.
func (w *World) rlockVehicle(v Vehicle) (inner *state.Listed, err error) {
	if err = w.rlock(); err == nil {
		if inner, err = vehicleAt(w, v); err != nil {
			w.mu.RUnlock()
		}
	}
	return inner, err
}

// AddVehicle puts wheels on a dynamic body that has none. They meet what its first part's Filter lets it meet, but not characters.
func (w *World) AddVehicle(chassis Body, def VehicleDef) (Vehicle, error) {
	id, err := w.lockBody(chassis)
	if err != nil {
		return Vehicle{}, err
	}
	defer w.mu.Unlock()
	info := &w.data.Bodies.Infos[id]
	if info.Kind != state.Dynamic || w.data.Vehicles.Bodies.Has(id) {
		return Vehicle{}, fmt.Errorf("physics: the chassis is not dynamic, or has a vehicle already: %w", ErrInvalid)
	}
	v := state.Vehicle{Generation: w.data.Generations[state.VehicleSection]}
	if v.Def, w.wheels, err = def.inner(info.Mass.Total, w.wheels[:0]); err != nil {
		return Vehicle{}, err
	}
	if err := w.data.RoomForVehicle(len(w.wheels)); err != nil {
		return Vehicle{}, err
	}
	v.RPM = v.Def.IdleRPM
	w.data.AddVehicle(id, &v, w.wheels)
	return vehicleOn(w, id), nil
}

// SetVehicle changes a vehicle's settings, and keeps its motion. The number of wheels must stay the same.
func (w *World) SetVehicle(v Vehicle, def VehicleDef) error {
	inner, err := w.lockVehicle(v)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	var settings state.VehicleDef
	if settings, w.wheels, err = def.inner(w.data.Bodies.Infos[v.index].Mass.Total, w.wheels[:0]); err != nil {
		return err
	}
	if len(w.wheels) != int(inner.Count) {
		return fmt.Errorf("physics: VehicleDef.Wheels has %d, and the vehicle %d: %w", len(w.wheels), inner.Count, ErrInvalid)
	}
	w.data.TuneVehicle(v.index, &settings, w.wheels)
	return nil
}

// RemoveVehicle takes the wheels off a chassis. Removing the chassis removes them too.
func (w *World) RemoveVehicle(v Vehicle) error {
	if _, err := w.lockVehicle(v); err != nil {
		return err
	}
	defer w.mu.Unlock()
	w.data.RemoveVehicle(v.index)
	return nil
}

// Drive sets a vehicle's controls, until they are set again. A change wakes it.
func (w *World) Drive(v Vehicle, c Controls) error {
	inner, err := w.lockVehicle(v)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	controls := state.Controls{Throttle: c.Throttle, Brake: c.Brake, Handbrake: c.Handbrake, Steer: c.Steer, Gear: int32(min(max(c.Gear, -1<<30), 1<<30))}
	if err := controls.Check(inner.Def.GearCount); err != nil || controls == inner.Controls {
		return err
	}
	w.data.Drive(v.index, controls)
	return nil
}

// VehicleState returns a vehicle's speed, engine and gear.
func (w *World) VehicleState(v Vehicle) (VehicleState, error) {
	inner, err := w.rlockVehicle(v)
	if err != nil {
		return VehicleState{}, err
	}
	defer w.mu.RUnlock()
	c := &inner.Controls
	speed, _ := vehicle.Speed(&w.data, v.index)
	return VehicleState{
		Chassis: w.bodyHandle(v.index), Speed: speed, RPM: inner.RPM, Gear: int(inner.Gear), Shifting: inner.Shifting > 0,
		Controls: Controls{Throttle: c.Throttle, Brake: c.Brake, Handbrake: c.Handbrake, Steer: c.Steer, Gear: int(c.Gear)},
	}, nil
}

// Wheels appends a vehicle's wheels to dst, in the order of its definition.
func (w *World) Wheels(v Vehicle, dst []WheelState) ([]WheelState, error) {
	inner, err := w.rlockVehicle(v)
	if err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	chassis := w.data.Bodies.States[v.index].Pose()
	for _, s := range w.data.Vehicles.WheelsOf(inner) {
		pose, ground := chassis.Mul(vehicle.WheelPose(&inner.Def, s)), touchOf(w, &s.Ground)
		speed, load := max(s.Rolling, -s.Rolling, tolerance.SlipSpeed), s.Forces.Spring+s.Forces.Stop
		along := -s.SlipAlong / speed
		if s.Rolling < -tolerance.SlipSpeed {
			along = -along
		}
		dst = append(dst, WheelState{
			Pos: pose.Pos, Rot: pose.Rot, Radius: s.Def.Radius, Width: s.Def.Width, Length: min(s.Length, s.Def.Travel), Steer: s.Steer, Spin: s.Spin,
			OnGround: ground.Body != Body{}, Ground: ground, Load: load, SlipAlong: along, SlipAcross: -s.SlipAcross / speed,
		})
	}
	return dst, nil
}

// Vehicles appends every vehicle to dst.
func (w *World) Vehicles(dst []Vehicle) ([]Vehicle, error) {
	if err := w.rlock(); err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	for id := range w.data.Vehicles.Bodies.All {
		dst = append(dst, vehicleOn(w, id))
	}
	return dst, nil
}

// VehicleOf returns the vehicle whose chassis a body is, or the zero Vehicle.
func (w *World) VehicleOf(chassis Body) (Vehicle, error) {
	id, err := w.rlockBody(chassis)
	if err != nil {
		return Vehicle{}, err
	}
	defer w.mu.RUnlock()
	return vehicleOn(w, id), nil
}
