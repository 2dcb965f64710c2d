package broad

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/bvh"
)

// A cloud of parts that ignore each other has no pairs, but as many overlaps as the square of their number. A search
// that meets far more overlaps than parts therefore starts again, after summarising the filters under each node of
// moving parts. It then passes over two nodes whose summaries exclude each other. Other searches pay nothing.

// overlapsPerPart is how many refused overlaps a search may meet, for each moved part, before it starts again.
const overlapsPerPart = 24

// Filters returns a part's filter as a summary. The zero Summary excludes nothing.
type Filters func(id int32) bvh.Summary

// UseFilters lets searches pass over what the filters exclude. The keep of Pairs must refuse those pairs too.
func (p *Phase) UseFilters(filters Filters) { p.filters = filters }

// summarise sets the summaries of the moving parts' nodes.
func (p *Phase) summarise() {
	for _, t := range [2]tree{restingTree, activeTree} {
		if root := p.nodes.Child(t.slot()); root != 0 {
			p.summariseNode(&p.nodes[root.Node()])
		}
	}
	p.summarised = true
}

func (p *Phase) summariseNode(n *bvh.Node) {
	for lane, r := range n.Child[:n.Count] {
		if !r.IsItem() {
			p.summariseNode(&p.nodes[r.Node()])
		}
		if s := p.summaryOf(r); lane == 0 {
			n.Summary = s
		} else {
			n.Summary.Merge(&s)
		}
	}
}

func (p *Phase) summaryOf(r bvh.Ref) bvh.Summary {
	if r.IsItem() {
		return p.filters(r.Item())
	}
	return p.nodes[r.Node()].Summary
}

// prune removes the node pairs whose summaries exclude each other.
func (p *Phase) prune(pairs *bvh.NodePairs) {
	kept := 0
	for i, from := range pairs.From {
		if a, b := p.summaryOf(p.nodes.Child(from)), p.summaryOf(p.nodes.Child(pairs.To[i])); !a.Excludes(&b) {
			pairs.From[kept], pairs.To[kept] = from, pairs.To[i]
			kept++
		}
	}
	pairs.From, pairs.To = pairs.From[:kept], pairs.To[:kept]
}

// OverlapFor is Overlap for the part id, between Pairs and Refit. It may pass over what that part's filter excludes.
func (p *Phase) OverlapFor(id int32, box geom.Bounds, scope Scope, visit func(id int32) bool) {
	if !p.summarised {
		p.Overlap(box, scope, visit)
		return
	}
	own := p.filters(id)
	p.overlapUnder(&p.nodes[0], uint32(scope), &bvh.BoxQuery{Box: box}, &own, visit)
}

func (p *Phase) overlapUnder(n *bvh.Node, mask uint32, v *bvh.BoxQuery, own *bvh.Summary, visit func(id int32) bool) bool {
	mask &= n.Near(v)
	for lane, r := range n.Child {
		switch {
		case mask>>lane&1 == 0:
		case r.IsItem():
			if !visit(r.Item()) {
				return false
			}
		case !own.Excludes(&p.nodes[r.Node()].Summary) && !p.overlapUnder(&p.nodes[r.Node()], bvh.AllLanes, v, own, visit):
			return false
		}
	}
	return true
}
