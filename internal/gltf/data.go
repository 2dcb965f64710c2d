package gltf

import (
	"encoding/binary"
	"math"

	"github.com/slate/slate/geom"
)

// Data collects new accessors, with their buffer views and bytes. The zero
// value starts a new file; File.NewAddition continues one.
type Data struct {
	Accessors []Accessor
	Views     []View

	firstAccessor, firstView, buffer int
	start                            int // offset of the first view in its buffer
	size                             int
	blocks                           [][]byte // one for each view
}

// An Accessor is the JSON of a typed array.
type Accessor struct {
	View          int       `json:"bufferView"`
	ComponentType int       `json:"componentType"`
	Count         int       `json:"count"`
	Type          string    `json:"type"`
	Min           []float32 `json:"min,omitempty"`
	Max           []float32 `json:"max,omitempty"`
}

// A View is the JSON of a range of a buffer.
type View struct {
	Buffer int `json:"buffer"`
	Offset int `json:"byteOffset"`
	Length int `json:"byteLength"`
	Target int `json:"target,omitempty"`
}

// What a renderer binds a view to.
const (
	targetVertices = 34962
	targetIndices  = 34963
)

// Size returns the bytes collected so far.
func (d *Data) Size() int { return d.size }

// add takes a block whose length is a multiple of 4, and returns its accessor's index.
func (d *Data) add(block []byte, target int, a Accessor) int {
	a.View = d.firstView + len(d.Views)
	d.Accessors = append(d.Accessors, a)
	d.Views = append(d.Views, View{Buffer: d.buffer, Offset: d.start + d.size, Length: len(block), Target: target})
	d.blocks = append(d.blocks, block)
	d.size += len(block)
	return d.firstAccessor + len(d.Accessors) - 1
}

func appendFloats(block []byte, values ...float32) []byte {
	for _, x := range values {
		block = binary.LittleEndian.AppendUint32(block, math.Float32bits(x))
	}
	return block
}

func packVectors(vectors []geom.Vec3) ([]byte, Accessor) {
	block := make([]byte, 0, 12*len(vectors))
	for _, v := range vectors {
		block = appendFloats(block, v.X, v.Y, v.Z)
	}
	return block, Accessor{ComponentType: typeFloat32, Count: len(vectors), Type: accessorTypes[3]}
}

// Times adds the ascending times of a sampler's keys.
func (d *Data) Times(seconds []float32) int {
	return d.add(appendFloats(make([]byte, 0, 4*len(seconds)), seconds...), 0, Accessor{
		ComponentType: typeFloat32, Count: len(seconds), Type: accessorTypes[1],
		Min: []float32{seconds[0]}, Max: []float32{seconds[len(seconds)-1]},
	})
}

// Vectors adds the keys of a translation or scale.
func (d *Data) Vectors(keys []geom.Vec3) int {
	block, a := packVectors(keys)
	return d.add(block, 0, a)
}

// Rotations adds the keys of a rotation. Each is normalised and given the sign
// nearest the one before, because some importers blend component by component.
func (d *Data) Rotations(keys []geom.Quat) int {
	block := make([]byte, 0, 16*len(keys))
	var last geom.Quat
	for _, q := range keys {
		if q.Dot(last) < 0 {
			q = geom.Quat{X: -q.X, Y: -q.Y, Z: -q.Z, W: -q.W}
		}
		last, _ = unitQuat(float64(q.X), float64(q.Y), float64(q.Z), float64(q.W))
		block = appendFloats(block, last.X, last.Y, last.Z, last.W)
	}
	return d.add(block, 0, Accessor{ComponentType: typeFloat32, Count: len(keys), Type: accessorTypes[4]})
}

// Vertices adds a mesh's positions or normals.
func (d *Data) Vertices(vectors []geom.Vec3) int {
	block, a := packVectors(vectors)
	lo, hi := vectors[0], vectors[0]
	for _, v := range vectors {
		lo, hi = lo.Min(v), hi.Max(v)
	}
	a.Min, a.Max = []float32{lo.X, lo.Y, lo.Z}, []float32{hi.X, hi.Y, hi.Z}
	return d.add(block, targetVertices, a)
}

// Triangles adds a mesh's indices.
func (d *Data) Triangles(triangles [][3]uint32) int {
	block := make([]byte, 0, 12*len(triangles))
	for _, triangle := range triangles {
		for _, index := range triangle {
			block = binary.LittleEndian.AppendUint32(block, index)
		}
	}
	return d.add(block, targetIndices, Accessor{ComponentType: typeUint32, Count: 3 * len(triangles), Type: accessorTypes[1]})
}

// An Animation is the JSON of a clip being written.
type Animation struct {
	Name     string    `json:"name"`
	Channels []Channel `json:"channels"`
	Samplers []Sampler `json:"samplers"`
}

// A Channel connects a sampler to one property of a node.
type Channel struct {
	Sampler int    `json:"sampler"`
	Target  Target `json:"target"`
}

// A Target is a node and one of Translation, Rotation and Scale.
type Target struct {
	Node int    `json:"node"`
	Path string `json:"path"`
}

// A Sampler pairs the accessors of times and values.
type Sampler struct {
	Input         int    `json:"input"`
	Output        int    `json:"output"`
	Interpolation string `json:"interpolation,omitempty"` // Linear if empty
}

// Add appends a channel and its sampler.
func (a *Animation) Add(target Target, s Sampler) {
	a.Channels = append(a.Channels, Channel{Sampler: len(a.Samplers), Target: target})
	a.Samplers = append(a.Samplers, s)
}
