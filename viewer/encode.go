package viewer

import (
	"encoding/binary"
	"encoding/json"
	"io"
	"math"
	"strconv"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/draw"
	"github.com/slate/slate/physics"
)

// A frame is sent as six sections. Each is its length in 4-byte words, and then those, little-endian:
//
//	shapes    for each: number, points, triangles; then x y z of each point, and three indices of each triangle
//	header    JSON, padded with spaces
//	arrivals  the numbers of new objects, which lose any parts that they had
//	parts     object, shape, colour, flags; then position, 0, rotation or, of shape 0, each end and its radius
//	poses     object; position, state, rotation
//	lines     from, kind, to, kind
//
// The page and the module are always of one build, so the format has no version.
type frame struct {
	header   header
	arrivals []arrival
	changed  []uint32
	lines    []physics.Line
	out      words
}

// maxLines bounds the contacts and joints that a frame shows.
const maxLines = 200_000

// The flags of a part.
const (
	flagDynamic = 1 << iota
	flagSensor
	flagBone
	flagCharacter
	flagWheel
)

type header struct {
	Session string `json:"session"`
	Frame   int    `json:"frame"`
	Fresh   bool   `json:"fresh"`   // the page is to forget all that it has
	Held    bool   `json:"held"`    // as it asked, the frame has no changes and no counts
	Loading bool   `json:"loading"` // more objects are to come

	Title   string   `json:"title"`
	Scenes  []string `json:"scenes"`
	Control bool     `json:"control"`
	Paused  bool     `json:"paused"`
	Step    int      `json:"step"`

	Bodies     int        `json:"bodies"`
	Awake      int        `json:"awake"`
	Touching   int        `json:"touching"`
	Joints     int        `json:"joints"`
	Characters int        `json:"characters"`
	Stages     []stage    `json:"stages"`
	Selection  *selection `json:"selection"`
	Dropped    []uint32   `json:"dropped"` // shapes that nothing has any more
}

type stage struct {
	Name string  `json:"name"`
	Ms   float64 `json:"ms"`
}

type selection struct {
	Object   uint32    `json:"object"`
	Name     string    `json:"name"`
	Kind     string    `json:"kind"`
	Asleep   bool      `json:"asleep"`
	Mass     float32   `json:"mass"`
	Vel      geom.Vec3 `json:"vel"`
	AngVel   geom.Vec3 `json:"angVel"`
	UserData string    `json:"userData"` // which JavaScript's numbers cannot hold
}

func describe(object uint32, s *physics.BodyState, mass float32) *selection {
	kinds := [...]string{physics.Dynamic: "dynamic", physics.Static: "static", physics.Kinematic: "kinematic"}
	return &selection{
		Object: object, Kind: kinds[s.Kind], Asleep: s.Asleep, Mass: mass, Vel: s.Vel, AngVel: s.AngVel, UserData: strconv.FormatUint(s.UserData, 10),
	}
}

type words []byte

func (w *words) ints(values ...uint32) {
	for _, x := range values {
		*w = binary.LittleEndian.AppendUint32(*w, x)
	}
}

func (w *words) floats(v geom.Vec3, last float32) {
	w.ints(math.Float32bits(v.X), math.Float32bits(v.Y), math.Float32bits(v.Z), math.Float32bits(last))
}

func (w *words) pose(t geom.Transform, between float32) {
	w.floats(t.Pos, between)
	w.floats(geom.Vec3{X: t.Rot.X, Y: t.Rot.Y, Z: t.Rot.Z}, t.Rot.W)
}

// section appends what fill writes, after its length.
func (w *words) section(fill func()) {
	w.ints(0)
	start := len(*w)
	fill()
	binary.LittleEndian.PutUint32((*w)[start-4:], uint32(len(*w)-start)/4)
}

// encode writes the frame that was captured. If that fails, the page's next request shows it.
func (s *session) encode(to io.Writer) {
	s.frames++
	s.header.Frame = s.frames
	w := &s.out
	*w = (*w)[:0]
	w.section(func() { s.shapes.send(w, s.arrivals) })
	s.header.Dropped = s.shapes.release(s.changed, s.objects) // after that, so as to keep what the arrivals use
	w.section(func() {
		text, _ := json.Marshal(&s.header) // a world's states are finite
		*w = append(append(*w, text...), "   "[:-len(text)&3]...)
	})
	w.section(func() {
		for _, a := range s.arrivals {
			w.ints(a.number)
		}
	})
	w.section(s.encodeParts)
	w.section(func() {
		for _, n := range s.changed {
			w.ints(n)
			w.pose(s.objects[n].pose, float32(s.objects[n].state))
		}
	})
	w.section(func() {
		for _, line := range s.lines[:min(len(s.lines), maxLines)] {
			w.floats(line.From, float32(line.Kind-physics.LineContact))
			w.floats(line.To, float32(line.Kind-physics.LineContact))
		}
	})
	clear(s.arrivals)
	to.Write(*w)
}

func (s *session) encodeParts() {
	w := &s.out
	for _, a := range s.arrivals {
		for _, look := range a.looks {
			flags := a.flags
			if look.Sensor {
				flags |= flagSensor
			}
			shape := s.shapes.sent[look.Shape]
			for _, mesh := range shape.meshes {
				w.ints(a.number, mesh.number, look.Color, flags)
				w.pose(look.Pose, 0)
			}
			if shape.radius > 0 {
				w.ints(a.number, 0, look.Color, flags)
				w.floats(look.Pose.Apply(shape.ends[0]), shape.radius)
				w.floats(look.Pose.Apply(shape.ends[1]), shape.radius)
			}
		}
		for _, rod := range a.rods {
			w.ints(a.number, 0, [...]uint32{draw.PlainBone: draw.BoneColor, draw.SpringBone: a.color, draw.Collider: draw.ColliderColor}[rod.Kind], flagBone)
			w.floats(rod.A, rod.RadiusA)
			w.floats(rod.B, rod.RadiusB)
		}
	}
}
