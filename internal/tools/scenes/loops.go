package scenes

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/slate/slate"
	"github.com/slate/slate/internal/clock"
)

// loops sums up some parallel loops.
type loops struct {
	count           int
	time, projected time.Duration
}

// spanLoops are the loops of one stage.
type spanLoops struct {
	name string
	loops
}

func (m *meter) loopsOf(span string) *loops {
	i := slices.IndexFunc(m.spans, func(s spanLoops) bool { return s.name == span })
	if i < 0 {
		i, m.spans = len(m.spans), append(m.spans, spanLoops{name: span})
	}
	return &m.spans[i].loops
}

func (m *meter) addLoop(l slate.Loop) {
	if m.barrier > 0 {
		// Each doubling of the workers is taken to cost one more barrier of two, as in a tree.
		l.Projected += time.Duration(float64(m.barrier) * math.Log2(float64(l.Workers)))
	}
	for _, sum := range [...]*loops{&m.loops, m.loopsOf(l.Span)} {
		sum.count, sum.time, sum.projected = sum.count+1, sum.time+l.Duration, sum.projected+l.Projected
	}
}

// describeLoops fills in what follows from the loops of steps that took total in all.
func (m *meter) describeLoops(r *Result, total time.Duration) {
	n := time.Duration(len(m.times))
	r.SerialMs, r.LoopsPerStep = ms((total-m.loops.time)/n), float64(m.loops.count)/float64(n)
	r.StageSerial = map[string]float64{}
	projected := map[string]float64{}
	for _, st := range m.stages {
		in := m.loopsOf(st.name)
		r.StageSerial[st.name] = ms((st.time - in.time) / n)
		projected[st.name] = r.StageSerial[st.name] + ms(in.projected/n)
	}
	if m.barrier > 0 {
		r.Projection = &Projection{ProjectedMs: r.SerialMs + ms(m.loops.projected/n), StageProjected: projected, BarrierNs: float64(m.barrier)}
	}
}

// MeasureBarrier returns the median time to fork an empty job to a second worker and join it.
func MeasureBarrier() (time.Duration, error) {
	const samples, repeats = 201, 50
	rt, err := slate.New(slate.Config{Workers: 2})
	if err != nil {
		return 0, err
	}
	defer rt.Close()
	unpin, _ := rt.PinCaller() // unpinned is good enough
	defer unpin()
	f, err := rt.Begin()
	if err != nil {
		return 0, err
	}
	workers := 0
	f.Together(func(_ *slate.Worker, rank, size int) {
		if rank == 0 {
			workers = size
		}
	})
	if workers < 2 {
		return 0, errors.Join(errors.New("a projection needs two CPUs, to measure the barrier between them"), f.End())
	}
	var times []time.Duration
	for begun := clock.Now(); len(times) < samples && clock.Now()-begun < time.Second; {
		start := clock.Now()
		for range repeats {
			f.Together(func(*slate.Worker, int, int) {})
		}
		times = append(times, (clock.Now()-start)/repeats)
	}
	slices.Sort(times)
	return max(times[len(times)/2], 1), f.End()
}
