package gltf

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/slate/slate/geom"
)

// animated returns a file of one node and one channel. Accessor 0 is the times;
// output is the JSON of accessor 1, and view 1 holds values.
func animated(path, interpolation string, times []float32, output string, values []byte) []byte {
	data := append(appendFloats(nil, times...), values...)
	return document(fmt.Sprintf(`"nodes":[{}],
		"buffers":[{"uri":"data:application/octet-stream;base64,%s"}],
		"bufferViews":[{"buffer":0,"byteLength":%d},{"buffer":0,"byteOffset":%[2]d,"byteLength":%d}],
		"accessors":[{"bufferView":0,"type":"SCALAR","componentType":5126,"count":%d,"max":[%v]},{%s}],
		"animations":[{"name":"clip","channels":[{"sampler":0,"target":{"node":0,"path":%q}}],
			"samplers":[{"input":0,"output":1,"interpolation":%q}]}]`,
		base64.StdEncoding.EncodeToString(data), 4*len(times), len(values), len(times), times[len(times)-1], output, path, interpolation))
}

func floatKeys(path, interpolation string, times []float32, values ...float32) []byte {
	width := 3
	if path == Rotation {
		width = 4
	}
	output := fmt.Sprintf(`"bufferView":1,"type":%q,"componentType":5126,"count":%d`, accessorTypes[width], len(values)/width)
	return animated(path, interpolation, times, output, appendFloats(nil, values...))
}

func poseAt(t *testing.T, file []byte, clip int, seconds float32) Pose {
	t.Helper()
	c, err := mustRead(t, file).Clip(clip)
	if err != nil {
		t.Fatal(err)
	}
	pose := make([]Pose, 1)
	c.Sample(seconds, pose)
	return pose[0]
}

func TestInterpolation(t *testing.T) {
	step := floatKeys(Translation, Step, []float32{1, 3}, 10, 0, 0, 20, 0, 0)
	linear := floatKeys(Translation, Linear, []float32{1, 3, 3, 4}, 10, 0, 0, 20, 0, 0, 0, 0, 0, 4, 0, 0)
	// x = t³, which a cubic reproduces from its values and slopes. The outer tangents are unused.
	cubic := floatKeys(Translation, CubicSpline, []float32{1, 3}, 99, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 99, 0, 0)
	for i, c := range []struct {
		file          []byte
		seconds, want float32
	}{
		{step, 0, 10}, {step, 2.99, 10}, {step, 3, 20},
		{linear, 0, 10}, {linear, 1.5, 12.5}, {linear, 3, 0}, {linear, 3.5, 2}, {linear, 9, 4},
		{cubic, 0, 1}, {cubic, 1.5, 3.375}, {cubic, 2, 8}, {cubic, 5, 27},
	} {
		if got := poseAt(t, c.file, 0, c.seconds).Pos.X; got != c.want {
			t.Errorf("case %d: %v at %v s, want %v", i, got, c.seconds, c.want)
		}
	}
}

func TestRotationsTurnEvenlyTheShortWay(t *testing.T) {
	for _, angle := range []float64{0, 0.01, 0.03, 3} {
		for _, sign := range []float64{1, -1} {
			sin, cos := math.Sincos(angle / 2)
			file := floatKeys(Rotation, Linear, []float32{0, 1}, 0, 0, 0, 1, 0, float32(sign*sin), 0, float32(sign*cos))
			q := poseAt(t, file, 0, 0.25).Rot
			if got := 2 * math.Atan2(float64(q.Y), float64(q.W)); !(math.Abs(got-angle/4) < 1e-5) {
				t.Errorf("a quarter of the way to %v rad is %v", angle, got)
			}
		}
	}
}

func TestAccessorLayouts(t *testing.T) {
	shorts := animated(Rotation, Step, []float32{0}, `"bufferView":1,"type":"VEC4","componentType":5122,"normalized":true,"count":1`,
		[]byte{0, 0, 0, 0x80, 0, 0, 0, 0})
	if got := poseAt(t, shorts, 0, 0).Rot; got != (geom.Quat{Y: -1}) {
		t.Errorf("normalised shorts gave %v", got)
	}
	strided := animated(Scale, Step, []float32{0, 1}, `"bufferView":1,"byteOffset":4,"type":"VEC3","componentType":5126,"count":2`,
		appendFloats(nil, 9, 1, 2, 3, 9, 4, 5, 6))
	strided = bytes.Replace(strided, []byte(`"byteOffset":8`), []byte(`"byteStride":16,"byteOffset":8`), 1)
	if got := poseAt(t, strided, 0, 1).Scale; got != (geom.Vec3{X: 4, Y: 5, Z: 6}) {
		t.Errorf("a stride gave %v", got)
	}
	sparse := animated(Translation, Linear, []float32{0, 1}, `"type":"VEC3","componentType":5126,"count":2,
		"sparse":{"count":1,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":1,"byteOffset":4}}`,
		appendFloats([]byte{1, 0, 0, 0}, 2, 4, 6))
	if got := poseAt(t, sparse, 0, 0.5).Pos; got != (geom.Vec3{X: 1, Y: 2, Z: 3}) {
		t.Errorf("a sparse accessor gave %v", got)
	}
}

func TestBadClips(t *testing.T) {
	good := string(floatKeys(Translation, Linear, []float32{0, 1}, 0, 0, 0, 1, 1, 1))
	change := func(old, new string) []byte { return []byte(strings.Replace(good, old, new, 1)) }
	for says, file := range map[string][]byte{
		"goes back in time":      floatKeys(Scale, Step, []float32{1, 0}, 0, 0, 0, 1, 1, 1),
		"accessors[1] holds NaN": floatKeys(Scale, Step, []float32{0}, 0, float32(math.NaN()), 0),
		"times need 6":           change(Linear, CubicSpline),
		`is "BEZIER"`:            change(Linear, "BEZIER"),
		"in another file":        change("data:", "keys.bin?"),
		"accessors[0] spans":     change(`"count":2`, `"count":3`),
		"accessors[0].count":     change(`"count":2`, `"count":2000000000`),
		"bufferViews[0] spans":   change(`"byteLength":8`, `"byteLength":800`),
		"target.node is 1":       change(`"node":0`, `"node":1`),
	} {
		_, err := mustRead(t, file).Clip(0)
		wantFault(t, err, says)
	}
}

func TestClipMemoryFollowsFileSize(t *testing.T) {
	for name, keys := range map[string]string{
		"sparse":  `,"sparse":{"count":1,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":1,"byteOffset":4}}`,
		"no data": "",
	} {
		f := mustRead(t, animated(Translation, Linear, []float32{0, 1},
			`"type":"VEC3","componentType":5126,"count":20000000`+keys, appendFloats([]byte{1, 0, 0, 0}, 2, 4, 6)))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := f.Clip(0)
		runtime.ReadMemStats(&after)
		if !errors.Is(err, ErrLimit) || !strings.Contains(err.Error(), "accessors[1].count is 20000000") {
			t.Errorf("%s: got %v", name, err)
		}
		if took := after.TotalAlloc - before.TotalAlloc; took > 1<<20 {
			t.Errorf("%s: a file of %d bytes took %d", name, f.size, took)
		}
	}
}

// withScale adds an animation that scales node 0 by the given amount, on top of clip base.
func withScale(f *File, binary bool, base int, by float32) ([]byte, error) {
	a := f.NewAddition(binary)
	a.Base, a.Animation.Name = base, "added"
	a.Animation.Add(Target{Node: 0, Path: Scale}, Sampler{Input: a.Data.Times([]float32{0}), Output: a.Data.Vectors([]geom.Vec3{{X: by}})})
	var out bytes.Buffer
	err := a.Write(&out)
	return out.Bytes(), err
}

func TestAdditionsSurviveEveryContainer(t *testing.T) {
	const extras = `"extras": {"z": 1.50, "a": "\u00e9", "big": 12345678901234567890123}`
	matrix := `"nodes":[{"name":"n","matrix":[1,0,0,0,0,1,0,0,0,0,1,0,7,0,0,1]}],"accessors":[],`
	embedded := bytes.Replace(floatKeys(Translation, Linear, []float32{0, 1}, 0, 0, 0, 8, 0, 0), []byte(`"nodes"`), []byte(extras+`,"nodes"`), 1)
	for start, file := range [][]byte{document(matrix + extras), embedded} {
		// Each output is the next input, which covers every pair of containers.
		for i, binary := range []bool{true, true, false, false, true} {
			var err error
			if file, err = withScale(mustRead(t, file), binary, start+i-1, float32(i)); err != nil {
				t.Fatal(err)
			}
			f := mustRead(t, file)
			if f.Binary() != binary || len(f.Warnings()) > 0 || !bytes.Contains(file, []byte(extras)) {
				t.Fatalf("round %d wrote %q", i, file)
			}
			for k := range i + 1 {
				if got := poseAt(t, file, start+k, 0.5); got.Scale.X != float32(k) || got.Pos.X != float32(4*start) {
					t.Errorf("round %d: clip %d gives %+v", i, k, got)
				}
			}
			if clips, _ := f.Clips(); clips[start+i].Channels != start+1 {
				t.Errorf("round %d: clips %+v", i, clips)
			}
			if nodes, _ := f.Nodes(); bytes.Contains(file, []byte("matrix")) || nodes[0].Rest.Pos.X != float32(7-7*start) {
				t.Errorf("round %d: the animated node is %+v", i, nodes[0])
			}
		}
	}
}

// FuzzClip samples and extends any clip that loads.
func FuzzClip(f *testing.F) {
	text := floatKeys(Rotation, Linear, []float32{0, 1}, 0, 0, 0, 1, 0, 1, 0, 0)
	f.Add(text)
	if file, err := read(document(`"nodes":[{}]`)); err == nil {
		binary, _ := withScale(file, true, -1, 2)
		f.Add(binary)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := read(data)
		if err != nil {
			return
		}
		nodes, _ := file.Nodes()
		if clips, err := file.Clips(); err != nil || len(clips) == 0 {
			return
		}
		clip, err := file.Clip(0)
		if err != nil {
			return
		}
		clip.Sample(clip.Seconds/3, make([]Pose, len(nodes)))
		if out, err := withScale(file, len(data)%2 == 0, 0, 1); err == nil {
			mustRead(t, out)
		}
	})
}
