package bones

import (
	"cmp"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
)

const (
	defaultRate     = 60
	defaultMaxSteps = 8
	mostSteps       = 1000
	mostCharacters  = 1 << 24
)

// Config sets up a System. The zero Config follows the VRM specification, at a fixed 60 steps a second.
type Config struct {
	_ struct{}

	// Rate is the number of steps a second, from 1 to 1,000. Zero is 60.
	Rate float32
	// MaxSteps is the most steps in one frame, up to 1,000. Chains ride through the rest of a longer frame.
	// Zero is 8, or as many as last 8/60 s if Rate is above 60.
	MaxSteps int
	// PerFrame takes one step of each frame's own length in place of the fixed rate, as other VRM players do.
	// Motion then depends on the frame rate.
	PerFrame bool
	// ScaleForces multiplies the forces and radii of VRM springs and their colliders by their nodes' world scale,
	// so that a character moves alike at any size. Dynamic Bone components always do so.
	ScaleForces bool
	// WholeBone makes spheres and capsules push the whole length of a bone, not only its tip.
	WholeBone bool
	// JumpDistance, if not zero, is the distance in one frame beyond which a placement or a posed node has jumped.
	// The character's chains then ride along, and get no kick.
	JumpDistance float32

	// MaxCharacters and MaxBytes, if not zero, make a call that would exceed them fail with ErrLimit.
	// MaxBytes bounds Stats.Bytes.
	MaxCharacters, MaxBytes int
}

func (c *Config) check() error {
	if c.MaxCharacters < 0 || c.MaxBytes < 0 {
		return fmt.Errorf("MaxCharacters is %d and MaxBytes %d, but neither may be negative: %w", c.MaxCharacters, c.MaxBytes, ErrInvalid)
	}
	return cmp.Or(checkRange("Rate", c.Rate, 1, maxRate), checkIndex("MaxSteps", c.MaxSteps, mostSteps+1), checkSize("JumpDistance", c.JumpDistance))
}

// System owns characters and steps them all together. Its methods may be called from any goroutine; they take turns.
type System struct {
	mutex   sync.Mutex
	runtime *slate.Runtime // nil once closed
	config  Config
	tag     uint32 // in each handle

	memory
	rigs      registry
	free      []int32 // slots of characters; the last is the next to be used
	colliders sceneColliders
	wind      geom.Vec3
	view      View

	frame uint64  // counts steps; never zero
	phase float64 // the time since the last tick, in periods
	tick  uint32  // counts ticks

	roster
	stepping
	buffers
}

// lastTag is the source of the tags that keep one system's handles out of another.
var lastTag atomic.Uint32

// NewSystem returns a system with no characters, which steps on the runtime's workers.
func NewSystem(runtime *slate.Runtime, config Config) (*System, error) {
	if runtime == nil {
		return nil, fmt.Errorf("bones: the runtime is nil: %w", ErrInvalid)
	}
	config.Rate = cmp.Or(config.Rate, defaultRate)
	if err := config.check(); err != nil {
		return nil, fmt.Errorf("bones: Config.%w", err)
	}
	config.MaxSteps = cmp.Or(config.MaxSteps, max(defaultMaxSteps, int(config.Rate)*defaultMaxSteps/defaultRate))
	config.MaxCharacters = min(cmp.Or(config.MaxCharacters, mostCharacters), mostCharacters)
	f, err := runtime.Begin()
	if err != nil {
		return nil, errRuntimeClosed
	}
	_ = f.End() // it used no scratch, so it has no overflow to report

	s := &System{runtime: runtime, config: config, tag: lastTag.Add(1), frame: checkEvery}
	s.memory.open(runtime.NewStore(), config.MaxBytes)
	s.workers, s.job = make([]*worker, runtime.Workers()), s.stepBatches
	for i := range s.workers {
		s.workers[i] = &worker{system: s}
		s.workers[i].Init()
	}
	return s, nil
}

var (
	errClosed        = fmt.Errorf("bones: the system is %w", ErrClosed)
	errRuntimeClosed = fmt.Errorf("bones: the runtime is %w", ErrClosed)
)

// lock takes the system's turn, unless it returns an error.
func (s *System) lock() error {
	if s == nil {
		return errClosed
	}
	if s.mutex.Lock(); s.runtime == nil {
		s.mutex.Unlock()
		return errClosed
	}
	return nil
}

// Close frees the system's memory. Closing again does nothing.
func (s *System) Close() error {
	if s.lock() != nil {
		return nil
	}
	defer s.mutex.Unlock()
	store := s.store
	s.runtime, s.memory, s.rigs, s.free, s.colliders = nil, memory{}, registry{}, nil, sceneColliders{}
	s.roster, s.stepping, s.buffers = roster{}, stepping{}, buffers{}
	return store.Close()
}

// Stats are a system's counts.
type Stats struct {
	_ struct{}

	Characters int
	Active     int // characters that the last step did not leave out as hidden, culled or returning
	Joints     int // nodes that chains turn, in all characters
	Rigs       int // in use or retained
	Colliders  int // of the scene
	Bytes      int // held for characters and rigs, outside the Go heap
	Scratch    int // the most that one worker has held at once
}

// Stats returns the system's counts.
func (s *System) Stats() (Stats, error) {
	if err := s.lock(); err != nil {
		return Stats{}, err
	}
	defer s.mutex.Unlock()
	stats := Stats{Rigs: len(s.rigs.byHash), Colliders: s.colliders.count(), Bytes: s.store.Bytes()}
	for i := range s.characters {
		if c := &s.characters[i]; c.rig != none {
			stats.Characters++
			stats.Joints += s.rigOf(c).turning
			if !c.asleep && !c.returning {
				stats.Active++
			}
		}
	}
	for _, w := range s.workers {
		stats.Scratch = max(stats.Scratch, w.ScratchPeak)
	}
	return stats, nil
}

// SetWind sets the velocity that the air adds to every chain, in metres a second and world axes.
func (s *System) SetWind(wind geom.Vec3) error {
	if err := s.lock(); err != nil {
		return err
	}
	defer s.mutex.Unlock()
	if err := checkVec("wind", wind); err != nil {
		return fmt.Errorf("bones: %w", err)
	}
	s.wind = wind
	return nil
}

// memoryError describes a failure to grow.
func memoryError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("bones: no memory (%v): %w", err, ErrLimit)
}
