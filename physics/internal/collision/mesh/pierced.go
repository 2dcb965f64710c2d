package mesh

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/tolerance"
)

// A spin that the solver gives may drive a peak most or all of the way through a thin shape within one step. The nearest
// point of the shape's surface is then on its far side. The way out is back through the point where the peak went in,
// which is known by being under the mesh as seen from the eye.

// pushBack adds the contact at such a point.
func (s *Collider) pushBack(t *triangle, p *peak, entry, inward geom.Vec3) {
	if _, buried := s.enters(s.eye, entry); buried {
		s.onPeak(t, p, contact{pos: entry, normal: inward, sep: entry.Sub(p.pos).Dot(inward)}, peakSlack, 0)
	}
}

// piercedRevolved looks for it along the axis of a disc or a flat cone.
func (s *Collider) piercedRevolved(t *triangle, peak *peak) {
	p, radial := s.Shape.Profile, shape.Radial(peak.pos)
	radius := radial.Dot(peak.pos)
	if p.IsRound() || p.Ends[1].Y > 0.5*p.Widest || radius > p.Widest-tolerance.Shallow {
		return
	}
	for end, center := range p.Ends {
		entry, inward := center.AddScaled(radial, radius), geom.Vec3{Y: float32(1 - 2*end)}
		if radius > p.Disc[end] {
			entry = p.OnSide(end, radial).Lerp(p.OnSide(1-end, radial), (radius-p.Disc[end])/(p.Disc[1-end]-p.Disc[end]))
			inward = p.SideNormal(radial).Neg()
		}
		if entry.Sub(peak.pos).Dot(inward) >= 0 {
			continue
		}
		if _, nearest, _ := s.nearestTo(peak.pos); nearest.Dot(inward) <= tolerance.SameSide {
			s.pushBack(t, peak, entry, inward)
		}
	}
}

// piercedPolytope looks for it opposite the face of a thin box or hull that is nearest to the peak.
func (s *Collider) piercedPolytope(t *triangle, p *peak, nearest *shape.Face) {
	if s.Shape.Outer < tolerance.ThinRatio*s.Shape.Inner || nearest.Normal.Dot(t.normal) <= 0 {
		return
	}
	way, lo, hi := nearest.Normal.Neg(), float32(0), s.Shape.Outer
	var exit *shape.Face
	for i := range s.faces {
		f, last := &s.faces[i], hi
		if lo, hi = narrow(lo, hi, f.Offset-p.pos.Dot(f.Normal), way.Dot(f.Normal)); lo > hi {
			return
		}
		if hi < last {
			exit = f
		}
	}
	if exit != nil {
		s.pushBack(t, p, p.pos.AddScaled(way, hi), exit.Normal.Neg())
	}
}
