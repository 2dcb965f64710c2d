// Package ccd is the stage that follows the solver: the last resort against passing through things, sensors that were
// crossed, and proxies that cover each body's next move. It writes the poses of fast bodies, the broad phase, and
// the set of moved parts, and visits only the bodies for which the solver reported NeedsBounds.
package ccd

import (
	"math/bits"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/broad"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/parallel"
	"github.com/slate/slate/physics/internal/state"
)

// The work that repays waking another worker.
const (
	leastCovered = 1000 // awake bodies
	leastMoved   = 128  // bodies or parts that need new boxes
)

// Stage is bound to one world's state.
type Stage struct {
	*state.Colliders
	Pairs    *state.Pairs
	Settings *state.Settings

	forecast state.Forecast
	slack    float32       // the forecast's
	crowded  bool          // pairs were left out of this step
	uneven   bool          // its length is not that of the last
	bodies   []int32       // the plan's
	reports  []body.Report // for each eight of them

	lost, fastBullets []uint8     // likewise
	displaced         []uint8     // likewise: the bodies with joints that were moved out of the scenery
	displacements     []geom.Vec3 // of those, by their places in the plan
	scenery           broad.Scope // where the parts are that every fast body is cast against
	bullets           []bullet
	crossing          []int32   // pairs with sensors
	awake             []int32   // words of the set
	renewed           partLists // the parts that were given new boxes
	lastRenewed       int       // how many those were in the last Run

	moveJob, coverJob, bulletJob, sensorJob func(worker *slate.Worker, lo, hi int)
}

// Init binds the stage.
func (c *Stage) Init(colliders *state.Colliders, pairs *state.Pairs, settings *state.Settings, workers int) {
	c.Colliders, c.Pairs, c.Settings, c.renewed = colliders, pairs, settings, make(partLists, workers)
	c.moveJob, c.coverJob, c.bulletJob, c.sensorJob = c.moveBlocks, c.coverWords, c.castBullets, c.castAtSensors
}

// Cover begins a step. It extends the proxies that do not cover their bodies' moves, because a velocity
// has changed since they were set, or the step is not as long as the usual one.
func (c *Stage) Cover(f *slate.Frame, forecast state.Forecast, usualDt float32) {
	c.forecast, c.slack, c.uneven = forecast, forecast.Slack(), lanes.Abs(forecast.Dt-usualDt) > 0.02*usualDt
	c.crowded = false
	scratch := f.Worker().Scratch()
	words, awake := arena.NewList[int32](scratch, 64), 0
	for word := range c.Bodies.Awake.Words {
		words.Append(word)
		awake += bits.OnesCount64(c.Bodies.Awake.Word(word))
	}
	c.awake = words.Items()
	f.For(len(c.awake), parallel.GrainIf(awake >= leastCovered, 2), c.coverJob)
	c.refit(f)
}

// Run moves bodies out of what they have passed into, and brings the broad phase up to date. It returns,
// in the frame's scratch, the bodies that left the bounds or are no longer finite. In a crowded step, one from
// which pairs were left out, it looks at every body. The caller meanwhile runs beside, unless that is nil.
func (c *Stage) Run(f *slate.Frame, beside func(), bodies []int32, reports []body.Report, crowded bool) (lost []int32) {
	scratch := f.Worker().Scratch()
	c.bodies, c.reports, c.scenery, c.crowded = bodies, reports, c.sceneryScope(), crowded
	c.lost, c.fastBullets = arena.Make[uint8](scratch, len(reports)), arena.Make[uint8](scratch, len(reports))
	c.displaced, c.displacements = arena.Make[uint8](scratch, len(reports)), arena.MakeRaw[geom.Vec3](scratch, len(bodies))
	needy := 0
	for i := range reports {
		needy += bits.OnesCount8(reports[i].NeedsBounds)
	}
	f.ForBeside(beside, len(reports), parallel.GrainIf(crowded || max(needy, c.lastRenewed) >= leastMoved, 1), c.moveJob)
	lost = c.revertLost(scratch)
	c.stopBullets(f)
	c.lastRenewed = c.refit(f)
	if check.Invariants {
		check.Must("move", c.Verify(bodies))
	}
	return lost
}

// refit brings the broad phase up to date with the parts that were given new boxes, and counts those.
func (c *Stage) refit(f *slate.Frame) int {
	renewed := c.renewed.drain(f.Worker().Scratch(), &c.Parts.Moved)
	c.Broad.Refit(f, renewed)
	return len(renewed)
}

// Displaced returns the bodies with joints that Run moved out of the scenery, as bits for each eight of
// the plan's, and by how much it moved each of those.
func (c *Stage) Displaced() ([]uint8, []geom.Vec3) { return c.displaced, c.displacements }

// Follow brings the broad phase up to date with bodies that were moved after Run.
func (c *Stage) Follow(f *slate.Frame, bodies []int32) {
	for _, id := range bodies {
		c.updateProxies(id, c.renewed.of(f.Worker()))
	}
	if len(bodies) > 0 {
		c.refit(f)
	}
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
