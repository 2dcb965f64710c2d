package broad

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/bvh"
)

// Scope says which parts a query looks at.
type Scope uint32

// The scopes of a query.
const (
	Static Scope = 1 << staticTree
	Moving Scope = 1<<restingTree | 1<<activeTree
	All          = Static | Moving

	activeOnly Scope = 1 << activeTree
)

// Overlap visits the parts whose boxes meet box, in no fixed order, until visit
// returns false. Like Sweep it changes nothing and allocates nothing.
func (p *Phase) Overlap(box geom.Bounds, scope Scope, visit func(id int32) bool) {
	// Whatever flies clear of the scenery asks this in every step.
	if p.count == 0 || scope == Static && !box.Overlaps(p.nodes[0].Box(int(staticTree))) {
		return
	}
	p.nodes.Near(uint32(scope), &bvh.Vicinity{Box: box}, visit)
}

// Sweep visits the parts whose boxes the path meets, as [bvh.Nodes.Along] does.
func (p *Phase) Sweep(path *bvh.Path, scope Scope, visit func(id int32, enter float32)) {
	if p.count == 0 {
		return
	}
	for t := range treeCount {
		if p.nodes[0].Child[t] == 0 {
			scope &^= 1 << t
		}
	}
	p.nodes.Along(uint32(scope), path, visit)
}
