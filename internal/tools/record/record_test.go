package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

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
	recorder := New(scene.Name)
	watch := func(s *scenes.Sim) (err error) {
		var poses []geom.Transform
		for i := range s.Bodies {
			if pose, ok := s.Pose(i); ok {
				poses = append(poses, pose)
			}
		}
		for _, c := range s.Characters {
			world := make([]geom.Transform, c.Rig.NumNodes())
			err = errors.Join(err, s.Bones.WorldTransforms(c.Handle, world))
			poses = append(poses, world...)
		}
		simulated = append(simulated, poses)
		return errors.Join(err, recorder.Frame(s))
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
	if err != nil || len(f.Warnings()) > 0 || clip.Seconds != float32(steps)/60 {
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
	for _, scene := range []scenes.Scene{comingAndGoing, crowd} {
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

func TestTrace(t *testing.T) {
	timeline := slate.Timeline{Events: []slate.Event{
		{Name: "solve", Frame: 7, Track: 1, Start: 1500 * time.Nanosecond, Duration: 2 * time.Microsecond, Scratch: 4096},
	}}
	var text bytes.Buffer
	var got struct{ TraceEvents []traceEvent }
	if err := errors.Join(WriteTrace(&text, "demo", timeline), json.Unmarshal(text.Bytes(), &got)); err != nil {
		t.Fatal(err)
	}
	want := []traceEvent{
		{Name: "process_name", Phase: "M", Process: 1, Args: traceArgs{Name: "demo"}},
		{Name: "thread_name", Phase: "M", Process: 1, Thread: 2, Args: traceArgs{Name: "worker 1"}},
		{Name: "solve", Phase: "X", Process: 1, Thread: 2, Start: 1.5, Duration: new(2.0), Args: traceArgs{Frame: 7}},
		{Name: "worker 1 scratch", Phase: "C", Process: 1, Thread: 2, Start: 3.5, Args: traceArgs{Scratch: new(4096)}},
	}
	if !reflect.DeepEqual(got.TraceEvents, want) {
		t.Errorf("wrote %s", text.Bytes())
	}
	r, w := io.Pipe()
	r.Close()
	if err := WriteTrace(w, "demo", timeline); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a failed write gave %v", err)
	}
}
