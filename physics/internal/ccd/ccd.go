// Package ccd is the stage that follows the solver: continuous collision, and the proxies of the
// bodies that have moved. It writes the poses and velocities of fast bodies, the broad phase, and
// the set of moved parts, and visits only the bodies for which the solver reported NeedsBounds.
package ccd

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/broad"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/state"
)

// Stage is bound to one world's state.
type Stage struct {
	*state.Colliders
	Settings *state.Settings

	dt      float32
	bodies  []int32       // the plan's
	reports []body.Report // for each eight of them

	lost, fastBullets []uint8     // likewise
	scenery           broad.Scope // where the parts are that every fast body is swept against
	bullets           []bullet
	renewed           partLists // the parts that were given new boxes

	moveJob, coverJob, bulletJob func(worker *slate.Worker, lo, hi int)
}

// Init binds the stage.
func (c *Stage) Init(colliders *state.Colliders, settings *state.Settings, workers int) {
	c.Colliders, c.Settings, c.renewed = colliders, settings, make(partLists, workers)
	c.moveJob, c.coverJob, c.bulletJob = c.moveBlocks, c.coverPaths, c.sweepBullets
}

// Run stops the fast bodies at what they hit, and brings the broad phase up to date. It returns,
// in the frame's scratch, the bodies that left the bounds or are no longer finite.
func (c *Stage) Run(f *slate.Frame, dt float32, bodies []int32, reports []body.Report) (lost []int32) {
	scratch := f.Worker().Scratch()
	c.dt, c.bodies, c.reports, c.scenery = dt, bodies, reports, c.sceneryScope()
	c.lost, c.fastBullets = arena.Make[uint8](scratch, len(reports)), arena.Make[uint8](scratch, len(reports))
	f.For(len(reports), 32, c.moveJob)
	lost = c.revertLost(scratch)
	c.renewed.drain(&c.Parts.Moved)
	c.stopBullets(f)
	c.Broad.Refit(f, c.Parts.Moved.List(scratch))
	if check.Invariants {
		check.Must("move", c.Verify(bodies))
	}
	return lost
}

// Verify returns an error if a part of some bodies is outside its proxy.
func (c *Stage) Verify(bodies []int32) error {
	var r check.Report
	for _, id := range bodies {
		for p := range c.PartsOf(id) {
			r.Expect(c.IsInItsBox(p), "a part is in its box", p)
		}
	}
	return r.Err()
}
