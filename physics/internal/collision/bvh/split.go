package bvh

import "github.com/slate/slate/geom"

// Item is something to be placed in a tree by its centre.
type Item struct {
	Center [3]float32
	ID     int32
}

// ItemAt returns the item for a box. Only the order of centres matters, so they
// are left doubled.
func ItemAt(id int32, b *geom.Bounds) Item {
	return Item{Center: [3]float32{b.Min.X + b.Max.X, b.Min.Y + b.Max.Y, b.Min.Z + b.Max.Z}, ID: id}
}

// spatialDepth is the depth from which Split halves counts and no longer space.
// That keeps a tree of MaxNodes within MaxDepth however its items lie.
const spatialDepth = 11

// cell is a run of items and a box that holds their centres.
type cell struct {
	lo, hi   int32
	min, max [3]float32
}

// Split reorders more than Width items into runs that lie apart, one for each
// lane of a node at the given depth, and returns how many there are. Run i is
// items[cuts[i]:cuts[i+1]]. There are Width runs, or none is longer than Width.
//
// It keeps halving the fullest cell across its longest side.
func Split(items []Item, depth int, cuts *[Width + 1]int32) (runs int) {
	var cells [Width]cell
	cells[0].hi = int32(len(items))
	cells[0].fit(items)
	for runs = 1; runs < Width; runs++ {
		fullest, most := 0, int32(0)
		for i := range runs {
			if n := cells[i].hi - cells[i].lo; n > most {
				fullest, most = i, n
			}
		}
		if most <= Width {
			break
		}
		copy(cells[fullest+1:], cells[fullest:runs])
		halve(items, &cells[fullest], &cells[fullest+1], depth < spatialDepth)
	}
	for i := range runs {
		cuts[i], cuts[i+1] = cells[i].lo, cells[i].hi
	}
	return runs
}

// halve shares a cell, given twice, between its two copies.
func halve(items []Item, left, right *cell, spatial bool) {
	run := items[left.lo:left.hi]
	for try := 0; spatial && try < 2; try++ {
		axis := left.longest()
		middle := float32(left.min[axis]*0.5) + float32(left.max[axis]*0.5)
		if n := partition(run, axis, middle); n > 0 && n < len(run) {
			left.hi, left.max[axis] = left.lo+int32(n), middle
			right.lo, right.min[axis] = left.hi, middle
			return
		}
		// The cell was mostly empty, or the centres coincide.
		left.fit(run)
		*right = *left
	}
	left.hi = left.lo + int32(len(run)/2)
	right.lo = left.hi
}

func (c *cell) longest() int {
	x, y, z := c.max[0]-c.min[0], c.max[1]-c.min[1], c.max[2]-c.min[2]
	switch {
	case x >= y && x >= z:
		return 0
	case y >= z:
		return 1
	}
	return 2
}

// fit shrinks the cell onto the centres of run.
func (c *cell) fit(run []Item) {
	var loX, loY, loZ, negX, negY, negZ float32 = far, far, far, far, far, far
	for i := range run {
		x, y, z := run[i].Center[0], run[i].Center[1], run[i].Center[2]
		loX, loY, loZ = min(loX, x), min(loY, y), min(loZ, z)
		negX, negY, negZ = min(negX, -x), min(negY, -y), min(negZ, -z)
	}
	c.min, c.max = [3]float32{loX, loY, loZ}, [3]float32{-negX, -negY, -negZ}
}

// partition moves the items below middle to the front, without a branch that
// depends on them, and counts them.
func partition(run []Item, axis int, middle float32) (n int) {
	for i := range run {
		below := 0
		if run[i].Center[axis] < middle {
			below = 1
		}
		run[i], run[n] = run[n], run[i]
		n += below
	}
	return n
}
