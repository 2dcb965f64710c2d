package shape

import (
	"errors"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/collision/double"
)

// AppendBuilt writes what is costly to work out from a hull's points: its centre, and each face's normal and corners.
func (c *Convex) AppendBuilt(w *wire.Writer) {
	w.Vec3(c.Center)
	w.U32(uint32(len(c.Faces)))
	for i := range c.Faces {
		w.Vec3(c.Faces[i].Normal)
		w.U32(uint32(len(c.Loop(i))))
		w.Buf = append(append(w.Buf, c.Loop(i)...), make([]byte, -len(c.Loop(i))&3)...)
	}
}

var errBuilt = errors.New("a hull's faces do not close round its points")

// ReadBuilt makes a hull of its points, which it keeps, and what AppendBuilt wrote. It checks that the
// faces make a closed surface, and that each has all the points behind it.
func ReadBuilt(r *wire.Reader, points []geom.Vec3) (*Convex, error) {
	center, faces := r.Vec3(), make([]polygon, r.Below(2*MaxVertices-3))
	for i := range faces {
		normal, corners := r.Vec3(), r.Below(len(points)+1)
		faces[i] = polygon{double.From(normal), r.Bytes(corners)}
		if r.Bytes(-corners & 3); r.Err != nil || corners < 3 || !(lanes.Abs(normal.LenSq()-1) < 1e-4) {
			return nil, errBuilt
		}
	}
	if r.Err != nil || !isClosed(faces, len(points)) {
		return nil, errBuilt
	}
	c := assemble(points, faces)
	c.measure(center)
	slack := float32(1e-2*c.Outer) + float32(1e-6*center.Len())
	for i := range c.Faces {
		for _, v := range c.Loop(i) {
			if c.Faces[i].Normal.Dot(points[v]) < c.Faces[i].Offset-slack {
				return nil, errBuilt
			}
		}
	}
	if !(c.Volume > 0 && c.Inner > 0) || !c.Bounds.Expand(slack).Contains(geom.Bounds{Min: center, Max: center}) {
		return nil, errBuilt
	}
	return c, nil
}

// isClosed reports whether every point is a corner, every edge runs once each way, and Euler's formula holds.
func isClosed(faces []polygon, points int) bool {
	var runs [MaxVertices][MaxVertices / 8]uint8
	var used [MaxVertices]bool
	sides, unpaired := 0, 0
	for _, f := range faces {
		from := f.loop[len(f.loop)-1]
		for _, to := range f.loop {
			if int(max(from, to)) >= points || from == to || runs[from][to/8]>>(to%8)&1 != 0 {
				return false
			}
			runs[from][to/8] |= 1 << (to % 8)
			unpaired += 1 - 2*int(runs[to][from/8]>>(from%8)&1)
			used[to], from, sides = true, to, sides+1
		}
	}
	for _, ok := range used[:points] {
		if !ok {
			return false
		}
	}
	return points >= 4 && unpaired == 0 && points-sides/2+len(faces) == 2
}
