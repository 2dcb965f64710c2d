package rig

import (
	"slices"
	"testing"

	"github.com/slate/slate/bones/internal/plan"
	"github.com/slate/slate/bones/internal/rigdef"
	"github.com/slate/slate/bones/internal/solve"
)

func TestChainBecomesOneRunAfterItsSkeletonAndCollider(t *testing.T) {
	def := rigdef.Rig{
		Nodes:     []rigdef.Node{{Parent: -1}, {Parent: 0}, {Parent: 1}, {Parent: 1}, {Parent: 3}, {Parent: 4}},
		Colliders: []rigdef.Collider{{Node: 2}},
		Springs:   []rigdef.Spring{{Joints: []rigdef.Joint{{Node: 3}, {Node: 4}, {Node: 5}}, Colliders: []int{0}}},
	}
	r, err := New(def)
	if err != nil {
		t.Fatal(err)
	}
	r.checkInvariants()
	runs := r.Program.Runs
	spring := slices.IndexFunc(runs, func(run plan.Run) bool { return run.Kind == solve.Spring })
	if run := runs[spring]; run.Len != 2 || run.Node != r.Index[3] || runs[spring-1].Kind != solve.Collider {
		t.Errorf("the runs are %+v", runs)
	}
}
