package state

import (
	"cmp"
	"errors"
	"iter"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/dynamics/wheel"
	"github.com/slate/slate/physics/internal/graph"
	"github.com/slate/slate/physics/internal/ids"
)

// Vehicles holds the vehicles by their chassis, and their wheels. A wheel's number affects nothing.
type Vehicles struct {
	Attached[Listed]
	Wheels     []Wheel
	WheelCount int
	// Grounds has an edge for each wheel that touches, from its chassis to its ground. They wake each other.
	Grounds graph.Edges

	next []int32 // for each wheel
	live ids.Set
}

// Listed is a vehicle and the list of its wheels.
type Listed struct {
	Vehicle
	Count int32
	first int32
}

// Vehicle and Wheel are in snapshots as they are, so they have only 32-bit fields, and a change to them is a change of format.
type Vehicle struct {
	Generation uint32
	Def        VehicleDef
	Controls   Controls

	Steer         float32 // on its way to that of Controls
	Gear          int32
	Shifting      float32 // the seconds until it is engaged
	RPM           float32
	Balance, Skid float32 // the torques of those, in the last substep
}

// Wheel is one wheel of a vehicle.
type Wheel struct {
	Def WheelDef

	Length                         float32 // of the suspension: under 0 in the bump stop, and over Travel while the ground is further
	Steer, Spin, Angle             float32
	SlipAlong, SlipAcross, Rolling float32
	Forces                         wheel.Forces
	Ground                         Touch
}

// Check returns an error if a vehicle from a snapshot could not have come from a world.
func (v *Vehicle) Check() error {
	if err := cmp.Or(v.Def.Check(), v.Controls.Check(v.Def.GearCount)); err != nil {
		return err
	}
	if v.Gear < -1 || v.Gear > v.Def.GearCount || !(v.Steer*v.Steer <= 1 && v.Shifting >= 0) || !within(v.Shifting, v.RPM, 0) || !within(v.Balance, v.Skid, 0) {
		return errors.New("its steering, gear or engine is out of range")
	}
	return nil
}

// IsValid reports whether a wheel's motion is in range.
func (w *Wheel) IsValid() bool {
	f := &w.Forces
	return within(w.Length, w.Steer, w.Spin) && within(w.Angle, w.SlipAlong, w.SlipAcross) && within(w.Rolling, f.Spring, f.Stop) &&
		within(f.Along, f.Across, f.Lock) && w.Ground.IsValid()
}

func within(x, y, z float32) bool { return check.Within(geom.Vec3{X: x, Y: y, Z: z}, 1e24) }

// WheelsOf yields a vehicle's wheels, with their numbers.
func (s *Vehicles) WheelsOf(v *Listed) iter.Seq2[int32, *Wheel] {
	return func(yield func(int32, *Wheel) bool) {
		for id := v.first; id != 0 && yield(id, &s.Wheels[id]); id = s.next[id] {
		}
	}
}

// ReserveVehicles makes room for so many vehicles and wheels in all, among the bodies below a number.
func (d *Data) ReserveVehicles(vehicles, wheels, bodies int) error {
	s := &d.Vehicles
	if vehicles == 0 {
		return nil
	}
	r := reservation{d.Store, cmp.Or(s.Reserve(d.Store, "vehicles", vehicles, bodies), s.Grounds.Reserve(d.Store, wheels+1))}
	r.sets(wheels+1, &s.live)
	extend(&r, "vehicles", &s.next, wheels+1)
	extend(&r, "vehicles", &s.Wheels, wheels+1)
	return r.err
}

// RoomForVehicle reserves memory, so that adding a vehicle with so many wheels cannot fail.
func (d *Data) RoomForVehicle(wheels int) error {
	s := &d.Vehicles
	if err := d.InFirstHalf(func() error { return d.ReserveVehicles(s.Count+1, s.WheelCount+wheels, len(d.Bodies.Infos)) }); err != nil {
		return check.NoMemory("a vehicle", err)
	}
	return nil
}

// Put gives a vehicle to a body that has none, and wakes nothing.
func (s *Vehicles) Put(chassis int32, v *Vehicle, wheels []Wheel) {
	s.Add(chassis, &Listed{Vehicle: *v, Count: int32(len(wheels))})
	link := &s.Of(chassis).first
	for i := range wheels {
		id := s.live.Free()
		s.live.Add(id)
		s.Wheels[id], s.next[id] = wheels[i], 0
		if *link, link = id, &s.next[id]; wheels[i].Ground.Body.Index != 0 {
			s.Grounds.Link(id, chassis, wheels[i].Ground.Body.Index)
		}
	}
	s.WheelCount += len(wheels)
}

// Free undoes Put.
func (s *Vehicles) Free(chassis int32) {
	v := s.Of(chassis)
	for id := range s.WheelsOf(v) {
		if s.live.Remove(id); s.Grounds.Live.Has(id) {
			s.Grounds.Unlink(id)
		}
	}
	s.WheelCount -= int(v.Count)
	s.Remove(chassis)
}

// AddVehicle gives a vehicle to a body that has none, and wakes it.
func (d *Data) AddVehicle(chassis int32, v *Vehicle, wheels []Wheel) {
	d.Wake(chassis)
	d.Vehicles.Put(chassis, v, wheels)
	d.Plan.Valid = false
}

// RemoveVehicle takes a vehicle from its chassis, which it wakes.
func (d *Data) RemoveVehicle(chassis int32) {
	d.Wake(chassis)
	d.TouchVehicle(chassis)
	d.Vehicles.Free(chassis)
	d.Generations[VehicleSection]++
	d.Plan.Valid = false
}

// TuneVehicle gives a vehicle and each of its wheels new settings, and wakes it.
func (d *Data) TuneVehicle(chassis int32, def *VehicleDef, wheels []Wheel) {
	v := d.Vehicles.Of(chassis)
	v.Def, v.Gear, v.Controls.Gear = *def, min(v.Gear, def.GearCount), min(v.Controls.Gear, def.GearCount)
	for _, w := range d.Vehicles.WheelsOf(v) {
		w.Def, wheels = wheels[0].Def, wheels[1:]
	}
	d.Wake(chassis)
}

// Drive sets a vehicle's controls, and wakes it.
func (d *Data) Drive(chassis int32, c Controls) {
	d.Vehicles.Of(chassis).Controls = c
	d.Wake(chassis)
}

// SetWheelGround changes what a wheel touches, and wakes that.
func (d *Data) SetWheelGround(chassis, id int32, ground *Touch) {
	s := &d.Vehicles
	w := &s.Wheels[id]
	d.TouchVehicle(chassis)
	if ground.Body != w.Ground.Body {
		if d.Plan.Valid = false; s.Grounds.Live.Has(id) {
			s.Grounds.Unlink(id)
		}
		if ground.Body.Index != 0 {
			s.Grounds.Link(id, chassis, ground.Body.Index)
		}
	}
	if w.Ground = *ground; ground.Body.Index != 0 {
		d.wakeSleepers(chassis, ground.Body.Index)
	}
}

// liftWheels forgets the grounds of a body's wheels, and of the wheels that are on it. It wakes the latter.
func (d *Data) liftWheels(body int32) {
	queue := d.Bodies.queue[:0]
	for id := range d.Vehicles.Grounds.Of(body) {
		chassis, _ := d.Vehicles.Grounds.Bodies(id)
		if chassis != body {
			queue = d.enqueue(queue, chassis)
		}
		d.SetWheelGround(chassis, id, &Touch{})
	}
	d.wakeIslands(queue)
}
