package physics_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/physics/internal/check"
)

var writeFixture = flag.String("fixture", "", "write a snapshot of today's format to this new file")

// everything builds a world with some of all that a snapshot can hold. User data numbers the bodies.
func everything(t testing.TB) testWorld {
	w := newWorld(t, physics.Config{Gravity: down, HitSpeed: 2})
	var bodies []physics.Body
	add := func(def physics.BodyDef) physics.Body {
		def.UserData = uint64(len(bodies))
		bodies = append(bodies, w.add(def))
		return bodies[len(bodies)-1]
	}
	ground := add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewMesh(gridMesh(3, 6, 0)))})
	add(physics.BodyDef{Shape: cube(0.5), Pos: vec(0, 0.5, 0)})
	add(physics.BodyDef{Shape: must(physics.NewHull(append(cubeCorners(0.25), vec(0, 0.5, 0)))), Pos: vec(0, 1.25, 0)})
	add(physics.BodyDef{Kind: physics.Static, Shape: ball(1), Sensor: true, Filter: physics.Filter{Layer: 9}})
	lift := add(physics.BodyDef{Kind: physics.Kinematic, Shape: cube(0.5), Pos: vec(3, 0.5, 0), Vel: vec(0, 0.1, 0)})
	add(physics.BodyDef{Pos: vec(3, 1.25, 0), Parts: []physics.Part{{Shape: ball(0.25), Pos: vec(0.3, 0, 0)}, {Shape: cube(0.25)}}})
	rod := must(physics.NewCapsule(vec(0, -0.3, 0), vec(0, 0.3, 0), 0.1))
	for kind := range physics.JointWeld + 1 {
		frame := geom.Transform{Pos: vec(-3, 3, float32(kind))}
		def := physics.JointDef{Kind: kind, FrameA: frame, FrameB: frame, InWorld: true, UserData: uint64(kind)}
		if kind == physics.JointDistance {
			def.FrameB.Pos.Y, def.Length = 2.5, 0.5
		}
		must(w.AddJoint(ground, add(physics.BodyDef{Shape: rod, Pos: frame.Pos.Add(vec(0.2, -0.5, 0))}), def))
	}
	doomed := add(physics.BodyDef{Shape: cube(0.5), Pos: vec(0, 0.5, 3)})
	w.ok(w.IgnorePair(bodies[1], lift, true))
	w.run(45)
	w.ok(w.RemoveBody(doomed))
	w.ok(w.SetTarget(lift, geom.Transform{Pos: vec(3, 0.58, 0)}))
	w.ok(w.AddForce(bodies[5], vec(1, 0, 0), geom.Vec3{}))
	return w
}

// addWorkshop adds, out of the way, the shapes, parts and joints that came with version 2.
func (w testWorld) addWorkshop() {
	at := func(x, y float32) geom.Vec3 { return vec(x, y, 100) }
	belt := physics.Material{Density: 500, Friction: 0.5, FrictionCombine: physics.CombineMax, SurfaceVelocity: vec(0.1, 0, 0)}
	field := physics.HeightField{Heights: make([]float32, 9), Columns: 3, Cell: 4, Holes: []bool{3: true}, Materials: []physics.Material{{}, belt}, CellMaterials: []uint8{1, 0, 0, 0}}
	sheet := physics.MeshDef{Vertices: cubeCorners(1), Triangles: cubeTriangles, TwoSided: true, Materials: []physics.Material{belt}}
	frame := w.add(physics.BodyDef{Kind: physics.Static, Pos: at(0, 0), Parts: []physics.Part{
		{Shape: must(must(physics.NewHeightField(field)).Scaled(vec(-1, 1, 1))), Pos: vec(2, 0, -2)},
		{Shape: must(physics.NewMeshFrom(sheet)), Pos: vec(9, 0, 0), OneWay: true},
		{Shape: cube(2), Pos: vec(20, -2, 0), Water: &physics.Water{Flow: vec(0, 0, 0.1)}},
	}})
	w.add(physics.BodyDef{Shape: cylinder(0.3, 0.3), Pos: at(0, 0.3), UserData: 30})
	w.add(physics.BodyDef{Shape: must(physics.NewTaperedCapsule(0.3, 0.2, 0.1)), Pos: at(20, 0), Material: physics.DefaultMaterial().WithDensity(500)})
	w.ok(w.Disable(w.add(physics.BodyDef{Shape: must(physics.NewTaperedCylinder(0.3, 0.2, 0)), Pos: at(30, 0)})))
	var wheels [2]physics.Body
	for i := range wheels {
		wheels[i] = w.add(physics.BodyDef{Mass: 2, Pos: at(40+float32(i), 0)})
		axle := physics.JointAxis{Free: true, Motor: physics.JointMotor{MaxForce: float32(9 - 9*i), Speed: 3}}
		w.join(frame, wheels[i], at(40+float32(i), 0), sixAxis(physics.JointAxes{physics.AboutZ: axle}))
	}
	must(w.AddJoint(wheels[0], wheels[1], physics.JointDef{Kind: physics.JointGear, Ratio: -2, Carried: true, UserData: 31}))
	weight := w.add(physics.BodyDef{Pos: at(50, 0)})
	must(w.AddJoint(frame, weight, physics.JointDef{Kind: physics.JointPulley, OverA: at(0, 5), OverB: at(50, 5)}))
	w.join(frame, w.add(physics.BodyDef{Pos: at(60, 0)}), at(60, 1), physics.JointDef{Cone: 0.5, ConeY: 0.2})
}

// everythingSince adds to everything what version 1 could not hold.
func everythingSince(t testing.TB) testWorld {
	w := everything(t)
	walker := must(w.AddCharacter(physics.CharacterDef{Pos: vec(-4, 0, -4), UserData: 20}))
	chassis := w.add(physics.BodyDef{Shape: must(physics.NewBox(vec(0.9, 0.3, 2.1))), Mass: 1300, Pos: vec(8, 0.7, 0), UserData: 21})
	w.ok(errors.Join(w.Walk(walker, vec(1, 0, 0)), w.Drive(must(w.AddVehicle(chassis, physics.DefaultCar())), physics.Controls{Throttle: 0.5})))
	w.addWorkshop()
	w.ok(w.Retain(ball(0.123)))
	w.run(10)
	w.ok(w.RemoveBody(must(w.Bodies(nil))[2].Body))
	return w
}

// Each fixture was saved from everything, or everythingSince, by the release that brought in its format. None may ever be rewritten.
func TestFixturesOpen(t *testing.T) {
	if *writeFixture != "" {
		file := must(os.OpenFile(*writeFixture, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644))
		must(file.Write(must(everythingSince(t).SaveAll(nil))))
		must(0, file.Close())
	}
	w := newWorld(t, physics.Config{})
	w.ok(w.Restore(must(os.ReadFile("testdata/world-v1.snapshot"))))
	w.ok(w.CheckInvariants())
	bodies := must(w.Bodies(nil))
	if s := must(w.Stats()); s.Bodies != 11 || s.Parts != 12 || s.Joints != 5 || s.Touching != 4 || !w.state(bodies[2].Body).Asleep {
		t.Fatalf("the fixture has %+v", s)
	}
	for i, b := range bodies {
		if b.UserData != uint64(i) {
			t.Errorf("body %d has the user data %d", i, b.UserData)
		}
	}
	if first := w.run(1)[0]; first.Kind != physics.EventContactEnd || first.UserDataB != 11 {
		t.Errorf("the pending event is %+v", first)
	}
	w.run(60)
	w.near("the hull's height", w.state(bodies[2].Body).Pos.Y, 1.25, 0.002)
	w.near("the lift's height", w.state(bodies[4].Body).Pos.Y, 0.58, 1e-6)
	w.near("the height of its load", w.state(bodies[5].Body).Pos.Y, 1.33, 0.002)
	w.near("the welded rod's height", w.state(bodies[10].Body).Pos.Y, 2.5, 0.002)
}

func TestTheFixtureOfVersion2Opens(t *testing.T) {
	w, data := newWorld(t, physics.Config{}), must(os.ReadFile("testdata/world-v2.snapshot"))
	w.ok(errors.Join(w.Restore(data), w.CheckInvariants(), w.Release(ball(0.123))))
	walkers, cars := must(w.Characters(nil)), must(w.Vehicles(nil))
	if s := must(w.Stats()); s.Bodies != 20 || s.Joints != 10 || len(walkers) != 1 || len(cars) != 1 {
		t.Fatalf("the fixture has %+v, %d characters and %d vehicles", s, len(walkers), len(cars))
	}
	if d := must(physics.Diff(data, must(w.Save(nil)))); d != nil {
		t.Errorf("it is not read whole: %v", d)
	}
	if first := w.run(50)[0]; first.Kind != physics.EventWake || first.UserDataA != 1 {
		t.Errorf("the pending event is %+v", first)
	}
	w.near("the character's x", must(w.CharacterState(walkers[0])).Pos.X, -3, 0.01)
	if car := must(w.VehicleState(cars[0])); car.Controls.Throttle != 0.5 || car.Speed < 0.5 {
		t.Errorf("the car has %+v", car)
	}
	bodies, joints := must(w.Bodies(nil)), must(w.Joints(nil))
	drum := bodies[slices.IndexFunc(bodies, func(b physics.BodyPose) bool { return b.UserData == 30 })].Body
	gear := joints[slices.IndexFunc(joints, func(j physics.Joint) bool { return w.joint(j).UserData == 31 })]
	w.near("the speed on the belt", w.state(drum).Vel.X, 0.1, 0.001)
	w.near("the driven gear's spin", w.state(w.joint(gear).B).AngVel.Z, -6, 0.01)
}

func TestResumingEverySaveAtFullSize(t *testing.T) {
	const frames = 360
	w := newWorld(t, physics.Config{Gravity: down})
	w.floor()
	for i := range 10 {
		w.stack(vec(float32(i%5)*1.01, 0, float32(i/5)*1.01), 5)
	}
	w.add(physics.BodyDef{Shape: ball(1), Mass: 20000, Pos: vec(2, 2, -4), Vel: vec(0, 0, 12)})
	var saves [frames][]byte
	var hashes [frames]uint64
	var events [frames][]physics.Event
	for i := range frames {
		saves[i], events[i], hashes[i] = must(w.SaveAll(nil)), w.run(1), must(w.Hash())
	}
	stride := sized(45, 1)
	if testing.Short() {
		stride = 200
	}
	for _, workers := range []int{1, 8} {
		again := newWorldOn(t, workers, physics.Config{})
		for from := (stride - 1) / 2; from < frames; from += stride {
			again.ok(again.Restore(saves[from]))
			for i := from; i < frames; i++ {
				if !slices.Equal(again.run(1), events[i]) || must(again.Hash()) != hashes[i] {
					t.Fatalf("with %d workers, resumed at frame %d, frame %d differs", workers, from, i)
				}
			}
		}
	}
}

func TestRewindingOnALargeMeshAtFullSize(t *testing.T) {
	build := func(cells int) (testWorld, []physics.Body) {
		w := newWorld(t, physics.Config{Gravity: down})
		w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewMesh(gridMesh(cells, 1, 0)))})
		var bodies []physics.Body
		for i := range sized(50, 500) {
			bodies = append(bodies, w.add(physics.BodyDef{Shape: ball(0.3), Pos: vec(float32(i%25)-12.3, 0.3, float32(i/25)-10.4)}))
		}
		w.run(2)
		return w, bodies
	}
	small, _ := build(30)
	w, bodies := build(sized(60, 708))
	odd := cube(0.123)
	doomed := w.add(physics.BodyDef{Shape: odd, Pos: vec(0, 9, 0)})
	small.add(physics.BodyDef{Shape: odd, Pos: vec(0, 9, 0)})
	saved := must(w.Save(nil))
	if want := len(must(small.Save(nil))); len(saved) != want {
		t.Errorf("the snapshot has %d bytes, and %d with a small mesh", len(saved), want)
	}

	play := func() (spawned [2]physics.Body, hash uint64) {
		spawned[0] = w.add(physics.BodyDef{Shape: cube(0.4), Pos: vec(1, 1, 1)})
		w.run(4)
		w.ok(errors.Join(w.RemoveBody(doomed), w.RemoveBody(bodies[7])))
		spawned[1] = w.add(physics.BodyDef{Shape: cube(0.4), Pos: vec(3, 1, 1)})
		w.run(4)
		return spawned, must(w.Hash())
	}
	spawned, hash := play()
	if err := w.Restore(saved); !errors.Is(err, physics.ErrSnapshot) || must(w.Hash()) != hash {
		t.Fatalf("with a shape that was not retained: %v", err)
	}
	w.ok(w.Retain(cube(0.123)))
	w.ok(w.Restore(saved))
	if _, err := w.State(spawned[0]); !errors.Is(err, physics.ErrHandle) {
		t.Errorf("a body from the abandoned future: %v", err)
	}
	if again, againHash := play(); again != spawned || againHash != hash {
		t.Errorf("the replay spawned %v, want %v, or its hash differs", again, spawned)
	}
	if w.ok(w.Release(odd)); !errors.Is(w.Release(odd), physics.ErrInvalid) {
		t.Error("a shape was released twice")
	}
}

// sealed returns payload in a valid envelope.
func sealed(magic string, version uint32, payload []byte) []byte {
	var w wire.Writer
	start := w.Begin(magic, version)
	w.Buf = append(w.Buf, payload...)
	w.Seal(start)
	return w.Buf
}

func payloadOf(snapshot []byte) []byte { return snapshot[16 : len(snapshot)-4] }

func TestDamagedSnapshotsChangeNothing(t *testing.T) {
	w := everything(t)
	good := must(w.SaveAll(nil))
	w.run(1)
	before := must(w.Hash())
	refuse := func(data []byte, cause string) {
		t.Helper()
		if err := w.Restore(data); !errors.Is(err, physics.ErrSnapshot) || !strings.Contains(err.Error(), cause) || must(w.Hash()) != before {
			t.Fatalf("got %v, want an error with %q and no change", err, cause)
		}
	}
	for n := 0; n < len(good); n += 37 {
		refuse(good[:n], "truncated")
		refuse(sealed("SLPW", 2, payloadOf(good)[:max(n-20, 0)]), "")
		flipped := bytes.Clone(good)
		flipped[n] ^= 0x10
		refuse(flipped, "")
	}
	newer := bytes.Clone(good)
	newer[4]++
	refuse(newer, "format version is 3")

	tight := newWorld(t, physics.Config{MaxBodies: 5})
	if err := tight.Restore(good); !errors.Is(err, physics.ErrLimit) || must(tight.Stats()).Bodies != 0 {
		t.Errorf("over MaxBodies: %v", err)
	}
}

// tryHostile restores data with a valid checksum. It must be refused with no change, or give a world that can be used.
func tryHostile(w testWorld, base []byte, restore func([]byte) error, data []byte) {
	w.ok(w.Restore(base))
	before := must(w.Hash())
	if err := restore(data); err != nil {
		if !errors.Is(err, physics.ErrSnapshot) && !errors.Is(err, physics.ErrLimit) || must(w.Hash()) != before {
			w.t.Fatalf("%q is of the wrong kind, or changed the world", err)
		}
		return
	}
	if check.Invariants {
		return // a forged world need not keep them, and this build stops a step that finds so
	}
	w.run(2)
	_, _, err := w.CastRay(physics.Ray{From: vec(0, 9, 0), To: vec(0, -9, 0)})
	w.ok(err)
	for _, b := range must(w.Bodies(nil)) {
		must(w.Contacts(b.Body, nil))
		if !b.Pos.IsFinite() || !b.Rot.IsFinite() {
			w.t.Fatalf("a body is at %+v", b)
		}
		w.ok(w.RemoveBody(b.Body))
	}
	w.run(1)
	w.ok(w.CheckInvariants())
}

var hostileWords = []uint32{0, 1, 2, 7, math.MaxUint32, math.MaxInt32, math.Float32bits(-1), math.Float32bits(3e38), math.Float32bits(9e4), 0x7fc00000}

func TestHostileWordsBehindAValidChecksum(t *testing.T) {
	w := everythingSince(t)
	base := must(w.SaveAll(nil))
	stride := sized(7, 1)
	if testing.Short() {
		stride = 107
	}
	for version, good := range [][]byte{must(os.ReadFile("testdata/world-v1.snapshot")), base} {
		for i := 0; i < len(payloadOf(good))/4*len(hostileWords); i += stride {
			payload := bytes.Clone(payloadOf(good))
			binary.LittleEndian.PutUint32(payload[i/len(hostileWords)*4:], hostileWords[i%len(hostileWords)])
			tryHostile(w, base, w.Restore, sealed("SLPW", uint32(version+1), payload))
		}
	}
}

func FuzzRestore(f *testing.F) {
	source := everythingSince(f)
	base := must(source.SaveAll(nil))
	f.Add(payloadOf(base))
	f.Add(payloadOf(must(os.ReadFile("testdata/world-v1.snapshot"))))
	f.Add(payloadOf(must(source.Save(nil))))
	f.Fuzz(func(t *testing.T, payload []byte) {
		w := newWorld(t, physics.Config{MaxBytes: 64 << 20})
		if err := w.Restore(payload); err != nil && !errors.Is(err, physics.ErrSnapshot) {
			t.Fatal(err)
		}
		tryHostile(w, base, w.Restore, sealed("SLPW", 1, payload))
		tryHostile(w, base, w.Restore, sealed("SLPW", 2, payload))
	})
}

func TestWarmCallsDoNotAllocate(t *testing.T) {
	w := everything(t)
	box := cube(0.5)
	var saved []byte
	var events []physics.Event
	var moved []physics.BodyPose
	frame := func() {
		saved = must(w.Save(saved[:0]))
		w.ok(w.Step(tick))
		w.ok(w.Restore(saved))
		w.ok(w.StartStep(tick))
		w.ok(w.Wait())
		events, moved = must(w.Events(events[:0])), must(w.Moved(moved[:0]))
		must(w.Hash())
		w.ok(w.RemoveBody(w.add(physics.BodyDef{Shape: box})))
		w.ok(w.AddImpulseAt(moved[1].Body, vec(0, 0, 0.1), vec(3, 1, 0)))
	}
	if allocs := testing.AllocsPerRun(20, frame); allocs != 0 {
		t.Errorf("%v allocations a frame", allocs)
	}
}
