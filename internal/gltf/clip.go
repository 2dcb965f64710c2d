package gltf

import (
	"math"
	"sort"
	"strconv"
	"strings"

	"github.com/slate/slate/geom"
)

// The properties of a node that a channel can animate.
const (
	Translation = "translation"
	Rotation    = "rotation"
	Scale       = "scale"
)

// The ways to get from one key to the next.
const (
	Step        = "STEP"
	Linear      = "LINEAR"
	CubicSpline = "CUBICSPLINE"
)

// ClipInfo describes an animation from the JSON alone.
type ClipInfo struct {
	Name     string
	Seconds  float32 // as the accessors' bounds give it
	Channels int
}

// Clips lists the file's animations.
func (f *File) Clips() ([]ClipInfo, error) {
	accessors := f.Root().Field("accessors").List()
	var clips []ClipInfo
	for _, v := range f.Root().Field("animations").Items() {
		info := ClipInfo{Name: v.Field("name").Text(), Channels: v.Field("channels").Len()}
		for _, sampler := range v.Field("samplers").Items() {
			if i, ok := sampler.Field("input").Index(len(accessors), "accessors"); ok {
				var last [1]float32
				accessors[i].Field("max").Floats(last[:])
				info.Seconds = max(info.Seconds, last[0])
			}
		}
		clips = append(clips, info)
	}
	return clips, f.err
}

// A Clip is the part of an animation that moves nodes.
type Clip struct {
	Name    string
	Seconds float32 // the time of the last key of any channel
	Tracks  []Track
}

// A Track is the keys of one property of a node. It holds its first value before its first key, and its last after its last.
type Track struct {
	Node int
	Path string

	interpolation string
	width         int
	times, values []float32 // a cubic key has three values: in-tangent, value, out-tangent
}

// Clip loads one of the animations that Clips lists.
func (f *File) Clip(index int) (*Clip, error) {
	r := newClipReader(f)
	defer r.close()
	if clip := r.read(f.Root().Field("animations").item(index)); f.err == nil {
		return clip, nil
	}
	return nil, f.err
}

// AllClips loads every animation. Together they may hold as many numbers as one.
func (f *File) AllClips() (clips []*Clip, err error) {
	r := newClipReader(f)
	defer r.close()
	for _, animation := range f.Root().Field("animations").Items() {
		clips = append(clips, r.read(animation))
	}
	if f.err != nil {
		return nil, f.err
	}
	return clips, nil
}

type clipReader struct {
	*accessorReader
	nodes   int
	ordered map[int]bool // by accessor, since channels share their times
}

func newClipReader(f *File) *clipReader {
	return &clipReader{newAccessorReader(f), f.Root().Field("nodes").Len(), map[int]bool{}}
}

func (r *clipReader) read(animation Value) *Clip {
	samplers := animation.Field("samplers").List()
	clip := &Clip{Name: animation.Field("name").Text()}
	for _, channel := range animation.Field("channels").Items() {
		s, ok := channel.Field("sampler").Index(len(samplers), "samplers")
		if !ok {
			break
		}
		input := samplers[s].Field("input")
		times := r.floats(input, 1)
		if times == nil {
			break
		}
		if !r.ordered[input.Int(0)] {
			r.ordered[input.Int(0)] = true
			checkTimes(input, times)
		}
		clip.Seconds = max(clip.Seconds, times[len(times)-1])
		if target, ok := readTarget(channel.Field("target"), r.nodes); ok {
			t := Track{Node: target.Node, Path: target.Path, width: pathWidths[target.Path], times: times}
			t.readValues(samplers[s], r.accessorReader)
			clip.Tracks = append(clip.Tracks, t)
		}
	}
	return clip
}

var pathWidths = map[string]int{Translation: 3, Rotation: 4, Scale: 3}

// AnimationPointer is the extension by which a channel names its target with a JSON pointer.
const AnimationPointer = "KHR_animation_pointer"

// readTarget returns the property that a channel animates, unless that does not move a node, as morph weights do not.
func readTarget(v Value, nodes int) (t Target, ok bool) {
	path := v.Field("path")
	if t.Path = path.Text(); t.Path == "pointer" {
		return readPointer(v.Extension(AnimationPointer).Field("pointer"), nodes)
	}
	switch {
	case t.Path == "weights" || !v.Field("node").Exists():
		return t, false
	case pathWidths[t.Path] == 0:
		path.Warnf("is %q, which is not a property of a node; the channel is not played", t.Path)
		return t, false
	}
	t.Node, ok = v.Field("node").Index(nodes, "nodes")
	return t, ok
}

func readPointer(pointer Value, nodes int) (t Target, ok bool) {
	if !strings.HasPrefix(pointer.Text(), "/") {
		pointer.Failf("is %q, not a JSON pointer", pointer.Text())
	}
	rest, onNode := strings.CutPrefix(pointer.Text(), "/nodes/")
	number, path, _ := strings.Cut(rest, "/")
	if !onNode || path == "weights" || strings.HasPrefix(path, "weights/") {
		return t, false
	}
	node, err := strconv.Atoi(number)
	switch {
	case err != nil || node < 0 || node >= nodes:
		pointer.Failf("is %q, out of range for %d nodes", pointer.Text(), nodes)
	case pathWidths[path] == 0:
		pointer.Warnf("is %q, not a translation, rotation or scale; the channel is not played", pointer.Text())
	default:
		return Target{node, path}, true
	}
	return t, false
}

// checkTimes allows equal neighbours, which exporters write for a cut.
func checkTimes(input Value, times []float32) {
	for i := 1; i < len(times); i++ {
		if times[i] < times[i-1] {
			input.Failf("goes back in time at key %d, from %v to %v", i, times[i-1], times[i])
			return
		}
	}
}

func (t *Track) readValues(sampler Value, reader *accessorReader) {
	want := len(t.times)
	switch t.interpolation = sampler.Field("interpolation").Text(); t.interpolation {
	case "":
		t.interpolation = Linear
	case Step, Linear:
	case CubicSpline:
		want *= 3
	default:
		sampler.Field("interpolation").Failf("is %q, not %s, %s or %s", t.interpolation, Step, Linear, CubicSpline)
	}
	t.values = reader.floats(sampler.Field("output"), t.width)
	if len(t.values) != want*t.width {
		sampler.Field("output").Failf("has %d values, where its times need %d", len(t.values)/t.width, want)
	}
}

// Sample overwrites, in a pose of all the file's nodes, what the clip animates.
func (c *Clip) Sample(seconds float32, pose []Pose) {
	for i := range c.Tracks {
		switch t := &c.Tracks[i]; t.Path {
		case Translation:
			pose[t.Node].Pos = t.Vec3(seconds)
		case Rotation:
			pose[t.Node].Rot = t.Quat(seconds)
		case Scale:
			pose[t.Node].Scale = t.Vec3(seconds)
		}
	}
}

// Vec3 returns the value of a translation or a scale.
func (t *Track) Vec3(seconds float32) geom.Vec3 {
	v := t.sample(seconds)
	return geom.Vec3{X: float32(v.x), Y: float32(v.y), Z: float32(v.z)}
}

// Quat returns the value of a rotation, at unit length.
func (t *Track) Quat(seconds float32) geom.Quat { return t.sample(seconds).unit() }

// Slerp turns from one unit rotation (u = 0) to another (u = 1) at an even rate, the short way.
func Slerp(a, b geom.Quat, u float32) geom.Quat {
	widen := func(q geom.Quat) vec4 { return vec4{float64(q.X), float64(q.Y), float64(q.Z), float64(q.W)} }
	return slerp(widen(a), widen(b), float64(u)).unit()
}

// A vec4 is a key's value, in a precision in which no sum of keys overflows.
type vec4 struct{ x, y, z, w float64 }

func (v vec4) unit() geom.Quat {
	q, _ := unitQuat(v.x, v.y, v.z, v.w)
	return q
}

// The three values of a cubic key.
const (
	inTangent = iota
	keyValue
	outTangent
)

func (t *Track) at(key, part int) vec4 {
	if t.interpolation == CubicSpline {
		key = 3*key + part
	}
	value := t.values[key*t.width:][:t.width]
	return vec4{float64(value[0]), float64(value[1]), float64(value[2]), float64(value[t.width-1])}
}

func (t *Track) sample(seconds float32) vec4 {
	next := sort.Search(len(t.times), func(i int) bool { return t.times[i] > seconds })
	last := max(next-1, 0)
	if next == 0 || next == len(t.times) || t.interpolation == Step {
		return t.at(last, keyValue)
	}
	span := float64(t.times[next]) - float64(t.times[last])
	u := (float64(seconds) - float64(t.times[last])) / span
	a, b := t.at(last, keyValue), t.at(next, keyValue)
	switch {
	case t.interpolation == CubicSpline: // Hermite, with tangents per second
		toB := u * u * (3 - float64(2*u))
		slopes := mix(t.at(last, outTangent), u*(1-u)*(1-u), t.at(next, inTangent), u*u*(u-1))
		return mix(mix(a, 1-float64(toB), b, toB), 1, slopes, span)
	case t.width == 4:
		return slerp(a, b, u)
	}
	return mix(a, 1-u, b, u)
}

func mix(a vec4, wa float64, b vec4, wb float64) vec4 {
	return vec4{
		float64(a.x*wa) + float64(b.x*wb), float64(a.y*wa) + float64(b.y*wb),
		float64(a.z*wa) + float64(b.z*wb), float64(a.w*wa) + float64(b.w*wb),
	}
}

// slerp turns from a towards b the short way. The result is not normalised.
func slerp(a, b vec4, u float64) vec4 {
	cos := float64(a.x*b.x) + float64(a.y*b.y) + float64(a.z*b.z) + float64(a.w*b.w)
	wa, wb := 1-u, u
	if sinSq := 1 - float64(cos*cos); sinSq > 1e-4 { // under about half a degree, a straight line is as good
		angle := float64(geom.Atan2(float32(math.Sqrt(sinSq)), float32(math.Abs(cos))))
		sinA, _ := geom.SinCos(float32(wa * angle))
		sinB, _ := geom.SinCos(float32(wb * angle))
		wa, wb = float64(sinA), float64(sinB)
	}
	if cos < 0 {
		wb = -wb
	}
	return mix(a, wa, b, wb)
}
