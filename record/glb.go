package record

import (
	"encoding/binary"
	"encoding/json"
	"io"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/gltf"
)

// The JSON of a recording. glTF forbids empty arrays.
type (
	document struct {
		Asset      map[string]string `json:"asset"`
		Scene      int               `json:"scene"`
		Scenes     []node            `json:"scenes"`
		Nodes      []node            `json:"nodes,omitempty"`
		Meshes     []meshJSON        `json:"meshes,omitempty"`
		Materials  []material        `json:"materials,omitempty"`
		Animations []gltf.Animation  `json:"animations,omitempty"`
		Accessors  []gltf.Accessor   `json:"accessors,omitempty"`
		Views      []gltf.View       `json:"bufferViews,omitempty"`
		Buffers    []map[string]int  `json:"buffers,omitempty"`
	}
	// A node is also a scene, which has only a name and roots.
	node struct {
		Name     string    `json:"name"`
		Roots    []int     `json:"nodes,omitempty"`
		Children []int     `json:"children,omitempty"`
		Mesh     *int      `json:"mesh,omitempty"`
		Pos      []float32 `json:"translation,omitempty"`
		Rot      []float32 `json:"rotation,omitempty"`
		Scale    []float32 `json:"scale,omitempty"`
	}
)

// An encoder turns actors into nodes and channels.
type encoder struct {
	data      gltf.Data
	animation gltf.Animation
	seconds   []float32      // of each frame
	times     map[string]int // accessors, by their frames, which most tracks share
	end       int32          // the last frame
}

// WriteGLB writes the recording as a binary glTF with one animation. The recording may go on afterwards.
func (r *Recorder) WriteGLB(w io.Writer) error {
	e := encoder{data: r.looks.data, animation: gltf.Animation{Name: r.scene.Title}, seconds: r.seconds, times: map[string]int{}, end: int32(len(r.seconds) - 1)}
	doc := document{
		Asset:  map[string]string{"version": "2.0", "generator": "Slate"},
		Scenes: []node{{Name: r.scene.Title}}, Meshes: r.looks.meshes, Materials: r.looks.materials,
	}
	for i := range r.actors {
		doc.Nodes = append(doc.Nodes, e.node(i, r.actors[i]))
	}
	for i, a := range r.actors {
		if a.parent < 0 {
			doc.Scenes[0].Roots = append(doc.Scenes[0].Roots, i)
		} else {
			doc.Nodes[a.parent].Children = append(doc.Nodes[a.parent].Children, i)
		}
	}
	if len(e.animation.Channels) > 0 {
		doc.Animations = []gltf.Animation{e.animation}
	}
	if e.data.Size() > 0 {
		doc.Accessors, doc.Views, doc.Buffers = e.data.Accessors, e.data.Views, []map[string]int{{"byteLength": e.data.Size()}}
	}
	text, err := json.Marshal(doc)
	if err != nil {
		return err
	}
	return gltf.WriteGLB(w, text, &e.data)
}

// node returns an actor as it is at frame 0, and adds the channels that move it.
func (e *encoder) node(index int, a actor) node {
	n := node{Name: a.name, Mesh: a.mesh}
	p, q := a.pos.values[0], a.rot.values[0].Normalize()
	n.Pos, n.Rot = []float32{p.X, p.Y, p.Z}, []float32{q.X, q.Y, q.Z, q.W}
	for i, x := range n.Rot {
		n.Rot[i] = min(max(x, -1), 1) // glTF allows no rounding beyond
	}

	// The clip ends with its last key, so one track must reach the end even if all is still by then.
	if last := len(a.pos.frames) - 1; index == 0 && a.pos.frames[last] < e.end {
		a.pos.frames, a.pos.values = append(a.pos.frames, e.end), append(a.pos.values, a.pos.values[last])
	}
	if len(a.pos.frames) > 1 {
		e.animation.Add(gltf.Target{Node: index, Path: gltf.Translation},
			gltf.Sampler{Input: e.timesOf(a.pos.frames), Output: e.data.Vectors(a.pos.values)})
	}
	if len(a.rot.frames) > 1 {
		e.animation.Add(gltf.Target{Node: index, Path: gltf.Rotation},
			gltf.Sampler{Input: e.timesOf(a.rot.frames), Output: e.data.Rotations(a.rot.values)})
	}
	if born := a.pos.frames[0]; a.parent < 0 && (born > 0 || a.pos.last < e.end) {
		e.addLife(index, born, a.pos.last)
		if born > 0 {
			n.Scale = []float32{0, 0, 0}
		}
	}
	return n
}

// addLife shows a node only from its first frame to its last.
func (e *encoder) addLife(index int, first, last int32) {
	frames, scales := []int32{first}, []geom.Vec3{{X: 1, Y: 1, Z: 1}}
	if first > 0 {
		frames, scales = []int32{0, first}, []geom.Vec3{{}, scales[0]}
	}
	if last < e.end {
		frames, scales = append(frames, last+1), append(scales, geom.Vec3{})
	}
	e.animation.Add(gltf.Target{Node: index, Path: gltf.Scale},
		gltf.Sampler{Input: e.timesOf(frames), Output: e.data.Vectors(scales), Interpolation: gltf.Step})
}

func (e *encoder) timesOf(frames []int32) int {
	key := make([]byte, 0, 4*len(frames))
	for _, frame := range frames {
		key = binary.LittleEndian.AppendUint32(key, uint32(frame))
	}
	accessor, ok := e.times[string(key)]
	if !ok {
		seconds := make([]float32, len(frames))
		for i, frame := range frames {
			seconds[i] = e.seconds[frame]
		}
		accessor = e.data.Times(seconds)
		e.times[string(key)] = accessor
	}
	return accessor
}
