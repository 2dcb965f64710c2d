package bones

import (
	"cmp"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/slate/slate"
	"github.com/slate/slate/bones/internal/batch"
	"github.com/slate/slate/bones/internal/rig"
	"github.com/slate/slate/bones/internal/sim"
	"github.com/slate/slate/bones/internal/snapshot"
	"github.com/slate/slate/bones/internal/state"
	"github.com/slate/slate/bones/internal/valid"
	"github.com/slate/slate/bones/internal/world"
	"github.com/slate/slate/geom"
)

// defaultMaxSteps is the most steps in a frame at the default rate.
const defaultMaxSteps = 8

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

// internal checks the settings, and returns them with their defaults.
func (c *Config) internal() (state.Config, error) {
	out := state.Config{
		Rate: cmp.Or(c.Rate, rig.DefaultRate), MaxSteps: c.MaxSteps, PerFrame: c.PerFrame, ScaleForces: c.ScaleForces,
		WholeBone: c.WholeBone, JumpDistance: c.JumpDistance, MaxCharacters: c.MaxCharacters, MaxBytes: c.MaxBytes,
	}
	if err := out.Check(); err != nil {
		return out, fmt.Errorf("bones: Config.%w", err)
	}
	out.MaxSteps = cmp.Or(out.MaxSteps, max(defaultMaxSteps, int(out.Rate)*defaultMaxSteps/rig.DefaultRate))
	out.MaxCharacters = min(cmp.Or(out.MaxCharacters, valid.MaxCharacters), valid.MaxCharacters)
	return out, nil
}

// System owns characters and steps them all together. Its methods may be called from any goroutine; they take turns.
type System struct {
	mutex   sync.Mutex
	runtime *slate.Runtime // nil once closed

	state     state.State
	batches   batch.Set
	stepper   *sim.Stepper
	codec     snapshot.Codec
	collider  world.Collider
	obstacles checkedObstacles // during Collide
	indices   []int32          // reused by SkinMatrices
}

// lastTag is the source of the tags that keep one system's handles out of another.
var lastTag atomic.Uint32

// NewSystem returns a system with no characters, which steps on the runtime's workers.
func NewSystem(runtime *slate.Runtime, config Config) (*System, error) {
	if runtime == nil {
		return nil, fmt.Errorf("bones: the runtime is nil: %w", ErrInvalid)
	}
	settings, err := config.internal()
	if err != nil {
		return nil, err
	}
	f, err := runtime.Begin()
	if err != nil {
		return nil, errRuntimeClosed
	}
	_ = f.End() // it used no scratch, so it has no overflow to report

	s := &System{runtime: runtime}
	s.state.Open(runtime.NewStore(), settings, lastTag.Add(1))
	s.stepper, s.codec.State = sim.NewStepper(&s.state, runtime.Workers()), &s.state
	return s, nil
}

var (
	errClosed        = fmt.Errorf("bones: the system is %w", ErrClosed)
	errRuntimeClosed = fmt.Errorf("bones: the runtime is %w", ErrClosed)
)

// lock takes the mutex, unless it returns an error.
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
	store := s.state.Store
	s.runtime, s.state, s.batches, s.stepper, s.codec, s.indices = nil, state.State{}, batch.Set{}, nil, snapshot.Codec{}, nil
	s.collider = world.Collider{}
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
	stats := Stats{Rigs: s.state.Rigs.Count(), Colliders: s.state.Scene.Count(), Bytes: s.state.Store.Bytes(), Scratch: s.stepper.ScratchPeak()}
	for i := range s.state.Characters {
		if c := &s.state.Characters[i]; c.Rig != state.None {
			stats.Characters++
			stats.Joints += s.state.RigOf(c).Rotating
			if !c.MissedMotion && !c.Resuming {
				stats.Active++
			}
		}
	}
	return stats, nil
}

// SetWind sets the velocity that the air adds to every chain, in metres a second and world axes.
func (s *System) SetWind(wind geom.Vec3) error {
	if err := s.lock(); err != nil {
		return err
	}
	defer s.mutex.Unlock()
	if err := valid.Vec("wind", wind); err != nil {
		return fmt.Errorf("bones: %w", err)
	}
	s.state.Wind = wind
	return nil
}
