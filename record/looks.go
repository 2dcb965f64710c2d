package record

import (
	"fmt"
	"math"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/internal/draw"
	"github.com/slate/slate/internal/gltf"
)

// The JSON of meshes and materials.
type (
	meshJSON struct {
		Primitives []primitive `json:"primitives"`
	}
	primitive struct {
		Attributes attributes `json:"attributes"`
		Indices    int        `json:"indices"`
		Material   int        `json:"material"`
	}
	attributes struct {
		Position int  `json:"POSITION"`
		Normal   *int `json:"NORMAL,omitempty"`
	}
	material struct {
		Name      string  `json:"name"`
		Surface   surface `json:"pbrMetallicRoughness"`
		AlphaMode string  `json:"alphaMode,omitempty"`
	}
	surface struct {
		Color     [4]float32 `json:"baseColorFactor"`
		Metallic  float32    `json:"metallicFactor"`
		Roughness float32    `json:"roughnessFactor"`
	}
)

// looks makes the meshes and materials of a recording, each once.
type looks struct {
	data      gltf.Data
	meshes    []meshJSON
	materials []material

	byColor    map[uint32]int
	byGeometry map[draw.Look]*primitive // without a colour or a material
	byParts    map[string]int           // meshes, by their primitives' accessors and materials
	byRig      map[*bones.Rig][]limb
}

func newLooks() looks {
	return looks{
		byColor: map[uint32]int{}, byGeometry: map[draw.Look]*primitive{},
		byParts: map[string]int{}, byRig: map[*bones.Rig][]limb{},
	}
}

// paint returns p in the given colour.
func (l *looks) paint(p primitive, color uint32) primitive {
	index, ok := l.byColor[color]
	if !ok {
		linear := func(shift int) float32 { return float32(math.Pow(float64(color>>shift&0xff)/0xff, 2.2)) }
		opacity := float32(0xff-color>>24) / 0xff
		m := material{
			Name:    fmt.Sprintf("#%06x", color&0xffffff),
			Surface: surface{Color: [4]float32{linear(16), linear(8), linear(0), opacity}, Roughness: 0.8},
		}
		if opacity < 1 {
			m.AlphaMode = "BLEND"
		}
		index, l.materials = len(l.materials), append(l.materials, m)
		l.byColor[color] = index
	}
	p.Material = index
	return p
}

func (l *looks) primitive(m *mesh) primitive {
	p := primitive{Attributes: attributes{Position: l.data.Vertices(m.vertices)}, Indices: l.data.Triangles(m.triangles)}
	if m.normals != nil {
		p.Attributes.Normal = new(l.data.Vertices(m.normals))
	}
	return p
}

// mesh returns the index of the mesh of these primitives, or nil for none.
func (l *looks) mesh(primitives []primitive) *int {
	if len(primitives) == 0 {
		return nil
	}
	var key []byte
	for _, p := range primitives {
		key = fmt.Appendln(key, p.Indices, p.Material)
	}
	index, ok := l.byParts[string(key)]
	if !ok {
		index, l.meshes = len(l.meshes), append(l.meshes, meshJSON{primitives})
		l.byParts[string(key)] = index
	}
	return &index
}

// body returns the mesh of a body's parts.
func (l *looks) body(parts []draw.Look) *int {
	var primitives []primitive
	for _, part := range parts {
		key := draw.Look{Shape: part.Shape, Pose: part.Pose}
		p, known := l.byGeometry[key]
		if !known {
			if m := meshOf(&part); len(m.triangles) > 0 {
				p = new(l.primitive(&m))
			}
			l.byGeometry[key] = p
		}
		if p != nil {
			primitives = append(primitives, l.paint(*p, part.Color))
		}
	}
	return l.mesh(primitives)
}

func meshOf(part *draw.Look) (m mesh) {
	g := part.Shape.Geometry()
	for i, p := range g.Points {
		g.Points[i] = part.Pose.Apply(p)
	}
	if g.Triangles == nil && g.Points != nil {
		m.addCapsule(g.Points[0], g.Points[len(g.Points)-1], g.Radius, g.Radius)
		return m
	}
	return mesh{vertices: g.Points, triangles: g.Triangles}
}
