package record

import (
	"cmp"
	"fmt"
	"math"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/internal/gltf"
	"github.com/slate/slate/internal/tools/scenes"
	"github.com/slate/slate/physics"
)

// Colours are 0xTTRRGGBB in sRGB, where TT is transparency.
const (
	staticColor   = 0x9aa5b1
	boneColor     = 0xe8e2d4
	colliderColor = 0xa0_6fb7e8
)

// palette tells neighbours apart where the scene gives no colours.
var palette = [...]uint32{0xe07a5f, 0xf2cc8f, 0x81b29a, 0x5b8fb9, 0xb07bac, 0xe9a23b, 0x4f9d9d}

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
	byGeometry map[*scenes.Geometry]primitive // without its material
	byParts    map[string]int                 // meshes, by their primitives' accessors and materials
	byRig      map[*bones.Rig][]limb
}

func newLooks() looks {
	return looks{
		byColor: map[uint32]int{}, byGeometry: map[*scenes.Geometry]primitive{},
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

// body returns the mesh of a scene's i-th body.
func (l *looks) body(b *scenes.Body, i int) *int {
	color := palette[i%len(palette)]
	if b.Kind != physics.Dynamic {
		color = staticColor
	}
	parts := b.Looks
	if parts == nil {
		parts = b.Parts
	}
	var primitives []primitive
	for _, g := range parts {
		p, ok := l.byGeometry[g]
		if !ok {
			m := mesh{vertices: g.Vertices, triangles: g.Triangles}
			if g.Kind == scenes.Sphere || g.Kind == scenes.Capsule {
				m.addCapsule(g.A, g.B, g.Radius, g.Radius)
			}
			p = l.primitive(&m)
			l.byGeometry[g] = p
		}
		primitives = append(primitives, l.paint(p, cmp.Or(g.Color, color)))
	}
	return l.mesh(primitives)
}
