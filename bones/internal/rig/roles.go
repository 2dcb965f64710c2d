package rig

import (
	"fmt"
	"slices"

	"github.com/slate/slate/bones/internal/rigdef"
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/valid"
)

// forest is the nodes of a definition as a tree, in its own numbering. The last node is the placement.
type forest struct {
	children [][]int
	order    []int // depth first
	pos, end []int // the subtree of n is order[pos[n]:end[n]]
}

func newForest(nodes []rigdef.Node) (*forest, error) {
	top := len(nodes)
	f := &forest{children: make([][]int, top+1), pos: make([]int, top+1), end: make([]int, top+1)}
	for n := range nodes {
		parent := nodes[n].Parent
		if parent < 0 {
			parent = top
		}
		f.children[parent] = append(f.children[parent], n)
	}
	if f.number(); len(f.order) <= top {
		return nil, fmt.Errorf("node %d is on or below a cycle of parents: %w", slices.Index(f.pos, 0), valid.ErrInvalid)
	}
	return f, nil
}

// number puts the nodes in order, each followed by its first child.
func (f *forest) number() {
	f.order = f.order[:0]
	for stack := []int{len(f.children) - 1}; len(stack) > 0; {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		f.pos[n] = len(f.order)
		f.order = append(f.order, n)
		for _, child := range slices.Backward(f.children[n]) {
			stack = append(stack, child)
		}
	}
	for _, n := range slices.Backward(f.order) {
		f.end[n] = f.pos[n] + 1
		if children := f.children[n]; len(children) > 0 {
			f.end[n] = f.end[children[len(children)-1]]
		}
	}
}

// contains reports whether n is top or one of its descendants.
func (f *forest) contains(top, n int) bool { return f.pos[top] <= f.pos[n] && f.pos[n] < f.end[top] }

// role is what the definition's chains make of one node.
type role struct {
	kind  solve.Kind    // Spring or Dynamic if the node turns
	group int           // its spring or, counting on from those, spring tree; or its component
	tail  int           // the node that it points at, or None for a virtual one
	joint *rigdef.Joint // of a Spring

	particle bool // in a Dynamic Bone tree
	root     int  // of that tree
	branch   bool
	ends     bool // it has a virtual particle
}

// assignRoles finds the role of each node.
func assignRoles(def *rigdef.Rig, f *forest) ([]role, error) {
	roles := make([]role, len(f.order))
	for g := range def.Springs {
		joints := def.Springs[g].Joints
		for k := 1; k < len(joints); k++ {
			head, tail := joints[k-1].Node, joints[k].Node
			if head == tail || !f.contains(head, tail) {
				return nil, fmt.Errorf("Springs[%d].Joints[%d].Node is %d, which is not below the joint before it, %d: %w", g, k, tail, head, valid.ErrInvalid)
			}
			roles[head] = role{kind: solve.Spring, group: g, tail: tail, joint: &joints[k-1]}
		}
	}
	assignTrees(def, f, roles)
	excludedBy := make([]int, len(roles))
	for g := range def.DynamicBones {
		for _, n := range def.DynamicBones[g].Exclusions {
			excludedBy[n] = g + 1
		}
		if err := assignParticles(&def.DynamicBones[g], g, f, roles, excludedBy); err != nil {
			return nil, fmt.Errorf("DynamicBones[%d] %w", g, err)
		}
	}
	return roles, nil
}

// assignTrees goes from the last listing to the first, so that it can skip the subtrees that a later one has taken.
// The joints that they would have had could never be seen.
func assignTrees(def *rigdef.Rig, f *forest, roles []role) {
	for g := len(def.SpringTrees) - 1; g >= 0; g-- {
		t := &def.SpringTrees[g]
		for _, root := range t.Roots {
			for at := f.pos[root]; at < f.end[root]; at++ {
				n := f.order[at]
				if roles[n].kind == solve.Spring && roles[n].joint == nil {
					at = f.end[n] - 1
					continue
				}
				roles[n] = role{kind: solve.Spring, group: len(def.Springs) + g, tail: None}
				if child, ok := t.FirstChild[n]; ok {
					roles[n].tail = child
				} else if len(f.children[n]) > 0 {
					roles[n].tail = f.children[n][0]
				}
			}
		}
	}
}

func assignParticles(b *rigdef.DynamicBone, g int, f *forest, roles []role, excludedBy []int) error {
	hasEnds := b.EndLength > 0 || b.EndOffset.X != 0 || b.EndOffset.Y != 0 || b.EndOffset.Z != 0
	type visit struct {
		node   int
		branch bool
	}
	for _, root := range b.Roots {
		for stack := []visit{{node: root}}; len(stack) > 0; {
			v := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if r := &roles[v.node]; r.particle || r.kind != solve.Rigid {
				return fmt.Errorf("takes in node %d, which another chain moves: %w", v.node, valid.ErrInvalid)
			}
			r, first := role{group: g, tail: None, particle: true, root: root, branch: v.branch}, len(stack)
			for _, child := range f.children[v.node] {
				if excludedBy[child] != g+1 {
					stack, r.tail = append(stack, visit{node: child}), child
				}
			}
			count := len(stack) - first
			if all := len(f.children[v.node]); hasEnds {
				r.ends, count = count < all || all == 0, max(all, 1)
			}
			if count == 1 {
				r.kind = solve.Dynamic
			}
			for i := first; i < len(stack); i++ {
				stack[i].branch = count > 1
			}
			roles[v.node] = r
		}
	}
	return nil
}

// orderChains numbers the nodes again, so that chains, and then the longest stretches of other nodes, are consecutive.
func (f *forest) orderChains(roles []role) {
	height := make([]int, len(roles)) // of the longest stretch that does not turn, from each node down
	for _, n := range slices.Backward(f.order) {
		children, best := f.children[n], 0
		for i, child := range children {
			if roles[n].kind == solve.Rigid && height[child] > height[children[best]] || roles[n].kind != solve.Rigid && child == roles[n].tail {
				best = i
			}
		}
		if len(children) > 0 {
			children[0], children[best] = children[best], children[0]
		}
		if roles[n].kind == solve.Rigid {
			if height[n] = 1; len(children) > 0 {
				height[n] += height[children[0]]
			}
		}
	}
	f.number()
}
