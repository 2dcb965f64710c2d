package physics_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// car is a vehicle whose helpers fail the test on an error.
type car struct {
	physics.Vehicle
	body physics.Body
	w    testWorld
}

// rideHeight is how far the default car's centre is over the road.
const rideHeight = 0.597

func (w testWorld) vehicle(chassis physics.BodyDef, def physics.VehicleDef) car {
	b := w.add(chassis)
	return car{must(w.AddVehicle(b, def)), b, w}
}

// sedan returns the default car's chassis, over a point of the road.
func sedan(at geom.Vec3) physics.BodyDef {
	return physics.BodyDef{Shape: box(0.9, 0.3, 2.1), Mass: 1300, Pos: at.Add(vec(0, rideHeight, 0))}
}

func (w testWorld) car(at geom.Vec3) car { return w.vehicle(sedan(at), physics.DefaultCar()) }

func (w testWorld) road(friction float32) physics.Body {
	return w.add(physics.BodyDef{Kind: physics.Static, Shape: box(2000, 1, 2000), Pos: vec(0, -1, 0), Material: &physics.Material{Friction: friction}})
}

func (c car) drive(controls physics.Controls) { c.w.ok(c.w.Drive(c.Vehicle, controls)) }
func (c car) now() physics.VehicleState       { return must(c.w.VehicleState(c.Vehicle)) }
func (c car) wheels() []physics.WheelState    { return must(c.w.Wheels(c.Vehicle, nil)) }
func (c car) state() physics.BodyState        { return c.w.state(c.body) }
func (c car) upright() float32                { return c.state().Rot.Rotate(vec(0, 1, 0)).Y }

// cruise holds a speed for some seconds.
func (c car) cruise(speed, steer, seconds, hertz float32) {
	for range int(seconds * hertz) {
		gap := speed - c.now().Speed
		c.drive(physics.Controls{Throttle: max(min(gap, 1), 0), Steer: steer})
		c.w.ok(c.w.Step(1 / hertz))
	}
}

// launch gives a car a speed along +z, and lets its wheels catch up.
func (c car) launch(speed float32) {
	for range 40 {
		c.w.ok(c.w.SetVelocity(c.body, vec(0, 0, speed), geom.Vec3{}))
		c.w.run(1)
	}
	c.w.ok(c.w.Teleport(c.body, geom.Transform{Pos: vec(0, rideHeight, 0), Rot: geom.Identity()}))
}

func TestTheDefaultCarDrivesWell(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.road(0.6)
	c := w.car(vec(0, 0.2, 0))
	w.run(180)
	w.near("its height", c.state().Pos.Y, rideHeight, 0.005)
	w.expectAsleep("parked cars")
	for i, wheel := range c.wheels() {
		w.near("a wheel's load", wheel.Load, 3250, 60)
		w.nearVec("a wheel's place", wheel.Pos, vec(0.85*float32(1-i%2*2), 0.35, 1.35*float32(1-i/2*2)), 0.002)
	}
	lowest := float32(1)
	for _, line := range w.lines(physics.LineFilter{}, physics.LineAsleep) {
		lowest = min(lowest, line.From.Y)
	}
	w.near("the lowest line of its wheels", lowest, 0, 0.01)
	c.drive(physics.Controls{Throttle: 1})
	steps := 0
	for ; c.now().Speed < 100/3.6 && steps < 1200; steps++ {
		if w.run(1); c.now().RPM > 6500 || c.wheels()[0].SlipAlong > 0.3 {
			t.Fatalf("it is %+v, and slips by %v", c.now(), c.wheels()[0].SlipAlong)
		}
	}
	w.under("the seconds to 100 km/h", float32(steps)*tick, 9)
	if w.run(1200); c.now().Gear < 4 || math.Abs(float64(c.state().Pos.X)) > 0.5 {
		t.Errorf("after 20 s more it is %+v, at %v", c.now(), c.state().Pos)
	}
	c.drive(physics.Controls{Throttle: -1})
	if w.run(900); c.now().Gear != -1 || c.now().Speed > -5 {
		t.Errorf("with the throttle back it is %+v", c.now())
	}
}

func TestTheDefaultCarNeitherSpinsNorRollsOver(t *testing.T) {
	for friction, speeds := range map[float32][]float32{0.3: {10, 25}, 0.6: {10, 25, 45}, 1: {10, 25, 45}} {
		for _, speed := range speeds {
			for _, controls := range []physics.Controls{{}, {Throttle: 1}, {Brake: 1}} {
				w := newWorld(t, physics.Config{Gravity: down})
				w.road(friction)
				c := w.car(geom.Vec3{})
				c.launch(speed)
				for i := range 300 {
					controls.Steer = float32(1 - i/75%2*2)
					c.drive(controls)
					w.run(1)
					s := c.state()
					if vel := s.Rot.Unrotate(s.Vel); c.upright() < 0.97 || vel.Len() > 5 && vel.Z < 0.85*vel.Len() {
						t.Errorf("from %v m/s on friction %v with %+v, it moves at %v and leans %v", speed, friction, controls, vel, c.upright())
						break
					}
				}
			}
		}
	}
}

func TestBrakedCarsStayOnSlopes(t *testing.T) {
	for _, yaw := range []float32{0, 45, 90, 180} {
		for _, controls := range []physics.Controls{{Brake: 1}, {Handbrake: 1}} {
			for _, noSleep := range []bool{false, true} {
				if controls.Handbrake > 0 && yaw == 180 {
					continue // facing downhill, its rear wheels bear too little
				}
				w, tilt := newWorld(t, physics.Config{Gravity: down, NoSleep: noSleep}), geom.AxisAngle(vec(1, 0, 0), -20*oneDegree)
				w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewMesh(gridMesh(20, 1, 0))), Rot: tilt, Material: &physics.Material{Friction: 0.9}})
				chassis := sedan(geom.Vec3{})
				chassis.Pos, chassis.Rot = tilt.Rotate(chassis.Pos), tilt.Mul(geom.AxisAngle(vec(0, 1, 0), yaw*oneDegree))
				c := w.vehicle(chassis, physics.DefaultCar())
				c.drive(controls)
				w.run(180)
				what, from := fmt.Sprintf("at %v° with %+v", yaw, controls), c.state().Pos
				var fastest float32
				for range sized(600, 3600) {
					w.run(1)
					fastest = max(fastest, c.state().Vel.Len())
				}
				w.under("the creep "+what, c.state().Pos.Sub(from).Len(), 0.001)
				if w.under("the shaking "+what, fastest, 0.001); !noSleep {
					w.expectAsleep("cars " + what)
				}
			}
		}
	}
}

func TestBrakingDistanceFollowsFriction(t *testing.T) {
	for _, hertz := range []float32{30, 60, 240} {
		for _, friction := range []float32{0.1, 0.6, 1} {
			for _, antiLock := range []bool{true, false} {
				w, def := newWorld(t, physics.Config{Gravity: down}), physics.DefaultCar()
				w.road(friction)
				def.AntiLock = antiLock
				c := w.vehicle(sedan(geom.Vec3{}), def)
				c.launch(30)
				c.drive(physics.Controls{Brake: 1})
				for i := 0; c.state().Vel.Z > 0.01 && i < 20000; i++ {
					w.ok(w.Step(1 / hertz))
				}
				w.near(fmt.Sprintf("at %v Hz, on %v, with anti-lock %v, the distance over the ideal", hertz, friction, antiLock), c.state().Pos.Z/(45/friction), 1.045, 0.05)
			}
		}
	}
}

func TestCirclesDoNotDependOnTheRate(t *testing.T) {
	for _, turn := range []struct{ speed, steer float32 }{{2, 1}, {10, 0.2}, {25, 0.04}} {
		var radii []float32
		for _, hertz := range []float32{30, 60, 240} {
			w := newWorld(t, physics.Config{Gravity: down})
			w.road(1)
			c := w.car(geom.Vec3{})
			c.cruise(turn.speed, turn.steer, 20, hertz)
			radii = append(radii, c.state().Vel.Len()/-c.state().AngVel.Y)
			w.near(fmt.Sprintf("at %v and %v Hz, the radius", turn, hertz), radii[len(radii)-1], radii[0], 0.01*radii[0])
			if rear := 2.7 / math.Tan(0.6*float64(turn.steer)); turn.speed < 5 {
				w.near("the slow radius", radii[0], float32(math.Hypot(rear, 1.35)), 0.1)
			}
		}
	}
}

func TestCarsMountAKerb(t *testing.T) {
	eachKindOfSolid(t, func(w testWorld, kind string) {
		w.road(0.6)
		w.block(kind, vec(-50, -1, 10), vec(50, 0.15, 40))
		for _, speed := range []float32{2, 20} {
			for _, hertz := range []float32{30, 60, 240} {
				for _, phase := range []float32{0, 0.1, 0.2, 0.3} {
					c := w.car(vec(0, 0, -100))
					c.launch(speed)
					w.ok(w.Teleport(c.body, geom.Transform{Pos: vec(0, rideHeight, phase), Rot: geom.Identity()}))
					slowest, highest := speed, float32(0)
					for i := 0; c.state().Pos.Z < 50 && i < 10000; i++ {
						c.cruise(speed, 0, 1.01/hertz, hertz)
						slowest, highest = min(slowest, c.state().Vel.Z), max(highest, c.state().Pos.Y)
					}
					what := fmt.Sprintf("at %v m/s and %v Hz, ", speed, hertz)
					w.under(what+"the speed lost", speed-slowest, 0.1+speed-geom.Sqrt(speed*speed-2*10*0.15)+speed/50)
					w.under(what+"the rise over the kerb", highest-rideHeight-0.15, 0.1)
					w.ok(w.RemoveBody(c.body))
				}
			}
		}
	})
}

func TestCarsLandJumps(t *testing.T) {
	for name, ground := range grounds() {
		for _, height := range []float32{3, 20} {
			w := newWorld(t, physics.Config{Gravity: down})
			w.add(ground)
			chassis := sedan(vec(0, height, -15))
			chassis.Vel, chassis.Rot = vec(0, 0, 5), geom.AxisAngle(vec(1, 0, 1).Normalize(), 0.1)
			c := w.vehicle(chassis, physics.DefaultCar())
			var deepest, rebound float32
			for range 240 {
				w.run(1)
				rebound = max(rebound, c.state().Vel.Y)
				for _, wheel := range c.wheels() {
					deepest = max(deepest, wheel.Radius-wheel.Pos.Y)
				}
			}
			w.under(fmt.Sprintf("from %v m onto a %s, the deepest wheel", height, name), deepest, 0.02)
			w.under("the rebound", rebound, 2)
			w.near("its height", c.state().Pos.Y, rideHeight, 0.01)
		}
	}
}

func TestCarsPushAFerry(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.road(0)
	ferry := w.add(physics.BodyDef{Shape: box(6, 0.5, 40), Pos: vec(0, 0.5, 0), Vel: vec(3, 0, 0), Mass: 13000})
	chassis := sedan(vec(0, 1, -30))
	chassis.Vel = vec(3, 0, 0)
	c := w.vehicle(chassis, physics.DefaultCar())
	c.cruise(8, 0, 5, 60)
	w.near("the speed over the deck", c.state().Vel.Z-w.state(ferry).Vel.Z, 8, 0.3)
	w.near("the momentum, over the car's mass", c.state().Vel.Z+10*w.state(ferry).Vel.Z, 0, 0.01)
	w.near("the drift across the deck", c.state().Pos.X-w.state(ferry).Pos.X, 0, 0.02)
}

func TestCarsSleepAndWakeWithTheirGround(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.road(0.6)
	lift := w.add(physics.BodyDef{Kind: physics.Kinematic, Shape: box(9, 0.5, 9), Pos: vec(0, 2.5, 0)})
	raft := w.add(physics.BodyDef{Shape: box(3, 0.1, 3), Pos: vec(0, 3.1, 0), Mass: 300})
	cars := []car{w.car(vec(0, 3.2, 0)), w.car(vec(6, 3, 0))}
	expect := func(what string, heights ...float32) {
		w.run(240)
		w.expectAsleep(what)
		for i, c := range cars {
			c.drive(physics.Controls{Brake: 1})
			w.near(what+": a car's height", c.state().Pos.Y-rideHeight, heights[i], 0.01)
		}
	}
	expect("parked", 3.2, 3)
	expect("braked", 3.2, 3)
	w.ok(w.SetVelocity(lift, vec(1, 1, 0), geom.Vec3{}))
	w.run(60)
	w.ok(w.SetVelocity(lift, geom.Vec3{}, geom.Vec3{}))
	expect("lifted", 4.2, 4)
	w.ok(w.RemoveBody(raft))
	expect("without the raft", 4, 4)
	w.ok(w.RemoveBody(lift))
	expect("without the lift", 0, 0)
	w.ok(w.RemoveVehicle(cars[0].Vehicle))
	w.ok(w.RemoveBody(cars[1].body))
	w.run(60)
	w.near("the height without wheels", cars[0].state().Pos.Y, 0.3, 0.01)
	must(w.AddVehicle(cars[0].body, physics.DefaultCar()))
	for _, c := range cars {
		w.refusesJoint(physics.ErrHandle, "removed", func() error { return w.Drive(c.Vehicle, physics.Controls{}) })
	}
}

func TestCarsFollowTheirTerrain(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	field := physics.HeightField{Heights: make([]float32, 20*20), Columns: 20, Cell: 2, CellMaterials: make([]uint8, 19*19)}
	field.Materials = []physics.Material{{Friction: 1}, {Friction: 0.05}, {Friction: 1, SurfaceVelocity: vec(1, 0, 0)}}
	ground := w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewHeightField(field))})
	c := w.car(vec(20, 0, 10))
	edit := func(height float32, material uint8) {
		must(w.EditHeightField(ground, 0, physics.HeightRegion{Columns: 20, Rows: 20, Heights: slices.Repeat([]float32{height}, 20*20), CellMaterials: slices.Repeat([]uint8{material}, 19*19)}))
	}
	w.run(120)
	w.expectAsleep("parked cars")
	edit(-0.5, 2)
	w.run(180)
	w.near("its height on lowered ground", c.state().Pos.Y, rideHeight-0.5, 0.01)
	w.near("its speed on a belt", c.state().Vel.X, 1, 0.01)
	edit(-0.5, 0)
	c.cruise(5, 0, 3, 60)
	edit(-0.5, 1)
	c.drive(physics.Controls{Brake: 1})
	before := c.now().Speed
	w.run(60)
	w.near("what a second of braking takes on ice", before-c.now().Speed, 0.5, 0.03)
}

func TestCarsDriveOverDebrisAndLogs(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.road(0.6)
	w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewCapsule(vec(-3, 0, -1), vec(3, 0, 1), 0.12)), Pos: vec(0, 0, 25)})
	var debris []physics.Body
	for i := range 12 {
		debris = append(debris, w.add(physics.BodyDef{Shape: box(0.1, 0.02, 0.1), Pos: vec(0.85, 0.02, 5+float32(i)), Mass: 0.02 * float32(int(1)<<i)}))
	}
	c := w.car(geom.Vec3{})
	var highest float32
	for range 480 {
		c.cruise(5, 0, 1.01*tick, 60)
		highest = max(highest, c.wheels()[0].Pos.Y)
		for _, b := range debris {
			if s := w.state(b); s.Vel.Len() > 8 || s.Pos.Y < 0 {
				t.Fatalf("a chip of %v kg is at %v, moving at %v", must(w.Mass(b)).Total, s.Pos, s.Vel)
			}
		}
	}
	w.near("the wheel's height on the log", highest, 0.47, 0.01)
	w.near("the speed after it", c.now().Speed, 5, 0.3)
}

func TestCarsCarryShoveAndPinCharacters(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.road(1)
	c, rider, walker := w.car(geom.Vec3{}), w.person(vec(0, 0.9, 0)), w.person(vec(0, 0, 8))
	w.block("mesh", vec(-5, 0, 40), vec(5, 4, 40.2))
	for walker.now().Pos.Z < 39 && !walker.now().Crushed && c.state().Pos.Z < 40 {
		c.cruise(6, 0, 1.01*tick, 60)
	}
	s := c.state()
	w.nearVec("the rider's place", s.Rot.Unrotate(rider.now().Pos.Sub(s.Pos)), vec(0, 0.3, 0), 0.005)
	w.near("how far the walker is shoved unhurt", walker.now().Pos.Z, 39, 0.2)
	w.ok(walker.tune(func(def *physics.CharacterDef) { def.CrushForce = 5000 }))
	c.drive(physics.Controls{Throttle: 1})
	if w.run(120); !walker.now().Crushed || walker.now().Pos.Z > 39.7 || c.state().Pos.Z > 37.31 {
		t.Errorf("the car is at %v, and the walker %+v", c.state().Pos, walker.now())
	}
}

func TestACarTowsATrailer(t *testing.T) {
	w, def, cart := newWorld(t, physics.Config{Gravity: down}), physics.VehicleDef{}, sedan(vec(0, 0, -4.6))
	w.road(0.8)
	def.Wheels = []physics.WheelDef{{Pos: vec(0.85, -0.06, -0.2)}, {Pos: vec(-0.85, -0.06, -0.2)}}
	cart.Mass, cart.Shape = 600, box(0.8, 0.3, 1.2)
	c, trailer := w.car(geom.Vec3{}), w.vehicle(cart, def)
	hitch := w.join(c.body, trailer.body, vec(0, 0.5, -2.5), physics.JointDef{Kind: physics.JointBall})
	c.cruise(15, 0.1, 20, 60)
	w.near("the trailer's speed", trailer.now().Speed, 15, 0.3)
	w.under("the hitch's gap", w.gap(hitch), 0.001)
	c.drive(physics.Controls{Brake: 1})
	w.run(600)
	w.expectAsleep("a braked car and its trailer")
}

func TestLimitedSlipDrivesOffIce(t *testing.T) {
	speeds := map[float32]float32{}
	for _, lock := range []float32{0, 600} {
		w, def := newWorld(t, physics.Config{Gravity: down}), physics.DefaultCar()
		for side, friction := range []float32{0.02, 1} {
			w.add(physics.BodyDef{Kind: physics.Static, Shape: box(50, 1, 500), Pos: vec(float32(50-100*side), -1, 0), Material: &physics.Material{Friction: friction}})
		}
		def.TractionControl, def.Wheels[1].Lock, def.Wheels[3].Lock = false, lock, lock
		chassis := sedan(geom.Vec3{})
		chassis.Dynamics = &physics.Dynamics{GravityScale: 1, Lock: physics.LockRotY} // or it would turn onto the ice
		c := w.vehicle(chassis, def)
		c.drive(physics.Controls{Throttle: 1})
		w.run(360)
		if speeds[lock] = c.now().Speed; c.wheels()[0].Ground.Material.Friction != 0.02 || lock == 0 && c.wheels()[0].SlipAlong < 0.5 {
			t.Errorf("the wheel on ice is %+v", c.wheels()[0])
		}
	}
	if speeds[600] < 2*speeds[0] {
		t.Errorf("the speeds by lock are %v", speeds)
	}
}

func TestAntiRollBarsLessenTheLean(t *testing.T) {
	var leans [2]float32
	for i := range leans {
		w, def := newWorld(t, physics.Config{Gravity: down}), physics.DefaultCar()
		w.road(1)
		def.Wheels[1].AntiRoll, def.Wheels[3].AntiRoll = float32(i), float32(i)
		c := w.vehicle(sedan(geom.Vec3{}), def)
		c.cruise(10, 0.2, 10, 60)
		leans[i] = c.state().Rot.Rotate(vec(1, 0, 0)).Y
	}
	testWorld{t: t}.near("the lean without bars over that with", leans[0]/leans[1], 3, 0.3)
}

func TestManualGears(t *testing.T) {
	w, def := newWorld(t, physics.Config{Gravity: down}), physics.DefaultCar()
	w.road(1)
	def.Gearbox.Manual, def.Forward, def.Up = true, vec(1, 0, 0), vec(0, 0, 1)
	for i := range def.Wheels {
		p := &def.Wheels[i].Pos
		*p = vec(p.Z, p.X, p.Y)
	}
	chassis := sedan(geom.Vec3{})
	chassis.Shape, chassis.Rot = box(2.1, 0.9, 0.3), geom.AxisAngle(vec(1, 0, 0), -math.Pi/2)
	c := w.vehicle(chassis, def)
	for _, want := range []struct {
		gear  int
		ratio float32
	}{{0, 1e9}, {1, 12.5}, {2, 7.6}, {-1, -12.5}} {
		c.drive(physics.Controls{Throttle: 1, Gear: want.gear})
		w.run(1200)
		w.near(fmt.Sprint("the top speed in gear ", want.gear), c.state().Vel.X, 6500*2*math.Pi/60*0.35/want.ratio, 0.5)
		w.near("the engine's speed", c.now().RPM, 6450, 60)
	}
}

func TestTracksSteerBySkidding(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.road(0.8)
	def := physics.VehicleDef{SkidSpeed: 2, Engine: physics.Engine{Torque: []float32{2000}, MaxRPM: 3000}, Gearbox: physics.Gearbox{Ratios: []float32{12}}}
	for i := range 12 {
		wheel := physics.WheelDef{Pos: vec(1.4*float32(1-i/6*2), -0.3, 0.8*float32(i%6)-2), Drive: 1, Brake: 5000, RollingResistance: 0.03}
		if i%6 > 0 {
			wheel.Partner, wheel.Lock = i-1, 1e5
		}
		def.Wheels = append(def.Wheels, wheel)
	}
	c := w.vehicle(physics.BodyDef{Shape: box(1.3, 0.4, 2.4), Mass: 10_000, Pos: vec(0, 0.85, 0)}, def)
	c.drive(physics.Controls{Steer: 1})
	if w.run(180); c.state().AngVel.Y > -0.5 || vec(c.state().Pos.X, 0, c.state().Pos.Z).Len() > 0.3 {
		t.Errorf("turning on the spot, it is at %v and spins at %v", c.state().Pos, c.state().AngVel)
	}
	c.drive(physics.Controls{Throttle: 1})
	if w.run(600); c.now().Speed < 8 || c.state().AngVel.Len() > 0.01 {
		t.Errorf("going straight, it moves at %v and spins at %v", c.now().Speed, c.state().AngVel)
	}
	c.drive(physics.Controls{Throttle: 1, Steer: -0.4})
	if w.run(180); c.now().Speed < 3 || c.state().AngVel.Y < 0.1 {
		t.Errorf("bearing left, it moves at %v and spins at %v", c.now().Speed, c.state().AngVel)
	}
}

func TestATwoWheelerBalances(t *testing.T) {
	for _, hertz := range []float32{30, 60, 240} {
		w := newWorld(t, physics.Config{Gravity: down})
		w.road(1)
		c := w.vehicle(physics.BodyDef{Shape: box(0.15, 0.25, 0.6), Mass: 240, Pos: vec(0, 0.75, 0), Rot: geom.AxisAngle(vec(0, 0, 1), 0.3)}, physics.VehicleDef{
			BalanceHertz: 2, SteerTime: 0.4, AntiLock: true, TractionControl: true, Engine: physics.Engine{Torque: []float32{30}},
			Wheels: []physics.WheelDef{
				{Pos: vec(0, -0.2, 0.75), Radius: 0.3, Width: 0.05, Steer: 0.5, Brake: 500},
				{Pos: vec(0, -0.2, -0.75), Radius: 0.3, Width: 0.05, Drive: 1, Brake: 200, RollingResistance: 0.02},
			},
		})
		w.run(240)
		w.near("its lean at rest", c.upright(), 1, 1e-3)
		w.expectAsleep("parked two-wheelers")
		for _, speed := range []float32{3, 12, 30} {
			c.cruise(speed, 0, 12, hertz)
			for _, steer := range []float32{1, -1} {
				c.cruise(speed, steer, 5, hertz)
				s := c.state()
				pull := vec(0, s.AngVel.Y, 0).Cross(s.Vel).Sub(down).Normalize()
				if up := s.Rot.Rotate(vec(0, 1, 0)); up.Dot(pull) < 0.995 || s.AngVel.Y*steer > -0.1 || c.now().Speed < 0.8*speed {
					t.Errorf("at %v m/s and %v Hz it leans to %v, not %v, turns at %v and moves at %v", speed, hertz, up, pull, s.AngVel.Y, c.now().Speed)
				}
			}
		}
	}
}

func TestBadVehiclesAreRefused(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	road, c := w.road(1), w.car(geom.Vec3{})
	spoil(w, "VehicleDef", physics.DefaultCar(), func(def physics.VehicleDef) error { return w.SetVehicle(c.Vehicle, def) })
	spoil(w, "Controls", physics.Controls{}, func(controls physics.Controls) error { return w.Drive(c.Vehicle, controls) })
	for field, change := range map[string]func(*physics.VehicleDef){
		"Wheels has 0":     func(def *physics.VehicleDef) { def.Wheels = nil },
		"WheelDef.Radius":  func(def *physics.VehicleDef) { def.Wheels[2].Radius = -1 },
		"Wheels[3]":        func(def *physics.VehicleDef) { def.Wheels[3].Partner = 4 },
		"WheelDef.Partner": func(def *physics.VehicleDef) { def.Wheels[0].Lock = 1 },
		"Along.Slide":      func(def *physics.VehicleDef) { def.Wheels[0].Along.Slide = 2 },
		"Gearbox.Ratios":   func(def *physics.VehicleDef) { def.Gearbox.Ratios = []float32{3, 4} },
		"Engine.Torque":    func(def *physics.VehicleDef) { def.Engine.Torque = make([]float32, 17) },
		"Forward":          func(def *physics.VehicleDef) { def.Forward = vec(0, 1, 0) },
	} {
		def := physics.DefaultCar()
		change(&def)
		w.refusesJoint(physics.ErrInvalid, field, func() error { return w.SetVehicle(c.Vehicle, def) })
	}
	for _, b := range []physics.Body{road, c.body} {
		w.refusesJoint(physics.ErrInvalid, "chassis", func() error { _, err := w.AddVehicle(b, physics.DefaultCar()); return err })
	}
}
