package cull

import (
	"github.com/slate/slate/arena"
	"github.com/slate/slate/bones/internal/state"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/bones/internal/valid"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// measure finds the character's Radius and MaxScale, unless they are known.
func measure(s *state.State, c *state.Character, scratch *arena.Arena) {
	if c.RadiusKnown && !valid.Checked {
		return
	}
	radius, scale := boundingRadius(s, c, scratch)
	valid.Invariant(!c.RadiusKnown || c.Radius == radius && c.MaxScale == scale, "a known radius is up to date")
	c.Radius, c.MaxScale, c.RadiusKnown = radius, scale, true
}

// boundingRadius returns how far from its placement any bone of the character can get, however its nodes turn, and the
// largest world scale of a node.
func boundingRadius(s *state.State, c *state.Character, scratch *arena.Arena) (radius, scale float32) {
	defer scratch.Rewind(scratch.Mark())
	var t tree.Tree
	r := s.ViewTree(c, &t)
	type extent struct{ path, size float32 }
	extents := arena.MakeRaw[extent](scratch, len(t.Poses))
	extents[0] = extent{size: lanes.Abs(c.Root.Current.Scale)}
	scale = extents[0].size
	for n := 1; n < len(extents); n++ {
		above, pose := extents[t.Parent[n]], &t.Poses[n].Current
		e := extent{above.path + float32(pose.Pos.Len()*above.size), lanes.Min(lanes.Abs(pose.Scale)*above.size, tree.MaxScale)}
		extents[n], radius, scale = e, lanes.Max(radius, e.path+float32(r.TailReach*e.size)), lanes.Max(scale, e.size)
	}
	return radius, scale
}

// tipRadius returns a bound on the radii of the character's tips, which has been measured.
func tipRadius(s *state.State, c *state.Character) float32 {
	return float32(s.LargestRadius(c) * lanes.Max(c.MaxScale, 1))
}

// Reach returns a box that holds all that the character's chains can touch in this frame. It needs no world transforms.
func Reach(s *state.State, c *state.Character, scratch *arena.Arena) geom.Bounds {
	measure(s, c, scratch)
	from, to := c.Root.PosAt(s.Frame, 0), c.Root.Current.Pos
	return geom.Bounds{Min: from.Min(to), Max: from.Max(to)}.Expand(c.Radius + tipRadius(s, c))
}

// ChainBounds returns a tighter box than Reach, for the moment that an up-to-date tree shows.
func ChainBounds(s *state.State, c *state.Character, t *tree.Tree, scratch *arena.Arena) geom.Bounds {
	measure(s, c, scratch)
	r := s.RigOf(c)
	bounds := geom.Bounds{}.Expand(-valid.MaxMagnitude * tree.MaxScale)
	for _, top := range r.Tops {
		head := t.Nodes[top].World.Pos
		bounds = bounds.Union(geom.Bounds{Min: head, Max: head}.Expand(SubtreeReach(t, top, scratch)))
	}
	return bounds.Expand(float32(r.TailReach*c.MaxScale) + tipRadius(s, c))
}

// SubtreeReach returns the longest path from a node down to another, in an up-to-date tree.
func SubtreeReach(t *tree.Tree, top int32, scratch *arena.Arena) (reach float32) {
	defer scratch.Rewind(scratch.Mark())
	paths := arena.MakeRaw[float32](scratch, int(t.End[top]-top))
	paths[0] = 0
	for n := top + 1; n < t.End[top]; n++ {
		paths[n-top] = paths[t.Parent[n]-top] + t.Nodes[n].World.Pos.Sub(t.Nodes[t.Parent[n]].World.Pos).Len()
		reach = lanes.Max(reach, paths[n-top])
	}
	return reach
}
