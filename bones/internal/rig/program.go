package rig

import (
	"slices"

	"github.com/slate/slate/bones/internal/plan"
	"github.com/slate/slate/bones/internal/rigdef"
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/valid"
)

// chainPhase is when the first chains of every rig start: after the deepest skeleton and its colliders. Starting together,
// they fill each other's lanes.
const chainPhase = valid.MaxNodes + 2

// scheduler cuts a rig into runs, and gives each a phase later than those it reads from.
type scheduler struct {
	*baker
	runs         []plan.Run
	runOf        []int32 // for each node, the run that computes its world transform
	branchOf     []int32 // for each run, the branch that shifts its first node, or None
	useOf        map[ColliderUse]int32
	lists        map[*int][]solve.ShapeRef // the colliders of each spring or component, by its list in the definition
	colliderRuns []plan.Run                // for each ColliderUse
	clothRoots   []bool                    // for each node
	earliest     []int32                   // for each run, the phase of its cloth
}

func (b *baker) bakeProgram() (err error) {
	if b.exhausted() {
		return nil
	}
	p := scheduler{baker: b, runOf: make([]int32, len(b.Nodes)), useOf: map[ColliderUse]int32{}, lists: map[*int][]solve.ShapeRef{}}
	if p.clothRoots, err = b.markClothRoots(); err != nil {
		return err
	}
	p.runOf[0] = None
	for n := int32(1); int(n) < len(b.Nodes) && !b.exhausted(); n++ {
		p.addNode(n)
	}
	if b.exhausted() {
		return nil
	}
	p.markRead()
	if err := p.linkCloths(); err != nil {
		return err
	}
	if err := p.scheduleCloths(); err != nil {
		return err
	}
	runs := append(p.runs, p.colliderRuns...)
	b.LeanProgram = plan.NewProgram(p.trimUnread(runs))
	b.Program = plan.NewProgram(runs)
	return nil
}

// trimUnread returns the runs without the rigid nodes that no chain reads, and with the chains that none reads marked.
func (p *scheduler) trimUnread(runs []plan.Run) (lean []plan.Run) {
	read := make([]bool, len(p.runs))
	for i := range runs {
		run := &runs[i]
		nodes := [...]int32{run.Parent, run.Frame, run.Owner}
		if run.Kind == solve.Collider {
			nodes = [...]int32{run.Node, 0, 0}
		}
		for _, n := range nodes {
			if n > 0 && p.Nodes[run.Node].ReadByChains {
				read[p.runOf[n]] = true
			}
		}
	}
	for _, cloth := range p.Definition.Cloths { // its chains share a stage
		if slices.ContainsFunc(cloth.Chains, func(node int) bool { return read[p.runOf[p.Index[node]]] }) {
			for _, node := range cloth.Chains {
				read[p.runOf[p.Index[node]]] = true
			}
		}
	}
	for i, run := range runs {
		for run.Kind == solve.Rigid && run.Len > 0 && !p.Nodes[run.Node+run.Len-1].ReadByChains {
			run.Len--
		}
		if (run.Kind == solve.Spring || run.Kind == solve.Dynamic) && !read[i] {
			run.Flags |= solve.Unread
		}
		if run.Len > 0 {
			lean = append(lean, run)
		}
	}
	return lean
}

// addNode adds a node to the run of its parent, or starts one.
func (p *scheduler) addNode(n int32) {
	role, info, parent := p.roleOf(n), &p.Nodes[n], p.Skeleton.Parent[n]
	above := p.roleOf(parent)
	continues := parent == n-1 && parent > 0 && role.kind == above.kind && !role.branch && !p.clothRoots[n] && info.Simulated == p.Nodes[parent].Simulated &&
		(role.kind == solve.Rigid || role.group == above.group && !info.Root)
	if !continues {
		branch := int32(None)
		if role.branch {
			branch = int32(len(p.runs))
			p.startRun(solve.Branch, n, info.Branch, None)
			p.extend(info.Branch)
		}
		p.startRun(role.kind, n, info.Joint, branch)
	}
	p.runOf[n] = int32(len(p.runs) - 1)
	p.extend(info.Joint)
}

func (p *scheduler) extend(joint int32) {
	run := &p.runs[len(p.runs)-1]
	run.Len++
	if joint != None {
		p.Joints[joint].Base = run.Parent
		if run.Kind == solve.Spring && p.Joints[joint].Bone.Limit != solve.NoLimit {
			run.Flags |= solve.Limited
		}
	}
}

func (p *scheduler) startRun(kind solve.Kind, n, joint, branch int32) {
	role := p.roleOf(n)
	run := plan.Run{Kind: kind, Parent: p.Skeleton.Parent[n], Node: n, Joint: joint}
	switch kind {
	case solve.Rigid:
		if !p.Nodes[n].Simulated {
			run.Flags = solve.Static
		}
	case solve.Spring:
		_, colliders := springOf(&p.Definition, role.group)
		run.Colliders = p.colliders(colliders, false)
		if center := p.Joints[joint].Center; center != None {
			run.Flags, run.Frame = solve.Centered, center
		}
	default:
		def, info, root := &p.Definition.DynamicBones[role.group], &p.Components[role.group], p.Index[role.root]
		run.Component, run.Colliders = int32(role.group), p.colliders(def.Colliders, true)
		run.Frame, run.Owner, run.Forcing = p.Skeleton.Parent[root], info.OwnerAncestor, int32(len(p.Forcings))
		if def.FreezeAxis != rigdef.AxisNone {
			run.Flags = solve.Frozen
		}
		info.Forcing = run.Forcing
		p.Forcings = append(p.Forcings, Forcing{Component: run.Component, Root: root, RootRest: p.rest.Matrix(root)})
		p.work += len(info.OwnerPath)
	}
	p.work += len(run.Colliders)
	p.runs, p.branchOf = append(p.runs, run), append(p.branchOf, branch)
}

// colliders returns a list of colliders as runs refer to them, adding those that are new.
func (p *scheduler) colliders(list []int, dynamic bool) []solve.ShapeRef {
	if len(list) == 0 {
		return nil
	}
	if known, ok := p.lists[&list[0]]; ok {
		return known
	}
	refs := make([]solve.ShapeRef, len(list))
	for k, index := range list {
		use, def := ColliderUse{Collider: index, Dynamic: dynamic}, &p.Definition.Colliders[index]
		at, ok := p.useOf[use]
		if !ok {
			at = int32(len(p.Colliders))
			p.useOf[use] = at
			for record, kind := range ShapeKind(def).Records() {
				p.colliderRuns = append(p.colliderRuns, plan.Run{Kind: solve.Collider, Len: 1, Node: p.Index[def.Node], Joint: int32(len(p.Colliders)), Frame: int32(kind)})
				p.Colliders = append(p.Colliders, ColliderUse{index, record, dynamic})
			}
		}
		refs[k] = solve.ShapeRef{Shape: at, Kind: ShapeKind(def)}
	}
	p.lists[&list[0]] = refs
	return refs
}

func (p *scheduler) markRead() {
	for _, run := range p.colliderRuns {
		p.Nodes[run.Node].ReadByChains = true
	}
	for _, run := range p.runs {
		if run.Kind != solve.Rigid {
			p.Nodes[run.Node+run.Len-1].ReadByChains, p.Nodes[run.Frame].ReadByChains, p.Nodes[run.Owner].ReadByChains = true, true, true
		}
	}
	for n, info := range slices.Backward(p.Nodes) {
		if info.ReadByChains {
			p.Nodes[p.Skeleton.Parent[n]].ReadByChains = true
		}
	}
}

// assignPhases gives the phases. A collider that a chain carries is placed after that chain has moved, unless the chain, or one
// above it, meets such a collider itself. Then the two could wait for each other, so it is placed first, where the
// last step left it.
func (p *scheduler) assignPhases() {
	waits := make([]bool, len(p.runs)) // for a carried collider
	for i, run := range p.runs {
		waits[i] = run.Parent > 0 && waits[p.runOf[run.Parent]] || p.branchOf[i] != None && waits[p.branchOf[i]] ||
			slices.ContainsFunc(run.Colliders, func(c solve.ShapeRef) bool { return p.Nodes[p.colliderRuns[c.Shape].Node].Simulated })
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
				run.Phase = max(run.Phase, chainPhase, p.earliest[i])
			}
			if branch := p.branchOf[i]; branch != None {
				run.Phase = max(p.runs[branch].Phase+1, p.earliest[i])
			}
			for _, c := range run.Colliders {
				run.Phase = max(run.Phase, p.colliderRuns[c.Shape].Phase+1)
			}
		}
	}

	for i := range p.colliderRuns {
		p.colliderRuns[i].Phase = chainPhase - 1
	}
	schedule(false)
	for i := range p.colliderRuns {
		switch run := &p.colliderRuns[i]; {
		case !p.Nodes[run.Node].Simulated:
		case waits[p.runOf[run.Node]]:
			p.LaggedCollider = true
		default:
			run.Phase = after(run.Node)
		}
	}
	schedule(true)
}
