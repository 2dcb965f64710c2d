package solve

import (
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// The chains of a Linked stage go through each depth together. The bones above are final by then, so the links of one
// depth are a row of tips on fixed heads. They are position constraints (Müller and others, "Position Based Dynamics")
// that only pull, solved by Jacobi's method: a lane reads its neighbours and moves only itself, so no result depends on
// which lanes share a block.
//
// All tips have the same mass. Making those that touch a collider heavier would converge sooner, but the masses then move
// the contacts that decide them, and a cloth that lies on a limb swaps between two poses in every step.

// Links joins the bones of a block, at one depth, to two others each in the stage.
type Links struct {
	// The others' lanes, counted through the stage. With no next one a lane names itself, and with no previous
	// one its own lane of the block after the last.
	Next, Previous Refs
	// The most that a tip may be from each, at unit scale. With no other that is infinite.
	NextLen, PreviousLen lanes.Float
}

// The levels of links. Jacobi's method carries a pull on by only one link in each pass, so links that skip chains go
// first (Kim and others, "Long Range Attachments"). Each is as long as the links that it skips.
const (
	ToHeads = iota // of the neighbours, against shear
	ToFarTips
	ToNearTips
	ToTips // of the neighbours
	LinkLevels
)

// EndUnits is the size of a linkEnd, in the units of Refs.
const EndUnits = 2

// linkEnd is what a lane shows to its neighbours: a point or a push.
type linkEnd struct {
	v geom.Vec3
	_ float32
}

// linker solves the links of one stage.
type linker struct {
	*Solver
	wide                    bool // by the kernels
	boxes                   bool // some block meets one, which the kernel for links cannot
	stage                   *Stage
	blocks                  []Block
	works                   []work
	links                   []Links
	shapes                  []laneShapes // of each block
	heads, tips, next, push []linkEnd    // for each lane, and a block more that stays zero
}

func (s *Solver) newLinker(stage *Stage, wide bool, shapes []laneShapes, works []work, scratch *arena.Arena) linker {
	n := (len(shapes) + 1) * lanes.Width
	ends := arena.MakeRaw[linkEnd](scratch, 4*n)
	for k := 1; k <= 4; k++ {
		clear(ends[k*n-lanes.Width : k*n])
	}
	k := linker{Solver: s, stage: stage, wide: wide, links: s.Links[stage.FirstLinks:], shapes: shapes, heads: ends[:n], tips: ends[n : 2*n], next: ends[2*n : 3*n], push: ends[3*n:]}
	s.args.mostShapes = 0
	for b := range shapes {
		works[b].carry = lanes.Vec3{}
		k.boxes, s.args.mostShapes = k.boxes || shapes[b].hasBox(), max(s.args.mostShapes, int32(len(shapes[b].own)+len(shapes[b].nearby)))
	}
	s.args.aligned = flag(stage.Aligned && !k.boxes)
	return k
}

// solve moves the tips of the next depth, which have their lengths, and leaves each dir from its head to its tip.
// Colliders push the links and the links pull the tips, by turns.
func (k *linker) solve(blocks []Block, works []work) {
	k.blocks, k.works = blocks, works[:len(blocks)]
	k.publish()
	k.pull(ToHeads)
	for range linkCycles * (1 + k.stage.MoreRounds) {
		k.collide()
		k.applyPushes()
		k.pull(ToFarTips)
		if k.stage.MoreRounds > 0 { // a coarser cloth's near tips are its neighbours'
			k.pull(ToNearTips)
		}
		k.pull(ToTips)
	}
	k.links = k.links[LinkLevels*len(blocks):]
}

// noteCarry finds how far constraints have moved each tip, and the tip below starts by moving as far. A limb sweeps a
// hem much faster than a waist, and this leaves each depth only the difference, so that the limb does not get past a tip
// in one step. A push that only holds a tip against its forces is not carried, or cloth would not drape:
//
//	carry = p·clamp01((tip − old)·p/|p|²),  p = tip − unconstrained
func (k *linker) noteCarry(depth int32) {
	if k.stage.Flags&NoStep != 0 || k.blocks[0].Len == depth+1 {
		return
	}
	if k.wide {
		carryAsm(&k.args, nil, &k.works[0], len(k.works))
		return
	}
	for b := range k.works {
		for i := range lanes.Width {
			w := &k.works[b]
			p := w.tip.At(i).Sub(w.unconstrained.At(i))
			w.carry.Set(i, p.Scale(clamp01(w.tip.At(i).Sub(w.old.At(i)).Dot(p)/lanes.Max(p.Dot(p), minLenSq))))
		}
	}
}

// level returns the Links of each block at one level.
func (k *linker) level(level int) []Links { return k.links[level*len(k.works):][:len(k.works)] }

func (k *linker) eachLane(level int, visit func(links *Links, w *work, lane, end int)) {
	for b := range k.works {
		for i := range lanes.Width {
			visit(&k.level(level)[b], &k.works[b], i, b*lanes.Width+i)
		}
	}
}

// publish shows each head to its neighbours, and moves each tip by the carry.
func (k *linker) publish() {
	if a := &k.args; k.wide {
		a.to = &k.heads[0]
		publishAsm(a, &k.links[0], &k.works[0], len(k.works))
		return
	}
	k.eachLane(ToHeads, func(_ *Links, w *work, i, end int) {
		k.heads[end].v = w.head.At(i)
		w.unconstrained.Set(i, w.tip.At(i))
		w.tip.Set(i, w.tip.At(i).Add(w.carry.At(i)))
	})
}

// collide pushes each lane's link to the next out of its colliders. It moves the lane's tip, and leaves the push on the
// other end for that lane to take.
func (k *linker) collide() {
	if a, links := &k.args, &k.level(ToTips)[0]; k.wide {
		a.from, a.to = &k.tips[0], &k.push[0]
		beginLinksAsm(a, links, &k.works[0], len(k.works))
		if collideLinksAsm(a, links, &k.works[0], len(k.works)); !k.boxes {
			return
		}
	}
	for b := range k.works {
		w, links := &k.works[b], &k.level(ToTips)[b]
		if k.wide && !k.shapes[b].hasBox() {
			continue
		}
		for i := range lanes.Width {
			l := link{start: w.tip.At(i), radius: w.radius[i]}
			l.setEdge(k.tips[links.Next[i]/EndUnits].v.Sub(l.start))
			k.eachShape(&k.shapes[b], i, l.collide)
			w.push.Set(i, l.start.Sub(w.tip.At(i)))
			k.push[b*lanes.Width+i].v = l.endPush
		}
	}
}

// link is the segment between two tips, while colliders push it.
type link struct {
	start, edge geom.Vec3
	invSq       float32
	radius      float32
	endPush     geom.Vec3
}

func (l *link) setEdge(edge geom.Vec3) { l.edge, l.invSq = edge, 1/lanes.Max(edge.Dot(edge), minLenSq) }

// nearest returns the share of the link at which it is nearest to a point, given the offset of its start from that.
func (l *link) nearest(offset geom.Vec3) float32 {
	return clamp01(0 - float32(offset.Dot(l.edge)*l.invSq))
}

// collide moves the link's point at t, which is the deepest in a shape, to the surface:
//
//	start += push·(1 − t)/k,  end += push·t/k,  k = (1 − t)² + t²
func (l *link) collide(s []Shape, kind ShapeKind) {
	var t, distance float32
	offset := l.start.Sub(s[0].Start)
	switch kind {
	case Inside, Plane: // a link is within these if its ends are
		return
	case Box:
		t = l.nearestToBox(s)
		offset, distance = boxOffset(s, offset.AddScaled(l.edge, t), l.radius)
	default:
		t, offset, distance = l.nearestToCapsule(s, kind, offset)
	}
	n := offset.Dot(offset)
	if !(n < distance*distance && n > minLenSq) {
		return
	}
	rest := 1 - t
	k := float32(rest*rest) + float32(t*t)
	push, toStart, toEnd := offset.Scale(distance/geom.Sqrt(n)-1), rest/k, t/k
	l.start, l.endPush = l.start.AddScaled(push, toStart), l.endPush.AddScaled(push, toEnd)
	l.setEdge(l.edge.AddScaled(push, toEnd-toStart))
}

// nearestToCapsule returns the link's nearest point to a shape's core, its offset from the core, and the distance that
// it must keep (Ericson, Real-Time Collision Detection, 5.1.9).
func (l *link) nearestToCapsule(s []Shape, kind ShapeKind, offset geom.Vec3) (t float32, v geom.Vec3, distance float32) {
	core := &s[0]
	if distance = core.Radius; kind != Sphere {
		along, onCore := l.edge.Dot(core.Edge), offset.Dot(core.Edge)
		slope := float32(along * core.InvSq)
		across := 1 - float32(float32(slope*along)*l.invSq)
		t = clamp01(float32((float32(slope*onCore)-offset.Dot(l.edge))*l.invSq) / lanes.Max(across, minSinSq))
		u := clamp01((onCore + float32(along*t)) * core.InvSq)
		if offset = offset.Sub(core.Edge.Scale(u)); kind == Tapered {
			distance += float32((s[1].Radius - core.Radius) * u)
		}
	}
	t = l.nearest(offset)
	return t, offset.AddScaled(l.edge, t), distance + l.radius
}

// nearestToBox finds the link's deepest point in a box, whose signed distance is convex, by ternary search.
func (l *link) nearestToBox(s []Shape) float32 {
	offset := l.start.Sub(s[0].Start)
	gap := func(t float32) float32 {
		v, distance := boxOffset(s, offset.AddScaled(l.edge, t), l.radius)
		return v.Len() - distance
	}
	if gap(0) > l.edge.Len() {
		return 0
	}
	lo, hi := float32(0), float32(1)
	for range boxSearches {
		third := (hi - lo) / 3
		if a, b := gap(lo+third), gap(hi-third); a < b {
			hi -= third
		} else if a > b {
			lo += third
		} else {
			lo, hi = lo+third, hi-third
		}
	}
	return (lo + hi) / 2
}

// applyPushes moves each tip by the pushes on its two links, and gives its bone its length again. Of the second push it
// takes only what the first leaves undone, since one collider often pushes both links.
func (k *linker) applyPushes() {
	if a := &k.args; k.wide {
		a.from, a.to = &k.push[0], &k.tips[0]
		applyPushesAsm(a, &k.level(ToTips)[0], &k.works[0], len(k.works))
		return
	}
	k.eachLane(ToTips, func(links *Links, w *work, i, end int) {
		own, other, head := w.push.At(i), k.push[links.Previous[i]/EndUnits], w.head.At(i)
		undone := clamp01(1 - own.Dot(other.v)/lanes.Max(other.v.Dot(other.v), minLenSq))
		dir, _ := unit(own.AddScaled(other.v, undone).Add(w.tip.At(i)).Sub(head))
		w.dir.Set(i, dir)
		w.tip.Set(i, head.AddScaled(dir, w.length[i]))
		k.tips[end].v = w.tip.At(i)
	})
}

// pull is one pass over the links of a level. With d the offset to the other end of a taut link and L the link's length:
//
//	move = Σ d·pullShare·(d² − L²)/(d² + L²),  tip += move − dir·(dir·move)
//
// The fraction is 1 − L/|d| to first order (Jakobsen, "Advanced Character Physics").
func (k *linker) pull(level int) {
	from, to := k.tips, k.next
	if k.tips, k.next = to, from; level == ToHeads {
		from = k.heads
	}
	if a := &k.args; k.wide {
		a.from, a.to = &from[0], &to[0]
		pullAsm(a, &k.level(level)[0], &k.works[0], len(k.works))
		return
	}
	k.eachLane(level, func(links *Links, w *work, i, end int) {
		next := w.pullTowards(i, from[links.Next[i]/EndUnits].v, links.NextLen[i])
		previous := w.pullTowards(i, from[links.Previous[i]/EndUnits].v, links.PreviousLen[i])
		move, dir := next.Add(previous), w.dir.At(i)
		to[end].v = w.tip.At(i).Add(move.Sub(dir.Scale(dir.Dot(move))))
		w.tip.Set(i, to[end].v)
	})
}

// pullTowards returns how one link moves a tip.
func (w *work) pullTowards(i int, other geom.Vec3, length float32) geom.Vec3 {
	d, length := other.Sub(w.tip.At(i)), float32(length*w.scale[i])
	n, most := d.Dot(d), float32(length*length)
	if !(n-most > 0) {
		return d.Scale(0)
	}
	return d.Scale(float32((n-most)*pullShare) / (n + most))
}

// runLinked is runChains without the kernels.
func (s *Solver) runLinked(stage *Stage, blocks []Block, shapes []laneShapes, scratch *arena.Arena) {
	works := arena.Make[work](scratch, len(blocks))
	linker := s.newLinker(stage, false, shapes, works, scratch)
	each := func(depth int32, visit func(c *chain, l *segment, w *work)) {
		for k := range blocks {
			for i := range int(blocks[k].Count) {
				if l := &s.linked[k*lanes.Width+i]; depth < blocks[k].Lens[i] {
					visit(&l.chain, &l.segment, &works[k])
				}
			}
		}
	}
	for len(s.linked) < len(blocks)*lanes.Width {
		s.linked = append(s.linked, linkedLane{})
	}
	for k := range blocks {
		for i := range int(blocks[k].Count) {
			s.linked[k*lanes.Width+i].chain.begin(&s.Pass, stage, &blocks[k], i, &shapes[k])
		}
	}
	for depth := range blocks[0].Len {
		blocks = reaching(blocks, depth)
		each(depth, func(c *chain, l *segment, w *work) {
			if c.integrate(l, depth); c.kind != Spring {
				c.projectLength(l, c.bone(depth))
			}
			w.store(c.lane, l)
		})
		linker.solve(blocks, works)
		each(depth, func(c *chain, l *segment, w *work) {
			l.dir = w.tip.At(c.lane).Sub(l.head)
			c.projectLength(l, c.bone(depth))
			c.constrainAll(l, depth)
			w.tip.Set(c.lane, l.tip)
			w.old.Set(c.lane, l.old)
			c.finish(l, depth)
		})
		linker.noteCarry(depth)
	}
}

// linkedLane is a lane of runLinked.
type linkedLane struct {
	chain
	segment
}
