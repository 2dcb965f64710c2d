package mesh

import (
	"math/bits"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/shape"
)

// The filters try all the features of a shape against a placed block, eight triangles at a time, at both ends
// of the shape's move. They only choose: what they let through is judged by the scalar code.

// filter is what they know of a shape, in its own frame.
type filter struct {
	probe
	points    []geom.Vec3
	moves     [shape.MaxVertices]geom.Vec3 // of each of points
	faces     []shape.Face
	motion    Twist   // about the frame's origin
	thickness float32 // of the shape about points
	slack     float32 // how far outside a triangle a point may be and still count

	// A segment, and the squared distance from it beyond which edges cannot matter.
	from, run             geom.Vec3
	runSq, inverse, rimSq float32

	// corners has, for each of points, the triangles that it may touch.
	corners [shape.MaxVertices]uint8
}

// candidates is the lanes in which each edge and each corner of a block may touch a shape.
type candidates struct{ edge, peak [3]uint8 }

// tiny keeps a divisor from being zero.
const tiny = 1e-20

func lowest(mask uint32) int { return bits.TrailingZeros32(mask) % lanes.Width }

// lowCorners sets f.corners and the block's sides, and returns the triangles whose planes the shape
// comes within reach of. A point p that moves by m is tried against the sides where it reaches the plane:
//
//	t = clamp((n·p − offset − radius) / −n·m, 0, 1)
//
// and at the start too, if it is within reach then.
func lowCorners(b *block, f *filter, at *placed) (mask uint32) {
	if lanes.Asm {
		return lowCornersAsm(b, f, at)
	}
	return lowCornersGo(b, f, at)
}

func lowCornersGo(b *block, f *filter, at *placed) (mask uint32) {
	clear(f.corners[:len(f.points)])
	for i := range lanes.Width {
		n, floor := at.face.normal.At(i), at.face.offset[i]+f.thickness
		for k := range at.side {
			from := at.corner[k].At(i)
			side := at.corner[(k+1)%3].At(i).Sub(from).Cross(n)
			side = side.Scale(1 / geom.Sqrt(side.LenSq()+tiny))
			at.side[k].normal.Set(i, side)
			at.side[k].offset[i] = side.Dot(from)
		}
		if !(at.gap[i] <= f.reach) {
			continue
		}
		// Under a valley a face answers for more, the deeper the point is.
		valley, least := lanes.Min(lanes.Min(lanes.Min(b.bend[0][i], b.bend[1][i]), b.bend[2][i]), 0), float32(far)
		for v, p := range f.points {
			height, rate := n.Dot(p)-floor, n.Dot(f.moves[v])
			low := lanes.Min(height+rate, height)
			if least = lanes.Min(low, least); !(low <= f.reach) {
				continue
			}
			last := lanes.Min(lanes.Max(height/lanes.Max(0-rate, tiny), 0), 1)
			first, out := last, float32(0)
			if height <= f.reach {
				first = 0
			}
			for k := range at.side {
				side := at.side[k].normal.At(i)
				drift := side.Dot(f.moves[v])
				out = lanes.Max(side.Dot(p)-at.side[k].offset[i]+lanes.Min(drift*first, drift*last), out)
			}
			if out <= f.slack+float32(lanes.Min(height+f.thickness, 0)*valley) {
				f.corners[v] |= 1 << i
			}
		}
		if f.gaps[i] = lanes.Min(lanes.Max(at.gap[i], least), f.gaps[i]); least <= f.reach {
			mask |= 1 << i
		}
	}
	return mask
}

// nearFaces returns the edges and corners of a block that no face of a polytope keeps out of reach all through its move.
func nearFaces(at *placed, f *filter, out *candidates) {
	if lanes.Asm {
		nearFacesAsm(at, f, out)
	} else {
		nearFacesGo(at, f, out)
	}
}

func nearFacesGo(at *placed, f *filter, out *candidates) {
	*out = candidates{}
	for i := range lanes.Width {
		var ends [3]geom.Vec3
		var edge, peak [3]float32
		for k := range ends {
			p := at.corner[k].At(i)
			ends[k] = p.Sub(f.motion.Turn.Cross(p).Add(f.motion.Move))
		}
		for _, face := range f.faces {
			var height [3]float32
			for k, end := range ends {
				height[k] = lanes.Min(face.Normal.Dot(at.corner[k].At(i)), face.Normal.Dot(end)) - face.Offset
			}
			for k, h := range height {
				peak[k], edge[k] = lanes.Max(h, peak[k]), lanes.Max(lanes.Min(h, height[(k+1)%3]), edge[k])
			}
		}
		for k := range edge {
			if edge[k] <= f.reach {
				out.edge[k] |= 1 << i
			}
			if peak[k] <= f.reach {
				out.peak[k] |= 1 << i
			}
		}
	}
}

// nearSegment sets out.edge to the edges of a block that pass near the filter's segment. It finds
// their nearest points as collide.NearestOnSegments does.
func nearSegment(at *placed, f *filter, out *candidates) {
	if lanes.Asm {
		nearSegmentAsm(at, f, out)
	} else {
		nearSegmentGo(at, f, out)
	}
}

func nearSegmentGo(at *placed, f *filter, out *candidates) {
	unit := func(x float32) float32 { return lanes.Min(lanes.Max(x, 0), 1) }
	out.edge = [3]uint8{}
	for i := range lanes.Width {
		for k := range out.edge {
			from := at.corner[k].At(i)
			e, d := at.corner[(k+1)%3].At(i).Sub(from), f.from.Sub(from)
			ee, er, de, dr := e.LenSq()+tiny, e.Dot(f.run), d.Dot(e), d.Dot(f.run)
			s := unit((float32(de*f.runSq) - float32(dr*er)) / lanes.Max(float32(ee*f.runSq)-float32(er*er), tiny))
			t := unit((float32(s*er) - dr) * f.inverse)
			s = unit((float32(t*er) + de) / ee)
			if d.AddScaled(f.run, t).Sub(e.Scale(s)).LenSq() <= f.rimSq {
				out.edge[k] |= 1 << i
			}
		}
	}
}

// arc is the normals that a convex edge offers a polytope's edges.
type arc struct {
	along, middle geom.Vec3 // unit vectors: of the edge, and midway between its faces' normals
	cos           float32   // of the greatest angle from middle
	sin           float32   // less that of the greatest angle by which a polytope's face may dip under the contact's plane
}

// crossings sets a bit in out for each edge of a polytope that could rest across a convex edge. This is the
// test on the Gauss map (Gregorius, 2013), widened. With n = ±along × wedge.Along, on the side of middle:
//
//	n·middle ≥ cos·|n|, n·wedge.Left ≥ sin·|n|, n·wedge.Right ≥ sin·|n|
func crossings(wedges []shape.Wedge, a *arc, out *edgeSet) {
	if lanes.Asm {
		crossingsAsm(&wedges[0], a, out, len(wedges))
	} else {
		crossingsGo(wedges, a, out)
	}
}

// edgeSet has a bit for each edge of a polytope.
type edgeSet [3 * shape.MaxVertices / 8]uint8

// parallelSine is that of the angle within which two edges do not cross.
const parallelSine = 1e-3

func crossingsGo(wedges []shape.Wedge, a *arc, out *edgeSet) {
	for j := range wedges {
		w := &wedges[j]
		out[j] = 0
		for i := range lanes.Width {
			n := a.along.Cross(w.Along.At(i))
			length, up, left, right := n.Len(), n.Dot(a.middle), n.Dot(w.Left.At(i)), n.Dot(w.Right.At(i))
			if up < 0 {
				up, left, right = -up, -left, -right
			}
			if length > parallelSine && up >= a.cos*length && lanes.Min(left, right) >= a.sin*length {
				out[j] |= 1 << i
			}
		}
	}
}
