package physics_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// call is one call on a world, with its arguments chosen. It returns what a replay must repeat.
type call func(w *physics.World) (made handles, err error)

type handles struct {
	body  physics.Body
	joint physics.Joint
}

// driver makes random calls, valid and not, on a world and on a shadow that is restored from
// the world after most steps. Any state that a snapshot lacks makes the two differ. A third world strays,
// and comes back by its history or a checkpoint, which shows any change that the journal misses.
type driver struct {
	t *testing.T
	*rand.Rand
	world, shadow, stray testWorld
	tick                 uint64 // of the stray world's newest frame
	shapes               []*physics.Shape
	bodies               []physics.Body // removed ones too
	joints               []physics.Joint
	open                 map[physics.Event]bool // touches that have begun and not ended
	saved                []byte
}

// script is a source of randomness that a fuzzer's bytes steer, as long as they last.
type script struct {
	bytes []byte
	rest  *rand.PCG
}

func (s *script) Uint64() uint64 {
	v := s.rest.Uint64()
	if len(s.bytes) > 0 {
		v, s.bytes = v^uint64(s.bytes[0])*0x0101010101010101, s.bytes[1:]
	}
	return v
}

func newDriver(t *testing.T, seed uint64, steering []byte) *driver {
	d := &driver{t: t, Rand: rand.New(&script{steering, rand.NewPCG(seed, 6)}), open: map[physics.Event]bool{}}
	config := physics.Config{Gravity: down, MaxBodies: 48, MaxJoints: 16, MaxContacts: 60 * d.IntN(2), Bounds: geom.Bounds{}.Expand(30)}
	d.world, d.shadow, d.stray = newWorld(t, config), newWorldOn(t, 3, config), newWorld(t, config)
	d.shapes = []*physics.Shape{
		ball(0.4), ball(0.02), cube(0.5), must(physics.NewBox(vec(3, 0.1, 2))), must(physics.NewCapsule(vec(0, -0.5, 0), vec(0.2, 0.5, 0), 0.25)),
		must(physics.NewHull(append(cubeCorners(0.3), vec(1, 0, 0)))), must(physics.NewMesh(gridMesh(6, 1, 0.3))),
		cylinder(0.3, 0.4), must(physics.NewTaperedCapsule(0.4, 0.3, 0.1)), must(physics.NewHeightField(hills(7, 1, 0.3))),
		must(must(physics.NewMesh(gridMesh(4, 1, 0.3))).Scaled(vec(-1, 2, 0.5))), nil,
	}
	for _, s := range d.shapes[:len(d.shapes)-1] {
		d.world.ok(d.world.Retain(s))
		d.shadow.ok(d.shadow.Retain(s))
	}
	d.world.floor()
	d.shadow.ok(d.shadow.Restore(must(d.world.SaveAll(nil))))
	d.stray.ok(d.stray.Restore(must(d.world.SaveAll(nil))))
	d.stray.ok(d.stray.SetHistory(8))
	return d
}

// number is usually within ±scale, and now and then absurd.
func (d *driver) number(scale float32) float32 {
	if d.IntN(60) == 0 {
		return float32([]float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e29, -1e12, 1500, 1e-40, 0}[d.IntN(8)])
	}
	return scale * (2*d.Float32() - 1)
}

func (d *driver) size(scale float32) float32 { return d.number(scale/2) + scale/2 }
func (d *driver) vector(scale float32) geom.Vec3 {
	return vec(d.number(scale), d.number(scale), d.number(scale))
}
func (d *driver) rarely() bool { return d.IntN(8) == 0 }

func (d *driver) pose() geom.Transform {
	return geom.Transform{Pos: d.vector(2.5).Add(vec(0, 2.5, 0)), Rot: geom.Quat{X: d.number(1), Y: d.number(1), Z: d.number(1), W: d.number(1)}}
}

func (d *driver) filter() (f physics.Filter) {
	if d.rarely() {
		f = physics.Filter{Layer: uint8(d.IntN(3) * 32), Ignore: d.Uint64(), Group: d.Uint32N(3)}
	}
	return f
}

func (d *driver) material() physics.Material {
	m := physics.Material{Density: d.size(2000), Friction: d.size(1), Restitution: d.size(0.6), RollingResistance: d.size(0.3)}
	if d.rarely() {
		m.FrictionCombine, m.RestitutionCombine, m.SurfaceVelocity = physics.Combine(d.IntN(7)), physics.Combine(d.IntN(6)), d.vector(2)
	}
	return m
}

func (d *driver) part() physics.Part {
	p := physics.Part{Shape: pick(d, d.shapes), Pos: d.vector(0.5), Rot: d.pose().Rot, Material: new(d.material()), Filter: d.filter(), Sensor: d.rarely()}
	if d.rarely() {
		if p.OneWay = d.IntN(2) == 0; !p.OneWay {
			p.Water = &physics.Water{Density: d.size(2000), Drag: d.size(4), Flow: d.vector(2)}
		}
	}
	return p
}

func (d *driver) dynamics() physics.Dynamics {
	dynamics := physics.Dynamics{GravityScale: 1, LinearDamping: d.size(3), AngularDamping: d.size(3), Bullet: d.rarely(), NoSleep: d.rarely()}
	if d.rarely() {
		dynamics.GravityScale, dynamics.Lock = d.number(2), physics.Lock(d.IntN(70))
	}
	return dynamics
}

func (d *driver) kind() physics.Kind { return physics.Kind(max(d.IntN(10)-6, 0)) }

func pick[T any](d *driver, from []T) (zero T) {
	if len(from) == 0 {
		return zero
	}
	return from[len(from)-1-d.IntN(min(len(from), 40))]
}

func (d *driver) addBody() call {
	pose := d.pose()
	def := physics.BodyDef{Kind: d.kind(), Pos: pose.Pos, Rot: pose.Rot, Dynamics: new(d.dynamics()), UserData: d.Uint64()}
	if d.rarely() {
		def.Vel, def.AngVel, def.Mass = d.vector(20), d.vector(10), d.size(100)
	}
	for range []int{1, 1, 1, 1, 0, 3}[d.IntN(6)] {
		def.Parts = append(def.Parts, d.part())
	}
	return func(w *physics.World) (made handles, err error) {
		made.body, err = w.AddBody(def)
		return made, err
	}
}

func (d *driver) axis() (a physics.JointAxis) {
	switch d.IntN(8) {
	case 0:
		a.Free = true
	case 1:
		a.Limit = &physics.JointLimit{Min: -0.3, Max: d.size(1)}
	case 2:
		a.Motor = physics.JointMotor{MaxForce: d.size(100), Speed: d.number(1)}
	case 3:
		a.Spring = physics.JointSpring{Hertz: d.size(5), Damping: 0.5}
	}
	return a
}

func (d *driver) addJoint() call {
	a, b, frame := pick(d, d.bodies), pick(d, d.bodies), d.pose()
	def := physics.JointDef{Kind: physics.JointKind(d.IntN(10)), FrameA: frame, FrameB: frame, InWorld: true, Collide: d.rarely(), UserData: d.Uint64()}
	if d.rarely() {
		def.Break.Force = d.size(20000)
	}
	switch def.Kind {
	case physics.JointSixAxis:
		def.Axes = &physics.JointAxes{d.axis(), d.axis(), d.axis(), d.axis(), d.axis(), d.axis()}
	case physics.JointPulley:
		def.OverA, def.OverB = d.vector(4), d.vector(4)
		fallthrough
	case physics.JointGear, physics.JointRack:
		def.Ratio, def.Carried = d.number(3), def.Kind != physics.JointPulley && d.IntN(2) == 0
	}
	return func(w *physics.World) (made handles, err error) {
		made.joint, err = w.AddJoint(a, b, def)
		return made, err
	}
}

// steer adds a character, or makes a call about one.
func (d *driver) steer() call {
	def, which, u := physics.DefaultCharacter(), d.IntN(1000), d.vector(3)
	def.Pos, def.Height = d.pose().Pos, 1+d.size(1)
	change := pick(d, []func(w *physics.World, c physics.Character) error{
		nil,
		func(w *physics.World, c physics.Character) error { return w.Walk(c, u) },
		func(w *physics.World, c physics.Character) error { return w.Walk(c, geom.Vec3{}) },
		func(w *physics.World, c physics.Character) error { return w.Jump(c, u) },
		func(w *physics.World, c physics.Character) error { return w.SetCharacter(c, def) },
		func(w *physics.World, c physics.Character) error { return w.MoveCharacter(c, tick) },
	})
	return func(w *physics.World) (made handles, err error) {
		if all := must(w.Characters(nil)); change != nil && len(all) > 0 {
			return made, change(w, all[which%len(all)])
		}
		c, err := w.AddCharacter(def)
		if err == nil {
			made.body = must(w.CharacterState(c)).Body
		}
		return made, err
	}
}

// motor adds a vehicle, or makes a call about one.
func (d *driver) motor() call {
	def, chassis, which := physics.DefaultCar(), pick(d, d.bodies), d.IntN(1000)
	def.SkidSpeed, def.Gearbox.Manual, def.BalanceHertz = max(d.number(3), 0), d.rarely(), max(d.number(3), 0)
	for i := range def.Wheels {
		def.Wheels[i].Pos, def.Wheels[i].Radius = d.vector(1), d.size(1)
	}
	controls := physics.Controls{Throttle: d.number(1), Brake: max(d.number(1), 0), Steer: d.number(1), Gear: d.IntN(8) - 1}
	change := pick(d, []func(w *physics.World, v physics.Vehicle) error{
		nil, nil,
		func(w *physics.World, v physics.Vehicle) error { return w.Drive(v, controls) },
		func(w *physics.World, v physics.Vehicle) error { return w.Drive(v, physics.Controls{Brake: 1}) },
		func(w *physics.World, v physics.Vehicle) error { return w.SetVehicle(v, def) },
		func(w *physics.World, v physics.Vehicle) error { return w.RemoveVehicle(v) },
	})
	return func(w *physics.World) (handles, error) {
		if all := must(w.Vehicles(nil)); change != nil && len(all) > 0 {
			return handles{}, change(w, must(w.VehicleByID(all[which%len(all)].ID())))
		}
		_, err := w.AddVehicle(chassis, def)
		return handles{}, err
	}
}

func (d *driver) choose() call {
	switch d.IntN(8) {
	case 0, 1:
		return d.addBody()
	case 2:
		return d.addJoint()
	case 3:
		if d.IntN(3) == 0 {
			return d.steer()
		}
	case 4:
		if d.IntN(2) == 0 {
			return d.motor()
		}
	}
	b, other, j := pick(d, d.bodies), pick(d, d.bodies), pick(d, d.joints)
	u, v, x, pose, kind, flag, part := d.vector(3), d.vector(3), d.size(1), d.pose(), d.kind(), d.IntN(2) == 0, d.IntN(2)
	added, region := d.part(), physics.HeightRegion{Column: d.IntN(7), Row: d.IntN(7), Columns: 2, Rows: 2, Heights: []float32{u.X, 0, 0, u.Y}, Holes: []bool{flag}}
	filter, material, dynamics := d.filter(), d.material(), d.dynamics()
	axis, freedom := d.axis(), physics.Freedom(d.IntN(7))
	mass := physics.Mass{Total: d.size(500), Center: d.vector(0.3), Moments: vec(d.size(90), d.size(90), d.size(90)), Axes: pose.Rot}
	state := physics.BodyState{Pos: pose.Pos, Rot: pose.Rot, Vel: u, AngVel: v, Asleep: flag, OutOfBounds: d.rarely(), Airborne: d.rarely()}
	change := pick(d, []func(w *physics.World) error{
		func(w *physics.World) error { return w.RemoveBody(b) },
		func(w *physics.World) error { return w.RemoveBody(other) },
		func(w *physics.World) error { return w.RemoveJoint(j) },
		func(w *physics.World) error { return w.Teleport(b, pose) },
		func(w *physics.World) error { return w.SetTarget(b, pose) },
		func(w *physics.World) error { return w.SetKind(b, kind) },
		func(w *physics.World) error { return w.SetVelocity(b, u, v) },
		func(w *physics.World) error { return w.SetVelocity(b, geom.Vec3{}, geom.Vec3{}) },
		func(w *physics.World) error { return w.AddForce(b, u, v) },
		func(w *physics.World) error { return w.AddForceAt(b, u, v) },
		func(w *physics.World) error { return w.AddImpulse(b, u, v) },
		func(w *physics.World) error { return w.AddImpulseAt(b, u, v) },
		func(w *physics.World) error { return w.SetMass(b, mass) },
		func(w *physics.World) error { return w.SetDynamics(b, dynamics) },
		func(w *physics.World) error { return w.SetFilter(b, part, filter) },
		func(w *physics.World) error { return w.SetMaterial(b, part, material) },
		func(w *physics.World) error { return w.SetUserData(b, 5) },
		func(w *physics.World) error { return w.IgnorePair(b, other, flag) },
		func(w *physics.World) error { return w.Wake(b) },
		func(w *physics.World) error { _, err := w.AddPart(b, added); return err },
		func(w *physics.World) error { return w.RemovePart(b, part) },
		func(w *physics.World) error { return w.SetPart(b, part, added) },
		func(w *physics.World) error { return editTerrain(w, region) },
		func(w *physics.World) error { return w.Disable(b) },
		func(w *physics.World) error { return w.Enable(b) },
		func(w *physics.World) error { return w.ShiftOrigin(u.Scale(0.1)) },
		func(w *physics.World) error {
			return w.Explode(physics.Explosion{Pos: u, Radius: 4, Impulse: 500 * x, Shielded: flag})
		},
		func(w *physics.World) error { _, _, err := w.Nearest(u, x, physics.QueryFilter{}); return err },
		func(w *physics.World) error { return w.SetStates([]physics.Body{b}, []physics.BodyState{state}) },
		func(w *physics.World) error { return nudgeAll(w, u.Scale(0.01), flag) },
		func(w *physics.World) error { return w.SetGravity(vec(0, -5-x*10, 0)) },
		func(w *physics.World) error { return w.SetJointLimit(j, &physics.JointLimit{Min: min(x, 0), Max: x}) },
		func(w *physics.World) error { return w.SetJointCone(j, x) },
		func(w *physics.World) error { return w.SetJointEllipse(j, x, 0.4) },
		func(w *physics.World) error { return w.SetJointAxis(j, freedom, axis) },
		func(w *physics.World) error { return w.SetJointMotor(j, physics.JointMotor{MaxForce: 100 * x}) },
		func(w *physics.World) error {
			return w.SetJointSpring(j, physics.JointSpring{Hertz: 5 * x, Damping: 0.5})
		},
		func(w *physics.World) error { _, _, err := w.CastRay(physics.Ray{From: u, To: v}); return err },
		func(w *physics.World) error { _, err := w.Contacts(b, nil); return err },
	})
	return func(w *physics.World) (handles, error) { return handles{}, change(w) }
}

// editTerrain edits the first height field that it finds, and retains the result for later snapshots.
func editTerrain(w *physics.World, region physics.HeightRegion) error {
	for _, b := range must(w.Bodies(nil)) {
		for _, p := range must(w.Parts(b.Body, nil)) {
			if p.Shape.Info().Kind == physics.ShapeHeightField {
				edited, err := w.EditHeightField(b.Body, p.Number, region)
				if err != nil {
					return err
				}
				return w.Retain(edited)
			}
		}
	}
	return nil
}

// nudgeAll sets the states of all that is not static to nearly what they are.
func nudgeAll(w *physics.World, by geom.Vec3, sleep bool) error {
	var bodies []physics.Body
	var states []physics.BodyState
	for _, b := range must(w.Bodies(nil)) {
		if s := must(w.State(b.Body)); s.Kind != physics.Static {
			s.Pos, s.Asleep = s.Pos.Add(by), s.Asleep || sleep && b.UserData%8 != 0
			bodies, states = append(bodies, b.Body), append(states, s)
		}
	}
	return w.SetStates(bodies, states)
}

func (d *driver) make(c call) {
	before := must(d.world.Hash())
	made, err := c(d.world.World)
	_, _ = c(d.stray.World)
	if again, shadowErr := c(d.shadow.World); again != made || (shadowErr == nil) != (err == nil) {
		d.t.Fatalf("the world gave %v and %v, its shadow %v and %v", made, err, again, shadowErr)
	}
	if err != nil {
		known := []error{physics.ErrNotFinite, physics.ErrInvalid, physics.ErrHandle, physics.ErrLimit, physics.ErrBlocked}
		if !slices.ContainsFunc(known, func(kind error) bool { return errors.Is(err, kind) }) || must(d.world.Hash()) != before {
			d.t.Fatalf("%q is of an unknown kind, or changed the world", err)
		}
	}
	if made.body != (physics.Body{}) {
		d.bodies = append(d.bodies, made.body)
	}
	if made.joint != (physics.Joint{}) {
		d.joints = append(d.joints, made.joint)
	}
}

func (d *driver) step() {
	dt := tick
	if d.rarely() {
		dt = []float32{0, 1e-5, 1. / 240, 1. / 30, 0.3}[d.IntN(5)]
	}
	d.world.ok(d.world.Step(dt))
	d.stray.ok(d.stray.Step(dt))
	d.shadow.ok(d.shadow.StartStep(dt))
	d.shadow.ok(d.shadow.Wait())
	events := must(d.world.Events(nil))
	for _, w := range []testWorld{d.shadow, d.stray} {
		if d.same(w, "after a step"); !slices.Equal(events, must(w.Events(nil))) {
			d.t.Fatal("the events differ")
		}
	}
	for _, e := range events {
		d.pairUp(e)
	}
}

func (d *driver) same(w testWorld, when string) {
	if must(d.world.Hash()) != must(w.Hash()) {
		d.t.Fatalf("%s the worlds differ: %v", when, must(physics.Diff(must(d.world.Save(nil)), must(w.Save(nil)))))
	}
}

// wander makes other calls and steps on the stray world, and takes it back.
func (d *driver) wander() {
	w, from := d.stray, d.tick+uint64(d.IntN(2))
	w.ok(w.Record(from))
	checkpoint, at := must(w.Checkpoint(nil)), from
	for range d.IntN(5) {
		for range d.IntN(4) {
			_, _ = d.choose()(w.World)
		}
		w.ok(w.Step(tick))
		if d.rarely() {
			must(w.Hash())
		}
		at = max(at+uint64(d.IntN(2)), from+1)
		w.ok(w.Record(at))
	}
	if d.IntN(2) == 0 {
		before := must(w.Hash())
		if err := w.Rewind(checkpoint); err == nil {
			d.same(w, "after Rewind")
			w.ok(w.CheckInvariants())
			if d.tick = at; !d.rarely() {
				return
			}
		} else if !errors.Is(err, physics.ErrSnapshot) || must(w.Hash()) != before {
			d.t.Fatalf("%q is of the wrong kind, or changed the world", err)
		}
	}
	d.tick = from
	w.ok(w.RewindTo(from))
	w.ok(w.CheckInvariants())
	if d.same(w, "after RewindTo"); !slices.Equal(must(w.Save(nil)), must(d.world.Save(nil))) {
		d.t.Fatal("a rewound world saves differently")
	}
}

// pairUp checks that begins and ends alternate.
func (d *driver) pairUp(e physics.Event) {
	begins := e.Kind == physics.EventContactBegin || e.Kind == physics.EventSensorBegin
	if !begins && e.Kind != physics.EventContactEnd && e.Kind != physics.EventSensorEnd {
		return
	}
	touch := physics.Event{A: e.A, B: e.B, PartA: e.PartA, PartB: e.PartB}
	if d.open[touch] == begins {
		d.t.Fatalf("%+v is out of turn", e)
	}
	d.open[touch] = begins
}

// rewind takes the shadow to an earlier state and back, which scrambles all that is not saved.
func (d *driver) rewind() {
	now := must(d.world.Save(nil))
	if d.saved != nil && d.rarely() {
		d.shadow.ok(d.shadow.Restore(d.saved))
		d.shadow.ok(d.shadow.CheckInvariants())
		d.shadow.ok(d.shadow.Step(tick))
	}
	d.shadow.ok(d.shadow.Restore(now))
	d.shadow.ok(d.shadow.CheckInvariants())
	if !slices.Equal(must(d.shadow.Save(nil)), now) {
		d.t.Fatal("a restored world saves differently")
	}
	if d.rarely() {
		d.saved = now
	}
}

func (d *driver) drive(steps int) {
	for i := range steps {
		// Calm spells let bodies fall asleep.
		for n := d.IntN(12); n > 0 && i%150 < 60; n-- {
			d.make(d.choose())
		}
		d.world.ok(d.world.CheckInvariants())
		if d.IntN(3) > 0 {
			d.rewind()
		}
		if d.IntN(4) == 0 {
			d.wander()
		}
		d.step()
		d.world.ok(d.world.CheckInvariants())
	}
}

func TestRandomCalls(t *testing.T) {
	seeds, steps := 12, 480
	if testing.Short() {
		seeds, steps = 1, 160
	}
	for seed := range sized(seeds, 1000) {
		t.Run(strconv.Itoa(seed), func(t *testing.T) { newDriver(t, uint64(seed), nil).drive(steps) })
	}
}

func FuzzRandomCalls(f *testing.F) {
	f.Add(uint64(1), []byte("steer"))
	f.Fuzz(func(t *testing.T, seed uint64, steering []byte) {
		newDriver(t, seed, steering).drive(40 + int(seed%3)*60)
	})
}
