package physics

import (
	"time"

	"github.com/slate/slate"
	"github.com/slate/slate/internal/clock"
)

// Stats is the counts of a world, and the cost of its last step.
type Stats struct {
	_ struct{}

	Bodies, Awake, Parts, Joints int
	Pairs                        int // of parts that are near each other
	Touching                     int // pairs with points of contact
	Points                       int
	Islands                      int // awake in the last step
	Bytes                        int // kept between steps, shapes aside

	// CrowdedSteps counts the steps so far in which MaxContacts or MaxBytes left pairs out,
	// and LostEvents the events for which MaxBytes left no room.
	CrowdedSteps, LostEvents int

	// Triangles counts those that the last step tested for contacts, in blocks of eight, and
	// Sweeps the pairs that it followed along their motion.
	Triangles, Sweeps int

	// Stages is in the order they ran. The next step overwrites it.
	Stages []Stage
}

// Stage is the cost of one stage of a step.
type Stage struct {
	_ struct{}

	Name    string
	Time    time.Duration
	Scratch int // the most bytes it held, over all workers
}

// stepStats is what steps record for Stats.
type stepStats struct {
	stages        [6]Stage
	running, done int // counts of stages, in this step and in the last
	rewound       int // scratch that the running stage has already given back
	crowded       int
}

func (s *stepStats) endStep() { s.running, s.done = 0, s.running }

// stage runs one stage of a step and records its cost.
func (w *World) stage(f *slate.Frame, name string, run func(*World, *slate.Frame)) {
	span, start, used := f.Worker().Span(name), clock.Now(), f.ScratchUsed()
	run(w, f)
	w.stats.stages[w.stats.running] = Stage{Name: name, Time: clock.Now() - start, Scratch: f.ScratchUsed() - used + w.stats.rewound}
	w.stats.running, w.stats.rewound = w.stats.running+1, 0
	span.End()
}

// Stats returns the world's counts. It takes time in proportion to the touching pairs.
func (w *World) Stats() (Stats, error) {
	if err := w.rlock(); err != nil {
		return Stats{}, err
	}
	defer w.mu.RUnlock()
	s := Stats{
		Bodies: w.data.Bodies.Count, Awake: w.data.Bodies.Awake.Count(), Parts: w.data.Parts.Count, Joints: w.data.Joints.Edges.Len(),
		Pairs: w.data.Pairs.Edges.Len(), Islands: len(w.data.Plan.Islands), Bytes: w.data.Store.Bytes(),
		Triangles: int(w.stages.narrow.Counts.Triangles), Sweeps: int(w.stages.narrow.Counts.Sweeps),
		CrowdedSteps: w.stats.crowded, LostEvents: w.data.Events.Lost, Stages: w.stats.stages[:w.stats.done:w.stats.done],
	}
	for id := range w.data.Pairs.Touching.All {
		if info := &w.data.Pairs.Infos[id]; !info.Sensor {
			s.Touching++
			for i := range w.data.Pairs.ManifoldsOf(info) {
				s.Points += int(w.data.Pairs.Manifolds.All[int(info.First)+i].Count)
			}
		}
	}
	return s, nil
}
