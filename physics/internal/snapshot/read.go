package snapshot

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/collider"
	"github.com/slate/slate/physics/internal/collision/mesh"
	"github.com/slate/slate/physics/internal/dynamics/joint"
	"github.com/slate/slate/physics/internal/dynamics/solver"
	"github.com/slate/slate/physics/internal/snapshot/record"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// image is a snapshot that has been read, and can be checked without touching the world.
// Element i of bodies, parts, shapes and pairWords is number i + 1.
type image struct {
	format, tag uint32
	settings    state.Settings
	pace        solver.Pace

	bodies    []record.Body
	parts     []record.Part
	shapes    []*collider.Shape
	pairWords []record.Flags
	pairs     []record.Pair
	caches    []record.Cache
	manifolds []record.Manifold
	ignored   []record.Ignored
	events    []record.Event

	jointSlots int
	joints     wire.Reader

	// check counts these.
	liveBodies, liveJoints, singles, runs int
}

// read parses and checks a snapshot.
func (c *Codec) read(data []byte, known *state.ShapeTable, m *image) error {
	r, format, err := wire.Open(data, magic, version)
	if err != nil {
		return err
	}
	m.tag = r.U32()
	var included map[uint64]*collider.Shape
	for n := r.Count(8); n > 0 && r.Err == nil; n-- {
		if s := collider.Read(&r); s != nil {
			if included == nil {
				included = map[uint64]*collider.Shape{}
			}
			included[s.Hash()] = s
		}
	}
	s := &m.settings
	s.Gravity, s.NoSleep, s.HitSpeed = r.Vec3(), r.Bool(), r.Finite()
	s.Bounds, m.pace = geom.Bounds{Min: r.Vec3(), Max: r.Vec3()}, solver.Pace{Mean: r.Finite(), Substep: r.Finite()}
	if m.format = format; format > 1 {
		s.Solver = solver.Settings{Substeps: int(r.I32()), MaxSubsteps: int(r.I32()), ContactHertz: r.Finite(), BounceSpeed: r.Finite(), PushOutSpeed: r.Finite()}
	}
	m.bodies, m.parts = grown[record.Body](&r, format, record.BodyWordsV1), grown[record.Part](&r, format, record.PartWordsV1)
	m.pairWords, m.pairs, m.caches = wire.Records[record.Flags](&r), wire.Records[record.Pair](&r), wire.Records[record.Cache](&r)
	m.manifolds, m.ignored, m.events = grown[record.Manifold](&r, format, record.ManifoldWordsV1), wire.Records[record.Ignored](&r), wire.Records[record.Event](&r)
	m.jointSlots = r.Count(8)
	m.joints = r
	if err := cmp.Or(r.Err, s.Check()); err != nil {
		return err
	}
	if !m.pace.Valid(check.MinDt, check.MaxDt) {
		return fmt.Errorf("the lengths of its last steps, %v, are out of range", m.pace)
	}
	if max(len(m.bodies), len(m.parts), m.jointSlots, len(m.ignored)) > check.MaxCount || len(m.pairWords) > check.MaxPairs {
		return errors.New("it holds more than a world can")
	}
	if err := m.checkBodies(); err != nil {
		return err
	}
	c.shapes = slices.Grow(c.shapes[:0], len(m.parts))[:len(m.parts)]
	m.shapes = c.shapes
	if err := m.checkParts(known, included); err != nil {
		return err
	}
	return cmp.Or(m.checkPairs(), m.checkIgnored(), m.checkEvents(), m.checkJoints())
}

// grown reads records that had only so many words in version 1.
func grown[T any](r *wire.Reader, format uint32, wordsV1 int) []T {
	if format == 1 {
		return wire.Prefixes[T](r, wordsV1)
	}
	return wire.Records[T](r)
}

func (m *image) hasBody(id int32) bool {
	return uint(id-1) < uint(len(m.bodies)) && m.bodies[id-1].Flags.Has(record.Live)
}

func (m *image) hasPart(id int32) bool {
	return uint(id-1) < uint(len(m.parts)) && m.shapes[id-1] != nil
}

func dynamicsOf(r *record.Body) state.Dynamics {
	return state.Dynamics{
		GravityScale: r.GravityScale, LinearDamping: r.LinearDamping, AngularDamping: r.AngularDamping, SleepSpeed: r.SleepSpeed,
		Lock: state.Lock(r.Lock), Bullet: r.Flags.Has(record.Bullet), NoSleep: r.Flags.Has(record.NoSleep),
	}
}

func massIn(r *record.Body) state.Mass {
	return state.Mass{Total: r.Mass, Center: r.LocalCenter, Moments: r.Moments, Axes: r.Axes}
}

func (m *image) checkBodies() error {
	for i := range m.bodies {
		r := &m.bodies[i]
		if !r.Flags.Has(record.Live) {
			if *r != (record.Body{Generation: r.Generation}) {
				return fmt.Errorf("body %d is free but not blank", i+1)
			}
		} else if err := checkBodyRecord(r); err != nil {
			return fmt.Errorf("body %d: %v", i+1, err)
		} else {
			m.liveBodies++
		}
	}
	return nil
}

func checkBodyRecord(r *record.Body) error {
	// A centre of mass can be as far from its origin as that is from the world's.
	const farthest = 16 * check.MaxCoordinate
	still := r.Kind == uint32(state.Static) || r.Flags.Has(record.OutOfBounds)
	switch {
	case r.Flags > record.BodyFlags || r.Kind > uint32(state.Kinematic) || r.Lock > 0xff || r.Target > uint32(state.TargetReached):
		return errors.New("an unknown flag, kind, lock or target")
	case still && r.Flags.Has(record.Awake), r.Target != uint32(state.NoTarget) && (still || r.Kind != uint32(state.Kinematic)):
		return errors.New("it cannot be awake, or have a target")
	case !check.Within(r.Center, farthest) || !check.IsUnit(r.Rot) || !check.IsUnit(r.Axes):
		return errors.New("its pose or its axes are out of range")
	case !check.Within(r.Goal.Pos, check.MaxCoordinate) || !r.Goal.Rot.IsFinite() || r.Target == uint32(state.TargetPending) && !check.IsUnit(r.Goal.Rot):
		return errors.New("its target is out of range")
	case !(r.Vel.LenSq()+r.AngVel.LenSq() < tolerance.OverflowSq) || !check.Within(r.Force, check.MaxLoad) || !check.Within(r.Torque, check.MaxLoad):
		return errors.New("its velocity or its load is out of range")
	case !(r.Rest >= 0 && r.Rest <= tolerance.SleepTime && r.BoundsMargin-r.BoundsMargin == 0 && r.InertiaScale >= 0 && r.InertiaScale <= check.MaxFloat):
		return errors.New("its time at rest, bounds margin or inertia scale is out of range")
	}
	dynamics, mass := dynamicsOf(r), massIn(r)
	return cmp.Or(dynamics.Check(), mass.Check())
}

func materialOf(r *record.Part) state.Material {
	return state.Material{Density: r.Density, Friction: r.Friction, Restitution: r.Restitution, RollingResistance: r.RollingResistance, RollingRadius: r.RollingRadius}
}

// checkParts also finds the parts' shapes.
func (m *image) checkParts(known *state.ShapeTable, included map[uint64]*collider.Shape) error {
	var shape *collider.Shape
	for i := range m.parts {
		r := &m.parts[i]
		if r.Body == 0 {
			if *r != (record.Part{}) {
				return fmt.Errorf("part %d is free but not blank", i+1)
			}
			continue
		}
		if hash := r.Shape.Value(); shape == nil || shape.Hash() != hash {
			if shape = cmp.Or(known.Find(hash), included[hash]); shape == nil {
				return fmt.Errorf("shape %016x is unknown: Retain it, or use SaveAll", hash)
			}
		}
		material := materialOf(r)
		switch {
		case !m.hasBody(r.Body) || r.Flags > record.PartFlags || r.Layer > 63:
			return fmt.Errorf("part %d has an unknown body, flag or layer", i+1)
		case !check.Within(r.Local.Pos, check.MaxCoordinate) || !check.IsUnit(r.Local.Rot):
			return fmt.Errorf("part %d's pose is out of range", i+1)
		case !check.Within(r.Box.Min, 1e16) || !check.Within(r.Box.Max, 1e16) || !r.Box.Overlaps(r.Box):
			return fmt.Errorf("part %d's box is out of range", i+1)
		}
		if err := cmp.Or(material.Check(), state.Kind(m.bodies[r.Body-1].Kind).CheckShape(shape)); err != nil {
			return fmt.Errorf("part %d: %v", i+1, err)
		}
		m.shapes[i] = shape
	}
	return nil
}

func (m *image) checkPairs() error {
	pairs, manifolds := m.pairs, 0
	for i, word := range m.pairWords {
		if word == 0 {
			continue
		}
		if !word.Has(record.Live) || len(pairs) == 0 || !m.hasPart(pairs[0].PartA) || !m.hasPart(pairs[0].PartB) {
			return fmt.Errorf("pair %d is missing, or has an unknown part", i+1)
		}
		a, b, count, room := pairs[0].PartA-1, pairs[0].PartB-1, int(word>>record.CountShift), 1
		switch {
		case (m.parts[a].Flags | m.parts[b].Flags).Has(record.Sensor):
		case m.shapes[a].Mesh() != nil:
			m.runs, manifolds, room = m.runs+1, manifolds+count, mesh.MaxManifolds
		default:
			m.singles, manifolds = m.singles+1, manifolds+count
		}
		if m.parts[a].Body == m.parts[b].Body || m.shapes[b].Mesh() != nil || count > room {
			return fmt.Errorf("pair %d is of parts that cannot touch so", i+1)
		}
		pairs = pairs[1:]
	}
	if len(pairs) != 0 || len(m.caches) != len(m.pairs) || manifolds != len(m.manifolds) {
		return errors.New("the counts of pairs and manifolds disagree")
	}
	for i := range m.manifolds {
		if r := &m.manifolds[i]; r.Count < 1 || r.Count > 4 || r.Triangle < 0 || !check.IsUnit(geom.Quat{X: r.Normal.X, Y: r.Normal.Y, Z: r.Normal.Z}) {
			return fmt.Errorf("manifold %d has a bad count, triangle or normal", i)
		}
	}
	if !wire.AllFinite(m.pairs) || !wire.AllFinite(m.manifolds) {
		return errors.New("a pair or a manifold is not finite")
	}
	return nil
}

func (m *image) checkIgnored() error {
	for i, r := range m.ignored {
		if !m.hasBody(r.A) || !m.hasBody(r.B) || r.A >= r.B || i > 0 && compareIgnored(m.ignored[i-1], r) >= 0 {
			return fmt.Errorf("ignored pair %d has an unknown body, or is out of order", i)
		}
	}
	return nil
}

func (m *image) checkEvents() error {
	for i, r := range m.events {
		if k := r.Kind; k != uint32(state.ContactEnd) && k != uint32(state.SensorEnd) && k != uint32(state.Woke) || min(r.PartA, r.PartB) < 0 {
			return fmt.Errorf("event %d is not one that a call can cause", i)
		}
	}
	return nil
}

// readJoint reads one joint number. It leaves j alone unless the number is in use.
func readJoint(r *wire.Reader, j *joint.Joint) (info state.JointInfo, a, b int32, live bool) {
	info.Generation = r.U32()
	if live = r.Bool(); live {
		a, b, info.Collide, info.UserData = r.I32(), r.I32(), r.Bool(), r.U64()
		j.Decode(r)
	}
	return info, a, b, live
}

func (m *image) checkJoints() error {
	r := m.joints
	var j joint.Joint
	for i := 0; i < m.jointSlots && r.Err == nil; i++ {
		if _, a, b, live := readJoint(&r, &j); live {
			if r.Err == nil && (!m.hasBody(a) || !m.hasBody(b) || a == b) {
				return fmt.Errorf("joint %d has an unknown body", i+1)
			}
			m.liveJoints++
		}
	}
	return r.End()
}
