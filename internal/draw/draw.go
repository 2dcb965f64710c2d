// Package draw holds what recordings and the viewer agree on: colours, and how a rig looks.
package draw

import (
	"cmp"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// Colours are 0xTTRRGGBB in sRGB, where TT is transparency.
const (
	staticColor   = 0x9aa5b1
	sensorColor   = 0xc0_f5d547
	waterColor    = 0x90_3f8fd2
	BoneColor     = 0xe8e2d4
	ColliderColor = 0xa0_6fb7e8
)

var palette = [...]uint32{0xe07a5f, 0xf2cc8f, 0x81b29a, 0x5b8fb9, 0xb07bac, 0xe9a23b, 0x4f9d9d}

// Color returns the colour of the n-th thing, which tells it from its neighbours.
func Color(n int) uint32 { return palette[n%len(palette)] }

// A Look is one part of a body as it is drawn.
type Look struct {
	Shape  *physics.Shape
	Pose   geom.Transform
	Color  uint32
	Sensor bool
}

// Role is what a body is to those who look at it.
type Role uint8

// The roles.
const (
	Scenery Role = iota
	Dynamic
	Character
)

// Body returns how the n-th body is drawn: as custom says, if that is not nil, and otherwise as it is. A disabled one has no looks.
func Body(world *physics.World, body physics.Body, n int, custom func(physics.Body) ([]physics.Part, []uint32)) ([]Look, Role, error) {
	var parts []physics.Part
	var colors []uint32
	if custom != nil {
		parts, colors = custom(body)
	}
	state, err := world.State(body)
	if parts == nil && err == nil {
		parts, err = world.Parts(body, nil)
	}
	if state.Disabled {
		parts = nil
	}
	role := Scenery
	if character, _ := world.CharacterOf(body); character != (physics.Character{}) {
		role = Character
	} else if state.Kind == physics.Dynamic {
		role = Dynamic
	}
	looks := make([]Look, len(parts))
	for i, p := range parts {
		color := Color(n)
		if p.Water != nil {
			color = waterColor
		} else if p.Sensor {
			color = sensorColor
		} else if role == Scenery {
			color = staticColor
		}
		if i < len(colors) {
			color = cmp.Or(colors[i], color)
		}
		looks[i] = Look{p.Shape, geom.Transform{Pos: p.Pos, Rot: p.Rot.Normalize()}, color, p.Sensor}
	}
	return looks, role, err
}

// The kinds of thing drawn on a character.
const (
	PlainBone = iota
	SpringBone
	Collider
	Kinds
)

// A Rod is a ball at each end and the cone between them, in the frame of a node.
type Rod struct {
	Node, Kind       int
	A, B             geom.Vec3
	RadiusA, RadiusB float32
}

// Rig returns the bones from each node to its children, and the colliders, for a character with these world transforms.
func Rig(rig *bones.Rig, def *bones.RigDef, world []geom.Transform) (rods []Rod) {
	const plainWidth, springWidth = 0.02, 0.12 // radii, as shares of a bone's length
	radius := make([]float32, len(def.Nodes))  // that a joint's tail collides with
	for _, spring := range def.Springs {
		for _, joint := range spring.Joints {
			radius[joint.Node] = joint.Params.Radius
		}
	}
	for i, n := range def.Nodes {
		if n.Parent < 0 {
			continue
		}
		tail := world[n.Parent].Unapply(world[i].Pos)
		if length := tail.Len(); length > 0 && rig.Moves(n.Parent) {
			thin := springWidth * length
			rods = append(rods, Rod{n.Parent, SpringBone, geom.Vec3{}, tail, max(radius[n.Parent], thin), max(radius[i], thin)})
		} else if length > 0 {
			rods = append(rods, Rod{n.Parent, PlainBone, geom.Vec3{}, tail, plainWidth * length, plainWidth * length})
		}
	}
	for _, c := range def.Colliders {
		switch {
		case c.Shape == bones.Box:
			rods = appendEdges(rods, &c)
		case c.Shape == bones.TaperedCapsule:
			rods = append(rods, Rod{c.Node, Collider, c.Offset, c.Tail, c.Radius, c.TailRadius})
		case c.Shape == bones.Sphere && c.Radius > 0:
			rods = append(rods, Rod{c.Node, Collider, c.Offset, c.Offset, c.Radius, c.Radius})
		case c.Shape == bones.Capsule && c.Radius > 0:
			rods = append(rods, Rod{c.Node, Collider, c.Offset, c.Tail, c.Radius, c.Radius})
		}
	}
	return rods
}

// appendEdges appends the twelve edges of a box, as thick as it is rounded.
func appendEdges(rods []Rod, box *bones.Collider) []Rod {
	const leastWidth = 0.01 // as a share of the half diagonal
	frame, radius := geom.NewAffine(box.Offset, box.Rot.Normalize(), box.Half), max(box.Radius, leastWidth*box.Half.Len())
	corner := func(i int) geom.Vec3 {
		return frame.Apply(geom.Vec3{X: float32(i&1*2 - 1), Y: float32(i&2 - 1), Z: float32(i&4/2 - 1)})
	}
	for i := range 8 {
		for axis := 1; axis < 8; axis *= 2 {
			if i&axis == 0 {
				rods = append(rods, Rod{box.Node, Collider, corner(i), corner(i | axis), radius, radius})
			}
		}
	}
	return rods
}
