package joint

import (
	"math"

	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// call is the argument of every kernel: a short run of blocks, and what to do with it.
type call struct {
	first  *pivots // of the run's first block
	stride uintptr // between blocks, in bytes
	ahead  uintptr // between runs
	//lint:ignore U1000 the assembly uses it
	left uint32 // the assembly's count of blocks to go

	points    []pivots // the run, for classPoint
	rows      []rows   // the run, for other classes
	lanes     []body.Lanes
	lastLanes *body.Lanes // of the batch
	states    []body.State
	motions   []body.Motion
	joints    []Joint
	numbers   *numbers
	axes      *axes // of a general joint's run, which is one block
	generals  []General
	count     int // of their rows

	// These are 0 or 1.
	turns, slides, rods uint32 // the class
	transmits           uint32 // it is Transmission
	linear              uint32 // the free rows are linear
	pullsAtB            uint32 // both bodies are pulled at B's pivot
	warmStart           uint32 // apply the stored impulses, and solve nothing
	moved               uint32 // the Jacobians have changed since the last pass

	h, invH, inherit                 float32
	centripetalGain, centripetalFade float32 // centripetal is weighted by centripetalGain − centripetalFade·(the arm's swing)²
	overshoot                        float32 // how far past a limit the speed of going back reaches tolerance.LimitSpeed
	scale, rate                      float32 // the softness of locks and limits in this pass
}

func (c *call) pivots(k int) *pivots {
	if c.rows != nil {
		return &c.rows[k].pivots
	}
	return &c.points[k]
}

// numbers holds the constants that the kernels and their twins share.
type numbers struct {
	one           float32
	noise         float32 // the rounding error in a pivot, relative to the matrix's trace
	tiny          float32 // keeps a divisor from zero
	small         float32 // the same, where it is squared
	linearWeight  float32 // scales a linear inverse mass past any noise
	quarter       float32 // the first two terms of tan(θ/4)/θ
	series        float32
	minCos        float32 // of half the swing: bounds the twist's Jacobian as the swing nears half a turn
	unsplitJoints float32 // a body has one share of mass for each joint past this many
	lightRatio    float32 // and one more, if its pivot moves this many times as readily as the other
	biasScale     float32 // joints on split mass ring unless they close errors this much more slowly
	rotorFade     float32 // the inverse square of the spin, in rad/s, from which a body is a rotor
	creep         float32 // a rate past a limit, in rad/s, that is only rounding error
	turn          float32
	round         float32 // adding and subtracting it rounds to a whole number
	lowest        float32
	arc           [9]float32 // arcRatio's polynomial: Abramowitz and Stegun, 4.4.49
}

var constants = numbers{
	one: 1, noise: 2e-6, tiny: 1e-30, small: 1e-9, linearWeight: 1e9, quarter: 0.25, series: 1. / 192, minCos: 0.1,
	unsplitJoints: 3, lightRatio: 3, biasScale: 0.67, creep: 1e-4, rotorFade: 0.01,
	turn: 2 * math.Pi, round: 3 << 22, lowest: -unbounded,
	arc: [...]float32{
		4 * 0.0028662257, 4 * -0.0161657367, 4 * 0.0429096138, 4 * -0.0752909640,
		4 * 0.1065626393, 4 * -0.1420889944, 4 * 0.1999355085, 4 * -0.3333314528, 4,
	},
}

// The wrappers are not inlined, so that a loop of calls can be preempted.

//go:noinline
func (c *call) load() {
	if lanes.Asm {
		loadAsm(c)
	} else {
		c.loadGo()
	}
}

//go:noinline
func (c *call) updateArms() {
	if lanes.Asm {
		updateArmsAsm(c)
	} else {
		c.updateArmsGo()
	}
}

//go:noinline
func (c *call) measure() {
	if lanes.Asm {
		measureAsm(c)
	} else {
		c.measureGo()
	}
}

//go:noinline
func (c *call) reduce() {
	if lanes.Asm {
		reduceAsm(c)
	} else {
		c.reduceGo()
	}
}

//go:noinline
func (c *call) solvePoints() {
	if lanes.Asm {
		solvePointsAsm(c)
	} else {
		c.solvePointsGo()
	}
}

//go:noinline
func (c *call) solveRows() {
	if lanes.Asm {
		solveRowsAsm(c)
	} else {
		c.solveRowsGo()
	}
}

//go:noinline
func (c *call) flatten() {
	if lanes.Asm {
		flattenAsm(c)
	} else {
		c.flattenGo()
	}
}

//go:noinline
func (c *call) loadAxes() {
	if lanes.Asm {
		loadAxesAsm(c)
	} else {
		c.loadAxesGo()
	}
}

//go:noinline
func (c *call) spanAxes() {
	if lanes.Asm {
		spanAxesAsm(c)
	} else {
		c.spanAxesGo()
	}
}

//go:noinline
func (c *call) spanTransmission() {
	if lanes.Asm {
		spanTransmissionAsm(c)
	} else {
		c.spanTransmissionGo()
	}
}

//go:noinline
func (c *call) track() {
	if lanes.Asm {
		trackAsm(c)
	} else {
		c.trackGo()
	}
}

//go:noinline
func (c *call) reduceAxes() {
	if lanes.Asm {
		reduceAxesAsm(c)
	} else {
		c.reduceAxesGo()
	}
}

//go:noinline
func (c *call) solveAxes() {
	if lanes.Asm {
		solveAxesAsm(c)
	} else {
		c.solveAxesGo()
	}
}
