package vrm_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/bones"
	"github.com/slate/slate/bones/vrm"
	"github.com/slate/slate/geom"
)

var retargetGoldens = flag.String("retarget-goldens", "testdata/humanoid", "the folder of avatars, animations and their goldens")

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err, sentinel error, says string) {
	t.Helper()
	if !errors.Is(err, sentinel) || !strings.Contains(err.Error(), says) {
		t.Errorf("got %v, want %v that says %q", err, sentinel, says)
	}
}

func wantWarning(t *testing.T, warnings []string, says string) {
	t.Helper()
	if !slices.ContainsFunc(warnings, func(w string) bool { return strings.Contains(w, says) }) {
		t.Errorf("the warnings %q do not say %q", warnings, says)
	}
}

func character(t testing.TB, rig *bones.Rig) (*bones.System, bones.Character) {
	rt := must(slate.New(slate.Config{Workers: 1}))
	system := must(bones.NewSystem(rt, bones.Config{}))
	t.Cleanup(func() { ok(t, errors.Join(system.Close(), rt.Close())) })
	return system, must(system.Add(rig, geom.Transform{}))
}

func turnBetween(a, b geom.Quat) float32 {
	d := a.Conj().Mul(b)
	return 2 * geom.Vec3{X: d.X, Y: d.Y, Z: d.Z}.Len()
}

func dancer() (*vrm.Model, *vrm.Clip) {
	model := must(vrm.Open("testdata/humanoid/avatar.gltf"))
	return model, must(model.Retarget(must(vrm.OpenAnimation("testdata/humanoid/dance.vrma")).Clips[0]))
}

func TestRetargetingAndConstraintsAgreeWithThreeVRM(t *testing.T) {
	paths := must(filepath.Glob(filepath.Join(*retargetGoldens, "*.golden.json")))
	if len(paths) < 2 {
		t.Fatal("the goldens are missing")
	}
	for _, path := range paths {
		var g struct {
			Model, Animation string
			Samples          []struct {
				Seconds   float32
				Positions map[int][3]float32
				Rotations map[int][4]float32
			}
		}
		ok(t, json.Unmarshal(must(os.ReadFile(path)), &g))
		model := must(vrm.Open(filepath.Join(*retargetGoldens, g.Model)))
		clip := must(model.Retarget(must(vrm.OpenAnimation(filepath.Join(*retargetGoldens, g.Animation))).Clips[0]))
		system, c := character(t, model.Rig)
		pose := model.Rig.RestPose()
		var off, turned float32
		for _, want := range g.Samples {
			ok(t, errors.Join(clip.Sample(want.Seconds, pose), model.SetPose(system, c, pose)))
			for node, p := range want.Positions {
				q := want.Rotations[node]
				off = max(off, must(system.WorldTransform(c, node)).Pos.Sub(geom.Vec3{X: p[0], Y: p[1], Z: p[2]}).Len())
				turned = max(turned, turnBetween(pose[node].Rot, geom.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]}))
			}
		}
		if t.Logf("%s: within %.2g m and %.2g rad", path, off, turned); !(off < 1e-5 && turned < 2e-5) || len(g.Samples) == 0 {
			t.Fail()
		}
	}
}

func TestBonesThatTheAvatarLacksTurnThoseBelow(t *testing.T) {
	full, clip := dancer()
	lacking, _ := dancer()
	for _, name := range []string{"chest", "upperChest", "leftShoulder"} {
		delete(lacking.Humanoid, name)
	}
	world := func(model *vrm.Model, clip *vrm.Clip, name string) geom.Quat {
		system, c := character(t, model.Rig)
		pose := model.Rig.RestPose()
		ok(t, errors.Join(clip.Sample(0.7, pose), model.SetPose(system, c, pose)))
		return must(system.WorldTransform(c, model.Humanoid[name])).Rot
	}
	for _, name := range []string{"head", "leftHand", "rightHand"} {
		if turn := turnBetween(world(full, clip, name), world(lacking, must(lacking.Retarget(clip)), name)); turn > 1e-5 {
			t.Errorf("%s points %v rad aside", name, turn)
		}
	}
}

// sliding returns a file whose one channel, with this target, goes from (0, 0, 0) to (2, 0, 0) in a second, and its buffer.
func sliding(target, uri string) (file string, keys []byte) {
	keys = must(binary.Append(nil, binary.LittleEndian, []float32{0, 1, 0, 0, 0, 2, 0, 0}))
	if uri == "" {
		uri = "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(keys)
	}
	return fmt.Sprintf(`{%s,"buffers":[{"uri":%q}],"bufferViews":[{"buffer":0,"byteLength":32}],
		"accessors":[{"bufferView":0,"type":"SCALAR","componentType":5126,"count":2},
			{"bufferView":0,"byteOffset":8,"type":"VEC3","componentType":5126,"count":2}],
		"animations":[{"channels":[{"sampler":0,"target":{%s}}],"samplers":[{"input":0,"output":1}]}]}`, skeleton, uri, target), keys
}

const slideNode4 = `"node":4,"path":"translation"`

func pointer(path string) string {
	return `"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":"` + path + `"}}`
}

func readAnimation(target string) (*vrm.Animation, error) {
	file, _ := sliding(target, "")
	return vrm.ReadAnimation(strings.NewReader(file), int64(len(file)))
}

func slides(t *testing.T, a *vrm.Animation) bool {
	pose := make([]bones.Pose, 5)
	ok(t, a.Clips[0].Sample(0.25, pose))
	return pose[4].Pos == geom.Vec3{X: 0.5} && slices.Equal(a.Clips[0].Nodes(), []int{4})
}

func TestAnimationPointersArePlayed(t *testing.T) {
	if !slides(t, must(readAnimation(pointer("/nodes/4/translation")))) {
		t.Error("the node did not move")
	}
	if a := must(readAnimation(pointer("/materials/0/emissiveFactor"))); slides(t, a) || len(a.Warnings) > 0 {
		t.Errorf("a material's channel moved a node, or gave the warnings %q", a.Warnings)
	}
	wantWarning(t, must(readAnimation(pointer("/nodes/4/matrix"))).Warnings, "KHR_animation_pointer.pointer")
	for _, path := range []string{"/nodes/5/translation", "/nodes/x/scale", "nodes"} {
		_, err := readAnimation(pointer(path))
		wantError(t, err, vrm.ErrFormat, "animations[0].channels[0].target.extensions.KHR_animation_pointer.pointer")
	}
}

func TestKeysAreReadFromTheModelsFolderOnly(t *testing.T) {
	outside := t.TempDir()
	dir := filepath.Join(outside, "model")
	_, keys := sliding(slideNode4, "")
	ok(t, errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "my keys.bin"), keys, 0o600),
		os.WriteFile(filepath.Join(outside, "keys.bin"), keys, 0o600)))
	open := func(uri string) (*vrm.Animation, error) {
		file, _ := sliding(slideNode4, uri)
		ok(t, os.WriteFile(filepath.Join(dir, "a.gltf"), []byte(file), 0o600))
		return vrm.OpenAnimation(filepath.Join(dir, "a.gltf"))
	}
	for _, uri := range []string{"my%20keys.bin", "my keys.bin", "./my keys.bin"} {
		if !slides(t, must(open(uri))) {
			t.Errorf("%s: the node did not move", uri)
		}
	}
	for _, uri := range []string{"../keys.bin", "%2e%2e/keys.bin", filepath.Join(outside, "keys.bin"), "."} {
		_, err := open(uri)
		wantError(t, err, vrm.ErrFormat, "buffers[0].uri")
	}
	_, err := open("absent.bin")
	wantError(t, err, os.ErrNotExist, `buffers[0].uri is "absent.bin"`)
}

func TestUnknownRequirementsAndVersionsAreWarnedOf(t *testing.T) {
	for says, members := range map[string]string{
		`extensionsRequired[1] is "VRMC_vrm_wings"`: `"extensionsRequired":["KHR_materials_unlit","VRMC_vrm_wings","VRMC_vrm"]`,
		`asset.minVersion is "2.1"`:                 `"asset":{"version":"2.0","minVersion":"2.1"}`,
		`asset.version is "2.3"`:                    `"asset":{"version":"2.3"}`,
		`VRMC_vrm.specVersion is "2.0"`:             `"extensions":{"VRMC_vrm":{"specVersion":"2.0"}}`,
		`VRM.specVersion is "3.0"`:                  `"extensions":{"VRM":{"specVersion":"3.0"}}`,
		`humanBones.hips.node is 9`:                 `"extensions":{"VRMC_vrm":{"specVersion":"1.0","humanoid":{"humanBones":{"hips":{"node":9}}}}}`,
	} {
		m := mustRead(t, `{`+skeleton+`,`+members+`}`)
		if wantWarning(t, m.Warnings, says); len(m.Warnings) != 2 { // the other is that there are no springs
			t.Errorf("the warnings are %q", m.Warnings)
		}
	}
}

func TestClassicGravityCanFollowUniVRM(t *testing.T) {
	file := classic(`"boneGroups":[{"bones":[1],"gravityPower":1,"gravityDir":{"x":0,"y":-1,"z":0.5}}]`)
	kept, negated := mustRead(t, file), must(vrm.Options{UniVRMGravity: true}.Read(strings.NewReader(file), int64(len(file))))
	wantWarning(t, kept.Warnings, "boneGroups[0].gravityDir has a z of 0.5")
	wantEqual(t, kept.Rig.Def().SpringTrees[0].Params.GravityDir.Z, 0.5)
	wantEqual(t, negated.Rig.Def().SpringTrees[0].Params.GravityDir.Z, -0.5)
	wantEqual(t, len(negated.Warnings), 0)
}

func TestLoopsWrapAndPosesBlend(t *testing.T) {
	model, clip := dancer()
	for seconds, want := range map[float32]float32{0: 0, 0.5: 0.5, 2: 0, 6.25: 0.25, -0.5: 1.5, -1e-9: 0} {
		wantEqual(t, clip.Wrap(seconds), want)
	}
	a, b, mixed := model.Rig.RestPose(), model.Rig.RestPose(), model.Rig.RestPose()
	ok(t, errors.Join(clip.Sample(0, a), clip.Sample(1, b), vrm.Blend(a, b, 0.25, mixed)))
	angle := func(a, b geom.Quat) float64 { return math.Asin(float64(turnBetween(a, b) / 2)) }
	for n := range mixed {
		whole := angle(a[n].Rot, b[n].Rot)
		if math.Abs(angle(a[n].Rot, mixed[n].Rot)-whole/4)+math.Abs(angle(mixed[n].Rot, b[n].Rot)-3*whole/4) > 1e-5 ||
			mixed[n].Pos != a[n].Pos.Lerp(b[n].Pos, 0.25) {
			t.Errorf("node %d is at %v, between %v and %v", n, mixed[n], a[n], b[n])
		}
	}
}

func TestAnimatedFrameAllocatesNothing(t *testing.T) {
	model, clip := dancer()
	system, c := character(t, model.Rig)
	a, b, seconds := model.Rig.RestPose(), model.Rig.RestPose(), float32(0)
	wantEqual(t, testing.AllocsPerRun(20, func() {
		seconds = clip.Wrap(seconds + 0.3)
		ok(t, errors.Join(clip.Sample(seconds, a), clip.Sample(seconds/2, b), vrm.Blend(a, b, 0.3, a), model.SetPose(system, c, a), system.Step(1.0/60)))
	}), 0)
}

func TestMisuseOfClipsIsAnError(t *testing.T) {
	model, clip := dancer()
	pose, nan := model.Rig.RestPose(), float32(math.NaN())
	wantError(t, clip.Sample(0, pose[1:]), bones.ErrInvalid, "retarget")
	wantError(t, clip.Sample(nan, pose), bones.ErrNotFinite, "seconds")
	wantError(t, new(vrm.Clip).Sample(0, nil), bones.ErrInvalid, "clip")
	wantError(t, vrm.Blend(pose, pose[1:], 0, pose), bones.ErrInvalid, "nodes")
	wantError(t, vrm.Blend(pose, pose, 2, pose), bones.ErrInvalid, "weight")
	wantError(t, model.Constrain(pose[1:]), bones.ErrInvalid, "nodes")
	wantError(t, model.SetPose(nil, bones.Character{}, pose), bones.ErrClosed, "system")
	_, err := model.Retarget(must(readAnimation(slideNode4)).Clips[0])
	wantError(t, err, bones.ErrInvalid, "humanoid")
	_, err = mustRead(t, modern(chain)).Retarget(clip)
	wantError(t, err, bones.ErrInvalid, "the model has no humanoid")
	model.Humanoid["head"] = -2
	_, err = model.Retarget(clip)
	wantError(t, err, bones.ErrInvalid, `Humanoid["head"] is -2`)
}

func constrained(constraint string) string {
	return `{"extensions":{"VRMC_node_constraint":{"specVersion":"1.0","constraint":{` + constraint + `}}}}`
}

func TestBadConstraintsAreNamed(t *testing.T) {
	const place = "nodes[1].extensions.VRMC_node_constraint.constraint."
	for says, constraint := range map[string]string{
		"rotation.source is 7, out of range":          `"rotation":{"source":7}`,
		"rotation.source is missing":                  `"rotation":{}`,
		"aim.source is 1, the constrained node":       `"aim":{"source":1,"aimAxis":"PositiveX"}`,
		`aim.aimAxis is "X"`:                          `"aim":{"source":2,"aimAxis":"X"}`,
		`roll.rollAxis is ""`:                         `"roll":{"source":2}`,
		"roll.source is node 0, which makes the cons": `"roll":{"source":0,"rollAxis":"Y"}`,
	} {
		_, err := read(nodes(constrained(`"rotation":{"source":1}`) + "," + constrained(constraint) + ",{}"))
		wantError(t, err, vrm.ErrFormat, place+says)
	}
}

func TestConstraintFollowsASpringOneStepLater(t *testing.T) {
	file := strings.Replace(modern(chain), `{"translation":[1,0,0]}`, constrained(`"rotation":{"source":1}`), 1)
	model := mustRead(t, file)
	system, c := character(t, model.Rig)
	pose := model.Rig.RestPose()
	ok(t, errors.Join(system.Place(c, geom.Transform{Pos: geom.Vec3{X: 0.05}}), system.Step(1.0/60), model.SetPose(system, c, pose)))
	swung := must(system.LocalPose(c, 1)).Rot
	if turnBetween(swung, geom.Identity()) < 0.1 || turnBetween(swung, must(system.LocalPose(c, 4)).Rot) > 1e-6 {
		t.Errorf("the spring is at %v, and its follower at %v", swung, pose[4].Rot)
	}
}

// FuzzAnimation checks that any file is refused with a sentinel, or has clips that can be sampled and retargeted.
func FuzzAnimation(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/humanoid/dance.vrma")))
	file, _ := sliding(pointer("/nodes/4/scale"), "")
	f.Add([]byte(file))
	model, _ := dancer()
	f.Fuzz(func(t *testing.T, data []byte) {
		a, err := vrm.ReadAnimation(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			if !errors.Is(err, vrm.ErrFormat) && !errors.Is(err, vrm.ErrLimit) {
				t.Fatalf("the error wraps no sentinel: %v", err)
			}
			return
		}
		for _, clip := range a.Clips {
			if clip, err := model.Retarget(clip); err == nil {
				pose := model.Rig.RestPose()
				ok(t, errors.Join(clip.Sample(clip.Wrap(0.7), pose), model.Constrain(pose)))
			}
		}
	})
}

func BenchmarkAnimation(b *testing.B) {
	model, clip := dancer()
	pose := model.Rig.RestPose()
	b.Run("Sample", func(b *testing.B) {
		for b.Loop() {
			_ = clip.Sample(0.7, pose)
		}
	})
	b.Run("Constrain", func(b *testing.B) {
		for b.Loop() {
			_ = model.Constrain(pose)
		}
	})
}
