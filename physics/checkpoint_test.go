package physics_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// yard is a floor with props and sleeping crates on it, among which 30 balls and boxes keep moving.
type yard struct {
	testWorld
	movers, props, sleepers []physics.Body
}

func newYard(t testing.TB, props, sleepers int) *yard {
	a := &yard{testWorld: newWorld(t, physics.Config{Gravity: down})}
	a.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewBox(vec(2000, 1, 2000))), Pos: vec(0, -1, 0)})
	box, round := cube(0.5), ball(0.5)
	for i := range 30 {
		def := physics.BodyDef{Shape: box, Pos: vec(float32(3*i), 0.5, -10), Vel: vec(0, 0, -2), Material: physics.DefaultMaterial().WithFriction(0)}
		if i%2 == 0 {
			def.Shape = round
		}
		a.movers = append(a.movers, a.add(def))
	}
	for i := range sleepers {
		a.sleepers = append(a.sleepers, a.add(physics.BodyDef{Shape: box, Pos: vec(float32(-2-2*(i%100)), 0.5, float32(2*(i/100)))}))
	}
	for i := range props {
		a.props = append(a.props, a.add(physics.BodyDef{Kind: physics.Static, Shape: box, Pos: vec(float32(2*(i%500)), 0.5, float32(2*(i/500)))}))
	}
	a.run(45)
	return a
}

func (w testWorld) refuses(err, want error, cause string, before uint64) {
	w.t.Helper()
	if !errors.Is(err, want) || !strings.Contains(err.Error(), cause) || must(w.Hash()) != before {
		w.t.Errorf("got %v, want %v with %q and no change", err, want, cause)
	}
}

func TestACheckpointLeavesTheSceneryOut(t *testing.T) {
	bare, full := newYard(t, 0, 0), newYard(t, 2000, 0)
	checkpoint := must(full.Checkpoint(nil))
	if want := len(must(bare.Checkpoint(nil))); len(checkpoint) != want {
		t.Errorf("it has %d bytes, and %d with no props", len(checkpoint), want)
	}
	play := func() ([]physics.Event, uint64) {
		full.ok(full.SetVelocity(full.movers[3], vec(0, 0, 30), geom.Vec3{}))
		full.ok(full.RemoveBody(full.movers[4]))
		return full.run(40), must(full.Hash())
	}
	events, hash := play()
	full.ok(full.Rewind(checkpoint))
	if again, againHash := play(); len(events) < 3 || !slices.Equal(again, events) || againHash != hash {
		t.Errorf("the replay has %d events of %d, or another hash", len(again), len(events))
	}
}

func TestACheckpointServesAWorldWithTheSameScenery(t *testing.T) {
	server, client := newYard(t, 20, 5), newYard(t, 20, 5)
	server.run(7)
	client.ok(client.Rewind(must(server.Checkpoint(nil))))
	if must(client.Hash()) != must(server.Hash()) || client.state(client.movers[0]) != server.state(server.movers[0]) {
		t.Error("the client differs")
	}
}

func TestStreamedSceneryIsRefusedByACheckpointAndUndoneByTheHistory(t *testing.T) {
	for name, change := range map[string]func(a *yard) error{
		"added": func(a *yard) error {
			_, err := a.AddBody(physics.BodyDef{Kind: physics.Static, Shape: cube(3), Pos: vec(3, 0, -15)})
			return err
		},
		"removed":  func(a *yard) error { return a.RemoveBody(must(a.Bodies(nil))[0].Body) }, // the floor, and its shape
		"moved":    func(a *yard) error { return a.Teleport(a.props[1], geom.Transform{Pos: vec(3, 0, -13)}) },
		"disabled": func(a *yard) error { return a.Disable(a.props[0]) },
		"shifted":  func(a *yard) error { return a.ShiftOrigin(vec(64, 0, 0)) },
		"frozen":   func(a *yard) error { return a.SetKind(a.movers[0], physics.Static) },
		"freed":    func(a *yard) error { return a.SetKind(a.props[0], physics.Dynamic) },
	} {
		t.Run(name, func(t *testing.T) {
			a := newYard(t, 20, 5)
			a.ok(errors.Join(a.SetHistory(4), a.Record(7)))
			checkpoint, saved := must(a.Checkpoint(nil)), must(a.Save(nil))
			a.ok(change(a))
			a.run(10)
			before := must(a.Hash())
			a.refuses(a.Rewind(checkpoint), physics.ErrSnapshot, "static bodies", before)
			a.ok(errors.Join(a.RewindTo(7), a.CheckInvariants()))
			if d := must(physics.Diff(saved, must(a.Save(nil)))); d != nil {
				t.Error(d)
			}
			a.ok(a.Rewind(checkpoint))
		})
	}
}

func TestEveryFrameOfTheHistoryCanBeReached(t *testing.T) {
	w := everythingSince(t)
	w.ok(w.SetHistory(10))
	var saved [25][]byte
	for i := range saved {
		w.ok(w.Record(uint64(2 * i)))
		saved[i] = must(w.Save(nil))
		w.add(physics.BodyDef{Shape: ball(0.1 + float32(i)/100), Pos: vec(0, 3+float32(i), 0)})
		w.ok(w.RemoveBody(must(w.Bodies(nil))[1+i%7].Body))
		w.run(2)
	}
	before := must(w.Hash())
	w.refuses(w.RewindTo(28), physics.ErrInvalid, "from 30 to 48", before)
	w.refuses(w.RewindTo(31), physics.ErrInvalid, "not in the history", before)
	w.refuses(w.Record(47), physics.ErrInvalid, "before the newest", before)
	w.ok(w.SetHistory(9))
	w.refuses(w.RewindTo(30), physics.ErrInvalid, "from 32 to 48", before)
	for _, i := range []int{24, 23, 20, 16, 16} {
		w.ok(errors.Join(w.RewindTo(uint64(2*i)), w.CheckInvariants()))
		if d := must(physics.Diff(saved[i], must(w.Save(nil)))); d != nil {
			t.Errorf("frame %d: %v", i, d)
		}
		w.run(1)
	}
	w.ok(w.Restore(must(w.Save(nil))))
	before = must(w.Hash())
	w.refuses(w.RewindTo(32), physics.ErrInvalid, "empty", before)
	w.ok(w.SetHistory(0))
	w.refuses(w.Record(99), physics.ErrInvalid, "SetHistory", before)
	w.refuses(w.SetHistory(-1), physics.ErrInvalid, "frames", before)
}

func TestSleepersTakeNoRoomInTheHistory(t *testing.T) {
	used := func(sleepers int) int {
		a := newYard(t, 0, sleepers)
		for i := range sleepers / 100 { // parked cars
			chassis := a.add(physics.BodyDef{Shape: must(physics.NewBox(vec(0.9, 0.3, 2.1))), Mass: 1300, Pos: vec(float32(5*i), 0.7, 50)})
			a.ok(a.Drive(must(a.AddVehicle(chassis, physics.DefaultCar())), physics.Controls{Handbrake: 1}))
		}
		a.run(300)
		before := must(a.Stats()).Bytes
		a.ok(a.SetHistory(20))
		for i := range 20 {
			a.ok(a.Record(uint64(i)))
			a.run(1)
		}
		return must(a.Stats()).Bytes - before
	}
	if none, many := used(0), used(1000); none == 0 || many != none {
		t.Errorf("the history takes %d bytes, and %d with sleepers", none, many)
	}
}

func TestAHistoryWithoutMemoryIsEmptied(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down, NoSleep: true, MaxBytes: 1 << 20})
	w.floor()
	w.stack(vec(0, 0, 0), 10)
	w.ok(w.SetHistory(1000))
	var err error
	at := uint64(0)
	for ; err == nil && at < 1000; at++ {
		w.run(1)
		err = w.Record(at)
	}
	if !errors.Is(err, physics.ErrLimit) || !errors.Is(w.RewindTo(at-2), physics.ErrInvalid) || must(w.Stats()).Bytes > 1<<19 {
		t.Fatalf("after %d frames: %v", at, err)
	}
	hash := must(w.Hash())
	w.ok(w.Record(at))
	w.run(1)
	w.ok(w.RewindTo(at))
	if must(w.Hash()) != hash {
		t.Error("it does not work afterwards")
	}
}

func TestRollbackAllocatesNothing(t *testing.T) {
	w := everythingSince(t)
	w.ok(w.SetHistory(8))
	walker := must(w.AddCharacter(physics.CharacterDef{Pos: vec(-1, 0, -2)}))
	box, bodies := cube(0.5), []physics.Body{must(w.Bodies(nil))[5].Body}
	var checkpoint []byte
	var states []physics.BodyState
	at := uint64(0)
	frame := func() {
		checkpoint = must(w.Checkpoint(checkpoint[:0]))
		w.ok(errors.Join(w.Record(at), w.Walk(walker, vec(0.1, 0, 0)), w.Step(tick), w.Rewind(checkpoint), w.Step(tick)))
		w.add(physics.BodyDef{Shape: box})
		w.ok(errors.Join(w.Record(at+1), w.RewindTo(at), w.Step(tick)))
		states = must(w.States(bodies, states[:0]))
		states[0].Pos.X += 1e-4
		w.ok(w.SetStates(bodies, states))
		must(w.Hash())
		at++
	}
	if allocs := testing.AllocsPerRun(30, frame); allocs != 0 {
		t.Errorf("%v allocations a frame", allocs)
	}
}

func TestHostileCheckpoints(t *testing.T) {
	w := everythingSince(t)
	base, good := must(w.SaveAll(nil)), must(w.Checkpoint(nil))
	before := must(w.Hash())
	w.refuses(w.Rewind(base), physics.ErrSnapshot, "SLPC", before)
	w.refuses(w.Restore(good), physics.ErrSnapshot, "SLPW", before)
	w.refuses(w.Rewind(good[:100]), physics.ErrSnapshot, "truncated", before)
	for i := 0; i < len(payloadOf(good))/4*len(hostileWords); i += sized(7, 1) {
		payload := bytes.Clone(payloadOf(good))
		binary.LittleEndian.PutUint32(payload[i/len(hostileWords)*4:], hostileWords[i%len(hostileWords)])
		tryHostile(w, base, w.Rewind, sealed("SLPC", 1, payload))
	}
}

func FuzzRewind(f *testing.F) {
	source := everythingSince(f)
	base := must(source.SaveAll(nil))
	f.Add(payloadOf(must(source.Checkpoint(nil))))
	f.Fuzz(func(t *testing.T, payload []byte) {
		w := newWorld(t, physics.Config{MaxBytes: 64 << 20})
		tryHostile(w, base, w.Rewind, sealed("SLPC", 1, payload))
	})
}

func TestASnapshotHasTheSizeOfWhatIsLeft(t *testing.T) {
	bare, emptied := newYard(t, 0, 0), newYard(t, 2000, 0)
	for _, a := range []*yard{bare, emptied} {
		a.add(physics.BodyDef{}) // above the props
	}
	for _, prop := range emptied.props {
		emptied.ok(emptied.RemoveBody(prop))
	}
	saved := must(emptied.Save(nil))
	if want := len(must(bare.Save(nil))); len(saved) != want {
		t.Errorf("it has %d bytes, and %d if there never were props", len(saved), want)
	}
	bare.ok(bare.Restore(saved))
	bare.add(physics.BodyDef{})
	if _, err := bare.BodyByID(emptied.props[0].ID()); !errors.Is(err, physics.ErrHandle) {
		t.Errorf("a removed prop, whose number is in use again: %v", err)
	}
}

func TestIDsNameTheSameThingsInWorldsWithTheSameState(t *testing.T) {
	server, client := everything(t), everything(t)
	own := must(client.Bodies(nil))
	walker := must(server.AddCharacter(physics.CharacterDef{Pos: vec(-1, 0, -2), UserData: 77}))
	bodies, joints := must(server.Bodies(nil)), must(server.Joints(nil))
	for i, b := range own {
		if b.Body == bodies[i].Body || must(client.BodyByID(bodies[i].Body.ID())) != b.Body {
			t.Errorf("after the same calls, body %d has the same handle or another ID", i)
		}
	}
	client.ok(client.Restore(must(server.SaveAll(nil))))
	for _, b := range bodies {
		if client.state(must(client.BodyByID(b.Body.ID()))) != server.state(b.Body) {
			t.Errorf("body %d differs", b.Body.ID())
		}
	}
	for _, j := range joints {
		if must(client.JointState(must(client.JointByID(j.ID())))) != must(server.JointState(j)) {
			t.Errorf("joint %d differs", j.ID())
		}
	}
	if must(client.CharacterDef(must(client.CharacterByID(walker.ID())))).UserData != 77 {
		t.Error("the character differs")
	}

	car := must(server.AddVehicle(bodies[1].Body, physics.DefaultCar()))
	client.ok(client.Restore(must(server.Save(nil))))
	must(client.VehicleState(must(client.VehicleByID(car.ID()))))
	server.ok(server.RemoveVehicle(car))
	must(server.AddVehicle(bodies[1].Body, physics.DefaultCar()))
	if _, err := server.VehicleByID(car.ID()); !errors.Is(err, physics.ErrHandle) {
		t.Errorf("a removed vehicle, whose chassis has another: %v", err)
	}

	// The numbers of these are all taken again.
	body := must(server.CharacterState(walker)).Body
	server.ok(errors.Join(server.RemoveJoint(joints[0]), server.RemoveCharacter(walker)))
	must(server.AddCharacter(physics.CharacterDef{}))
	must(server.AddJoint(bodies[1].Body, bodies[2].Body, physics.JointDef{}))
	for _, id := range []uint64{0, body.ID(), walker.ID(), joints[0].ID(), 1 << 31, math.MaxUint64} {
		_, noBody := server.BodyByID(id)
		_, noJoint := server.JointByID(id)
		if _, err := server.CharacterByID(id); !errors.Is(noBody, physics.ErrHandle) || !errors.Is(noJoint, physics.ErrHandle) || !errors.Is(err, physics.ErrHandle) {
			t.Errorf("the ID %d gives %v, %v and %v", id, noBody, noJoint, err)
		}
	}
	if _, err := server.BodyByID(joints[1].ID()); !errors.Is(err, physics.ErrHandle) || (physics.Joint{}).ID() != 0 {
		t.Errorf("a joint's ID, as a body's: %v", err)
	}
}

func TestMovedReportsWhatARewindDisplaced(t *testing.T) {
	for _, way := range []string{"Restore", "Rewind", "RewindTo"} {
		a := newYard(t, 3, 3)
		a.ok(errors.Join(a.SetHistory(1), a.Record(0)))
		saved, checkpoint, crate := must(a.Save(nil)), must(a.Checkpoint(nil)), a.sleepers[1]
		home := a.state(crate).Pos
		a.ok(a.SetVelocity(crate, vec(0, 3, 3), geom.Vec3{}))
		a.run(15)
		a.ok(map[string]func() error{
			"Restore": func() error { return a.Restore(saved) }, "Rewind": func() error { return a.Rewind(checkpoint) }, "RewindTo": func() error { return a.RewindTo(0) },
		}[way]())
		for i, steps := range []int{0, 5, 1} {
			a.run(steps)
			moved := must(a.Moved(nil))
			reported := slices.ContainsFunc(moved, func(p physics.BodyPose) bool { return p.Body == crate && p.Pos == home })
			if want := i < 2; reported != want || len(moved) != []int{31, 31, 30}[i] {
				t.Errorf("%s, look %d: %d moved, and the crate is reported: %v", way, i, len(moved), reported)
			}
		}
	}
}

func TestAJoinerGetsTheRetainedShapes(t *testing.T) {
	server, joiner := newWorld(t, physics.Config{}), newWorld(t, physics.Config{})
	rocket := ball(0.123)
	server.ok(server.Retain(rocket))
	joiner.ok(joiner.Restore(must(server.SaveAll(nil))))
	for range 2 {
		b := server.add(physics.BodyDef{Shape: rocket})
		joiner.ok(joiner.Restore(must(server.Save(nil))))
		server.ok(server.RemoveBody(b))
		joiner.ok(joiner.Restore(must(server.Save(nil))))
	}
	server.ok(server.Release(rocket))
	joiner.ok(joiner.Restore(must(server.SaveAll(nil))))
	if err := joiner.Release(rocket); !errors.Is(err, physics.ErrInvalid) {
		t.Errorf("the joiner keeps a shape that the server has released: %v", err)
	}
}

func TestKnownShapesAreNotBuiltAgain(t *testing.T) {
	w := everything(t)
	all := must(w.SaveAll(nil))
	if allocs := testing.AllocsPerRun(5, func() { w.ok(w.Restore(all)) }); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestARewindFindsTheCapsuleOfACharacterThatHasCrouched(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.floor()
	c := must(w.AddCharacter(physics.DefaultCharacter()))
	checkpoint := must(w.Checkpoint(nil))
	w.ok(errors.Join(w.SetCharacter(c, physics.CharacterDef{Height: 1}), w.Rewind(checkpoint)))
	if _, hit, err := w.CastRay(physics.Ray{From: vec(-2, 1.5, 0), To: vec(2, 1.5, 0)}); !hit {
		t.Errorf("it has no head: %v", err)
	}
}

func TestDiffNamesTheFirstDifference(t *testing.T) {
	for want, change := range map[string]func(w testWorld, bodies []physics.BodyPose, joints []physics.Joint) error{
		"world: Gravity.Y is -10 in the first and -9 in the second": func(w testWorld, _ []physics.BodyPose, _ []physics.Joint) error {
			return w.SetGravity(vec(0, -9, 0))
		},
		"body with ID 6: Force.X is 1 in the first and 1.0000001 in the second": func(w testWorld, bodies []physics.BodyPose, _ []physics.Joint) error {
			return w.AddForce(bodies[5].Body, vec(1e-7, 0, 0), geom.Vec3{})
		},
		"body with ID 4294967308: it is absent in the first and present in the second": func(w testWorld, _ []physics.BodyPose, _ []physics.Joint) error {
			_, err := w.AddBody(physics.BodyDef{})
			return err
		},
		"part 4, of the body with ID 4: Layer is 9 in the first and 3 in the second": func(w testWorld, bodies []physics.BodyPose, _ []physics.Joint) error {
			return w.SetFilter(bodies[3].Body, 0, physics.Filter{Layer: 3})
		},
		"between the bodies with IDs 1 and 8: Break.Force is 0 in the first and 5 in the second": func(w testWorld, _ []physics.BodyPose, joints []physics.Joint) error {
			return w.SetJointBreak(joints[1], physics.JointBreak{Force: 5})
		},
	} {
		w := everything(t)
		w.ok(w.Wake(must(w.Bodies(nil))[7].Body))
		first := must(w.SaveAll(nil))
		if d := must(physics.Diff(first, must(w.Save(nil)))); d != nil {
			t.Fatal(d)
		}
		w.ok(change(w, must(w.Bodies(nil)), must(w.Joints(nil))))
		if d := must(physics.Diff(first, must(w.Save(nil)))); d == nil || !strings.HasSuffix(d.String(), want) {
			t.Errorf("got %v, want %s", d, want)
		}
	}
}

func TestDiffSeesEveryWord(t *testing.T) {
	w := everythingSince(t)
	good := must(w.Checkpoint(nil))
	kinds := map[string]bool{}
	for at := 0; at < len(payloadOf(good)); at += 4 {
		payload := bytes.Clone(payloadOf(good))
		payload[at] ^= 1
		switch d, err := physics.Diff(good, sealed("SLPC", 1, payload)); {
		case d != nil:
			kinds[d.Kind] = true
		case !errors.Is(err, physics.ErrSnapshot):
			t.Errorf("a change at byte %d gives %v", at, err)
		}
	}
	if !kinds["contact"] || !kinds["joint"] || !kinds["ignored pair"] || !kinds["character"] || !kinds["vehicle"] {
		t.Errorf("the kinds are %v", kinds)
	}
	if _, err := physics.Diff(good, must(w.Save(nil))); !errors.Is(err, physics.ErrSnapshot) {
		t.Errorf("a checkpoint against a snapshot: %v", err)
	}
}

// BenchmarkRollback alternates steps with each call, and reports their median times. A rewind goes back eight steps.
func BenchmarkRollback(b *testing.B) {
	for _, props := range []int{0, 20_000, 200_000} {
		b.Run(fmt.Sprint("props=", props), func(b *testing.B) { benchmarkRollback(b, newYard(b, props, 0).testWorld) })
	}
	b.Run("resting", func(b *testing.B) {
		w := newWorld(b, physics.Config{Gravity: down, NoSleep: true})
		w.floor()
		for i := range 30 {
			w.stack(vec(float32(3*i), 0, 0), 1)
		}
		w.run(30)
		benchmarkRollback(b, w)
	})
	b.Run("pyramid", func(b *testing.B) { benchmarkRollback(b, pyramids(b, 1)) })
	b.Run("level", func(b *testing.B) {
		w := newWorld(b, physics.Config{Gravity: down, NoSleep: true})
		w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewMesh(gridMesh(300, 1, 0.2)))})
		for i := range 20_000 {
			w.add(physics.BodyDef{Kind: physics.Static, Shape: cube(0.3), Pos: vec(float32(2*(i%141)-141), 0.3, float32(2*(i/141)-141))})
		}
		for i := range 32 {
			c := must(w.AddCharacter(physics.CharacterDef{Pos: vec(float32(4*i-64), 0.5, 0)}))
			w.ok(w.Walk(c, vec(0, 0, 3)))
			w.add(physics.BodyDef{Shape: cube(0.3), Pos: vec(float32(4*i-62), 1, 0)})
		}
		w.run(30)
		benchmarkRollback(b, w)
	})
}

func benchmarkRollback(b *testing.B, w testWorld) {
	const back = 8 // steps
	w.ok(w.SetHistory(2 * back))
	var checkpoint, spare []byte
	times := map[string][]float64{}
	timed := func(name string, call func() error) {
		start := time.Now()
		err := call()
		times[name] = append(times[name], float64(time.Since(start)))
		w.ok(err)
	}
	step := func() error { return w.Step(tick) }
	for b.Loop() {
		checkpoint = must(w.Checkpoint(checkpoint[:0]))
		for range back {
			timed("step", step)
			timed("hash", func() error { _, err := w.Hash(); return err })
			timed("checkpoint", func() (err error) { spare, err = w.Checkpoint(spare[:0]); return err })
		}
		timed("rewind", func() error { return w.Rewind(checkpoint) })
		must(w.Hash())
	}
	for range min(b.N, 500) {
		for i := range back {
			timed("record", func() error { return w.Record(uint64(i)) })
			w.ok(step())
		}
		timed("rewindto", func() error { return w.RewindTo(0) })
	}
	for name, list := range times {
		b.ReportMetric(median(list)/1e3, name+"-µs")
	}
	b.ReportMetric(float64(len(checkpoint)), "bytes")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkHistoryBesideSleepers alternates 30 moving bodies with the same beside 10,000 sleepers. It times eight frames
// that are stepped, hashed and recorded, and then undone, and reports the median ratio.
func BenchmarkHistoryBesideSleepers(b *testing.B) {
	cost := func(a *yard) float64 {
		return nsPerStep(1, func() {
			for i := range uint64(8) {
				a.ok(errors.Join(a.Record(i), a.Step(tick)))
				must(a.Hash())
			}
			a.ok(a.RewindTo(0))
		})
	}
	none, many := newYard(b, 0, 0), newYard(b, 0, 10_000)
	none.ok(errors.Join(none.SetHistory(8), many.SetHistory(8)))
	var ratios []float64
	for b.Loop() {
		ratios = append(ratios, cost(many)/cost(none))
	}
	b.ReportMetric(median(ratios), "x-time")
}
