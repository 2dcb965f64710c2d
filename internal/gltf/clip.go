package gltf

import (
	"math"
	"sort"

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
	Seconds float32 // the time of the last key of any channel
	tracks  []track
}

type track struct {
	node                int
	path, interpolation string
	width               int
	times, values       []float32 // a cubic key has three values: in-tangent, value, out-tangent
}

// Clip loads one of the animations that Clips lists.
func (f *File) Clip(index int) (*Clip, error) {
	animation := f.Root().Field("animations").item(index)
	nodes := f.Root().Field("nodes").Len()
	samplers := animation.Field("samplers").List()
	reader := newAccessorReader(f)
	ordered := map[int]bool{} // by accessor, since channels share their times
	clip := &Clip{}
	for _, channel := range animation.Field("channels").Items() {
		s, ok := channel.Field("sampler").Index(len(samplers), "samplers")
		if !ok {
			break
		}
		input, target := samplers[s].Field("input"), channel.Field("target")
		t := track{path: target.Field("path").Text(), times: reader.floats(input, 1)}
		if t.times == nil {
			break
		}
		if !ordered[input.Int(0)] {
			ordered[input.Int(0)] = true
			checkTimes(input, t.times)
		}
		clip.Seconds = max(clip.Seconds, t.times[len(t.times)-1])
		t.width = map[string]int{Translation: 3, Rotation: 4, Scale: 3}[t.path]
		if t.width == 0 || !target.Field("node").Exists() {
			continue // morph weights, or an extension's target
		}
		t.node, _ = target.Field("node").Index(nodes, "nodes")
		t.readValues(samplers[s], reader)
		clip.tracks = append(clip.tracks, t)
	}
	if f.err != nil {
		return nil, f.err
	}
	return clip, nil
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

func (t *track) readValues(sampler Value, reader *accessorReader) {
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
// A channel holds its first value before its first key, and its last after its last.
func (c *Clip) Sample(seconds float32, pose []Pose) {
	for i := range c.tracks {
		t := &c.tracks[i]
		x := t.sample(seconds)
		v := geom.Vec3{X: float32(x[0]), Y: float32(x[1]), Z: float32(x[2])}
		switch t.path {
		case Translation:
			pose[t.node].Pos = v
		case Rotation:
			pose[t.node].Rot, _ = unitQuat(x[0], x[1], x[2], x[3])
		case Scale:
			pose[t.node].Scale = v
		}
	}
}

// The three values of a cubic key.
const (
	inTangent = iota
	keyValue
	outTangent
)

func (t *track) at(key, part int) (x [4]float64) {
	if t.interpolation == CubicSpline {
		key = 3*key + part
	}
	for i, value := range t.values[key*t.width:][:t.width] {
		x[i] = float64(value)
	}
	return x
}

func (t *track) sample(seconds float32) [4]float64 {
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
	case t.path == Rotation:
		return slerp(a, b, u)
	}
	return mix(a, 1-u, b, u)
}

func mix(a [4]float64, wa float64, b [4]float64, wb float64) (x [4]float64) {
	for i := range x {
		x[i] = float64(a[i]*wa) + float64(b[i]*wb)
	}
	return x
}

// slerp turns from a towards b the short way. The result is not normalised.
func slerp(a, b [4]float64, u float64) [4]float64 {
	var cos float64
	for i := range a {
		cos += float64(a[i] * b[i])
	}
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
