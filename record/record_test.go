package record

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/gltf"
	"github.com/slate/slate/internal/tools/scenes"
	"github.com/slate/slate/physics"
)

// replay records a scene, and returns for each frame where the scene had its
// bodies and nodes, and where a viewer shows the nodes that are visible.
func replay(t *testing.T, scene scenes.Scene, steps int) (simulated, shown [][]geom.Transform) {
	t.Helper()
	rt, err := slate.New(slate.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	var recorder *Recorder
	watch := func(s *scenes.Sim) (err error) {
		if recorder == nil {
			recorder = New(Scene{Title: scene.Name, World: s.World, Bones: s.Bones})
		}
		var poses []geom.Transform
		for i := range s.Bodies {
			if pose, ok := s.Pose(i); ok {
				poses = append(poses, pose)
			}
		}
		if s.World != nil {
			vehicles, _ := s.World.Vehicles(nil)
			for _, v := range vehicles {
				wheels, _ := s.World.Wheels(v, nil)
				for _, w := range wheels {
					poses = append(poses, geom.Transform{Pos: w.Pos, Rot: w.Rot})
				}
			}
		}
		for _, c := range s.Characters {
			world := make([]geom.Transform, c.Rig.NumNodes())
			err = errors.Join(err, s.Bones.WorldTransforms(c.Handle, world))
			poses = append(poses, world...)
		}
		simulated = append(simulated, poses)
		return errors.Join(err, recorder.Frame(scenes.Dt))
	}
	var file bytes.Buffer
	_, err = scenes.Run(t.Context(), scene, rt, scenes.Options{Steps: steps, Size: scenes.Small, Watch: watch})
	if err := errors.Join(err, recorder.WriteGLB(&file)); err != nil {
		t.Fatal(err)
	}
	return simulated, play(t, file.Bytes(), steps)
}

func play(t *testing.T, file []byte, steps int) (shown [][]geom.Transform) {
	f, err := gltf.Read(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	nodes, _ := f.Nodes()
	clip, err := f.Clip(0)
	if err != nil || len(f.Warnings()) > 0 || clip.Seconds != float32(float64(steps)*float64(float32(scenes.Dt))) {
		t.Fatalf("error %v, warnings %q, clip %+v", err, f.Warnings(), clip)
	}
	pose := make([]gltf.Pose, len(nodes))
	for i := range nodes {
		pose[i] = nodes[i].Rest
	}
	for frame := range steps + 1 {
		clip.Sample(float32(frame)/60, pose)
		var visible []geom.Transform
		for i := range nodes {
			world := geom.Transform{Rot: geom.Identity()}
			for n := i; n >= 0; n = nodes[n].Parent {
				world = geom.Transform{Pos: pose[n].Pos, Rot: pose[n].Rot}.Mul(world)
			}
			if pose[i].Scale.X == 1 {
				visible = append(visible, world)
			}
		}
		shown = append(shown, visible)
	}
	return shown
}

// comingAndGoing has a ball that rests and then is kicked, and a box that
// arrives, is replaced in its entry by one far away, and leaves.
var comingAndGoing = scenes.Scene{Name: "visitors", Build: func(s *scenes.Sim, _ scenes.Size) {
	s.NewWorld(physics.Config{})
	ball := s.Add(physics.BodyDef{}, s.Sphere(0.5))
	s.Before = func() {
		var err error
		switch s.Steps {
		case 3:
			s.Add(physics.BodyDef{Pos: geom.Vec3{Y: 5}, AngVel: geom.Vec3{X: 30}}, s.Box(geom.Vec3{X: 1, Y: 1, Z: 1}))
		case 10:
			s.OK(s.World.RemoveBody(s.Bodies[1].Handle))
			s.Bodies[1].Handle, err = s.World.AddBody(physics.BodyDef{Pos: geom.Vec3{Y: 50}})
		case 12:
			err = s.World.SetVelocity(s.Bodies[ball].Handle, geom.Vec3{X: 2}, geom.Vec3{})
		case 15:
			err = s.World.RemoveBody(s.Bodies[1].Handle)
			s.Bodies[1].Handle = physics.Body{}
		}
		s.OK(err)
	}
}}

func TestRecordingsPlayBackAsSimulated(t *testing.T) {
	crowd, err := scenes.Find("crowd_posed")
	if err != nil {
		t.Fatal(err)
	}
	traffic, err := scenes.Find("traffic")
	if err != nil {
		t.Fatal(err)
	}
	for _, scene := range []scenes.Scene{comingAndGoing, crowd, traffic} {
		simulated, shown := replay(t, scene, 20)
		for frame := range simulated {
			same := slices.EqualFunc(simulated[frame], shown[frame], func(a, b geom.Transform) bool {
				return a.Pos.Sub(b.Pos).Len() < 1e-3 && math.Abs(float64(a.Rot.Dot(b.Rot))) > 0.99999
			})
			if !same {
				t.Fatalf("%s, frame %d: simulated %v\nshown %v", scene.Name, frame, simulated[frame], shown[frame])
			}
		}
	}
}

func TestStillFramesGetNoKeys(t *testing.T) {
	var x track[geom.Vec3]
	for frame, at := range []float32{0, 0, 0, 0, 1, 2, 2, 2} {
		x.add(int32(frame), geom.Vec3{X: at}, samePlace)
	}
	if !slices.Equal(x.frames, []int32{0, 3, 4, 5}) {
		t.Errorf("keys at frames %v", x.frames)
	}
}

// A closed mesh that faces outward encloses a positive volume, here a little under the true one.
func TestRoundMeshesFaceOutward(t *testing.T) {
	for _, axis := range []geom.Vec3{{}, {Y: -2}, {X: 1, Z: 1}} {
		var m mesh
		a := geom.Vec3{X: 3, Y: 1}
		m.addCapsule(a, a.Add(axis), 1, 1)
		var volume float32
		for _, tri := range m.triangles {
			volume += m.vertices[tri[0]].Dot(m.vertices[tri[1]].Cross(m.vertices[tri[2]])) / 6
		}
		if exact := math.Pi * (4.0/3 + axis.Len()); !(volume > 0.92*exact && volume < exact) {
			t.Errorf("along %v: volume %v, want nearly %v", axis, volume, exact)
		}
	}
}

func TestRecordingGoesOnAfterWritingAndAfterABadStep(t *testing.T) {
	rt, _ := slate.New(slate.Config{})
	defer rt.Close()
	sim, err := scenes.Open(comingAndGoing, rt, scenes.Small)
	if err != nil {
		t.Fatal(err)
	}
	defer sim.Close()
	var files [2]bytes.Buffer
	for i := range files {
		r := New(Scene{World: sim.World, Name: func(physics.Body) string { return "ball" }})
		err := errors.Join(r.Frame(0), r.Frame(0.5))
		if i == 1 {
			for _, dt := range []float32{0, -1, 1e-9, float32(math.NaN()), float32(math.Inf(1))} {
				if err := r.Frame(dt); !errors.Is(err, physics.ErrInvalid) {
					t.Errorf("dt %v: %v", dt, err)
				}
			}
			err = errors.Join(err, r.WriteGLB(new(bytes.Buffer)))
		}
		if err := errors.Join(err, r.Frame(0.25), r.WriteGLB(&files[i])); err != nil {
			t.Fatal(err)
		}
	}
	if file := files[0].String(); file != files[1].String() || !strings.Contains(file, `"max":[0.75]`) || !strings.Contains(file, `"name":"ball"`) {
		t.Errorf("%q\n%q", file, files[1].String())
	}
}

func TestWhatIsAwayForAWhileIsNotShownMeanwhile(t *testing.T) {
	rt, _ := slate.New(slate.Config{})
	defer rt.Close()
	world, _ := physics.NewWorld(rt, physics.Config{})
	defer world.Close()
	box, _ := physics.NewBox(geom.Vec3{X: 1, Y: 1, Z: 1})
	car, _ := world.AddBody(physics.BodyDef{Shape: box})
	_, err := world.AddVehicle(car, physics.DefaultCar())
	saved, _ := world.SaveAll(nil)
	r := New(Scene{World: world})
	// Each state lasts two frames and is judged at the second, since the time of a frame may round to either side of its key.
	hold := func() error { return errors.Join(r.Frame(scenes.Dt), r.Frame(scenes.Dt)) }
	err = errors.Join(err, hold(), world.Disable(car), hold(), world.Enable(car), hold(), world.RemoveBody(car), hold(), world.Restore(saved), hold())
	var file bytes.Buffer
	if err := errors.Join(err, r.WriteGLB(&file)); err != nil {
		t.Fatal(err)
	}
	shown := play(t, file.Bytes(), 9)
	for i, want := range []int{5, 1, 5, 0, 5} { // a disabled body is a node with no mesh
		if got := len(shown[2*i+1]); got != want {
			t.Errorf("state %d shows %d nodes, want %d", i, got, want)
		}
	}
}
