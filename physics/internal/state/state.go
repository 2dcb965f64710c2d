// Package state owns all that a world keeps between steps: its bodies, parts, pairs, joints and
// events, each in pointer-free arrays indexed by number. Number 0 of each is a dummy, for the
// solver's empty lanes. A new item takes the lowest free number, so that replaying the same calls
// gives the same numbers.
//
// The methods of Data are the edits that span several arrays. They assume checked arguments and
// reserved room, keep the invariants that Verify lists, and touch what they change in the Journal.
package state

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/broad"
	"github.com/slate/slate/physics/internal/collision/bvh"
	"github.com/slate/slate/physics/internal/dynamics/joint"
	"github.com/slate/slate/physics/internal/dynamics/plan"
	"github.com/slate/slate/physics/internal/dynamics/solver"
)

// Colliders is what can be touched, and where it is. Collision and queries read no more than this.
type Colliders struct {
	Shapes    ShapeTable
	Bodies    Bodies
	Parts     Parts
	NoCollide NoCollide
	Broad     *broad.Phase
	Journal   Journal
}

// Data is the whole of a world's state. It must not be copied after Init.
type Data struct {
	Colliders
	Pairs  Pairs
	Joints Joints
	Events Events

	Vehicles   Vehicles
	Characters Attached[Character]
	Capsules   Capsules

	Store    *arena.Store
	Tag      uint32 // tells this world's handles from another's
	Settings Settings
	Limits   Limits
	Pace     solver.Pace
	// Generations is that of the next item of each section that has handles. Each removal raises it.
	Generations [Sections]uint32

	// Plan follows from the rest. An edit that changes what it follows from clears its Valid.
	Plan plan.Plan
	// Ticks counts steps, to tell which bodies took part in the last.
	Ticks uint64

	defs []PartDef // room for weighing a live body
}

// Settings is the part of physics.Config that snapshots hold.
type Settings struct {
	Gravity  geom.Vec3
	NoSleep  bool
	HitSpeed float32
	Bounds   geom.Bounds
	Solver   solver.Settings
}

// Limits is the part of physics.Config that stays with a world when it restores a snapshot.
type Limits struct{ Bodies, Joints, Contacts, Bytes int }

// Init readies an empty world, for frames with the given number of workers.
func (d *Data) Init(store *arena.Store, workers int, settings Settings, limits Limits) error {
	d.Store, d.Events.store, d.Settings, d.Limits = store, store, settings, limits
	if limits.Bytes > 0 {
		store.SetLimit(limits.Bytes)
	}
	d.Characters.init(CharacterSection, &d.Journal)
	d.Vehicles.init(VehicleSection, &d.Journal)
	d.Broad = broad.New(store, workers)
	d.Broad.UseFilters(func(id int32) bvh.Summary {
		f := &d.Parts.All[id].Filter
		return bvh.SummaryOf(f.Layer, f.Ignore, f.Group)
	})
	if err := cmp.Or(d.ReserveBodies(1), d.ReserveParts(1), d.ReserveJoints(1), d.RoomForIgnored(0, 0), d.Pairs.init(store, &d.Journal)); err != nil {
		return err
	}
	d.Bodies.States[0].Rot, d.Joints.All[0] = geom.Identity(), joint.Idle()
	return nil
}

// Check returns an error for the first setting that is out of range.
func (s *Settings) Check() error {
	if err := cmp.Or(
		check.Vector("Config.Gravity", s.Gravity, check.MaxGravity),
		check.Range("Config.HitSpeed", s.HitSpeed, 0, check.MaxFloat),
		check.Vector("Config.Bounds.Min", s.Bounds.Min, check.MaxCoordinate),
		check.Vector("Config.Bounds.Max", s.Bounds.Max, check.MaxCoordinate),
		s.Solver.Check(),
	); err != nil {
		return err
	}
	if !s.Bounds.Overlaps(s.Bounds) {
		return fmt.Errorf("physics: Config.Bounds is %v, with Min above Max: %w", s.Bounds, check.ErrInvalid)
	}
	return nil
}

// Check returns an error for the first limit that is out of range.
func (l *Limits) Check() error {
	return cmp.Or(
		check.Count("Config.MaxBodies", l.Bodies, check.MaxCount),
		check.Count("Config.MaxJoints", l.Joints, check.MaxCount),
		check.Count("Config.MaxContacts", l.Contacts, check.MaxPairs),
		check.Count("Config.MaxBytes", l.Bytes, max(l.Bytes, 0)))
}

// Handle is a number, and how many of its kind had been removed when it was taken. The zero Handle is nothing.
type Handle struct {
	Index      int32
	Generation uint32
}

// sectionShift is where an ID has its section: above any number, and under the generation.
const sectionShift = 28

// ID returns the handle of one of the section's items as one number, which is 0 for the zero Handle.
func (s Section) ID(h Handle) uint64 {
	if h.Index == 0 {
		return 0
	}
	return uint64(h.Generation)<<32 | uint64(s)<<sectionShift | uint64(uint32(h.Index))
}

// Handle is the inverse of ID. The ID of another section's item gives a number that is never in use.
func (s Section) Handle(id uint64) Handle {
	return Handle{int32(id) ^ int32(s)<<sectionShift, uint32(id >> 32)}
}
