package scenes

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/tools/scenes/polytope"
	"github.com/slate/slate/physics"
)

// The limits behind Quality's counts, in metres.
const (
	slidLimit = 0.25
	fellLimit = 0.05
)

// Quality judges the rigid bodies at the end of a run, in metres and seconds.
// Past the engine's own counts, it is worked out from the bodies' states alone.
type Quality struct {
	Bodies   int `json:"bodies"`
	Joints   int `json:"joints"`
	Pairs    int `json:"pairs"`
	Touching int `json:"touching"`
	Points   int `json:"points"`
	Awake    int `json:"awake"`

	LastDy        float32 `json:"last_dy"`        // how far the last body rose
	LastSideways  float32 `json:"last_sideways"`  // and moved sideways
	Slid          int     `json:"slid"`           // bodies that moved sideways by over slidLimit
	MaxSideways   float32 `json:"max_sideways"`   // the most that any did
	Fell          int     `json:"fell"`           // origins under the ground by over fellLimit
	MeanY         float32 `json:"mean_y"`         // of dynamic bodies
	RMSSpeed      float32 `json:"rms_speed"`      // likewise
	MaxOverlap    float32 `json:"max_overlap"`    // between dynamic polyhedra, by separating axes
	GroundOverlap float32 `json:"ground_overlap"` // of vertices and of the centres of round ends, less their radius

	*Gaps
}

// Gaps are distances between the two anchors of a joint.
type Gaps struct {
	MaxGap  float32 `json:"max_gap"`
	MeanGap float32 `json:"mean_gap"`
	PeakGap float32 `json:"peak_gap"` // at any tenth step
}

// gaps returns the largest and the mean gap of the joints now.
func (s *Sim) gaps() (largest, mean float32) {
	sum, count := 0.0, 0
	for _, l := range s.links {
		a, ok := s.Pose(l.a)
		if !ok {
			continue
		}
		b, _ := s.Pose(l.b)
		gap := a.Apply(l.onA).Sub(b.Apply(l.onB)).Len()
		largest, sum, count = max(largest, gap), sum+float64(gap), count+1
	}
	return largest, float32(sum / float64(max(count, 1)))
}

func (s *Sim) quality(peakGap float32) *Quality {
	stats, err := s.World.Stats()
	s.OK(err)
	q := &Quality{
		Bodies: stats.Bodies, Joints: stats.Joints, Pairs: stats.Pairs,
		Touching: stats.Touching, Points: stats.Points, Awake: stats.Awake,
	}
	var solids []polytope.Placed
	var dynamic, sumY, sumSpeedSq float64
	for i, body := range s.Bodies {
		state, ok := s.state(i)
		if !ok || body.Kind != physics.Dynamic {
			continue
		}
		moved := state.Pos.Sub(body.start)
		q.LastDy, q.LastSideways = moved.Y, vec(moved.X, 0, moved.Z).Len()
		q.MaxSideways = max(q.MaxSideways, q.LastSideways)
		if q.LastSideways > slidLimit {
			q.Slid++
		}
		dynamic, sumY, sumSpeedSq = dynamic+1, sumY+float64(state.Pos.Y), sumSpeedSq+float64(state.Vel.LenSq())

		pose := geom.Transform{Pos: state.Pos, Rot: state.Rot}
		if s.Sunk != nil {
			s.judgeGround(q, body.Parts, pose)
		}
		if len(body.Parts) == 1 && body.Parts[0].polytope != nil {
			solids = append(solids, polytope.Placed{Polytope: body.Parts[0].polytope, Pose: pose})
		}
	}
	q.MeanY, q.RMSSpeed = float32(sumY/max(dynamic, 1)), geom.Sqrt(float32(sumSpeedSq/max(dynamic, 1)))
	q.MaxOverlap = float32(polytope.MaxOverlap(solids))
	if len(s.links) > 0 {
		largest, mean := s.gaps()
		q.Gaps = &Gaps{MaxGap: largest, MeanGap: mean, PeakGap: max(peakGap, largest)}
	}
	return q
}

func (s *Sim) judgeGround(q *Quality, parts []*Geometry, pose geom.Transform) {
	if s.Sunk(pose.Apply(parts[0].A.Lerp(parts[0].B, 0.5))) > fellLimit { // a ragdoll's capsules are far from their origins
		q.Fell++
	}
	for _, g := range parts {
		points := g.Vertices
		if points == nil {
			points = []geom.Vec3{g.A, g.B}
		}
		for _, p := range points {
			q.GroundOverlap = max(q.GroundOverlap, s.Sunk(pose.Apply(p))+g.Radius)
		}
	}
}
