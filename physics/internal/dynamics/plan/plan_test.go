package plan

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// The bodies of a test: 1 is static, 2 and 3 are kinematic and moving, and the rest are dynamic.
const firstDynamic = 4

// randomGraph has chains of neighbours, hubs with more constraints than there are colours, and loners.
func randomGraph(r *rand.Rand, bodies int32) (dynamic []int32, constraints []Constraint) {
	for id := int32(firstDynamic); id < bodies; id++ {
		dynamic = append(dynamic, id)
		for range r.IntN(5) {
			other := []int32{1, 1 + r.Int32N(3), id - 1, id - 1, id / 300 * 300}[r.IntN(5)]
			if other != id && other != 0 {
				kind := []uint8{uint8(r.IntN(Tree)), Contact, Contact}[r.IntN(3)]
				constraints = append(constraints, Constraint{Item: int32(len(constraints) + 1), A: other, B: id, Kind: kind})
			}
		}
	}
	slices.SortStableFunc(constraints, func(a, b Constraint) int { return int(a.Kind/Contact) - int(b.Kind/Contact) })
	return dynamic, constraints
}

// build plans, checks the plan, and returns the items that each dynamic body meets, in order.
func build(t *testing.T, bodies int32, dynamic []int32, constraints []Constraint) map[int32][]int32 {
	rt, err := slate.New(slate.Config{Workers: 3, Oversubscribe: true})
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	store := rt.NewStore()
	defer store.Close()
	f, err := rt.Begin()
	if err != nil {
		t.Fatal(err)
	}
	defer f.End()
	var p Plan
	if err := p.Reserve(store, int(bodies)); err != nil {
		t.Fatal(err)
	}
	states := make([]body.State, bodies)
	for _, id := range dynamic {
		states[id].Extent, states[id].Effort.Level = []float32{1, 1, 9}[id%3], uint8(id%11/5)
		states[id].Effort.ExactSteps = uint8(id % 7 / 6)
	}
	p.Connect(f, Input{States: states, Dynamic: dynamic, Kinematic: []int32{2, 3}, Constraints: constraints, Budget: Budget{Level: 2, Work: 99}})
	p.Arrange(f)
	if got := slices.Compact(slices.Sorted(slices.Values(p.Bodies))); !slices.Equal(got, append([]int32{2, 3}, dynamic...)) {
		t.Fatal("the plan's bodies are not the awake ones")
	}
	met, items := map[int32][]int32{}, map[int32]bool{}
	for _, g := range p.Groups {
		for _, c := range p.Colours[g.Colours.Lo:g.Colours.Hi] {
			written := map[int32]bool{}
			for _, k := range p.Blocks[c.Blocks.Lo:c.Blocks.Hi] {
				if c.Overflow {
					clear(written)
				}
				for i, item := range k.Item[:k.Count] {
					items[item] = true
					for id, row := range map[int32]int32{k.BodyA[i]: k.RowA[i], k.BodyB[i]: k.RowB[i]} {
						if written[row] || bodyAt(&p, &g, row) != id {
							t.Fatalf("motion %d, of body %d, is another body's or is written twice in a colour", row, id)
						}
						written[row], met[id] = true, append(met[id], item)
					}
				}
			}
		}
	}
	if len(items) != len(constraints) {
		t.Fatalf("%d of %d constraints are planned", len(items), len(constraints))
	}
	return met
}

func bodyAt(p *Plan, g *Group, row int32) int32 {
	for _, hub := range p.Hubs[g.Hubs.Lo:g.Hubs.Hi] {
		if row >= hub.Copies.Lo && row < hub.Copies.Hi {
			row = hub.Motion
		}
	}
	switch driver := row - int32(g.Bodies.Len()); {
	case driver < 0:
		return p.Bodies[g.Bodies.Lo+row]
	case int(driver) < g.Drivers.Len():
		return p.Drivers[g.Drivers.Lo+driver]
	case row < g.Motions:
		return 1
	}
	return 0
}

func TestOrderDoesNotDependOnOtherIslands(t *testing.T) {
	const bodies, cut = 1800, 900
	dynamic, constraints := randomGraph(rand.New(rand.NewPCG(9, 9)), bodies)
	constraints = slices.DeleteFunc(constraints, func(c Constraint) bool { return c.A >= firstDynamic && c.A < cut && c.B >= cut })
	all := build(t, bodies, dynamic, constraints)
	some := build(t, bodies, dynamic[cut-firstDynamic:], slices.DeleteFunc(constraints, func(c Constraint) bool { return c.B < cut }))
	for id := int32(cut); id < bodies; id++ {
		if !slices.Equal(all[id], some[id]) {
			t.Fatalf("body %d meets %v, but %v without the other islands", id, all[id], some[id])
		}
	}
	if len(all[cut]) <= colours {
		t.Errorf("the hub has only %d constraints", len(all[cut]))
	}
}
