package joint

import (
	"math"
	"unsafe"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// Locks and limits are springs too stiff to see. One that takes fewer than four
// substeps to a cycle makes long chains ring, and one stiffer than lockHertz
// turns rounding error into speed when the step is very short. More damping
// makes the warm start outlive its use, and bodies with several joints flutter.
const (
	lockHertz   = 240
	lockDamping = 1
)

// curveAngle is the turn in one substep, in radians, by which the allowance for curved
// paths has faded out. Kept for faster turns, it feeds energy into a whip.
const curveAngle = 0.35

// How many blocks pass through the kernels together: few enough to stay in the
// first-level cache from one kernel to the next.
const (
	pointRun = 8
	rowsRun  = 4
)

// Batch is blocks of joints of one class, for the length of a step. Its methods
// work on blocks [lo, hi) in order; calls on blocks that share no dynamic body
// may run at once.
type Batch struct {
	class  int
	lanes  []body.Lanes
	points []pivots
	rows   []rows
}

// NewBatch takes from scratch the room to solve blocks of joints of one class.
func NewBatch(scratch *arena.Arena, class int, blocks []body.Lanes) Batch {
	if class == classPoint {
		return Batch{class: class, lanes: blocks, points: arena.MakeRaw[pivots](scratch, len(blocks))}
	}
	return Batch{class: class, lanes: blocks, rows: arena.MakeRaw[rows](scratch, len(blocks))}
}

// Prepare fills the blocks and applies the impulses stored by the last step.
// Every Delta must be zero.
func (b *Batch) Prepare(env *body.Env, joints []Joint, lo, hi int) {
	var c call
	b.begin(&c, env, joints)
	c.warming, c.lastLanes = 1, &b.lanes[len(b.lanes)-1]
	if b.class != classSlide {
		c.curveGain, c.curveFade = env.H/2, env.H*env.H*env.H/(2*curveAngle*curveAngle)
	}
	if b.class != classPoint {
		c.moved = 1 // from no Jacobians at all
	}
	for lo < hi {
		lo = b.aim(&c, lo, hi)
		c.load()
		if b.class == classSlide {
			c.follow()
		}
		c.linearise()
		c.solve()
	}
}

// Push is the pass before positions advance. It closes errors as well as holding rates.
func (b *Batch) Push(env *body.Env, joints []Joint, lo, hi int) {
	var c call
	b.begin(&c, env, joints)
	c.scale, c.rate = soften(2*math.Pi*lanes.Min(lockHertz, env.InvH/4), lockDamping, env.H)
	if env.Substep > 0 {
		c.moved = 1
	}
	for lo < hi {
		lo = b.aim(&c, lo, hi)
		if c.moved != 0 {
			c.follow()
			c.linearise()
		}
		c.solve()
	}
}

// Relax is the pass after positions advance. It takes back the speed that closing errors added.
func (b *Batch) Relax(env *body.Env, joints []Joint, lo, hi int) {
	var c call
	b.begin(&c, env, joints)
	c.scale = 1
	for lo < hi {
		lo = b.aim(&c, lo, hi)
		c.solve()
	}
}

func (b *Batch) begin(c *call, env *body.Env, joints []Joint) {
	c.states, c.motions, c.joints, c.numbers = env.States, env.Motions, joints, &constants
	c.h, c.invH, c.rescale = env.H, env.InvH, env.Rescale
	switch b.class {
	case classTurn:
		c.turns = 1
	case classSlide:
		c.slides, c.linear = 1, 1
	case classRod:
		c.rods, c.linear = 1, 1
	}
}

// aim points c at the first run of blocks [lo, hi), and returns where the run ends.
func (b *Batch) aim(c *call, lo, hi int) int {
	if b.class == classPoint {
		hi = min(hi, lo+pointRun)
		c.points, c.first, c.stride = b.points[lo:hi], &b.points[lo], unsafe.Sizeof(pivots{})
	} else {
		hi = min(hi, lo+rowsRun)
		c.rows, c.first, c.stride = b.rows[lo:hi], &b.rows[lo].pivots, unsafe.Sizeof(rows{})
	}
	c.lanes, c.ahead = b.lanes[lo:hi], c.stride*uintptr(hi-lo)
	return hi
}

func (c *call) linearise() {
	c.measure()
	if c.rows != nil {
		c.reduce()
	}
}

func (c *call) solve() {
	if c.rows != nil {
		c.solveRows()
	} else {
		c.solvePoints()
	}
}
