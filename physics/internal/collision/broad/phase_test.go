package broad

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes/lanestest"
	"github.com/slate/slate/physics/internal/collision/bvh"
)

// rig is a phase beside a plain list of the same boxes.
type rig struct {
	*Phase
	t      testing.TB
	rt     *slate.Runtime
	boxes  []geom.Bounds
	in     []bool
	static []bool
}

func newRig(t testing.TB, workers, ids int) *rig {
	rt, err := slate.New(slate.Config{Workers: workers, Oversubscribe: true})
	if err != nil {
		t.Fatal(err)
	}
	store := rt.NewStore()
	t.Cleanup(func() { _, _ = store.Close(), rt.Close() })
	g := &rig{New(store, workers), t, rt, make([]geom.Bounds, ids), make([]bool, ids), make([]bool, ids)}
	return g
}

func (g *rig) add(id int32, box geom.Bounds, static bool) {
	if err := g.Reserve(int(id) + 1); err != nil {
		g.t.Fatal(err)
	}
	g.boxes[id], g.in[id], g.static[id] = box, true, static
	g.Add(id, box, static)
}

func (g *rig) remove(id int32) {
	g.in[id] = false
	g.Remove(id)
}

func (g *rig) frame(do func(f *slate.Frame)) {
	f, err := g.rt.Begin()
	if err != nil {
		g.t.Fatal(err)
	}
	do(f)
	if err := f.End(); err != nil {
		g.t.Fatal(err)
	}
}

func (g *rig) refit(f *slate.Frame, moved []int32) {
	f.For(len(moved), 64, func(_ *slate.Worker, lo, hi int) {
		for _, id := range moved[lo:hi] {
			g.Set(id, g.boxes[id])
		}
	})
	g.Refit(f, moved)
}

func cube(center geom.Vec3, half float32) geom.Bounds {
	return geom.Bounds{Min: center, Max: center}.Expand(half)
}

func shifted(b geom.Bounds, by geom.Vec3) geom.Bounds {
	return geom.Bounds{Min: b.Min.Add(by), Max: b.Max.Add(by)}
}

func within(r *rand.Rand, half float32) geom.Vec3 {
	return geom.Vec3{X: r.Float32() - 0.5, Y: r.Float32() - 0.5, Z: r.Float32() - 0.5}.Scale(2 * half)
}

func keepSome(a, b int32) bool { return a < b && (a+b)%5 != 0 }

// wantPairs tries every moved part against every other.
func (g *rig) wantPairs(moved []int32, keep func(a, b int32) bool, limit int) (pairs []Pair, full bool) {
	done := make([]bool, len(g.in))
	for _, a := range moved {
		done[a] = true
		for i, box := range g.boxes {
			b := int32(i)
			if g.in[b] && !done[b] && !(g.static[a] && g.static[b]) && box.Overlaps(g.boxes[a]) && keep(min(a, b), max(a, b)) {
				pairs = append(pairs, Pair{min(a, b), max(a, b)})
			}
		}
	}
	full, pairs = len(pairs) > limit, pairs[:min(limit, len(pairs))]
	slices.SortFunc(pairs, func(p, q Pair) int { return cmp.Compare(p.key(), q.key()) })
	return pairs, full
}

func (g *rig) checkPairs(f *slate.Frame, moved []int32, keep func(a, b int32) bool, limit int) ([]Pair, bool) {
	g.t.Helper()
	got, full := g.Pairs(f, moved, keep, limit)
	if want, wantFull := g.wantPairs(moved, keep, limit); !slices.Equal(got, want) || full != wantFull {
		g.t.Fatalf("%d pairs, full %v; want %d, %v", len(got), full, len(want), wantFull)
	}
	return got, full
}

// checkTrees verifies every link, box and count, and returns the greatest depth.
func (g *rig) checkTrees() (depth int) {
	g.t.Helper()
	nodes, parts := 1, 0
	var walk func(t tree, slot bvh.Slot, level int)
	walk = func(t tree, slot bvh.Slot, level int) {
		ref, box := g.nodes.Child(slot), g.nodes.Box(slot)
		if ref.IsItem() {
			id := ref.Item()
			if pt := g.parts[id]; !g.in[id] || pt.slot != slot || pt.tree != t || box != g.boxes[id] || g.static[id] != t.isStatic() {
				g.t.Fatalf("part %d is %+v, found in slot %d of tree %d with %v", id, pt, slot, t, box)
			}
			parts++
			return
		}
		n := &g.nodes[ref.Node()]
		nodes, depth = nodes+1, max(depth, level)
		if n.Parent != slot || !box.Contains(n.Bounds()) || t != activeTree && (box != n.Bounds() || level > 1 && n.Count < minFill) {
			g.t.Fatalf("node %+v is in slot %d of tree %d with %v", *n, slot, t, box)
		}
		for lane := range int(n.Count) {
			walk(t, bvh.SlotOf(ref.Node(), lane), level+1)
		}
	}
	for t := range treeCount {
		if g.nodes[0].Child[t] != 0 {
			walk(t, t.slot(), 1)
		}
	}
	if parts != g.count || nodes+g.spare() != len(g.nodes) {
		g.t.Fatalf("found %d of %d parts, and %d of %d nodes", parts, g.count, nodes+g.spare(), len(g.nodes))
	}
	return depth
}

// enters returns how deep box, moved along move, gets into target at best, in float64.
func enters(box geom.Bounds, move geom.Vec3, target geom.Bounds, grow float64) bool {
	in, out := 0.0, 1.0
	for _, axis := range []geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		lo := float64(target.Min.Dot(axis)) - float64(box.Max.Dot(axis)) - grow
		hi := float64(target.Max.Dot(axis)) - float64(box.Min.Dot(axis)) + grow
		if d := float64(move.Dot(axis)); d != 0 {
			in, out = max(in, min(lo/d, hi/d)), min(out, max(lo/d, hi/d))
		} else if lo > 0 || hi < 0 {
			return false
		}
	}
	return in <= out
}

func (g *rig) checkQueries(r *rand.Rand) {
	g.t.Helper()
	box, scope := cube(within(r, 12), float32(r.IntN(3))), []Scope{Static, Moving, All}[r.IntN(3)]
	move := within(r, 20)
	if r.IntN(3) == 0 {
		move.X, move.Z = 0, 0
	}
	overlapped, swept := make([]int, len(g.in)), make([]int, len(g.in))
	g.Overlap(box, scope, func(id int32) bool { overlapped[id]++; return true })
	var path bvh.Path
	path.Aim(box, move, 1)
	g.Sweep(&path, scope, func(id int32, _ float32) { swept[id]++ })
	for id, target := range g.boxes {
		seen := g.in[id] && (scope == All || g.static[id] == (scope == Static))
		if want := seen && box.Overlaps(target); overlapped[id] > 1 || want != (overlapped[id] == 1) {
			g.t.Fatalf("Overlap visited part %d %d times, want %v", id, overlapped[id], want)
		}
		must, may := seen && enters(box, move, target, 0), seen && enters(box, move, target, 1e-4)
		if swept[id] > 1 || must && swept[id] == 0 || !may && swept[id] > 0 {
			g.t.Fatalf("Sweep visited part %d %d times, want %v", id, swept[id], must)
		}
	}
}

func TestAgainstBruteForce(t *testing.T) {
	sizes, steps := []int{1, 2, 9, 40, 700}, 330
	if testing.Short() {
		sizes, steps = []int{2, 40, 260}, 24
	}
	lanestest.EachPath(t, func(t *testing.T) {
		for i, ids := range sizes {
			t.Run(fmt.Sprint(ids), func(t *testing.T) { churn(newRig(t, 1+i%3, ids), steps) })
		}
	})
}

// churn goes through spells in which all, some and hardly any parts move, and
// parts come and go.
func churn(g *rig, steps int) {
	ids := len(g.in)
	r := rand.New(rand.NewPCG(uint64(ids), 1))
	var all []int32
	anyBox := func() geom.Bounds {
		if r.IntN(100) == 0 {
			return cube(within(r, 3), []float32{5, 9, 100}[r.IntN(3)])
		}
		return cube(within(r, 12), r.Float32())
	}
	for id := range int32(ids) {
		g.add(id, anyBox(), id%4 == 1)
		all = append(all, id)
	}
	known, full := map[Pair]bool{}, false
	isNew := func(a, b int32) bool { return keepSome(a, b) && !known[Pair{a, b}] }
	for step := range steps {
		spell := step * 6 / steps
		var moved []int32
		for range r.IntN(2 + ids/20*(spell%2)) {
			id := r.Int32N(int32(ids))
			switch moved = append(moved, id); {
			case !g.in[id]:
				g.add(id, anyBox(), r.IntN(4) == 0)
			case r.IntN(2) == 0:
				g.remove(id)
			default:
				g.boxes[id] = shifted(g.boxes[id], within(r, float32(r.IntN(3))))
				g.Move(id, g.boxes[id])
			}
		}
		if step == 0 || full {
			moved = append(moved, all...)
		}
		var slid []int32
		share := []float32{1, 0.3, 0.002, 0.002, 0.9, 0.05}[spell]
		for id := range int32(ids) {
			if g.in[id] && (r.Float32() < share || id == 0) && (!g.static[id] || r.IntN(8) == 0) {
				g.boxes[id] = shifted(g.boxes[id], within(r, 0.4))
				slid = append(slid, id)
			}
		}
		g.frame(func(f *slate.Frame) {
			g.refit(f, slid)
			moved = append(moved, slid...)
			slices.Sort(moved)
			moved = slices.DeleteFunc(slices.Compact(moved), func(id int32) bool { return !g.in[id] })
			if step%10 == 7 && len(moved) > 0 {
				g.InvalidatePairs()
				g.checkPairs(f, moved, keepSome, 1<<30)
				g.InvalidatePairs()
			}
			limit := 1 << 30
			if step%5 == 2 {
				limit = r.IntN(1 + ids/8)
			}
			var found []Pair
			found, full = g.checkPairs(f, moved, isNew, limit)
			for _, p := range found {
				known[p] = true
			}
		})
		// As a world does, drop the pairs that have parted.
		maps.DeleteFunc(known, func(p Pair, _ bool) bool { return !g.in[p.A] || !g.in[p.B] || !g.boxes[p.A].Overlaps(g.boxes[p.B]) })
		g.checkTrees()
		g.checkQueries(r)
	}
}

func TestAnyOrderOfAddingStaysShallow(t *testing.T) {
	n := 30000
	if testing.Short() {
		n = 1000
	}
	for name, place := range map[string]func(i int) geom.Vec3{
		"line":  func(i int) geom.Vec3 { return geom.Vec3{X: float32(i)} },
		"rows":  func(i int) geom.Vec3 { return geom.Vec3{X: float32(i / 170), Z: float32(i % 170)} },
		"point": func(int) geom.Vec3 { return geom.Vec3{} },
	} {
		g := newRig(t, 1, n)
		for id := range n {
			g.add(int32(id), cube(place(id), 0.5), true)
		}
		if depth := g.checkTrees(); depth > 9 {
			t.Errorf("%s: %d levels", name, depth)
		}
		for id := range int32(n) {
			g.remove(id)
		}
		if depth := g.checkTrees(); depth != 0 {
			t.Errorf("%s: %d levels when empty", name, depth)
		}
	}
}

func TestPartsAtOnePoint(t *testing.T) {
	const n, limit = 2000, 5000
	g := newRig(t, 3, n)
	var moved []int32
	for id := range int32(n) {
		g.add(id, cube(geom.Vec3{}, 1), false)
		moved = append(moved, id)
	}
	for range 2 {
		g.frame(func(f *slate.Frame) {
			var asked atomic.Int64
			pairs, full := g.Pairs(f, moved, func(_, _ int32) bool { asked.Add(1); return true }, limit)
			if !full || len(pairs) != limit || pairs[0] != (Pair{0, 1}) || pairs[limit-1] != (Pair{2, 1005}) || asked.Load() > 3*limit {
				t.Errorf("%d pairs, full %v, after %d were tried", len(pairs), full, asked.Load())
			}
			g.refit(f, moved)
		})
		g.checkTrees()
	}
}

func TestStoppedPartsLeaveTheActiveTree(t *testing.T) {
	const n = 600
	g, r := newRig(t, 1, n), rand.New(rand.NewPCG(5, 5))
	var moved []int32
	for id := range int32(n) {
		g.add(id, cube(within(r, 20), 1), false)
		moved = append(moved, id)
	}
	g.frame(func(f *slate.Frame) {
		g.refit(f, moved)
		if g.active.count != n {
			t.Errorf("%d parts are active, want %d", g.active.count, n)
		}
		for range 100 {
			g.refit(f, moved[:10])
		}
	})
	if g.checkTrees(); g.active.count != 10 {
		t.Errorf("%d parts are active, want 10", g.active.count)
	}
}

// Parts that leave the active tree between steps need nodes while it keeps its own.
func TestNodesNeverRunOut(t *testing.T) {
	const n = 1024
	g := newRig(t, 1, n)
	var moved []int32
	for id, x := int32(0), float32(1e5); id < n; id++ {
		// Clusters of twos, each half as far out as the last, fill nodes poorly.
		g.add(id, cube(geom.Vec3{X: float32(id/64) * 2e6, Y: x}, 0), false)
		moved = append(moved, id)
		if id%64 == 63 {
			x = 1e5
		} else if id%2 == 1 {
			x /= 3
		}
	}
	g.frame(func(f *slate.Frame) { g.refit(f, moved) })
	for id := int32(1); id < n; id++ {
		g.remove(id)
		g.add(id, cube(geom.Vec3{Z: float32(id)}, 0.1), true)
	}
	if g.checkTrees(); len(g.active.nodes) != 0 {
		t.Errorf("the active tree has kept %d nodes, with %d spare", len(g.active.nodes), g.spare())
	}
}

func TestReserve(t *testing.T) {
	g := newRig(t, 1, 11)
	g.Overlap(cube(geom.Vec3{}, 1), All, nil)
	for id := range int32(10) {
		g.add(id, cube(geom.Vec3{X: float32(id)}, 1), false)
	}
	if g.store.Bytes() > 16<<10 {
		t.Errorf("ten parts hold %d bytes", g.store.Bytes())
	}
	g.store.SetLimit(1 << 20)
	for _, ids := range []int{6500, 100000, MaxParts + 1} {
		if err := g.Reserve(ids); !errors.Is(err, arena.ErrLimit) {
			t.Errorf("Reserve(%d) past the limit: %v", ids, err)
		}
	}
	g.checkTrees()
	g.Clear()
	clear(g.in)
	g.add(10, cube(geom.Vec3{}, 1), true)
	g.checkTrees()
}

func TestWarmCallsAllocateNothing(t *testing.T) {
	c := newCrowd(t, 2, 500, 1)
	var path bvh.Path
	seen := 0
	if n := testing.AllocsPerRun(40, func() {
		c.step()
		c.Overlap(cube(geom.Vec3{}, 3), All, func(int32) bool { seen++; return true })
		path.Aim(cube(geom.Vec3{}, 0), geom.Vec3{X: 9}, 1)
		c.Sweep(&path, All, func(int32, float32) { seen++ })
	}); n != 0 || seen == 0 {
		t.Errorf("%v allocations, %d visits", n, seen)
	}
}
