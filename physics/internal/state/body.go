package state

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/collider"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/dynamics/wheel"
	"github.com/slate/slate/physics/internal/ids"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Bodies holds the bodies by number.
type Bodies struct {
	States    []body.State
	Infos     []BodyInfo
	Count     int
	Live      ids.Set
	Awake     ids.Set // dynamic bodies that are not asleep, and kinematic ones in motion
	Movable   ids.Set // those that are not static
	Kinematic ids.Set
	Targets   ids.Set // kinematic bodies whose Target is not NoTarget
	Placed    ids.Set // put to sleep by SetStates since the last step, whose new contacts do not wake them

	// Floating is the bodies that water bears in the step under way.
	Floating ids.Set

	// Displaced is the bodies that a restore or SetStates has moved. It does not affect the future.
	Displaced ids.Set

	Stepped []int32 // the awake bodies as of the last plan
	queue   []int32 // for waking
}

// BodyInfo is what the kernels do not need of a body.
type BodyInfo struct {
	Generation  uint32
	FirstPart   int32
	UserData    uint64
	Kind        Kind
	OutOfBounds bool // it is out of the simulation
	Disabled    bool // because the user said so
	MassIsSet   bool // by the user, and not by the densities
	Target      TargetPhase
	Dynamics    Dynamics
	Mass        Mass
	Goal        geom.Transform // of its origin, while the target is pending
	AddedAt     uint64         // Data.Ticks when it was added
}

// Kind is physics.Kind.
type Kind uint8

// The kinds of body. Snapshots store these values.
const (
	Dynamic Kind = iota
	Static
	Kinematic
)

// Check returns an error for an unknown kind.
func (k Kind) Check() error { return check.Count("the Kind", int(k), int(Kinematic)) }

// CheckShape returns an error if a body of this kind cannot have a shape.
func (k Kind) CheckShape(s *collider.Shape) error {
	if k == Dynamic && s.Mesh() != nil {
		return fmt.Errorf("physics: a body with a mesh cannot be dynamic: %w", check.ErrInvalid)
	}
	return nil
}

// Dynamics is physics.Dynamics.
type Dynamics struct {
	GravityScale, LinearDamping, AngularDamping float32
	SleepSpeed                                  float32
	Lock                                        Lock
	Bullet, NoSleep                             bool
}

// Check returns an error for the first field that is out of range.
func (d *Dynamics) Check() error {
	return cmp.Or(
		check.Range("Dynamics.GravityScale", d.GravityScale, -check.MaxCoefficient, check.MaxCoefficient),
		check.Range("Dynamics.LinearDamping", d.LinearDamping, 0, check.MaxCoefficient),
		check.Range("Dynamics.AngularDamping", d.AngularDamping, 0, check.MaxCoefficient),
		check.Range("Dynamics.SleepSpeed", d.SleepSpeed, 0, tolerance.MaxSpeed),
		check.Count("Dynamics.Lock", int(d.Lock), int(lockAll)))
}

// Lock is physics.Lock: three bits for moving along the world's axes, then three for turning.
type Lock uint8

const lockX, lockRotX, lockAll Lock = 1, 8, 63

// free returns 1 for each of three axes, from first on, that is not locked, and otherwise 0.
func (l Lock) free(first Lock) geom.Vec3 {
	bits := ^l / first
	return geom.Vec3{X: float32(bits & 1), Y: float32(bits >> 1 & 1), Z: float32(bits >> 2 & 1)}
}

// Handle returns the handle of a live body.
func (b *Bodies) Handle(id int32) Handle { return Handle{id, b.Infos[id].Generation} }

// Has reports whether a handle, which may hold any numbers, is that of a live body.
func (b *Bodies) Has(h Handle) bool {
	return b.Live.Has(h.Index) && b.Infos[h.Index].Generation == h.Generation
}

// BodyDef is a body to add.
type BodyDef struct {
	Kind     Kind
	Pose     geom.Transform // of its origin
	Vel      lanes.Row
	Mass     float32 // replaces the parts' total, unless it is zero
	Dynamics Dynamics
	UserData uint64
}

// AddBody adds a body, awake, and returns its number.
func (d *Data) AddBody(def *BodyDef, parts []PartDef) int32 {
	b := &d.Bodies
	id, mass := b.Live.Free(), massOf(parts, def.Mass)
	d.TouchBody(id)
	b.Infos[id] = BodyInfo{
		Generation: d.Generations[BodySection], FirstPart: d.addParts(id, parts),
		Kind: def.Kind, UserData: def.UserData, Dynamics: def.Dynamics, Mass: mass, MassIsSet: def.Mass != 0, AddedAt: d.Ticks,
	}
	b.Live.Add(id)
	d.ListKind(id)
	b.Count++
	b.States[id] = body.State{Center: def.Pose.Pos.Add(def.Pose.Rot.Rotate(mass.Center)), Rot: def.Pose.Rot}
	d.Derive(id)
	d.addProxies(id)
	b.setVelocity(id, def.Vel)
	d.foreseeSpin(id)
	if def.Kind == Dynamic || b.States[id].Vel != (lanes.Row{}) {
		d.setAwake(id, true)
	}
	return id
}

// RemoveBody removes a body and its joints, and wakes what it touched or held.
func (d *Data) RemoveBody(id int32) {
	b := &d.Bodies
	d.disable(id)
	for joint := range d.Joints.Edges.Of(id) {
		d.UnlinkJoint(joint)
	}
	for edge := range d.NoCollide.Ignored.Of(id) {
		d.Unignore(edge)
	}
	d.removeParts(id)
	d.Characters.Remove(id)
	d.liftWheels(id)
	if d.Vehicles.Bodies.Has(id) {
		d.RemoveVehicle(id)
	}
	b.Free(id)
	d.Generations[BodySection]++
}

// Free frees the number of a body that has no parts or joints left.
func (b *Bodies) Free(id int32) {
	b.Infos[id], b.States[id] = BodyInfo{}, body.State{}
	for _, set := range b.sets() {
		set.Remove(id)
	}
	b.Count--
}

func (b *Bodies) sets() [8]*ids.Set {
	return [...]*ids.Set{&b.Live, &b.Awake, &b.Movable, &b.Kinematic, &b.Targets, &b.Placed, &b.Displaced, &b.Floating}
}

// Teleport puts a body's origin at a pose, and brings it back if it was out of bounds.
func (d *Data) Teleport(id int32, pose geom.Transform) {
	d.Bodies.cancelTarget(id)
	d.Bodies.jump(id, pose)
	d.Bodies.Infos[id].OutOfBounds = d.Bodies.Infos[id].Disabled
	d.unseat(id)
	d.Refresh(id)
}

// SetDisabled takes a body out of the simulation, or brings it back where it is.
func (d *Data) SetDisabled(id int32, disabled bool) {
	info := &d.Bodies.Infos[id]
	if info.Disabled == disabled {
		return
	}
	if info.Disabled = disabled; disabled {
		d.disable(id)
		d.stopAttached(id)
		return
	}
	info.OutOfBounds = false
	d.unseat(id)
	d.Refresh(id)
}

// stopAttached takes from a body's wheels, or its character, the motion that they keep beside the body's.
func (d *Data) stopAttached(id int32) {
	if v := d.Vehicles.Of(id); v != nil {
		d.TouchVehicle(id)
		for _, w := range d.Vehicles.WheelsOf(v) {
			w.Spin, w.Forces = 0, wheel.Forces{}
		}
	}
	if c := d.Characters.Of(id); c != nil {
		d.Journal.Touch(CharacterSection, id)
		c.Walk, c.Drift, c.Vel = geom.Vec3{}, geom.Vec3{}, geom.Vec3{}
	}
}

// ShiftOrigin takes an offset from every position. Pairs keep only relative ones.
func (d *Data) ShiftOrigin(offset geom.Vec3) {
	d.Broad.BeginBatch()
	for id := range d.Bodies.Live.All {
		d.TouchBody(id)
		s, info := &d.Bodies.States[id], &d.Bodies.Infos[id]
		if s.Center, s.WasCenter = s.Center.Sub(offset), s.WasCenter.Sub(offset); info.Target == TargetPending {
			info.Goal.Pos = info.Goal.Pos.Sub(offset)
		}
		d.Bodies.Displaced.Add(id)
		d.removeProxies(id)
		d.addProxies(id)
	}
	d.Broad.EndBatch()
	for id := range d.Joints.Edges.Live.All {
		if d.Joints.Generals.Of(id) != nil {
			d.Journal.Touch(JointSection, id)
			d.Joints.All[id].Shift(offset.Neg())
		}
	}
	for id := range d.Characters.Bodies.All {
		d.Journal.Touch(CharacterSection, id)
		d.Characters.Of(id).shift(offset)
	}
	for chassis := range d.Vehicles.Bodies.All {
		d.Journal.Touch(VehicleSection, chassis)
	}
	for wheel := range d.Vehicles.Grounds.Live.All {
		d.Vehicles.Wheels[wheel].Ground.shift(offset)
	}
	for i := range d.Events.All[:d.Events.Published] {
		if e := &d.Events.All[i]; e.Kind == ContactBegin || e.Kind == Hit {
			e.Pos = e.Pos.Sub(offset)
		}
	}
}

func (b *Bodies) place(id int32, pose geom.Transform) {
	s := &b.States[id]
	s.Center, s.Rot = pose.Apply(s.LocalCenter), pose.Rot
}

// jump places a body outside a step, so that it has no way to be drawn along.
func (b *Bodies) jump(id int32, pose geom.Transform) {
	b.place(id, pose)
	s := &b.States[id]
	s.WasCenter, s.WasRot = s.Center, s.Rot
}

// Refresh follows a change to a body outside a step: it wakes the body and its neighbours,
// and has all its pairs collided anew.
func (d *Data) Refresh(id int32) {
	d.TouchBody(id)
	d.Wake(id)
	d.wakeNeighbours(id)
	d.moveProxies(id)
	d.refilterPairs(id)
}

// SetKind gives a body another kind, which its shapes allow.
func (d *Data) SetKind(id int32, kind Kind) {
	b := &d.Bodies
	info, s := &b.Infos[id], &b.States[id]
	b.cancelTarget(id)
	d.setAwake(id, false)
	d.removeProxies(id)
	info.Kind, s.Load, s.Rest = kind, lanes.Row{}, 0
	d.ListKind(id)
	d.Derive(id)
	d.addProxies(id)
	b.setVelocity(id, s.Vel)
	if kind == Dynamic && !info.OutOfBounds {
		d.setAwake(id, true)
	}
	d.Refresh(id)
}

// SetDynamics changes how a body moves, and wakes it.
func (d *Data) SetDynamics(id int32, dynamics Dynamics) {
	d.Bodies.Infos[id].Dynamics = dynamics
	d.Derive(id)
	d.Plan.Valid = false // its locks may have changed
	d.Bodies.setVelocity(id, d.Bodies.States[id].Vel)
	d.Wake(id)
}

// WasStepped reports whether a live body is among the Stepped, and not a later one with the same number.
func (d *Data) WasStepped(id int32) bool {
	_, found := slices.BinarySearch(d.Bodies.Stepped, id)
	return found && d.Bodies.Infos[id].AddedAt != d.Ticks
}

// Travel returns how far any of a body's core points can have moved in the last step.
func Travel(s *body.State) float32 {
	travel := s.Center.Sub(s.WasCenter).Len()
	if s.Reach > 0 {
		travel += float32(contact.Turn(s.WasRot, s.Rot).Len() * s.Reach)
	}
	return travel
}
