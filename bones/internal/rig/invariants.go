package rig

import (
	"slices"

	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/valid"
)

// checkInvariants tests the order of the skeleton and of the program.
func (r *Rig) checkInvariants() {
	for n, parent := range r.Skeleton.Parent[1:] {
		valid.Invariant(int(parent) <= n && r.Skeleton.End[n+1] <= r.Skeleton.End[parent], "a subtree is a range after its parent")
	}
	computedIn := make([]int32, len(r.Nodes)) // the phase of each node's world transform
	for _, run := range r.Program.Runs {
		if run.Kind == solve.Collider {
			continue
		}
		valid.Invariant(run.Parent == 0 || computedIn[run.Parent] != 0 && computedIn[run.Parent] < run.Phase, "a run comes after its parent")
		for k := int32(0); k < run.Len && run.Kind != solve.Branch; k++ {
			valid.Invariant(computedIn[run.Node+k] == 0, "a node is in one run")
			computedIn[run.Node+k] = run.Phase
		}
	}
	valid.Invariant(!slices.Contains(computedIn[1:], 0), "every node is in a run")
}
