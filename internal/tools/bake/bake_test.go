package bake

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/slate/slate/bones/vrm"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/gltf"
	"github.com/slate/slate/internal/tools/scenes"
)

const cases = "../../../bones/vrm/testdata/"

func open(t *testing.T, path string) *Source {
	t.Helper()
	s, err := Open(path, vrm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

// A playback is a file's last clip, as a viewer would play it.
type playback struct {
	*Source
	clip *gltf.Clip
}

func baked(t *testing.T, s *Source, name string, opts Options) (*Result, playback) {
	t.Helper()
	out := filepath.Join(t.TempDir(), name)
	result, err := s.Bake(t.Context(), out, opts)
	if err != nil {
		t.Fatal(err)
	}
	p := playback{Source: open(t, out)}
	if p.clip, err = p.file.Clip(len(p.clips) - 1); err != nil {
		t.Fatal(err)
	}
	return result, p
}

func (p playback) pose(seconds float32) []gltf.Pose {
	pose := make([]gltf.Pose, len(p.nodes))
	for i := range pose {
		pose[i] = p.nodes[i].Rest
	}
	p.clip.Sample(seconds, pose)
	return pose
}

func (p playback) position(seconds float32, node int) (at geom.Vec3) {
	for pose := p.pose(seconds); node >= 0; node = p.nodes[node].Parent {
		at = pose[node].Rot.Rotate(at.Mul(pose[node].Scale)).Add(pose[node].Pos)
	}
	return at
}

func TestSwayPlaysBackAsTheGoldens(t *testing.T) {
	for name, out := range map[string]string{"capsule": "out.glb", "scaled": "out.gltf", "vrm0_branch": "OUT.VRM"} {
		var golden struct {
			Frames map[int]struct{ Positions map[int][3]float32 }
		}
		data, err := os.ReadFile(cases + name + ".golden.json")
		if err := errors.Join(err, json.Unmarshal(data, &golden)); err != nil || len(golden.Frames) == 0 {
			t.Fatal(name, err)
		}
		_, p := baked(t, open(t, cases+name+".gltf"), out, Options{Seconds: 4})
		for frame, want := range golden.Frames {
			for node, w := range want.Positions {
				if got := p.position(float32(frame)/60, node); !(got.Sub(geom.Vec3{X: w[0], Y: w[1], Z: w[2]}).Len() < 2e-5) {
					t.Errorf("%s, frame %d: node %d is at %v, want %v", name, frame, node, got, w)
				}
			}
		}
	}
}

const tip = 3

// dog returns a file without springs: a hip that the clip "trot" moves along
// x and back to end, and a tail of three nodes, the first given as a matrix.
func dog(t *testing.T, end float32) *Source {
	text := `{"asset":{"version":"2.0"},"extras":{"kept":1.50},"nodes":[{"name":"hip","children":[1]},
		{"name":"tail","matrix":[1,0,0,0,0,1,0,0,0,0,1,0,0,0,-1,1],"children":[2]},
		{"name":"bone","translation":[0,0,-1],"children":[3]},{"name":"bone","translation":[0,0,-1]}]}`
	f, err := gltf.Read(strings.NewReader(text), int64(len(text)))
	if err != nil {
		t.Fatal(err)
	}
	a := f.NewAddition(true)
	a.Animation.Name = "trot"
	a.Animation.Add(gltf.Target{Path: gltf.Translation},
		gltf.Sampler{Input: a.Data.Times([]float32{0, 0.3, 0.71}), Output: a.Data.Vectors([]geom.Vec3{{}, {X: 1}, {X: end}})})
	var b bytes.Buffer
	path := filepath.Join(t.TempDir(), "dog.glb")
	if err := errors.Join(a.Write(&b), os.WriteFile(path, b.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	return open(t, path)
}

func trot(root string) Options {
	c := DefaultChain()
	c.Root = root
	return Options{Clip: "trot", Chains: []Chain{c}}
}

func TestALoopClosesAndTheTailTrails(t *testing.T) {
	result, p := baked(t, dog(t, 0), "out.glb", trot("tail"))
	if want := (Result{Name: "trot_springs", Seconds: 0.71, Keys: 44, Nodes: 3, Loops: true}); !reflect.DeepEqual(*result, want) {
		t.Errorf("got %+v, want %+v", *result, want)
	}
	if got := p.clipNames(); !slices.Equal(got, []string{"trot", "trot_springs"}) || p.clip.Seconds != 0.71 {
		t.Errorf("clips %q, the last of %v s", got, p.clip.Seconds)
	}
	if hip := p.position(0.3, 0); hip != (geom.Vec3{X: 1}) {
		t.Errorf("the clip's own channel puts the hip at %v", hip)
	}
	if lag := p.position(0.05, 0).X - p.position(0.05, tip).X; !(lag > 0.05) {
		t.Errorf("the tip trails by %v", lag)
	}
	if gap := p.position(0, tip).Sub(p.position(0.71, tip)).Len(); !(gap < 1e-5) {
		t.Errorf("the loop jumps by %v", gap)
	}
	// Had the springs started from rest, the tip would stop dead at the seam.
	const dt = 0.71 / 43
	before, after := p.position(0.71, tip).Sub(p.position(0.71-dt, tip)), p.position(dt, tip).Sub(p.position(0, tip))
	if !(after.Sub(before).Len() < 0.5*before.Len()) {
		t.Errorf("the tip moves by %v before the seam and %v after", before, after)
	}
	if data, _ := os.ReadFile(p.path); !bytes.Contains(data, []byte(`"extras":{"kept":1.50}`)) {
		t.Error("the extras were not kept as they were")
	}
	if again, _ := baked(t, p.Source, "again.glb", trot("1")); again.Name != "trot_springs2" {
		t.Errorf("a second bake is named %q", again.Name)
	}
}

func TestOtherClipsStartAtRest(t *testing.T) {
	once := trot("tail")
	once.Once = true
	for end, opts := range map[float32]Options{0: once, 2: trot("tail")} {
		result, p := baked(t, dog(t, end), "out.glb", opts)
		if at := p.position(0, tip); result.Loops || !(at.Sub(geom.Vec3{Z: -3}).Len() < 1e-5) {
			t.Errorf("ending at %v: loops %v, and the tip starts at %v", end, result.Loops, at)
		}
	}
}

func TestChainOptions(t *testing.T) {
	s, opts := dog(t, 2), trot("tail")
	opts.Chains[0].Gravity = 200
	_, p := baked(t, s, "out.glb", opts)
	if at := p.position(0, tip); !(at.Y < -0.5) {
		t.Errorf("under gravity the tip rests at %v", at)
	}
	opts.Spheres = []Sphere{{Node: "hip", Radius: 3}}
	if _, pushed := baked(t, s, "out.glb", opts); !(pushed.position(0, tip).Len() > p.position(0, tip).Len()+0.01) {
		t.Errorf("a sphere moved the tip from %v to %v", p.position(0, tip), pushed.position(0, tip))
	}
	opts.Exclude = []string{"3"}
	if result, _ := baked(t, s, "out.glb", opts); result.Nodes != 2 {
		t.Errorf("%d nodes move with the tip excluded", result.Nodes)
	}
}

func TestRefusalsWriteNothing(t *testing.T) {
	s := dog(t, 0)
	input, _ := os.ReadFile(s.path)
	dir := filepath.Dir(s.path)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		ctx       context.Context
		out, says string
		opts      Options
	}{
		{t.Context(), "out.glb", "has no springs", Options{Clip: "trot"}},
		{t.Context(), "out.glb", `did you mean "trot"`, Options{Clip: "Trot"}},
		{t.Context(), "out.glb", `did you mean "tail"`, trot("tial")},
		{t.Context(), "out.glb", `nodes 2 and 3 are both named "bone"`, trot("bone")},
		{t.Context(), "out.glb", "already has a clip", Options{Clip: "0", Name: "trot"}},
		{t.Context(), "out.glb", "more than 3600", Options{Seconds: math.MaxFloat32}},
		{t.Context(), "./dog.glb", "never overwritten", trot("tail")},
		{t.Context(), "absent/out.glb", "cannot write", trot("tail")},
		{cancelled, "out.glb", "canceled", trot("tail")},
	} {
		if _, err := s.Bake(c.ctx, dir+"/"+c.out, c.opts); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("got %v, want %q", err, c.says)
		}
	}
	entries, _ := os.ReadDir(dir)
	if now, _ := os.ReadFile(s.path); len(entries) != 1 || !bytes.Equal(now, input) {
		t.Errorf("the directory changed: %v", entries)
	}
}

func TestPublicModelsKeepTheirData(t *testing.T) {
	const models = "../../../../shared/bones/models/"
	if _, err := os.Stat(models); errors.Is(err, fs.ErrNotExist) {
		t.Skipf("no public models in %s", models)
	}
	fox := trot("b_Tail01_012")
	fox.Clip = "Run"
	for name, opts := range map[string]Options{"Fox.glb": fox, "godette.vrm": {Seconds: 0.5}} {
		s := open(t, models+name)
		_, p := baked(t, s, name, opts)
		for _, key := range []string{"nodes", "meshes", "skins", "images", "materials", "extensions"} {
			if in := s.file.Root().Field(key); in.Exists() && !bytes.Equal(in.Raw(), p.file.Root().Field(key).Raw()) {
				t.Errorf("%s: %s changed", name, key)
			}
		}
		in, _ := os.ReadFile(s.path)
		out, _ := os.ReadFile(p.path)
		_, bin, _ := bytes.Cut(in, []byte("BIN\x00"))
		if _, now, _ := bytes.Cut(out, []byte("BIN\x00")); len(bin) == 0 || !bytes.HasPrefix(now, bin) {
			t.Errorf("%s: the binary data changed", name)
		}
	}
}

func TestRetargetedClipIsBakedWithItsConstraints(t *testing.T) {
	s := open(t, cases+"humanoid/avatar.gltf")
	result, p := baked(t, s, "out.glb", Options{Animation: cases + "humanoid/dance.vrma"})
	motion, err := scenes.OpenMotion(s.model, cases+"humanoid/dance.vrma", "", true)
	want := s.model.Rig.RestPose()
	if err := errors.Join(err, motion.Clip.Sample(0.5, want), s.model.Constrain(want)); err != nil || result.Name != "dance_springs" || !result.Loops {
		t.Fatal(result, err)
	}
	for node, got := range p.pose(0.5) {
		same := math.Abs(float64(got.Rot.Dot(want[node].Rot))) > 1-1e-6 && got.Pos.Sub(want[node].Pos).Len() < 1e-5
		if same == s.model.Rig.Moves(node) {
			t.Errorf("%s is at %v, and the clip puts it at %v", s.nodes[node].Name, got, want[node])
		}
	}
}

func TestSpringsCanBeDropped(t *testing.T) {
	for _, name := range []string{"capsule.gltf", "extended.gltf", "vrm0_branch.gltf", "humanoid/avatar.gltf"} {
		s := open(t, cases+name)
		kept, with := baked(t, s, "out.vrm", Options{Seconds: 1})
		dropped, without := baked(t, s, "out.vrm", Options{Seconds: 1, DropSprings: true})
		data, err := os.ReadFile(without.path)
		if err != nil || bytes.Contains(data, []byte("VRMC_springBone")) || bytes.Contains(data, []byte("[]")) || without.model.Rig.NumJoints() > 0 {
			t.Errorf("%s keeps its springs, or an empty list; error %v", name, err)
		}
		if len(kept.Warnings) != len(dropped.Warnings)+1 || !reflect.DeepEqual(with.pose(0.5), without.pose(0.5)) ||
			!reflect.DeepEqual(without.model.Humanoid, s.model.Humanoid) {
			t.Errorf("%s: more than the springs has changed, or keeping them gives only %q", name, kept.Warnings)
		}
	}
}

func TestKeysInASeparateFileAreBaked(t *testing.T) {
	dir := t.TempDir()
	text := `{"asset":{"version":"2.0"},"nodes":[{"children":[1]},{"name":"tail","translation":[0,0,-1],"children":[2]},{"translation":[0,0,-1]}],
		"buffers":[{"uri":"keys.bin","byteLength":32}],"bufferViews":[{"buffer":0,"byteLength":32}],
		"accessors":[{"bufferView":0,"type":"SCALAR","componentType":5126,"count":2},{"bufferView":0,"byteOffset":8,"type":"VEC3","componentType":5126,"count":2}],
		"animations":[{"name":"trot","samplers":[{"input":0,"output":1}],
			"channels":[{"sampler":0,"target":{"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":"/nodes/0/translation"}}}}]}]}`
	keys, err := binary.Append(nil, binary.LittleEndian, []float32{0, 1, 0, 0, 0, 2, 0, 0})
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, "keys.bin"), keys, 0o600), os.WriteFile(filepath.Join(dir, "in.gltf"), []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	out := filepath.Join(dir, "out.glb")
	if _, err := open(t, filepath.Join(dir, "in.gltf")).Bake(t.Context(), out, trot("tail")); err != nil {
		t.Fatal(err)
	}
	p := playback{Source: open(t, out)}
	p.file.Dir = dir
	if p.clip, err = p.file.Clip(1); err != nil {
		t.Fatal(err)
	}
	if root, end := p.position(0.25, 0), p.position(0.25, 2); root.X != 0.5 || end.X > 0.49 {
		t.Errorf("the root is at %v, and the tail, which should trail it, at %v", root, end)
	}
}
