package joint

import (
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/tree"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Forest solves the joints of one group that form trees, all together. It follows each of their ordinary
// passes, which guess which limits push and which motors hold, and corrects the impulses that those left.
//
// Limits and motors are bounded, so it is an active-set method: a row that would pass its bound is
// set to it and left out, and the rest are solved again.
type Forest struct {
	batches [Transmission]Batch
	places  []place // in the order of elimination
	blocks  []tree.Block
	rows    []tree.Row
	nodes   []tree.Node
	holds   []hold  // one for each node
	bodies  []int32 // of the first nodes; the others are not dynamic
}

// place is one block of one of the batches.
type place struct {
	class, index int32
	active       active
}

// NewForest takes from scratch the memory to solve the batches, and marks them as its own. loops is the
// group's other joints.
func NewForest(scratch *arena.Arena, batches, loops []Batch, bodies []int32, motions int) Forest {
	loops[classTurn].loops, loops[classSlide].loops = true, true
	var blocks, rows int
	for class := range batches {
		b := &batches[class]
		b.exact, blocks, rows = true, blocks+len(b.lanes), rows+len(b.lanes)*mostRows[class]
	}
	f := Forest{
		batches: [Transmission]Batch(batches), bodies: bodies, places: arena.Make[place](scratch, blocks),
		blocks: arena.MakeRaw[tree.Block](scratch, blocks), rows: arena.MakeRaw[tree.Row](scratch, rows), nodes: arena.Make[tree.Node](scratch, motions),
		holds: arena.Make[hold](scratch, motions),
	}
	for class := range batches {
		for index := range batches[class].lanes {
			l := &batches[class].lanes[index]
			k := &f.blocks[l.Place]
			f.places[l.Place], k.Parent, k.Child = place{class: int32(class), index: int32(index)}, l.RowA, l.RowB
			for i := range lanes.Width {
				if l.ChildIsA>>i&1 != 0 {
					k.Parent[i], k.Child[i] = l.RowB[i], l.RowA[i]
				}
			}
		}
	}
	return f
}

// Solve follows SolveBiased if biased is set, and otherwise Relax.
func (f *Forest) Solve(env *body.Env, joints []Joint, integrators []body.Integrator, biased bool) {
	if len(f.places) == 0 {
		return
	}
	var rate float32
	if biased {
		rate = lockSoftness(env).BiasRate()
	}
	if biased {
		f.setHolds(false)
	}
	stale := f.guess() || biased
	for round := 1; ; round++ {
		if stale {
			f.factor(env)
		}
		f.aim(env, integrators, rate)
		tree.Solve(f.nodes, f.blocks, f.rows)
		if round == tolerance.ExactRounds {
			break
		} else if biased && f.measureTension(env, true) {
			f.setHolds(true)
			stale = true
		} else if stale = f.release(); stale {
			f.apply(env, joints, classTurn)
		} else {
			break
		}
	}
	f.commit(env, joints)
	f.applyHolds(env, integrators)
}

// WarmStart follows that of the joints and contacts. The joints' impulses were balanced by the holds, and without
// those the next pass would meet light links that spin wildly.
func (f *Forest) WarmStart(env *body.Env, integrators []body.Integrator) {
	if len(f.places) == 0 {
		return
	}
	clear(f.holds)
	f.measureTension(env, false)
	f.setHolds(false)
	f.applyHolds(env, integrators)
}

func (f *Forest) applyHolds(env *body.Env, integrators []body.Integrator) {
	for i := range f.bodies {
		if h := &f.holds[i]; !h.idle() {
			h.added = h.apply(&env.Motions[i].Vel, &integrators[i].Free, env)
		}
	}
}

// guess takes the active rows from the last pass's impulses, and reports whether they changed.
func (f *Forest) guess() (changed bool) {
	for n := range f.places {
		if p := &f.places[n]; p.class == classAxes {
			changed = f.batches[p.class].axes[p.index].guess() || changed
		} else if p.class != classPoint {
			r := &f.batches[p.class].rows[p.index]
			r.a.warmCorrection, r.b.warmCorrection = lanes.Vec3{}, lanes.Vec3{} // that pass has made them
			was := p.active.lanes
			p.active.guess(r)
			changed = changed || was != p.active.lanes
		}
	}
	return changed
}

func (f *Forest) factor(env *body.Env) {
	for i, id := range f.bodies {
		f.nodes[i].SetMass(&env.States[id], 1/f.holds[i].phaseSq.lin, 1/f.holds[i].phaseSq.ang)
	}
	var first int32
	for n := range f.places {
		p, k := &f.places[n], &f.blocks[n]
		b, out := &f.batches[p.class], f.rows[first:]
		childIsA := uint8(b.lanes[p.index].ChildIsA)
		switch k.First = first; p.class {
		case classPoint:
			k.Count = 3
			b.points[p.index].baseRows(out[:3], childIsA, false)
		case classAxes:
			k.Count = Axes
			b.axes[p.index].treeRows(out, &b.rows[p.index], childIsA)
		default:
			k.Count = int32(b.rows[p.index].treeRows(out, &p.active, childIsA, int(p.class)))
		}
		first += k.Count
	}
	tree.Factor(f.nodes, f.blocks, f.rows)
}

// aim sets the nodes' velocities and the rows' targets, for locks and limits that close their errors at rate.
func (f *Forest) aim(env *body.Env, integrators []body.Integrator, rate float32) {
	for i := range f.nodes {
		f.nodes[i].Vel, f.nodes[i].Impulse = env.Motions[i].Vel, lanes.Row{}
	}
	for i := range f.bodies {
		if h := &f.holds[i]; !h.idle() {
			h.apply(&f.nodes[i].Vel, &integrators[i].Free, env)
		}
	}
	for n := range f.places {
		p, k := &f.places[n], &f.blocks[n]
		switch b, out := &f.batches[p.class], f.rows[k.First:][:k.Count]; p.class {
		case classPoint:
			b.points[p.index].aimBase(out, &b.points[p.index].lin, rate)
		case classAxes:
			b.axes[p.index].aim(out, rate, env.InvH)
		default:
			b.rows[p.index].aim(out, &p.active, int(p.class), rate, env.InvH)
		}
	}
}

// release leaves out the rows that would pass their bounds, and reports whether there were any.
func (f *Forest) release() (released bool) {
	for n := range f.places {
		if p, solved := &f.places[n], f.rows[f.blocks[n].First:]; p.class == classAxes {
			released = f.batches[p.class].axes[p.index].release(solved) || released
		} else if p.class != classPoint {
			released = f.batches[p.class].rows[p.index].release(solved, &p.active) || released
		}
	}
	return released
}

// commit adds the solved changes to the impulses and to the velocities.
func (f *Forest) commit(env *body.Env, joints []Joint) {
	for n := range f.places {
		if p, solved := &f.places[n], f.rows[f.blocks[n].First:]; p.class == classAxes {
			f.batches[p.class].axes[p.index].commit(solved)
		} else if p.class != classPoint {
			f.batches[p.class].rows[p.index].commit(&p.active, solved)
		}
	}
	f.apply(env, joints, classTurn)
	points := &f.batches[classPoint]
	if len(points.lanes) == 0 {
		return
	}
	// A plain ball's kernel applies all of lin, so for the while that holds the change.
	for n := range f.places {
		if p := &f.places[n]; p.class == classPoint {
			lin, solved := &points.points[p.index].lin, f.rows[f.blocks[n].First:][:3]
			solved[0].Target, solved[1].Target, solved[2].Target = lin.X, lin.Y, lin.Z
			lin.X, lin.Y, lin.Z = solved[0].Change, solved[1].Change, solved[2].Change
		}
	}
	points.apply(env, joints)
	for n := range f.places {
		if p := &f.places[n]; p.class == classPoint {
			lin, solved := &points.points[p.index].lin, f.rows[f.blocks[n].First:][:3]
			for i := range lanes.Width {
				lin.Set(i, lin.At(i).Add(vec(solved[0].Target[i], solved[1].Target[i], solved[2].Target[i])))
			}
		}
	}
}

// apply brings the velocities up to date with the impulses of the classes from first on.
func (f *Forest) apply(env *body.Env, joints []Joint, first int) {
	for class := first; class < len(f.batches); class++ {
		f.batches[class].apply(env, joints)
	}
}
