package solver

import (
	"cmp"
	"fmt"
	"math"

	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/dynamics/plan"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Settings is the solver's part of physics.Config. Zero means the default in each field.
type Settings struct {
	Substeps, MaxSubsteps                   int
	ContactHertz, BounceSpeed, PushOutSpeed float32
}

// The largest values of Substeps and MaxSubsteps, and how many levels of effort that allows.
const (
	substepsLimit, maxSubstepsLimit = 64, 256
	levels                          = 9
)

// Check returns an error for the first setting that is out of range.
func (s Settings) Check() error {
	if err := cmp.Or(
		check.Count("Config.Substeps", s.Substeps, substepsLimit),
		check.Count("Config.MaxSubsteps", s.MaxSubsteps, maxSubstepsLimit),
		check.Range("Config.ContactHertz", s.ContactHertz, 0, check.MaxCoefficient),
		check.Range("Config.BounceSpeed", s.BounceSpeed, 0, check.MaxFloat),
		check.Range("Config.PushOutSpeed", s.PushOutSpeed, 0, tolerance.MaxSpeed),
	); err != nil {
		return err
	}
	if s.MaxSubsteps != 0 && s.MaxSubsteps < s.substeps() {
		return fmt.Errorf("physics: Config.MaxSubsteps is %d, under the %d of Substeps: %w", s.MaxSubsteps, s.substeps(), check.ErrInvalid)
	}
	return nil
}

func (s Settings) substeps() int { return cmp.Or(s.Substeps, tolerance.Substeps) }

// Budget returns how much effort an island may have.
func (s Settings) Budget() plan.Budget {
	most := cmp.Or(s.MaxSubsteps, tolerance.MaxSubsteps)
	b := plan.Budget{Work: int32(most * tolerance.FullEffortCost / s.substeps())}
	for s.substeps()<<(b.Level+1) <= most {
		b.Level++
	}
	return b
}

// stiffness returns the angular frequency that contacts have by default, at level 0 and in substeps of h.
func (s Settings) stiffness(h float32) float32 {
	return 2 * math.Pi * lanes.Min(tolerance.ContactHertz/float32(tolerance.Substeps)*float32(s.substeps()), 1/(tolerance.ContactPeriod*h))
}

// Compliance returns by how much a contact of the default stiffness sags at level 0, in substeps of h,
// for each m/s² that its load would give its effective mass.
func (s Settings) Compliance(h float32) float32 {
	omega := s.stiffness(h)
	return 1 / (omega * omega)
}

// Substep returns how long a substep of level 0 will be in the next step, of dt.
func (s Settings) Substep(p Pace, dt float32) float32 {
	p.next(dt, s.substeps())
	return p.Substep
}

// contactOmega returns the angular frequency of contacts at level 0, in substeps of h.
func (s Settings) contactOmega(h float32) float32 {
	if s.ContactHertz == 0 {
		return s.stiffness(h)
	}
	return 2 * math.Pi * lanes.Min(s.ContactHertz, 1/(tolerance.ContactPeriod*h))
}
