package broad

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/bvh"
)

// Scope says which parts a query looks at.
type Scope uint32

// The scopes of a query.
const (
	Static Scope = 1<<smallTree | 1<<largeTree | 1<<hugeTree
	Moving Scope = 1<<restingTree | 1<<activeTree
	All          = Static | Moving

	activeOnly Scope = 1 << activeTree
)

// Overlap visits the parts whose boxes meet box, in no fixed order, until visit
// returns false. Like Sweep it changes nothing and allocates nothing.
func (p *Phase) Overlap(box geom.Bounds, scope Scope, visit func(id int32) bool) {
	if p.count == 0 {
		return
	}
	// Whatever flies clear of the scenery asks in every step, and needs no walk.
	if v := (bvh.BoxQuery{Box: box}); p.nodes[0].Near(&v)&uint32(scope) != 0 {
		p.nodes.Near(uint32(scope), &v, visit)
	}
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
