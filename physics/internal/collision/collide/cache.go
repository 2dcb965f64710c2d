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
	meshSides   // no simplex and no axis, but what a mesh keeps
)

// Aim notes that the shapes are apart along a unit axis, from A to B in world axes.
func (c *Cache) Aim(axis geom.Vec3) {
	c[cachedAxis], c[cachedAxis+1], c[cachedAxis+2] = math.Float32bits(axis.X), math.Float32bits(axis.Y), math.Float32bits(axis.Z)
	c[cachedKind] = noSimplex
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
	c.Aim(p.worldAxis())
	if p.sep <= p.cutoff {
		c[cachedSimplex], c[cachedSimplex+1], c[cachedSimplex+2] = uint32(p.simplex[0].id), uint32(p.simplex[1].id), uint32(p.simplex[2].id)
		if c[cachedKind] = someSimplex; p.weights[2] > 0 {
			c[cachedKind] = faceSimplex
		}
	}
}

// Sides returns what KeepSides stored, or zeros.
func (c *Cache) Sides() (out geom.Vec3, normals [2]geom.Vec3) {
	if c[cachedKind] != meshSides {
		return out, normals
	}
	for i, word := range c[cachedSimplex:][:len(normals)] {
		normals[i] = geom.Vec3{X: float32(int8(word)), Y: float32(int8(word >> 8)), Z: float32(int8(word >> 16))}.Normalize()
	}
	if v := (geom.Vec3{X: math.Float32frombits(c[0]), Y: math.Float32frombits(c[1]), Z: math.Float32frombits(c[2])}); v.LenSq() < 1e12 {
		out = v
	}
	return out, normals
}

// KeepSides makes the cache of a pair with a mesh hold a vector and, roughly, two unit vectors.
func (c *Cache) KeepSides(out geom.Vec3, normals *[2]geom.Vec3) {
	if *c = (Cache{}); out == (geom.Vec3{}) && normals[0] == (geom.Vec3{}) {
		return
	}
	c[0], c[1], c[2], c[cachedKind] = math.Float32bits(out.X), math.Float32bits(out.Y), math.Float32bits(out.Z), meshSides
	for i, n := range normals {
		n = n.Scale(126)
		c[cachedSimplex+i] = uint32(uint8(int8(n.X))) | uint32(uint8(int8(n.Y)))<<8 | uint32(uint8(int8(n.Z)))<<16
	}
}
