package joint

import (
	"math"
	"unsafe"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/tolerance"
)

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
	// Apart says that the blocks of each call share no dynamic body, and so may be solved together.
	Apart bool

	class  int
	exact  bool // a Forest corrects each pass
	loops  bool // its joints close the loops of a Forest
	lanes  []body.Lanes
	points []pivots
	rows   []rows
	axes   []axes // beside the rows of general joints

	generals *Generals
}

// NewBatch takes from scratch the memory to solve blocks of joints of one class.
func NewBatch(scratch *arena.Arena, class int, blocks []body.Lanes, generals *Generals) Batch {
	if class == classPoint {
		return Batch{class: class, lanes: blocks, points: arena.MakeRaw[pivots](scratch, len(blocks))}
	}
	b := Batch{class: class, lanes: blocks, rows: arena.MakeRaw[rows](scratch, len(blocks)), generals: generals}
	if class >= classAxes {
		b.axes = arena.MakeRaw[axes](scratch, len(blocks))
	}
	return b
}

// Prepare fills the blocks and applies the impulses stored by the last step.
func (b *Batch) Prepare(env *body.Env, joints []Joint, lo, hi int) {
	var c call
	b.begin(&c, env, joints)
	c.warmStart, c.lastLanes = 1, &b.lanes[len(b.lanes)-1]
	if b.class != classSlide && b.class != Transmission {
		c.centripetalGain, c.centripetalFade = env.H/2, env.H*env.H*env.H/(2*tolerance.CentripetalAngle*tolerance.CentripetalAngle)
	}
	if b.class != classPoint {
		c.moved = 1 // from no Jacobians at all
	}
	for lo < hi {
		lo = b.selectRun(&c, lo, hi)
		if c.load(); c.axes != nil {
			for i, item := range c.lanes[0].Item {
				c.axes.slots[i] = b.generals.Slots[item]
			}
			c.loadAxes()
			c.findCarried()
		}
		if env.Substep > 0 {
			c.updateArms()
		}
		if c.linearise(); b.class == Transmission {
			c.track()
		}
		c.solve()
	}
}

// Refresh follows body.Turn: it stores the last substep, and prepares the next from the bodies' new States.
func (b *Batch) Refresh(env *body.Env, joints []Joint, lo, hi int) {
	last := *env
	last.Substep--
	b.Store(&last, joints, lo, hi)
	b.Prepare(env, joints, lo, hi)
}

// SolveBiased is the pass before positions advance. It closes errors as well as holding rates.
func (b *Batch) SolveBiased(env *body.Env, joints []Joint, lo, hi int) {
	var c call
	b.begin(&c, env, joints)
	soft := lockSoftness(env)
	if c.scale, c.rate = soft.Scale, soft.BiasRate(); b.exact {
		c.scale = 1
	}
	if env.Substep > 0 && !env.Turning {
		c.moved = 1
	}
	for lo < hi {
		lo = b.selectRun(&c, lo, hi)
		if c.moved != 0 {
			c.updateArms()
			c.linearise()
		}
		for k := 0; b.loops && k < len(c.rows); k++ {
			for i := range int(c.lanes[k].Count) {
				if c.moved == 0 {
					c.rows[k].bind(i, c.linear != 0)
				}
				c.rows[k].makeIsotropic(i, c.linear != 0)
			}
		}
		c.solve()
	}
}

// lockSoftness returns that of locks and limits. More substeps do not stiffen them: a stretched structure would
// contract with energy that it never had.
func lockSoftness(env *body.Env) body.Softness {
	hertz := lanes.Min(tolerance.JointHertz, env.InvH/float32(int(4)<<env.Level))
	return body.Soften(2*math.Pi*hertz, tolerance.JointDamping, env.H)
}

// apply gives the bodies what their velocities lack of the rows' impulses, or all of a plain ball's.
func (b *Batch) apply(env *body.Env, joints []Joint) {
	var c call
	b.begin(&c, env, joints)
	if c.warmStart = 1; b.class != classPoint {
		c.moved = 1
	}
	for lo := 0; lo < len(b.lanes); {
		lo = b.selectRun(&c, lo, len(b.lanes))
		c.solve()
	}
}

// Relax is the pass after positions advance. It takes back the speed that closing errors added.
func (b *Batch) Relax(env *body.Env, joints []Joint, lo, hi int) {
	var c call
	b.begin(&c, env, joints)
	c.scale = 1
	for lo < hi {
		if lo = b.selectRun(&c, lo, hi); b.class == Transmission {
			c.trackSlip()
		}
		c.solve()
	}
}

func (b *Batch) begin(c *call, env *body.Env, joints []Joint) {
	c.states, c.motions, c.joints, c.numbers = env.States, env.Motions, joints, &constants
	c.h, c.invH, c.inherit = env.H, env.InvH, env.Inherit
	if b.class != classPoint {
		c.overshoot = tolerance.LimitSpeed / lockSoftness(env).BiasRate()
	}
	switch b.class {
	case classTurn:
		c.turns = 1
	case classSlide:
		c.slides, c.linear, c.pullsAtB = 1, 1, 1
	case classAxes:
		c.linear, c.pullsAtB, c.generals, c.count = 1, 1, b.generals.All, Axes
	case Transmission:
		c.transmits, c.linear, c.generals, c.count = 1, 1, b.generals.All, 1
	case classRod:
		c.rods, c.linear = 1, 1
	}
}

func (b *Batch) pivots(k int) *pivots {
	if b.class == classPoint {
		return &b.points[k]
	}
	return &b.rows[k].pivots
}

// selectRun points c at the first run of blocks [lo, hi), and returns where the run ends.
func (b *Batch) selectRun(c *call, lo, hi int) int {
	if b.class == classPoint {
		hi = min(hi, lo+pointRun)
		c.points, c.first, c.stride = b.points[lo:hi], &b.points[lo], unsafe.Sizeof(pivots{})
	} else {
		if hi = min(hi, lo+rowsRun); b.axes != nil {
			hi, c.axes = lo+1, &b.axes[lo]
		} else if !b.Apart {
			hi = lo + 1
		}
		c.rows, c.first, c.stride = b.rows[lo:hi], &b.rows[lo].pivots, unsafe.Sizeof(rows{})
	}
	c.lanes, c.ahead = b.lanes[lo:hi], c.stride*uintptr(hi-lo)
	return hi
}

func (c *call) linearise() {
	switch c.measure(); {
	case c.transmits != 0:
		c.spanTransmission()
		c.spanCarried()
		c.reduceAxes()
	case c.axes != nil:
		c.spanAxes()
		c.reduceAxes()
	case c.turns != 0:
		c.flatten()
		c.reduce()
	case c.rows != nil:
		c.reduce()
	}
}

func (c *call) solve() {
	switch {
	case c.axes != nil:
		c.solveAxes()
	case c.rows != nil:
		c.solveRows()
	default:
		c.solvePoints()
	}
}
