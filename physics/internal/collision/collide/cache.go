package collide

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// Cache carries a pair's last answer to its next search. Zero is cold, and any
// bit pattern is safe.
type Cache [8]uint32

// The words of a Cache.
const (
	cachedAxis    = 0 // three floats: from A to B, in world axes
	cachedSimplex = 3 // three vertex ids
	cachedKind    = 6 // what that simplex is
)

// The kinds of cached simplex.
const (
	noSimplex = iota
	someSimplex
	faceSimplex // its plane gave the axis
)

// Aim notes that the shapes are apart along a unit axis, from A to B in world axes.
func (c *Cache) Aim(axis geom.Vec3) {
	c[cachedAxis], c[cachedAxis+1], c[cachedAxis+2] = math.Float32bits(axis.X), math.Float32bits(axis.Y), math.Float32bits(axis.Z)
	c[cachedKind] = noSimplex
}

// Closing returns by how much a move of B narrows the gap that was last found, or its length
// if the gap's axis was not kept.
func (c *Cache) Closing(move geom.Vec3) float32 {
	if axis, ok := c.axis(); ok {
		return -axis.Dot(move)
	}
	return move.Len()
}

// axis returns the cached axis, if it is one.
func (c *Cache) axis() (geom.Vec3, bool) {
	if c == nil {
		return geom.Vec3{}, false
	}
	v := geom.Vec3{X: math.Float32frombits(c[cachedAxis]), Y: math.Float32frombits(c[cachedAxis+1]), Z: math.Float32frombits(c[cachedAxis+2])}
	excess := v.LenSq() - 1
	return v.Scale(1 - float32(0.5*excess)), lanes.Abs(excess) < 1e-4
}

// reset makes the cache cold, for a pair that is answered without it.
func (c *Cache) reset() {
	if c != nil {
		*c = Cache{}
	}
}

// keep stores a finished search.
func (c *Cache) keep(p *pair) {
	if c == nil {
		return
	}
	c.Aim(p.rotA.Rotate(p.axis).Scale(p.order))
	if p.sep <= p.cutoff {
		c[cachedSimplex], c[cachedSimplex+1], c[cachedSimplex+2] = uint32(p.simplex[0].id), uint32(p.simplex[1].id), uint32(p.simplex[2].id)
		if c[cachedKind] = someSimplex; p.weights[2] > 0 {
			c[cachedKind] = faceSimplex
		}
	}
}
