package physics

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/ids"
)

// bodySet holds the bodies by number. A new body takes the lowest free number, so that
// replaying the same calls gives the same handles.
type bodySet struct {
	states    []body.State
	infos     []bodyInfo
	count     int
	live      ids.Set
	awake     ids.Set // dynamic bodies that are not asleep, and kinematic ones in motion
	kinematic ids.Set
	targets   ids.Set // kinematic bodies whose target is not noTarget

	movers []int32 // the awake bodies as of the last plan
	queue  []int32 // for waking
}

// bodyInfo is what the kernels do not need of a body.
type bodyInfo struct {
	generation uint32
	firstPart  int32
	userData   uint64
	kind       Kind
	aside      bool // out of bounds
	target     targetPhase
	dynamics   Dynamics
	mass       Mass
	goal       geom.Transform // of its origin, while the target is pending
	born       uint64         // the world's ticks when it was added
}

// reserveBodies makes room for the numbers below n.
func (w *World) reserveBodies(n int) error {
	b := &w.bodies
	if n <= len(b.infos) {
		return nil
	}
	r := reserved{w.store, cmp.Or(
		w.plan.Reserve(w.store, n), w.pairs.edges.ReserveBodies(w.store, n),
		w.joints.edges.ReserveBodies(w.store, n), w.apart.ignored.ReserveBodies(w.store, n))}
	r.sets(n, &b.live, &b.awake, &b.kinematic, &b.targets)
	extend(&r, "bodies", &b.queue, n)
	if r.err == nil {
		b.movers, r.err = arena.Grow(w.store, "bodies", b.movers, n)
	}
	extend(&r, "bodies", &b.states, n)
	extend(&r, "bodies", &b.infos, n) // last, since its length says that all have room
	return r.err
}

// bodyIndex returns the number of a live body.
func (w *World) bodyIndex(b Body) (int32, error) {
	if b.world != w.tag || !w.bodies.live.Has(b.index) || w.bodies.infos[b.index].generation != b.generation {
		return 0, w.handleError("body", b.index, b.world)
	}
	return b.index, nil
}

func (w *World) handleError(what string, index int32, tag uint32) error {
	switch {
	case index == 0:
		return fmt.Errorf("physics: the %s is the zero handle: %w", what, ErrHandle)
	case tag != w.tag:
		return fmt.Errorf("physics: %s %d is of another world: %w", what, index, ErrHandle)
	}
	return fmt.Errorf("physics: %s %d was removed: %w", what, index, ErrHandle)
}

func (w *World) bodyHandle(id int32) Body {
	return Body{index: id, generation: w.bodies.infos[id].generation, world: w.tag}
}

// lockBody is lock for a call about one body.
func (w *World) lockBody(b Body) (id int32, err error) {
	if err = w.lock(); err == nil {
		if id, err = w.bodyIndex(b); err != nil {
			w.mu.Unlock()
		}
	}
	return id, err
}

// rlockBody is rlock for a call about one body.
func (w *World) rlockBody(b Body) (id int32, err error) {
	if err = w.rlock(); err == nil {
		if id, err = w.bodyIndex(b); err != nil {
			w.mu.RUnlock()
		}
	}
	return id, err
}

// AddBody adds a body, awake. A body with a mesh cannot be dynamic.
func (w *World) AddBody(def BodyDef) (Body, error) {
	if err := w.lock(); err != nil {
		return Body{}, err
	}
	defer w.mu.Unlock()
	return w.addBody(&def)
}

func (w *World) addBody(def *BodyDef) (Body, error) {
	parts, short := def.Parts, [1]Part{{Shape: def.Shape, Material: def.Material, Filter: def.Filter, Sensor: def.Sensor}}
	if def.Shape != nil {
		parts = short[:]
	}
	info := bodyInfo{kind: def.Kind, userData: def.UserData, dynamics: orDefault(def.Dynamics, DefaultDynamics()), born: w.ticks}
	if err := cmp.Or(w.checkBody(def, parts), info.dynamics.check()); err != nil {
		return Body{}, err
	}
	info.mass = massOf(parts, def.Mass)
	if err := w.roomFor(1, len(parts)); err != nil {
		return Body{}, err
	}

	id := w.bodies.live.Free()
	info.generation, info.firstPart = w.bodies.infos[id].generation, w.addParts(id, parts)
	w.bodies.infos[id] = info
	w.bodies.live.Add(id)
	w.bodies.kinematic.Put(id, info.kind == Kinematic)
	w.bodies.count++
	rot := def.Rot.Normalize()
	w.bodies.states[id] = body.State{Center: def.Pos.Add(rot.Rotate(info.mass.Center)), Rot: rot}
	w.derive(id)
	w.enterParts(id)
	w.setVelocity(id, lanes.Row{Lin: def.Vel, Ang: def.AngVel})
	if def.Kind == Dynamic || w.bodies.states[id].Vel != (lanes.Row{}) {
		w.setAwake(id, true)
	}
	return w.bodyHandle(id), nil
}

func orDefault[T any](value *T, fallback T) T {
	if value != nil {
		return *value
	}
	return fallback
}

func (w *World) checkBody(def *BodyDef, parts []Part) error {
	if def.Shape != nil && len(def.Parts) > 0 {
		return fmt.Errorf("physics: BodyDef has both Shape and Parts: %w", ErrInvalid)
	}
	if err := cmp.Or(
		def.Kind.check(), w.checkPlace("BodyDef.Pos", def.Pos), checkRotation("BodyDef.Rot", def.Rot),
		checkVelocity("BodyDef.Vel", "BodyDef.AngVel", def.Vel, def.AngVel),
		checkRange("BodyDef.Mass", cmp.Or(def.Mass, 1), minMass, maxMass),
	); err != nil {
		return err
	}
	for i := range parts {
		if err := parts[i].check(def.Kind); err != nil {
			if def.Shape == nil {
				err = fmt.Errorf("%w (in BodyDef.Parts[%d])", err, i)
			}
			return err
		}
	}
	return nil
}

// roomFor checks the limits and reserves memory, so that adding bodies and parts cannot fail.
func (w *World) roomFor(bodies, parts int) error {
	bodies, parts = w.bodies.count+bodies, w.parts.count+parts
	switch {
	case bodies > w.config.MaxBodies:
		return fmt.Errorf("physics: %d bodies are over MaxBodies, %d: %w", bodies, w.config.MaxBodies, ErrLimit)
	case parts > maxCount:
		return fmt.Errorf("physics: %d parts are over %d: %w", parts, maxCount, ErrLimit)
	}
	if err := w.inFirstHalf(func() error { return cmp.Or(w.reserveBodies(bodies+1), w.reserveParts(parts+1)) }); err != nil {
		return memoryError("a body", err)
	}
	return nil
}

// RemoveBody removes a body and its joints, and wakes what it touched or held.
func (w *World) RemoveBody(b Body) error {
	id, err := w.lockBody(b)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	w.setAside(id)
	for joint := range w.joints.edges.Of(id) {
		w.dropJoint(joint)
	}
	for edge := range w.apart.ignored.Of(id) {
		w.apart.unignore(edge)
	}
	w.removeParts(id)
	w.bodies.infos[id], w.bodies.states[id] = bodyInfo{generation: b.generation + 1}, body.State{}
	w.bodies.live.Remove(id)
	w.bodies.kinematic.Remove(id)
	w.bodies.count--
	return nil
}

// State returns where a body is and how it moves.
func (w *World) State(b Body) (BodyState, error) {
	id, err := w.rlockBody(b)
	if err != nil {
		return BodyState{}, err
	}
	defer w.mu.RUnlock()
	s, info := &w.bodies.states[id], &w.bodies.infos[id]
	return BodyState{
		Pos: s.Pose().Pos, Rot: s.Rot, Vel: s.Vel.Lin, AngVel: s.Vel.Ang,
		Kind: info.kind, Asleep: !w.bodies.awake.Has(id), OutOfBounds: info.aside, UserData: info.userData,
	}, nil
}

// Bodies appends every body to dst. Use it to find them again after restoring a snapshot
// in another process.
func (w *World) Bodies(dst []BodyPose) ([]BodyPose, error) {
	if err := w.rlock(); err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	for id := range w.bodies.live.All {
		dst = append(dst, w.bodyPose(id))
	}
	return dst, nil
}

// Moved appends to dst the bodies that were awake in the last step, and are still there. A static
// or still kinematic body that was teleported is not among them.
func (w *World) Moved(dst []BodyPose) ([]BodyPose, error) {
	if err := w.rlock(); err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	if !w.step.moved {
		return dst, nil
	}
	for _, id := range w.bodies.movers {
		if w.bodies.live.Has(id) && w.bodies.infos[id].born != w.ticks {
			dst = append(dst, w.bodyPose(id))
		}
	}
	return dst, nil
}

func (w *World) bodyPose(id int32) BodyPose {
	pose := w.bodies.states[id].Pose()
	return BodyPose{Body: w.bodyHandle(id), Pos: pose.Pos, Rot: pose.Rot, UserData: w.bodies.infos[id].userData}
}

// SetUserData changes the number that events and queries report with a body.
func (w *World) SetUserData(b Body, data uint64) error {
	id, err := w.lockBody(b)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	w.bodies.infos[id].userData = data
	return nil
}
