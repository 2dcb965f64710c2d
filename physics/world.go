package physics

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"sync/atomic"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/dynamics/solver"
	"github.com/slate/slate/physics/internal/query"
	"github.com/slate/slate/physics/internal/snapshot"
	"github.com/slate/slate/physics/internal/state"
)

// Config describes a world. The zero Config has no gravity and the default limits.
type Config struct {
	_ struct{}

	Gravity geom.Vec3
	// NoSleep keeps every dynamic body awake.
	NoSleep bool
	// HitSpeed is the closing speed, in m/s, above which a contact makes an EventHit. Zero means 1.
	HitSpeed float32
	// Bounds is where bodies may be. One whose centre leaves it is set aside.
	// The zero value is the largest: 100 km along each axis, either way.
	Bounds geom.Bounds

	// Substeps is how many substeps a step has, up to 64. Contacts and joints are stiffer by its
	// square. Zero means 4.
	Substeps int
	// MaxSubsteps, from Substeps to 256, is the most for an island that needs more, such as a heavy
	// body on a light one. An island of over 256 contacts and joints gets fewer in proportion. Zero means 64.
	MaxSubsteps int
	// ContactHertz is the stiffness of contacts, as a frequency, in an island that has no more than
	// Substeps. It is held to an eighth of the rate of substeps. Zero means 7.5 for each of Substeps.
	ContactHertz float32
	// BounceSpeed is the closing speed, in m/s, above which restitution applies. Zero means 1;
	// for no threshold, use a tiny speed such as 1e-6.
	BounceSpeed float32
	// PushOutSpeed is the most speed, in m/s, at which a contact undoes overlap. Zero means 3.
	PushOutSpeed float32

	// MaxBodies and MaxJoints make adding one more an ErrLimit. Zero means 16,777,216.
	MaxBodies, MaxJoints int
	// MaxContacts limits the pairs of parts that are near each other. Pairs beyond it do not
	// collide until there is room, and Stats counts the steps on which that happened. Pairs
	// with static and kinematic bodies come first, so that nothing falls through them.
	// Zero means 16,384, with 40 more for each part and 1,024 for each sensor.
	MaxContacts int
	// MaxBytes limits the memory that the world keeps between steps, shapes aside. Meeting it is
	// an ErrLimit in a call, and is counted in a step. Bodies and joints grow only into its first
	// half, which leaves room for their contacts. Zero means no limit.
	MaxBytes int
}

// World is a set of bodies that act on each other.
type World struct {
	mu        guard // held for writing from StartStep to Wait
	rt        *slate.Runtime
	data      state.Data // its Store is nil once closed
	moved     bool       // whether the last step moved anything
	displaced displacement

	stages   stages
	stepper  stepper
	batches  rayBatches
	stats    stepStats
	warned   warnings
	codec    snapshot.Codec
	partDefs []state.PartDef // room for AddBody
	wheels   []state.Wheel   // for AddVehicle
	motions  []state.Motion  // for SetStates
	blows    []query.Blow    // and for Explode
}

// worldTags is the source of tags, which tell one world's handles from another's. It starts
// at random, so that a tag adopted from another process's snapshot is unlikely to be given again.
var worldTags = func() *atomic.Uint32 {
	tags := new(atomic.Uint32)
	tags.Store(rand.Uint32())
	return tags
}()

// NewWorld returns an empty world that steps on rt, which many worlds may share.
// It holds memory outside the Go heap until Close.
func NewWorld(rt *slate.Runtime, config Config) (*World, error) {
	if rt == nil {
		return nil, fmt.Errorf("physics: the runtime is nil: %w", ErrInvalid)
	}
	settings := state.Settings{
		Gravity: config.Gravity, NoSleep: config.NoSleep, HitSpeed: cmp.Or(config.HitSpeed, 1),
		Bounds: cmp.Or(config.Bounds, geom.Bounds{}.Expand(check.MaxCoordinate)),
		Solver: solver.Settings{
			Substeps: config.Substeps, MaxSubsteps: config.MaxSubsteps,
			ContactHertz: config.ContactHertz, BounceSpeed: config.BounceSpeed, PushOutSpeed: config.PushOutSpeed,
		},
	}
	limits := state.Limits{
		Bodies: cmp.Or(config.MaxBodies, check.MaxCount), Joints: cmp.Or(config.MaxJoints, check.MaxCount),
		Contacts: config.MaxContacts, Bytes: config.MaxBytes,
	}
	if err := cmp.Or(settings.Check(), limits.Check()); err != nil {
		return nil, err
	}
	f, err := rt.Begin()
	if err != nil {
		return nil, frameError(err)
	}
	_ = f.End() // it only tested that the runtime is open

	w := &World{rt: rt}
	w.data.Tag = worldTags.Add(1)
	if err := w.data.Init(rt.NewStore(), rt.Workers(), settings, limits); err != nil {
		_ = w.data.Store.Close()
		return nil, check.NoMemory("an empty world", err)
	}
	w.stages.init(&w.data, rt.Workers())
	return w, nil
}

// SetGravity changes the gravity, and wakes every dynamic body if it is new.
func (w *World) SetGravity(gravity geom.Vec3) error {
	if err := w.lock(); err != nil {
		return err
	}
	defer w.mu.Unlock()
	if err := check.Vector("the gravity", gravity, check.MaxGravity); err != nil || gravity == w.data.Settings.Gravity {
		return err
	}
	w.data.Settings.Gravity = gravity
	for id := range w.data.Bodies.Live.All {
		if w.data.Bodies.Infos[id].Kind == state.Dynamic {
			w.data.Wake(id)
		}
	}
	return nil
}

// Close waits for a running step and for running queries, then gives the world's memory back.
// Every later call returns ErrClosed, except Close, which does nothing.
func (w *World) Close() error {
	if w == nil {
		return errClosed
	}
	w.stopStepper()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.data.Store == nil {
		return nil
	}
	err := w.data.Store.Close()
	w.data.Store, w.data.Shapes, w.codec = nil, state.ShapeTable{}, snapshot.Codec{}
	return err
}
