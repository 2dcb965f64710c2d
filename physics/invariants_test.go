package physics

import (
	"errors"
	"slices"

	"github.com/slate/slate/physics/internal/check"
)

// CheckInvariants returns every way in which the world's structures disagree with each other.
func (w *World) CheckInvariants() error {
	d := &w.data
	var r check.Report
	for a := range d.Parts.Live.All {
		for b := range d.Parts.Live.All {
			if a < b && !d.Parts.Moved.Has(a) && !d.Parts.Moved.Has(b) && d.Broad.Box(a).Overlaps(d.Broad.Box(b)) {
				r.Expect(!w.stages.pairing.IsMissing(a, b), "parts that are near have a pair", a)
			}
		}
	}
	r.Expect(!d.Plan.Valid || isPlanCurrent(w), "the plan is current", 0)
	return errors.Join(d.Verify(), w.codec.Verify(d), r.Err())
}

// isPlanCurrent reports whether a plan that would be used again is what planning anew gives.
func isPlanCurrent(w *World) bool {
	f, err := w.rt.Begin()
	if err != nil {
		panic(err)
	}
	defer f.End()
	p := &w.data.Plan
	bodies, blocks, islands := slices.Clone(p.Bodies), slices.Clone(p.Blocks), slices.Clone(p.Islands)
	w.stages.planner.Connect(f)
	p.Arrange(f)
	return slices.Equal(bodies, p.Bodies) && slices.Equal(blocks, p.Blocks) && slices.Equal(islands, p.Islands)
}
