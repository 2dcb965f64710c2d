package state

import "github.com/slate/slate/physics/internal/graph"

// NoCollide holds the pairs of bodies that do not collide.
type NoCollide struct {
	Keys    graph.Keys  // once for being ignored, and once for each joint without Collide
	Ignored graph.Edges // those of physics.World.IgnorePair
}

// find returns the edge by which two bodies ignore each other, or 0.
func (s *NoCollide) find(a, b int32) int32 {
	if s.Keys.Has(a, b) {
		for edge, other := range s.Ignored.Of(a) {
			if other == b {
				return edge
			}
		}
	}
	return 0
}

// Ignore makes two bodies that have no pairs ignore each other, under a free number.
func (c *Colliders) Ignore(edge, a, b int32) {
	s := &c.NoCollide
	c.Journal.Touch(IgnoredSection, edge)
	s.Ignored.Link(edge, min(a, b), max(a, b))
	s.Keys.Add(a, b)
}

// Unignore frees an edge.
func (c *Colliders) Unignore(edge int32) {
	s := &c.NoCollide
	c.Journal.Touch(IgnoredSection, edge)
	s.Keys.Remove(s.Ignored.Bodies(edge))
	s.Ignored.Unlink(edge)
}

// SetIgnored stops two different bodies from colliding, or lets them again.
func (d *Data) SetIgnored(a, b int32, ignore bool) error {
	s := &d.NoCollide
	switch edge := s.find(d.smallerFirst(a, b)); {
	case ignore && edge == 0:
		if err := d.RoomForIgnored(1, 0); err != nil {
			return err
		}
		d.Ignore(s.Ignored.Live.Free(), a, b)
		d.RemovePairsBetween(a, b)
	case !ignore && edge != 0:
		d.Unignore(edge)
		d.searchAgain(a, b)
	}
	return nil
}

// smallerFirst orders two bodies so that the first is likely to have fewer pairs: not the ground.
func (c *Colliders) smallerFirst(a, b int32) (smaller, larger int32) {
	if c.Bodies.States[a].Extent < c.Bodies.States[b].Extent {
		return a, b
	}
	return b, a
}

// RemovePairsBetween removes the pairs of two bodies that have just stopped colliding.
func (d *Data) RemovePairsBetween(a, b int32) {
	a, b = d.smallerFirst(a, b)
	for _, other := range d.Pairs.Edges.Of(a) {
		if other == b {
			d.wakeSleepers(a, b)
			d.refilterPairs(a)
			return
		}
	}
}

// searchAgain has the next step look for pairs between two bodies that may now collide.
func (c *Colliders) searchAgain(a, b int32) {
	a, _ = c.smallerFirst(a, b)
	for p := range c.PartsOf(a) {
		c.Parts.Moved.Add(p)
	}
	c.Broad.InvalidatePairs()
}
