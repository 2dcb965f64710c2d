package rig

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slate/slate/bones/internal/rigdef"
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/bones/internal/valid"
	"github.com/slate/slate/geom"
)

// What makes two chains neighbours in a cloth, at rest. All are ratios, so the rig's units do not matter.
const (
	minAlignment = 0.25 // the cosine between their directions: a skirt of four chains that flares by 60° has this
	maxStagger   = 0.6  // the cosine between their mean direction and the line between their roots
	maxSpacing   = 1.25 // their distance, in lengths of the shorter
	maxMismatch  = 2    // the length of the longer, likewise
	maxFold      = 0.35 // the cosine of the angle at a chain between its two neighbours: no sharper than 70°
	maxOpening   = 1.6  // a gap, in widths of the widest beside it. More is a slit, or the front of a coat
	minChains    = 3
)

// strand is a chain that could be part of a cloth.
type strand struct {
	node              int // in the definition
	kind              solve.Kind
	centered, frozen  bool
	root, middle, dir geom.Vec3
	length            float32
	neighbours        []int
	farEnd            int // of its row, if it is at one end
}

// FindCloths returns the rows of chains that hang side by side at rest, among those at or below some nodes of the
// definition, or among all if there are none.
func (r *Rig) FindCloths(under []int) ([]rigdef.Cloth, error) {
	if err := valid.Indices("nodes", under, len(r.Index)); err != nil {
		return nil, err
	}
	strands := r.strands(under)
	if len(strands) > valid.MaxLinked {
		return nil, fmt.Errorf("there are %d chains to look among, over %d: %w", len(strands), valid.MaxLinked, valid.ErrLimit)
	}
	joinNearest(strands)
	var cloths []rigdef.Cloth
	for i := range strands {
		if len(strands[i].neighbours) == 1 && i < strands[i].farEnd {
			if cloth := r.clothFrom(strands, i); len(cloth.Chains) >= minChains {
				cloths = append(cloths, cloth)
			}
		}
	}
	return cloths, nil
}

// strands returns the highest chains that do not branch.
func (r *Rig) strands(under []int) (list []strand) {
	if len(r.Joints) == 0 {
		return nil
	}
	rest := r.restTree()
	chosen, ends := make([]bool, len(r.Nodes)), make([]int, len(r.Nodes)) // ends counts the last joints of a subtree
	chosen[0] = len(under) == 0
	for _, node := range under {
		chosen[r.Index[node]] = true
	}
	outer := make([]int, len(r.Nodes))
	for node, n := range r.Index {
		outer[n] = node
	}
	for n := len(r.Nodes) - 1; n > 0; n-- {
		if r.Nodes[n].Joint != None {
			ends[n] = max(ends[n], 1)
		}
		ends[r.Skeleton.Parent[n]] += ends[n]
	}
	for n := int32(1); int(n) < len(r.Nodes); n++ {
		chosen[n] = chosen[n] || chosen[r.Skeleton.Parent[n]]
		if chosen[n] && r.Nodes[n].Joint != None && ends[n] == 1 {
			list = append(list, r.strandAt(&rest, n, outer[n], len(list)))
			n = r.Skeleton.End[n] - 1
		}
	}
	return list
}

func (r *Rig) strandAt(rest *tree.Tree, n int32, node, index int) strand {
	first := &r.Joints[r.Nodes[n].Joint]
	s := strand{node: node, kind: first.Kind, centered: first.Center != None, root: rest.Nodes[n].World.Pos, farEnd: index}
	s.frozen = first.Kind != solve.Spring && r.Definition.DynamicBones[first.Component].FreezeAxis != rigdef.AxisNone
	last := first
	for _, info := range r.Nodes[n:r.Skeleton.End[n]] {
		if info.Joint != None {
			last = &r.Joints[info.Joint]
		}
	}
	span := last.RestTip(rest).Sub(s.root)
	s.middle, s.dir, s.length = s.root.AddScaled(span, 0.5), span.Normalize(), span.Len()
	return s
}

func (s *strand) distance(other *strand) float32 { return other.middle.Sub(s.middle).Len() }

func (s *strand) isBeside(other *strand) bool {
	shorter, stagger := min(s.length, other.length), other.root.Sub(s.root).Normalize().Dot(s.dir.Add(other.dir).Normalize())
	return s.kind == other.kind && s.centered == other.centered && s.frozen == other.frozen &&
		s.dir.Dot(other.dir) > minAlignment && max(stagger, -stagger) < maxStagger &&
		s.distance(other) < maxSpacing*shorter && max(s.length, other.length) < maxMismatch*shorter
}

// continuesTo reports whether the row that ends at s may go on to another strand.
func (s *strand) continuesTo(other *strand, all []strand) bool {
	if len(s.neighbours) != 1 {
		return len(s.neighbours) == 0
	}
	return all[s.neighbours[0]].middle.Sub(s.middle).Normalize().Dot(other.middle.Sub(s.middle).Normalize()) < maxFold
}

// joinNearest joins the strands into open rows, by the shortest links first.
func joinNearest(all []strand) {
	type pair struct {
		a, b     int
		distance float32
	}
	var pairs []pair
	for b := range all {
		for a := range b {
			if all[a].isBeside(&all[b]) {
				pairs = append(pairs, pair{a, b, all[a].distance(&all[b])})
			}
		}
	}
	slices.SortStableFunc(pairs, func(p, q pair) int { return cmp.Compare(p.distance, q.distance) })
	for _, p := range pairs {
		if a, b := &all[p.a], &all[p.b]; a.farEnd != p.b && a.continuesTo(b, all) && b.continuesTo(a, all) {
			a.neighbours, b.neighbours = append(a.neighbours, p.b), append(b.neighbours, p.a)
			endA, endB := a.farEnd, b.farEnd
			all[endA].farEnd, all[endB].farEnd = endB, endA
		}
	}
}

// clothFrom follows a row from one end, and closes it if the ends are about as near as its other neighbours.
func (r *Rig) clothFrom(all []strand, start int) rigdef.Cloth {
	cloth, widest := rigdef.Cloth{Name: r.Definition.Nodes[all[start].node].Name, Chains: []int{all[start].node}}, float32(0)
	for previous, at := start, all[start].neighbours[0]; ; {
		cloth.Chains, widest = append(cloth.Chains, all[at].node), max(widest, all[at].distance(&all[previous]))
		if len(all[at].neighbours) == 1 {
			break
		}
		previous, at = at, all[at].neighbours[0]+all[at].neighbours[1]-previous
	}
	first, last := &all[start], &all[all[start].farEnd]
	cloth.Closed = first.isBeside(last) && first.continuesTo(last, all) && last.continuesTo(first, all) && first.distance(last) < maxOpening*widest
	return cloth
}
