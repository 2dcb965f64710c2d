// Package bones simulates hair, skirts and tails.
package bones

import "fmt"

// Rig is a baked RigDef. It is immutable, and shared between characters and systems.
type Rig struct{ def RigDef }

// NewRig checks and bakes a definition, which it copies.
func NewRig(def RigDef) (*Rig, error) {
	if err := def.check(); err != nil {
		return nil, fmt.Errorf("bones: %w", err)
	}
	return &Rig{def: def.clone()}, nil
}

// Def returns a copy of the rig's definition, to read, or to change and bake again.
func (r *Rig) Def() RigDef { return r.def.clone() }

// NumNodes returns the number of nodes.
func (r *Rig) NumNodes() int { return len(r.def.Nodes) }

// RestPose returns every node's rest pose, in a new slice.
func (r *Rig) RestPose() []Pose {
	pose := make([]Pose, len(r.def.Nodes))
	for i := range pose {
		pose[i] = r.def.Nodes[i].rest()
	}
	return pose
}
