// Package tree solves constraints that join bodies in trees, exactly and in linear time, eight at once.
//
// It is a sparse Cholesky factorisation with no fill-in (Baraff, "Linear-time dynamics using Lagrange
// multipliers", 1996), written for inverse masses so that fixed bodies and locked axes need no special case.
// Each constraint ties a child, which has no other constraint left, to a parent. Eliminating it leaves the
// parent with the inverse mass W of the two together:
//
//	K = Jp·Wp·Jpᵀ + Jc·Wc·Jcᵀ + compliance = L·D·Lᵀ, H = L⁻¹·Jp·Wp, Wp ← Wp − Hᵀ·D⁻¹·H
//
// A tie to a fixed body is a child with W = 0, so a tree may have many, as a bridge does.
//
// The package assumes that blocks are in the order of elimination, and that no node is twice in a block
// unless its W and velocity are zero.
package tree

import (
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// MaxRows is the most rows that a block may have.
const MaxRows = 8

// Node is a body, together with those that have been eliminated into it.
type Node struct {
	w       [24]float32 // the lower triangle of a 6×6 matrix, by rows, and padding
	Vel     lanes.Row   // Solve overwrites it
	Impulse lanes.Row   // zero before Solve, and then the sum of the constraints' changes
}

// SetMass readies a node for Factor, with a body's inverse mass and inertia times lin and ang.
func (n *Node) SetMass(s *body.State, lin, ang float32) {
	m, d, o := s.InvMass.Scale(lin), s.Inertia.Diag.Scale(ang), s.Inertia.Off.Scale(ang)
	n.w = [24]float32{}
	n.w[0], n.w[2], n.w[5] = m.X, m.Y, m.Z
	n.w[9], n.w[13], n.w[14], n.w[18], n.w[19], n.w[20] = d.X, o.X, d.Y, o.Y, o.Z, d.Z
}

// at returns the index in Node.w of an entry.
func at(row, column int) int {
	row, column = max(row, column), min(row, column)
	return row*(row+1)/2 + column
}

// Spatial is a linear and an angular vector for each lane.
type Spatial struct{ Lin, Ang lanes.Vec3 }

// six is one lane of a Spatial.
type six [6]float32

func (s *Spatial) at(i int) six {
	return six{s.Lin.X[i], s.Lin.Y[i], s.Lin.Z[i], s.Ang.X[i], s.Ang.Y[i], s.Ang.Z[i]}
}

func (s *Spatial) set(i int, v six) {
	s.Lin.X[i], s.Lin.Y[i], s.Lin.Z[i], s.Ang.X[i], s.Ang.Y[i], s.Ang.Z[i] = v[0], v[1], v[2], v[3], v[4], v[5]
}

func sixOf(r *lanes.Row) six { return six{r.Lin.X, r.Lin.Y, r.Lin.Z, r.Ang.X, r.Ang.Y, r.Ang.Z} }

func (v six) row() (r lanes.Row) {
	r.Lin.X, r.Lin.Y, r.Lin.Z, r.Ang.X, r.Ang.Y, r.Ang.Z = v[0], v[1], v[2], v[3], v[4], v[5]
	return r
}

func (v six) dot(u six) float32 {
	sum := float32(v[0] * u[0])
	for k := 1; k < len(v); k++ {
		sum += float32(v[k] * u[k])
	}
	return sum
}

func (v six) addScaled(u six, s float32) six {
	for k := range v {
		v[k] += float32(u[k] * s)
	}
	return v
}

// respond returns W·j.
func (n *Node) respond(j six) (v six) {
	for r := range v {
		var w six
		for c := range w {
			w[c] = n.w[at(r, c)]
		}
		v[r] = j.dot(w)
	}
	return v
}

// Row is one scalar constraint for each lane. Solve finds the change δ in its impulse for which
//
//	Parent·vp + Child·vc + Compliance·δ = Target
type Row struct {
	Parent, Child Spatial
	Compliance    lanes.Float // not positive where the row is off; it must exceed the rounding error in K
	Target        lanes.Float
	Change        lanes.Float

	mass  lanes.Float // D⁻¹
	h     Spatial
	lower [MaxRows]lanes.Float // L
}

// Block is eight constraints.
type Block struct {
	Parent, Child lanes.Int // nodes
	First, Count  int32     // rows; there is at least one
	_             [6]int32
}

// chunk bounds the blocks in one call of a kernel. A kernel cannot be preempted, but each has
// a frame large enough that its prologue yields to the collector.
const chunk = 128

// Factor eliminates the blocks, once the nodes have their masses and the rows all but their targets.
func Factor(nodes []Node, blocks []Block, rows []Row) {
	if lanes.Asm {
		for i := 0; i < len(blocks); i += chunk {
			factorAsm(&nodes[0], &blocks[i], &rows[0], min(chunk, len(blocks)-i))
		}
		return
	}
	for j := range blocks {
		k := &blocks[j]
		for i := range lanes.Width {
			factor(i, &nodes[k.Parent[i]], &nodes[k.Child[i]], rows[k.First:][:k.Count])
		}
	}
}

func factor(i int, parent, child *Node, rows []Row) {
	for n := range rows {
		r := &rows[n]
		h, g := parent.respond(r.Parent.at(i)), child.respond(r.Child.at(i))
		var k [MaxRows]float32 // this row of K, and then of L·D
		for m := range rows[:n+1] {
			k[m] = h.dot(rows[m].Parent.at(i)) + g.dot(rows[m].Child.at(i))
		}
		pivot := k[n] + r.Compliance[i]
		for m := range rows[:n] {
			earlier := &rows[m]
			for e := range m {
				k[m] -= float32(k[e] * earlier.lower[e][i])
			}
			l := float32(k[m] * earlier.mass[i])
			r.lower[m][i], pivot, h = l, pivot-float32(k[m]*l), h.addScaled(earlier.h.at(i), -l)
		}
		r.h.set(i, h)
		if r.mass[i] = 0; r.Compliance[i] > 0 {
			r.mass[i] = 1 / lanes.Max(pivot, r.Compliance[i])
		}
	}
	for n := range rows {
		h := rows[n].h.at(i)
		for r := range h {
			scaled := float32(h[r] * rows[n].mass[i])
			for c := range r + 1 {
				parent.w[at(r, c)] -= float32(scaled * h[c])
			}
		}
	}
}

// Solve finds each row's Change and each node's Impulse, from the rows' targets and the nodes' velocities.
func Solve(nodes []Node, blocks []Block, rows []Row) {
	if lanes.Asm {
		for i := 0; i < len(blocks); i += chunk {
			upAsm(&nodes[0], &blocks[i], &rows[0], min(chunk, len(blocks)-i))
		}
		for i := len(blocks); i > 0; i -= chunk {
			downAsm(&nodes[0], &blocks[i-1], &rows[0], min(chunk, i))
		}
		return
	}
	for j := range blocks {
		k := &blocks[j]
		for i := range lanes.Width {
			up(i, &nodes[k.Parent[i]], &nodes[k.Child[i]], rows[k.First:][:k.Count])
		}
	}
	for j := len(blocks) - 1; j >= 0; j-- {
		k := &blocks[j]
		for i := range lanes.Width {
			down(i, &nodes[k.Parent[i]], &nodes[k.Child[i]], rows[k.First:][:k.Count])
		}
	}
}

// up gives the parent the velocity that it would have if nothing more acted on it:
//
//	y = L⁻¹·(target − J·v), vp ← vp + Hᵀ·D⁻¹·y
func up(i int, parent, child *Node, rows []Row) {
	ofParent, ofChild := sixOf(&parent.Vel), sixOf(&child.Vel)
	for n := range rows {
		r := &rows[n]
		r.Change[i] = r.Target[i] - (ofParent.dot(r.Parent.at(i)) + ofChild.dot(r.Child.at(i)))
		for m := range n {
			r.Change[i] -= float32(rows[m].Change[i] * r.lower[m][i])
		}
	}
	for n := range rows {
		ofParent = ofParent.addScaled(rows[n].h.at(i), float32(rows[n].Change[i]*rows[n].mass[i]))
	}
	parent.Vel = ofParent.row()
}

// down allows for the impulse P that the constraints eliminated later put on the parent:
//
//	δ = L⁻ᵀ·D⁻¹·(y − H·P)
func down(i int, parent, child *Node, rows []Row) {
	onParent := sixOf(&parent.Impulse)
	var onChild six
	for n := range rows {
		r := &rows[n]
		r.Change[i] = float32((r.Change[i] - onParent.dot(r.h.at(i))) * r.mass[i])
	}
	for n := len(rows) - 1; n >= 0; n-- {
		r := &rows[n]
		for m := range n {
			rows[m].Change[i] -= float32(r.Change[i] * r.lower[m][i])
		}
		onParent, onChild = onParent.addScaled(r.Parent.at(i), r.Change[i]), onChild.addScaled(r.Child.at(i), r.Change[i])
	}
	parent.Impulse, child.Impulse = onParent.row(), onChild.row()
}
