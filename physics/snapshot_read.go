package physics

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/collision/mesh"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/joint"
	"github.com/slate/slate/physics/internal/dynamics/solver"
	"github.com/slate/slate/physics/internal/record"
)

// image is a snapshot that has been read, and can be checked without touching the world.
// Element i of bodies, parts, shapes and pairWords is number i + 1.
type image struct {
	tag    uint32
	config Config
	pace   solver.Pace

	bodies    []record.Body
	parts     []record.Part
	shapes    []*Shape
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
func (w *World) read(data []byte, m *image) error {
	r, _, err := wire.Open(data, snapshotMagic, snapshotVersion)
	if err != nil {
		return err
	}
	m.tag = r.U32()
	var included map[uint64]*Shape
	for n := r.Count(8); n > 0 && r.Err == nil; n-- {
		if s := readShape(&r); s != nil {
			if included == nil {
				included = map[uint64]*Shape{}
			}
			included[s.hash] = s
		}
	}
	m.config = w.config // the limits are the world's own
	c := &m.config
	c.Gravity, c.NoSleep, c.HitSpeed = r.Vec3(), r.Bool(), r.Finite()
	c.Bounds, m.pace = geom.Bounds{Min: r.Vec3(), Max: r.Vec3()}, solver.Pace{Mean: r.Finite(), Substep: r.Finite()}
	m.bodies, m.parts = wire.Records[record.Body](&r), wire.Records[record.Part](&r)
	m.pairWords, m.pairs, m.caches = wire.Records[record.Flags](&r), wire.Records[record.Pair](&r), wire.Records[record.Cache](&r)
	m.manifolds, m.ignored, m.events = wire.Records[record.Manifold](&r), wire.Records[record.Ignored](&r), wire.Records[record.Event](&r)
	m.jointSlots = r.Count(8)
	m.joints = r
	if err := cmp.Or(r.Err, c.check()); err != nil {
		return err
	}
	if !m.pace.Valid(minDt, maxDt) {
		return fmt.Errorf("the lengths of its last steps, %v, are out of range", m.pace)
	}
	if max(len(m.bodies), len(m.parts), m.jointSlots, len(m.ignored)) > maxCount || len(m.pairWords) > maxPairs {
		return errors.New("it holds more than a world can")
	}
	if err := m.checkBodies(); err != nil {
		return err
	}
	w.snapshot.shapes = slices.Grow(w.snapshot.shapes[:0], len(m.parts))[:len(m.parts)]
	m.shapes = w.snapshot.shapes
	if err := m.checkParts(&w.shapes, included); err != nil {
		return err
	}
	return cmp.Or(m.checkPairs(), m.checkIgnored(), m.checkEvents(), m.checkJoints())
}

func (m *image) hasBody(id int32) bool {
	return uint(id-1) < uint(len(m.bodies)) && m.bodies[id-1].Flags.Has(record.Live)
}

func (m *image) hasPart(id int32) bool {
	return uint(id-1) < uint(len(m.parts)) && m.shapes[id-1] != nil
}

func isUnit(q geom.Quat) bool { n := q.Dot(q); return n > 0.999 && n < 1.001 }

func within(v geom.Vec3, limit float32) bool {
	v = v.Abs()
	return v.X <= limit && v.Y <= limit && v.Z <= limit
}

func dynamicsOf(r *record.Body) Dynamics {
	return Dynamics{
		GravityScale: r.GravityScale, LinearDamping: r.LinearDamping, AngularDamping: r.AngularDamping,
		Lock: Lock(r.Lock), Bullet: r.Flags.Has(record.Bullet), NoSleep: r.Flags.Has(record.NoSleep),
	}
}

func massIn(r *record.Body) Mass {
	return Mass{Total: r.Mass, Center: r.LocalCenter, Moments: r.Moments, Axes: r.Axes}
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
	const farthest = 16 * maxCoordinate
	still := r.Kind == uint32(Static) || r.Flags.Has(record.OutOfBounds)
	switch {
	case r.Flags > record.BodyFlags || r.Kind > uint32(Kinematic) || r.Lock > 0xff || r.Target > uint32(targetReached):
		return errors.New("an unknown flag, kind, lock or target")
	case still && r.Flags.Has(record.Awake), r.Target != uint32(noTarget) && (still || r.Kind != uint32(Kinematic)):
		return errors.New("it cannot be awake, or have a target")
	case !within(r.Center, farthest) || !isUnit(r.Rot) || !isUnit(r.Axes):
		return errors.New("its pose or its axes are out of range")
	case !within(r.Goal.Pos, maxCoordinate) || !r.Goal.Rot.IsFinite() || r.Target == uint32(targetPending) && !isUnit(r.Goal.Rot):
		return errors.New("its target is out of range")
	case !(r.Vel.LenSq()+r.AngVel.LenSq() < body.OverflowSq) || !within(r.Force, maxLoad) || !within(r.Torque, maxLoad):
		return errors.New("its velocity or its load is out of range")
	case !(r.Rest >= 0 && r.Rest <= body.SleepTime && r.BoundsMargin-r.BoundsMargin == 0 && r.InertiaScale >= 0 && r.InertiaScale <= maxFloat):
		return errors.New("its time at rest, leeway or brace is out of range")
	}
	dynamics, mass := dynamicsOf(r), massIn(r)
	return cmp.Or(dynamics.check(), mass.check())
}

func materialOf(r *record.Part) Material {
	return Material{Density: r.Density, Friction: r.Friction, Restitution: r.Restitution, RollingResistance: r.RollingResistance}
}

// checkParts also finds the parts' shapes.
func (m *image) checkParts(known *shapeTable, included map[uint64]*Shape) error {
	var shape *Shape
	for i := range m.parts {
		r := &m.parts[i]
		if r.Body == 0 {
			if *r != (record.Part{}) {
				return fmt.Errorf("part %d is free but not blank", i+1)
			}
			continue
		}
		if hash := r.Shape.Value(); shape == nil || shape.hash != hash {
			if slot, ok := known.byHash[hash]; ok {
				shape = known.at(slot)
			} else if shape = included[hash]; shape == nil {
				return fmt.Errorf("shape %016x is unknown: Retain it, or use SaveAll", hash)
			}
		}
		material := materialOf(r)
		switch {
		case !m.hasBody(r.Body) || r.Flags > record.PartFlags || r.Layer > 63:
			return fmt.Errorf("part %d has an unknown body, flag or layer", i+1)
		case !within(r.Local.Pos, maxCoordinate) || !isUnit(r.Local.Rot):
			return fmt.Errorf("part %d's pose is out of range", i+1)
		case !within(r.Box.Min, 1e16) || !within(r.Box.Max, 1e16) || !r.Box.Overlaps(r.Box):
			return fmt.Errorf("part %d's box is out of range", i+1)
		}
		if err := cmp.Or(material.check(), shape.checkKind(Kind(m.bodies[r.Body-1].Kind))); err != nil {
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
		case m.shapes[a].mesh != nil:
			m.runs, manifolds, room = m.runs+1, manifolds+count, mesh.MaxManifolds
		default:
			m.singles, manifolds = m.singles+1, manifolds+count
		}
		if m.parts[a].Body == m.parts[b].Body || m.shapes[b].mesh != nil || count > room {
			return fmt.Errorf("pair %d is of parts that cannot touch so", i+1)
		}
		pairs = pairs[1:]
	}
	if len(pairs) != 0 || len(m.caches) != len(m.pairs) || manifolds != len(m.manifolds) {
		return errors.New("the counts of pairs and manifolds disagree")
	}
	for i := range m.manifolds {
		if r := &m.manifolds[i]; r.Count < 1 || r.Count > 4 || r.Triangle < 0 || !isUnit(geom.Quat{X: r.Normal.X, Y: r.Normal.Y, Z: r.Normal.Z}) {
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
		if k := r.Kind; k != uint32(EventContactEnd) && k != uint32(EventSensorEnd) && k != uint32(EventWake) || min(r.PartA, r.PartB) < 0 {
			return fmt.Errorf("event %d is not one that a call can cause", i)
		}
	}
	return nil
}

// readJoint reads one joint number. It leaves j alone unless the number is in use.
func readJoint(r *wire.Reader, j *joint.Joint) (info jointInfo, a, b int32, live bool) {
	info.generation = r.U32()
	if live = r.Bool(); live {
		a, b, info.collide, info.userData = r.I32(), r.I32(), r.Bool(), r.U64()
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
