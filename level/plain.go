package level

import (
	"fmt"
	"strings"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// A node is a place in a level, from a glTF node or an object of an .obj. Parents precede their children.
type node struct {
	name, label string // label names it in messages
	parent      int    // or -1
	world       geom.Affine
	suffix      suffix
	// geometry returns its solid, which is decoded only if it is needed. It is nil if the node has no mesh.
	geometry func() *solid
	// instances, unless nil, are the places at which the mesh stands in place of the node's own.
	instances []geom.Affine

	body     int  // that it belongs to, or -1
	declared bool // it or an ancestor has its physics from an extension
}

// A suffix is one of the hints that Godot takes from the end of a name.
type suffix uint8

const (
	unmarked suffix = iota
	meshCollider
	hullCollider
	rigid
	ignored
)

var suffixes = map[string]suffix{
	"col": meshCollider, "colonly": meshCollider, "convcol": hullCollider, "convcolonly": hullCollider,
	"rigid": rigid, "noimp": ignored, "navmesh": ignored, "occonly": ignored,
}

// suffixOf returns a name's suffix and the name without it. As in Godot, the suffix follows
// -, _ or $, in any case, and may itself be followed by the number of a copy.
func suffixOf(name string) (suffix, string) {
	stem := strings.TrimRight(name, "0123456789._ ")
	if at := strings.LastIndexAny(stem, "-_$"); at >= 0 {
		if s := suffixes[strings.ToLower(stem[at+1:])]; s != unmarked {
			return s, stem[:at] + name[len(stem):]
		}
	}
	return unmarked, name
}

// addPlain makes bodies of the geometry that no extension has described. In a file that marks its
// static colliders, what is unmarked is only there to be seen.
func (b *builder) addPlain(nodes []node, marked bool) {
	for i := range nodes {
		if n := &nodes[i]; n.parent >= 0 && nodes[n.parent].suffix == ignored {
			n.suffix = ignored
		} else if n.geometry != nil && (n.suffix == meshCollider || n.suffix == hullCollider) {
			marked = true
		}
	}
	var unseen []string
	for i := range nodes {
		n := &nodes[i]
		if n.body < 0 && n.parent >= 0 {
			n.body = nodes[n.parent].body
		}
		carried := n.body >= 0 && b.bodies[n.body].kind != physics.Static
		switch {
		case n.suffix == ignored:
		case n.geometry == nil && n.suffix != unmarked && !n.declared:
			b.warnf("%s has a suffix but no mesh, and is left out", n.label)
		case n.geometry == nil, n.declared, carried && n.suffix == unmarked:
		case n.suffix == unmarked && marked && !b.options.AllSolid:
			unseen = append(unseen, n.label)
		default:
			b.addGeometry(n, carried)
		}
	}
	if len(unseen) > 0 {
		b.warnf("the file marks its colliders, so these meshes are not solid: %s", listSome(unseen))
	}
}

// addGeometry makes a body of each instance of a node's mesh, or parts of the body that carries it.
func (b *builder) addGeometry(n *node, carried bool) {
	s := n.geometry()
	if len(s.triangles) == 0 {
		b.warnf("%s has no triangles, and is left out", n.label)
		return
	}
	instances := n.instances
	if instances == nil {
		instances = []geom.Affine{n.world}
	}
	for _, world := range instances {
		if b.parts > maxParts {
			return
		}
		placed := node{name: n.name, label: n.label, world: world}
		if n.suffix == rigid {
			n.body = b.addBody(&placed, physics.Dynamic)
		} else if !carried {
			n.body = b.addBody(&placed, physics.Static)
		}
		b.addPart(n.body, &placed, s, n.suffix == rigid || n.suffix == hullCollider, physics.Part{})
	}
}

func listSome(labels []string) string {
	const most = 8
	if len(labels) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(labels[:most], ", "), len(labels)-most)
	}
	return strings.Join(labels, ", ")
}
