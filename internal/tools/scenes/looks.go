package scenes

import (
	"github.com/slate/slate/bones"
	"github.com/slate/slate/physics"
)

// entry returns the entry of Bodies that holds a body, or an empty one.
func (s *Sim) entry(handle physics.Body) *Body {
	if _, known := s.entries[handle]; !known {
		s.entries = make(map[physics.Body]int, len(s.Bodies))
		for i := range s.Bodies {
			s.entries[s.Bodies[i].Handle] = i
		}
	}
	if i, known := s.entries[handle]; known {
		return &s.Bodies[i]
	}
	return new(Body)
}

// Name returns a body's name, if it has one.
func (s *Sim) Name(handle physics.Body) string {
	if !s.described {
		return ""
	}
	return s.entry(handle).Name
}

// Looks returns what to draw in place of a body's parts, if anything, and the colours.
func (s *Sim) Looks(handle physics.Body) (parts []physics.Part, colors []uint32) {
	if !s.described {
		return nil, nil
	}
	body := s.entry(handle)
	if body.Looks == nil {
		for _, g := range body.Parts {
			colors = append(colors, g.Color)
		}
	}
	for _, g := range body.Looks {
		parts, colors = append(parts, physics.Part{Shape: g.drawn(), Pos: g.local.Pos, Rot: g.local.Rot}), append(colors, g.Color)
	}
	return parts, colors
}

// drawn returns g's shape, which it makes if g is only for looks. What has no area gets none, and is not drawn.
func (g *Geometry) drawn() *physics.Shape {
	if g.shape == nil && g.Triangles == nil {
		g.shape, _ = physics.NewCapsule(g.A, g.B, g.Radius)
	} else if g.shape == nil {
		g.shape, _ = physics.NewMesh(g.Vertices, g.Triangles)
	}
	return g.shape
}

// SpringColor returns the colour of a character's springs, or zero if it has none of its own.
func (s *Sim) SpringColor(handle bones.Character) uint32 {
	for i := 0; s.described && i < len(s.Characters); i++ {
		if s.Characters[i].Handle == handle {
			return s.Characters[i].Color
		}
	}
	return 0
}
