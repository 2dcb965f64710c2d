package bones

import (
	"slices"

	"github.com/slate/slate/bones/internal/plan"
	"github.com/slate/slate/bones/internal/solve"
)

// chainPhase is when the first chains of every rig start: after the deepest skeleton and its colliders. Starting together,
// they fill each other's lanes.
const chainPhase = maxNodes + 2

// programmer cuts a rig into runs, and gives each a phase later than those it reads from.
type programmer struct {
	*baker
	runs     []plan.Run
	runOf    []int32 // for each node, the run that computes its world transform
	stemOf   []int32 // for each run, the stem that shifts its first node, or none
	mountOf  map[mount]int32
	lists    map[*int][]plan.Collider // the colliders of each spring or component, by its list in the definition
	placings []plan.Run               // for each mount
}

func (b *baker) bakeProgram() {
	if b.exhausted() {
		return
	}
	p := programmer{baker: b, runOf: make([]int32, len(b.nodes)), mountOf: map[mount]int32{}, lists: map[*int][]plan.Collider{}}
	p.runOf[0] = none
	for n := int32(1); int(n) < len(b.nodes) && !b.exhausted(); n++ {
		p.addNode(n)
	}
	if b.exhausted() {
		return
	}
	p.markBearing()
	p.order()
	b.program = plan.NewProgram(append(p.runs, p.placings...))
}

// addNode adds a node to the run of its parent, or starts one.
func (p *programmer) addNode(n int32) {
	role, info, parent := p.roleOf(n), &p.nodes[n], p.skeleton.Parent[n]
	above := p.roleOf(parent)
	continues := parent == n-1 && parent > 0 && role.kind == above.kind && !role.stem && info.moved == p.nodes[parent].moved &&
		(role.kind == solve.Follow || role.group == above.group && !info.root)
	if !continues {
		stem := int32(none)
		if role.stem {
			stem = int32(len(p.runs))
			p.startRun(solve.Stem, n, info.stem, none)
			p.extend(info.stem)
		}
		p.startRun(role.kind, n, info.joint, stem)
	}
	p.runOf[n] = int32(len(p.runs) - 1)
	p.extend(info.joint)
}

func (p *programmer) extend(joint int32) {
	run := &p.runs[len(p.runs)-1]
	run.Len++
	if joint != none {
		p.joints[joint].base = run.Parent
		if run.Kind == solve.Spring && p.joints[joint].bone.Limit != solve.Free {
			run.Flags |= solve.Limited
		}
	}
}

func (p *programmer) startRun(kind solve.Kind, n, joint, stem int32) {
	role := p.roleOf(n)
	run := plan.Run{Kind: kind, Parent: p.skeleton.Parent[n], Node: n, Joint: joint}
	switch kind {
	case solve.Follow:
		if !p.nodes[n].moved {
			run.Flags = solve.Static
		}
	case solve.Spring:
		_, colliders := p.def.springOf(role.group)
		run.Colliders = p.colliders(colliders, false)
		if center := p.joints[joint].center; center != none {
			run.Flags, run.Frame = solve.Centered, center
		}
	default:
		def, info, root := &p.def.DynamicBones[role.group], &p.components[role.group], p.inner[role.root]
		run.Component, run.Colliders = int32(role.group), p.colliders(def.Colliders, true)
		run.Frame, run.Owner, run.Drive = p.skeleton.Parent[root], info.standIn, int32(len(p.drives))
		if def.FreezeAxis != AxisNone {
			run.Flags = solve.Frozen
		}
		info.drive = run.Drive
		p.drives = append(p.drives, drive{component: run.Component, root: root, rootRest: p.rest.Matrix(root)})
		p.work += len(info.path)
	}
	p.work += len(run.Colliders)
	p.runs, p.stemOf = append(p.runs, run), append(p.stemOf, stem)
}

// colliders returns a list of colliders as runs refer to them, mounting those that are new.
func (p *programmer) colliders(list []int, dynamic bool) []plan.Collider {
	if len(list) == 0 {
		return nil
	}
	if known, ok := p.lists[&list[0]]; ok {
		return known
	}
	refs := make([]plan.Collider, len(list))
	for k, index := range list {
		m, def := mount{index, dynamic}, &p.def.Colliders[index]
		at, ok := p.mountOf[m]
		if !ok {
			at = int32(len(p.mounts))
			p.mountOf[m], p.mounts = at, append(p.mounts, m)
			p.placings = append(p.placings, plan.Run{Kind: solve.Place, Len: 1, Node: p.inner[def.Node], Joint: at, Frame: int32(def.form())})
		}
		refs[k] = plan.Collider{Shape: at, Form: def.form()}
	}
	p.lists[&list[0]] = refs
	return refs
}

func (p *programmer) markBearing() {
	for _, run := range p.placings {
		p.nodes[run.Node].bearing = true
	}
	for _, run := range p.runs {
		if run.Kind != solve.Follow {
			p.nodes[run.Node+run.Len-1].bearing, p.nodes[run.Frame].bearing, p.nodes[run.Owner].bearing = true, true, true
		}
	}
	for n, info := range slices.Backward(p.nodes) {
		if info.bearing {
			p.nodes[p.skeleton.Parent[n]].bearing = true
		}
	}
}

// order gives the phases. A collider that a chain carries is placed after that chain has moved, unless the chain, or one
// above it, meets such a collider itself. Then the two could wait for each other, so it is placed first, where the
// last step left it.
func (p *programmer) order() {
	waits := make([]bool, len(p.runs)) // for a carried collider
	for i, run := range p.runs {
		waits[i] = run.Parent > 0 && waits[p.runOf[run.Parent]] || p.stemOf[i] != none && waits[p.stemOf[i]] ||
			slices.ContainsFunc(run.Colliders, func(c plan.Collider) bool { return p.nodes[p.placings[c.Shape].Node].moved })
	}
	after := func(node int32) int32 {
		if node == 0 {
			return 1
		}
		return p.runs[p.runOf[node]].Phase + 1
	}
	schedule := func(waiting bool) {
		for i := range p.runs {
			run := &p.runs[i]
			if waits[i] != waiting {
				continue
			}
			if run.Phase = after(run.Parent); run.Flags&solve.Static == 0 {
				run.Phase = max(run.Phase, chainPhase)
			}
			if stem := p.stemOf[i]; stem != none {
				run.Phase = p.runs[stem].Phase + 1
			}
			for _, c := range run.Colliders {
				run.Phase = max(run.Phase, p.placings[c.Shape].Phase+1)
			}
		}
	}

	for i := range p.placings {
		p.placings[i].Phase = chainPhase - 1
	}
	schedule(false)
	for i := range p.placings {
		switch run := &p.placings[i]; {
		case !p.nodes[run.Node].moved:
		case waits[p.runOf[run.Node]]:
			p.feedback = true
		default:
			run.Phase = after(run.Node)
		}
	}
	schedule(true)
}
