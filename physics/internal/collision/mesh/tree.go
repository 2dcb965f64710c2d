package mesh

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/bvh"
)

// The tree is built from the top down by the surface area heuristic, with bins (Wald, 2007). A run of
// triangles costs the area of its box times the blocks that it fills.

const (
	bins = 16
	// oneAxis is the length of run from which only the longest axis is tried.
	oneAxis = 256
	// nodeRun is the longest run that is expected to fit one node of blocks.
	nodeRun = 52
	// costedDepth is the depth from which runs are halved by count. That keeps any tree within bvh.MaxDepth.
	costedDepth = 11
)

// item is a triangle on its way into the tree.
type item struct {
	box  geom.Bounds
	side side
}

func (it *item) center(axis int) float32 {
	switch axis {
	case 0:
		return it.box.Min.X + it.box.Max.X
	case 1:
		return it.box.Min.Y + it.box.Max.Y
	}
	return it.box.Min.Z + it.box.Max.Z
}

// addNode appends the subtree over items and returns its bounds. It leaves them in the order of the faces.
func (m *Mesh) addNode(items []item, triangles [][3]uint32, depth int) geom.Bounds {
	var n bvh.Node
	n.Reset(0)
	at := len(m.nodes)
	m.nodes = append(m.nodes, n)
	var room [bvh.Width][]item
	for lane, run := range split(append(room[:0], items), depth) {
		if n.Count++; len(run) > bvh.Width {
			n.Child[lane] = bvh.NodeRef(int32(len(m.nodes)))
			n.SetBox(lane, m.addNode(run, triangles, depth+1))
			continue
		}
		n.Child[lane] = bvh.ItemRef(int32(len(m.firsts)))
		m.firsts = append(m.firsts, int32(len(m.faces)))
		for _, it := range run {
			m.faces = append(m.faces, face{corners: it.side.cornersIn(triangles), side: it.side})
			n.SetBox(lane, n.Box(lane).Union(it.box))
		}
	}
	m.nodes[at] = n
	return n.Bounds()
}

// split keeps halving the longest of some runs, at first one, until they fill a node or each can fill its own.
func split(runs [][]item, depth int) [][]item {
	enough := bvh.Width
	if len(runs[0]) > nodeRun {
		enough = nodeRun
	}
	for len(runs) < bvh.Width {
		longest := 0
		for i := range runs {
			if len(runs[i]) > len(runs[longest]) {
				longest = i
			}
		}
		run := runs[longest]
		if len(run) <= enough {
			break
		}
		cut := len(run) / 2
		if depth < costedDepth {
			cut = cheapestCut(run)
		}
		runs = append(runs, nil)
		copy(runs[longest+1:], runs[longest:])
		runs[longest], runs[longest+1] = run[:cut], run[cut:]
	}
	return runs
}

// cheapestCut reorders a run into the two of least cost, and returns the length of the first.
func cheapestCut(run []item) int {
	centers := bvh.Nothing()
	for i := range run {
		c := run[i].box.Min.Add(run[i].box.Max)
		grow(&centers, &geom.Bounds{Min: c, Max: c})
	}
	lo, size := centers.Min, centers.Max.Sub(centers.Min)
	var best binning
	cost, last := float32(far), 0
	for axis, span := range [3][2]float32{{lo.X, size.X}, {lo.Y, size.Y}, {lo.Z, size.Z}} {
		if span[1] < 1e-12 || len(run) >= oneAxis && span[1] < largest(size) {
			continue
		}
		b := binning{axis, span[0], (bins - 0.01) / span[1]}
		if c, bin := b.cheapest(run); c < cost {
			best, cost, last = b, c, bin
		}
	}
	if cost == far {
		return len(run) / 2 // their centres coincide
	}
	n := 0
	for i := range run {
		if best.binOf(&run[i]) <= last {
			run[i], run[n] = run[n], run[i]
			n++
		}
	}
	return n
}

// binning sorts items by their centres along an axis.
type binning struct {
	axis      int
	lo, scale float32
}

func (b *binning) binOf(it *item) int { return min(int((it.center(b.axis)-b.lo)*b.scale), bins-1) }

// cheapest returns the least cost of a cut between two bins, and the last bin before it.
func (b *binning) cheapest(run []item) (least float32, last int) {
	var boxes [bins]geom.Bounds
	var counts [bins]int
	for i := range run {
		bin := b.binOf(&run[i])
		if counts[bin]++; counts[bin] == 1 {
			boxes[bin] = run[i].box
		} else {
			grow(&boxes[bin], &run[i].box)
		}
	}
	var after [bins]float32
	box, count := bvh.Nothing(), 0
	for bin := bins - 1; bin > 0; bin-- {
		if after[bin-1] = after[bin]; counts[bin] > 0 {
			grow(&box, &boxes[bin])
			count += counts[bin]
			after[bin-1] = costOf(&box, count)
		}
	}
	box, count, least = bvh.Nothing(), 0, far
	for bin := range bins - 1 {
		if count += counts[bin]; counts[bin] == 0 || count == len(run) {
			continue
		}
		grow(&box, &boxes[bin])
		if cost := costOf(&box, count) + after[bin]; cost < least {
			least, last = cost, bin
		}
	}
	return least, last
}

func costOf(box *geom.Bounds, count int) float32 {
	size := box.Max.Sub(box.Min)
	return float32(size.Dot(geom.Vec3{X: size.Y, Y: size.Z, Z: size.X}) * float32((count+bvh.Width-1)/bvh.Width))
}

// grow is Union in place, and without branches.
func grow(box, by *geom.Bounds) {
	box.Min = geom.Vec3{X: min(box.Min.X, by.Min.X), Y: min(box.Min.Y, by.Min.Y), Z: min(box.Min.Z, by.Min.Z)}
	box.Max = geom.Vec3{X: max(box.Max.X, by.Max.X), Y: max(box.Max.Y, by.Max.Y), Z: max(box.Max.Z, by.Max.Z)}
}
