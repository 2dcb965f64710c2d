package physics

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"sync/atomic"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/broad"
	"github.com/slate/slate/physics/internal/dynamics/joint"
	"github.com/slate/slate/physics/internal/dynamics/plan"
	"github.com/slate/slate/physics/internal/dynamics/solver"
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

	// MaxBodies and MaxJoints make adding one more an ErrLimit. Zero means 16,777,216.
	MaxBodies, MaxJoints int
	// MaxContacts limits the pairs of parts that are near each other. Pairs beyond it do not
	// collide until there is room, and Stats counts the steps on which that happened. Its last
	// quarter is kept for pairs with static and kinematic bodies, so that nothing falls through them.
	// Zero means 16,384, with 40 more for each part and 1,024 for each sensor.
	MaxContacts int
	// MaxBytes limits the memory that the world keeps between steps, shapes aside. Meeting it is
	// an ErrLimit in a call, and is counted in a step. Bodies and joints grow only into its first
	// half, which leaves room for their contacts. Zero means no limit.
	MaxBytes int
}

// maxCount bounds bodies, parts, joints and ignored pairs, and keeps every index in 32 bits.
const maxCount = 1 << 24

// World is a set of bodies that act on each other.
type World struct {
	mu     guard // held for writing from StartStep to Wait
	rt     *slate.Runtime
	store  *arena.Store // nil once closed
	tag    uint32
	config Config
	pace   solver.Pace
	ticks  uint64 // counts steps and restores, to tell which bodies took part in the last

	shapes shapeTable
	bodies bodySet
	parts  partSet
	pairs  pairSet
	joints jointSet
	apart  apartSet
	events eventLog

	broad  *broad.Phase
	plan   plan.Plan
	solver solver.Solver

	step     stepState
	stepper  stepper
	batches  rayBatches
	stats    stepStats
	snapshot snapshotState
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
	config.HitSpeed = cmp.Or(config.HitSpeed, 1)
	config.Bounds = cmp.Or(config.Bounds, geom.Bounds{}.Expand(maxCoordinate))
	config.MaxBodies, config.MaxJoints = cmp.Or(config.MaxBodies, maxCount), cmp.Or(config.MaxJoints, maxCount)
	if err := config.check(); err != nil {
		return nil, err
	}
	f, err := rt.Begin()
	if err != nil {
		return nil, frameError(err)
	}
	_ = f.End() // it only tested that the runtime is open

	w := &World{rt: rt, store: rt.NewStore(), tag: worldTags.Add(1), config: config}
	if config.MaxBytes > 0 {
		w.store.SetLimit(config.MaxBytes)
	}
	w.broad = broad.New(w.store, rt.Workers())
	w.bindJobs()
	// Item 0 of each kind is a dummy, for the solver's empty lanes.
	if err := cmp.Or(w.reserveBodies(1), w.reserveParts(1), w.reserveJoints(1), w.pairs.init(w.store)); err != nil {
		_ = w.store.Close()
		return nil, memoryError("an empty world", err)
	}
	w.bodies.states[0].Rot, w.joints.all[0] = geom.Identity(), joint.Idle()
	return w, nil
}

func (c *Config) check() error {
	if err := cmp.Or(
		checkVector("Config.Gravity", c.Gravity, maxGravity),
		checkRange("Config.HitSpeed", c.HitSpeed, 0, maxFloat),
		checkVector("Config.Bounds.Min", c.Bounds.Min, maxCoordinate),
		checkVector("Config.Bounds.Max", c.Bounds.Max, maxCoordinate),
		checkCount("Config.MaxBodies", c.MaxBodies, maxCount),
		checkCount("Config.MaxJoints", c.MaxJoints, maxCount),
		checkCount("Config.MaxContacts", c.MaxContacts, maxPairs),
		checkCount("Config.MaxBytes", c.MaxBytes, max(c.MaxBytes, 0)),
	); err != nil {
		return err
	}
	if !c.Bounds.Overlaps(c.Bounds) {
		return fmt.Errorf("physics: Config.Bounds is %v, with Min above Max: %w", c.Bounds, ErrInvalid)
	}
	return nil
}

// SetGravity changes the gravity, and wakes every dynamic body if it is new.
func (w *World) SetGravity(gravity geom.Vec3) error {
	if err := w.lock(); err != nil {
		return err
	}
	defer w.mu.Unlock()
	if err := checkVector("the gravity", gravity, maxGravity); err != nil || gravity == w.config.Gravity {
		return err
	}
	w.config.Gravity = gravity
	for id := range w.bodies.live.All {
		if w.bodies.infos[id].kind == Dynamic {
			w.wake(id)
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
	if w.store == nil {
		return nil
	}
	err := w.store.Close()
	w.store, w.shapes, w.snapshot = nil, shapeTable{}, snapshotState{}
	return err
}
