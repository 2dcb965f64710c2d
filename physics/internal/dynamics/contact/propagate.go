package contact

import (
	"math/bits"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/tolerance"
)

// The substeps are inelastic, so they spread a blow over all the bodies that touch, and restitution at the
// first contact cannot gather it again. Where a blow has passed into other elastic contacts it is therefore taken back
// and replayed as a wave: the contacts that are closing bounce together, then those that this sets closing, and so on
// (Smith, Kaufman, Vouga, Tamstorf and Grinspun, "Reflections on simultaneous impact", 2012).

// Wave replays the blows of one group.
type Wave struct {
	Step    Step
	Blocks  [2][]Block      // between dynamic bodies, and against the others
	Plans   [2][]body.Lanes // of those
	Bodies  []int32         // of the first motions
	Motions []body.Motion
	Gravity geom.Vec3
	Span    float32 // the seconds over which the blocks have summed their impulses

	links    []waveLink
	clusters []cluster // by motion; only a root's is in use
}

// waveLink is an elastic manifold that touches.
type waveLink struct {
	kind, block, lane, root int32
	steady, speed, impulse  [4]float32 // its force before the blow, and the closing speeds and impulses of one bounce
	closing                 bool
}

// cluster is bodies that such manifolds join.
type cluster struct {
	parent, links    int32
	several, bounces bool    // it has more than one body; and then, a contact that closed fast
	struck, passed   float32 // the highest speed of a blow, and of what went on into a contact that was not closing
	gain, allowed    float32 // twice the energy that the replay adds to that of the span's start, and the most that it may
}

func (c *cluster) replays(bounceSpeed float32) bool {
	return c.struck > bounceSpeed && c.passed > c.struck*tolerance.PassedShare && c.links <= tolerance.WaveContacts
}

func (w *Wave) lane(l *waveLink) (k *Block, i int, a, b *lanes.Row) {
	k, i = &w.Blocks[l.kind][l.block], int(l.lane)
	return k, i, &w.Motions[k.rowA[i]].Vel, &w.Motions[k.rowB[i]].Vel
}

// Replay comes before ApplyRestitution, and leaves it nothing to do for the contacts that it replays.
func (w *Wave) Replay(scratch *arena.Arena) {
	defer scratch.Rewind(scratch.Mark())
	if !w.gather(scratch) {
		return
	}
	before := arena.MakeRaw[lanes.Row](scratch, len(w.Bodies))
	for row := range before {
		before[row] = w.Motions[row].Vel
	}
	w.takeBack()
	for range tolerance.WaveContacts {
		if !w.bounce() {
			break
		}
	}
	// A joint, an inelastic contact or a kinematic body may have taken a share, which was not taken back.
	w.weigh()
	for row := range before {
		if c := &w.clusters[w.root(int32(row))]; !(c.gain <= c.allowed) {
			w.Motions[row].Vel = before[row]
		}
	}
	for n := range w.links {
		if l := &w.links[n]; w.clusters[l.root].gain <= w.clusters[l.root].allowed {
			k, i, _, _ := w.lane(l)
			k.restitution[i] = 0
			for p, force := range l.steady {
				k.impulse[p][i] = force * w.Step.h[i]
			}
		}
	}
}

func (w *Wave) root(row int32) int32 {
	for w.clusters[row].parent != row {
		w.clusters[row].parent = w.clusters[w.clusters[row].parent].parent
		row = w.clusters[row].parent
	}
	return row
}

func (k *Block) touches(i, p int) bool {
	return k.total[p][i] > 0 || k.sep[p][i] < tolerance.MinRecycleDistance
}

func (k *Block) isElastic(i int) bool {
	return k.restitution[i] > 0 && (k.touches(i, 0) || k.touches(i, 1) || k.touches(i, 2) || k.touches(i, 3))
}

// findClusters joins the bodies, and reports whether a cluster of several may have been struck.
func (w *Wave) findClusters(scratch *arena.Arena) (some bool) {
	w.clusters = arena.MakeRaw[cluster](scratch, len(w.Bodies))
	for row := range w.clusters {
		w.clusters[row] = cluster{parent: int32(row)}
	}
	for j := range w.Blocks[0] {
		k := &w.Blocks[0][j]
		for i := range int(w.Plans[0][j].Count) {
			if k.isElastic(i) {
				root := w.root(k.rowA[i])
				w.clusters[w.root(k.rowB[i])].parent, w.clusters[root].several = root, true
			}
		}
	}
	for _, blocks := range w.Blocks {
		for j := range blocks {
			for k, set := &blocks[j], blocks[j].bounces; set != 0; set &= set - 1 {
				i := bits.TrailingZeros32(set)
				c := &w.clusters[w.root(min(k.rowA[i], k.rowB[i]))]
				c.bounces, some = c.several, some || c.several
			}
		}
	}
	return some
}

// gather lists the links of the clusters to replay, and reports whether there are any.
func (w *Wave) gather(scratch *arena.Arena) bool {
	if !w.findClusters(scratch) {
		return false
	}
	w.links = arena.MakeRaw[waveLink](scratch, (len(w.Blocks[0])+len(w.Blocks[1]))*lanes.Width)[:0]
	for kind, blocks := range w.Blocks {
		for j := range blocks {
			k, plan := &blocks[j], &w.Plans[kind][j]
			for i := range int(plan.Count) {
				if root := w.root(min(k.rowA[i], k.rowB[i])); w.clusters[root].bounces && k.isElastic(i) {
					w.link(waveLink{kind: int32(kind), block: int32(j), lane: int32(i), root: root, steady: w.Step.manifolds[plan.Item[i]].Forces.Normal})
				}
			}
		}
	}
	kept := w.links[:0]
	for _, l := range w.links {
		if w.clusters[l.root].replays(-w.Step.bounceSpeed[0]) {
			kept = append(kept, l)
		}
	}
	w.links = kept
	return len(kept) > 0
}

// link adds a link to its bodies' cluster.
func (w *Wave) link(l waveLink) {
	k, i, _, _ := w.lane(&l)
	c := &w.clusters[l.root]
	c.links++
	for p := range 4 {
		l.steady[p] = lanes.Min(l.steady[p], k.total[p][i]/w.Span)
		if k.total[p][i] > 0 && k.approach[p][i] < w.Step.bounceSpeed[i] {
			c.struck, l.steady[p] = lanes.Max(c.struck, -k.approach[p][i]), 0
		} else if k.mass[p][i] > 0 {
			c.passed = lanes.Max(c.passed, (k.total[p][i]-float32(l.steady[p]*w.Span))/k.mass[p][i])
		}
	}
	w.links = append(w.links, l)
}

// takeBack undoes the impulses beyond the steady ones.
func (w *Wave) takeBack() {
	for n := range w.links {
		l := &w.links[n]
		k, i, a, b := w.lane(l)
		var sum geom.Vec3
		for p, force := range l.steady {
			sum = k.gather(i, p, float32(force*w.Span)-k.total[p][i], sum)
		}
		k.applyNormal(i, a, b, sum)
	}
}

// bounce applies restitution to the points that are closing, together, and reports whether there were any.
func (w *Wave) bounce() (bounced bool) {
	for n := range w.links {
		l := &w.links[n]
		k, i, a, b := w.lane(l)
		motion, _ := k.project(i, a, b)
		least := lanes.Min(w.Step.bounceSpeed[i], -w.clusters[l.root].struck*tolerance.PassedShare)
		l.speed, l.impulse, l.closing = [4]float32{}, [4]float32{}, false
		for p := range 4 {
			if speed := k.at(i, p, motion); speed < least && k.touches(i, p) {
				l.speed[p], l.closing, bounced = speed, true, true
			}
		}
	}
	for sweep := 0; sweep < tolerance.WaveSweeps && bounced; sweep++ {
		for n := range w.links {
			if l := &w.links[n]; l.closing {
				w.solve(l)
			}
		}
	}
	return bounced
}

func (w *Wave) solve(l *waveLink) {
	k, i, a, b := w.lane(l)
	motion, _ := k.project(i, a, b)
	var problem points
	var impulse [4]lanes.Float
	for p, speed := range l.speed {
		if impulse[p][i] = l.impulse[p]; speed < 0 {
			problem.gain[p] = k.mass[p][i]
			problem.want[p] = l.impulse[p] - float32((k.at(i, p, motion)+float32(speed*k.restitution[i]))*k.mass[p][i])
		}
	}
	problem.solve(k, i, &impulse)
	l.impulse = [4]float32{impulse[0][i], impulse[1][i], impulse[2][i], impulse[3][i]}
	k.applyNormal(i, a, b, problem.sum)
}

// weigh compares each cluster's energy with that which it had, or would have after falling for the span.
func (w *Wave) weigh() {
	for row, id := range w.Bodies {
		c, s := &w.clusters[w.root(int32(row))], &w.Step.states[id]
		if !c.replays(-w.Step.bounceSpeed[0]) {
			continue
		}
		fallen := s.Vel
		fallen.Lin = fallen.Lin.AddScaled(w.Gravity, float32(s.GravityScale*w.Span))
		had := lanes.Max(s.Energy(&s.Vel), s.Energy(&fallen))
		c.gain, c.allowed = c.gain+(s.Energy(&w.Motions[row].Vel)-had), c.allowed+float32(had*tolerance.PassedShare)
	}
}
