package scenes

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/slate/slate"
	"github.com/slate/slate/internal/lanes"
)

// MaxSteps bounds a run, which keeps the time of every step.
const MaxSteps = 10_000_000

// gapEvery is the number of steps between two looks at the joints.
const gapEvery = 10

// Options adjust a run. Nothing that they call is timed.
type Options struct {
	Steps int // zero is the scene's own number
	Size  Size
	// Barrier is the time to fork and join two workers, for a runtime with [slate.Config.Simulate].
	// Unless it is zero, the result has a Projection.
	Barrier time.Duration
	// Progress is called after each step, and must not allocate.
	Progress func(done, total int)
	// Watch is called before the first step and after each. What it allocates is not counted.
	Watch func(*Sim) error
}

// A Result is what a run measured. Times are in milliseconds, over the steps after the warm-up.
type Result struct {
	Scene   string `json:"scene"`
	Steps   int    `json:"steps"`
	Workers int    `json:"workers"`
	Kernels string `json:"kernels"`
	Hash    string `json:"hash"`
	// Triangles counts those of a level's meshes. Other scenes have none.
	Triangles *int `json:"triangles,omitempty"`

	MsPerStep float64 `json:"ms_per_step"`
	P50       float64 `json:"p50_ms"`
	P99       float64 `json:"p99_ms"`
	Max       float64 `json:"max_ms"`
	// SerialMs is the mean time outside loops of more than one grain, and LoopsPerStep their number.
	SerialMs     float64 `json:"serial_ms"`
	LoopsPerStep float64 `json:"loops_per_step"`

	// The means of physics.Stats' Triangles and Sweeps.
	TrianglesPerStep float64 `json:"triangles_per_step,omitempty"`
	SweepsPerStep    float64 `json:"sweeps_per_step,omitempty"`
	// AllocsPerStep counts the whole process's heap objects in the last quarter of the steps.
	AllocsPerStep float64 `json:"allocs_per_step"`

	Stages       map[string]float64 `json:"stages"`
	StageSerial  map[string]float64 `json:"stage_serial_ms"`
	StageScratch map[string]int     `json:"stage_scratch_bytes"` // the peak of each
	StageOrder   []string           `json:"-"`
	Scratch      int                `json:"scratch_bytes"`    // the runtime's peak
	Persistent   int                `json:"persistent_bytes"` // held between steps, at the end

	*Quality
	*Springs
	*Projection
}

// A Projection is how long a step would take with a core for each worker, in milliseconds.
type Projection struct {
	ProjectedMs    float64            `json:"projected_ms"`
	StageProjected map[string]float64 `json:"stage_projected_ms"`
	BarrierNs      float64            `json:"barrier_ns"`
}

// Springs describes the spring bones of a run.
type Springs struct {
	Characters   int     `json:"characters"`
	SpringJoints int     `json:"spring_joints"`
	NsPerJoint   float64 `json:"ns_per_joint"` // of all but the world's step
}

// Run builds a scene, steps it and judges it. It returns ctx's error if that is cancelled.
func Run(ctx context.Context, scene Scene, rt *slate.Runtime, options Options) (result *Result, err error) {
	s, err := Open(scene, rt, options.Size)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	steps := options.Steps
	if steps == 0 {
		steps = scene.Steps
	}
	warmup := scene.Warmup
	if warmup >= steps {
		warmup = steps / 5
	}

	m := newMeter(steps)
	m.barrier = options.Barrier
	addLoop := m.addLoop
	defer rt.WatchLoops(nil)
	if err := m.watch(s, options.Watch); err != nil {
		return nil, err
	}
	runtime.GC() // of what building left, so that no collection is under way
	for step := range steps {
		if step == warmup {
			rt.WatchLoops(addLoop)
		}
		if step == steps-m.counted {
			m.countAllocs(true)
		}
		if err := errors.Join(ctx.Err(), s.Step()); err != nil {
			return nil, err
		}
		if step >= warmup {
			m.record(s)
		}
		if s.Steps%gapEvery == 0 {
			gap, _ := s.gaps()
			m.peakGap = max(m.peakGap, gap)
		}
		if err := m.watch(s, options.Watch); err != nil {
			return nil, err
		}
		if options.Progress != nil {
			options.Progress(s.Steps, steps)
		}
	}
	m.countAllocs(false)
	return m.result(scene.Name, s)
}

// A meter gathers figures between the steps of a run, without allocating.
type meter struct {
	triangles, sweeps int
	times             []time.Duration
	stages            []stage
	inWorld           time.Duration
	peakGap           float32

	barrier time.Duration
	loops   loops
	spans   []spanLoops

	counted  int // the last steps, in which allocations are counted
	counting bool
	allocs   uint64
	memory   runtime.MemStats
}

type stage struct {
	name    string
	time    time.Duration
	scratch int
}

func newMeter(steps int) *meter {
	return &meter{times: make([]time.Duration, 0, steps), stages: make([]stage, 0, 32), spans: make([]spanLoops, 0, 32), counted: (steps + 3) / 4}
}

// countAllocs starts or stops the count.
func (m *meter) countAllocs(on bool) {
	before := m.memory.Mallocs
	runtime.ReadMemStats(&m.memory)
	if m.counting {
		m.allocs += m.memory.Mallocs - before
	}
	m.counting = on
}

func (m *meter) watch(s *Sim, watch func(*Sim) error) error {
	if watch == nil {
		return nil
	}
	if m.counting {
		m.countAllocs(false)
		defer m.countAllocs(true)
	}
	return watch(s)
}

// record adds the last step's times.
func (m *meter) record(s *Sim) {
	var total time.Duration
	for _, phase := range s.phases {
		total += phase
	}
	m.times = append(m.times, total)
	m.inWorld += s.phases[phaseWorld]
	if s.Before != nil || s.Between != nil {
		m.add("input", s.phases[phaseBefore]+s.phases[phaseBetween], 0)
	}
	if s.World != nil {
		stats, err := s.World.Stats()
		s.OK(err)
		m.triangles, m.sweeps = m.triangles+stats.Triangles, m.sweeps+stats.Sweeps
		for _, st := range stats.Stages {
			m.add(st.Name, st.Time, st.Scratch)
		}
	}
	if s.Bones != nil {
		stats, err := s.Bones.Stats()
		s.OK(err)
		m.add("bones", s.phases[phaseBones], stats.Scratch)
	}
	if s.After != nil {
		m.add("output", s.phases[phaseAfter], 0)
	}
}

func (m *meter) add(name string, took time.Duration, scratch int) {
	for i := range m.stages {
		if st := &m.stages[i]; st.name == name {
			st.time, st.scratch = st.time+took, max(st.scratch, scratch)
			return
		}
	}
	m.stages = append(m.stages, stage{name, took, scratch})
}

func (m *meter) result(name string, s *Sim) (*Result, error) {
	hash, err := s.Hash()
	s.OK(err)
	var total time.Duration
	for _, t := range m.times {
		total += t
	}
	slices.Sort(m.times)
	n := time.Duration(len(m.times))
	r := &Result{
		Scene: name, Steps: s.Steps, Workers: s.runtime.Workers(), Kernels: lanes.Name(), Hash: fmt.Sprintf("%016x", hash),
		MsPerStep: ms(total / n), P50: ms(m.times[n/2]), P99: ms(m.times[n*99/100]), Max: ms(m.times[n-1]),
		AllocsPerStep: float64(m.allocs) / float64(m.counted),
		Stages:        map[string]float64{}, StageScratch: map[string]int{},
	}
	r.Triangles = s.triangles
	r.TrianglesPerStep, r.SweepsPerStep = float64(m.triangles)/float64(n), float64(m.sweeps)/float64(n)
	m.describeLoops(r, total)
	for _, st := range m.stages {
		r.Stages[st.name], r.StageScratch[st.name] = ms(st.time/n), st.scratch
		r.StageOrder = append(r.StageOrder, st.name)
	}
	r.Scratch = s.runtime.Scratch().Peak
	if s.World != nil {
		stats, err := s.World.Stats()
		s.OK(err)
		r.Persistent += stats.Bytes
		r.Quality = s.quality(m.peakGap)
	}
	if s.Bones != nil {
		stats, err := s.Bones.Stats()
		s.OK(err)
		r.Persistent += stats.Bytes
		r.Springs = &Springs{Characters: len(s.Characters)}
		for _, c := range s.Characters {
			r.SpringJoints += c.Rig.NumJoints()
		}
		if r.SpringJoints > 0 {
			r.NsPerJoint = float64((total-m.inWorld)/n) / float64(r.SpringJoints)
		}
	}
	return r, s.err
}

func ms(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
