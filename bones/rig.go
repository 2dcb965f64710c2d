package bones

import (
	"fmt"

	"github.com/slate/slate/bones/internal/rig"
	"github.com/slate/slate/bones/internal/valid"
)

// Rig is a baked RigDef. It is immutable, and shared between characters and systems.
type Rig rig.Handle

func (r *Rig) baked() *rig.Rig {
	if r == nil {
		return nil
	}
	return (*rig.Handle)(r).Rig()
}

// NewRig checks and bakes a definition, which it copies.
func NewRig(def RigDef) (*Rig, error) {
	baked, err := rig.New(def.internal())
	if err != nil {
		return nil, fmt.Errorf("bones: %w", err)
	}
	return (*Rig)(baked.Handle()), nil
}

// Def returns a copy of the rig's definition, to read, or to change and bake again.
func (r *Rig) Def() RigDef { return publicRigDef(&r.baked().Definition) }

// Hash returns the hash of the definition by which snapshots name the rig.
func (r *Rig) Hash() uint64 { return r.baked().ID }

// NumNodes returns the number of nodes.
func (r *Rig) NumNodes() int { return len(r.baked().Index) }

// NumJoints returns the number of nodes that chains turn.
func (r *Rig) NumJoints() int { return r.baked().Rotating }

// Moves reports whether a chain sets the node's local rotation or position.
func (r *Rig) Moves(node int) bool {
	baked := r.baked()
	return node >= 0 && node < len(baked.Index) && baked.Poses[baked.Index[node]].Driven != 0
}

// RestPose returns every node's rest pose, in a new slice.
func (r *Rig) RestPose() []Pose {
	nodes := r.baked().Definition.Nodes
	pose := make([]Pose, len(nodes))
	for i := range pose {
		rest := nodes[i].Rest()
		pose[i] = Pose{Pos: rest.Pos, Rot: valid.Unit(rest.Rot), Scale: rest.Scale}
	}
	return pose
}

// FindCloths finds the rows of three or more chains that hang side by side at rest, such as those of a skirt or a cape,
// among the chains at or below the nodes. With no nodes it looks at every chain, and finds rows of hair as well.
// To link them, set them as the Cloths of Def, with some Stretch and Shear if need be, and call NewRig.
func (r *Rig) FindCloths(nodes ...int) ([]Cloth, error) {
	if r == nil {
		return nil, fmt.Errorf("bones: the rig is nil: %w", ErrInvalid)
	}
	cloths, err := r.baked().FindCloths(nodes)
	if err != nil {
		return nil, fmt.Errorf("bones: %w", err)
	}
	return convertAll(cloths, publicCloth), nil
}

// Retain keeps a rig known to the system while no character uses it, so that Restore can find it.
// Each Retain lasts until a Release.
func (s *System) Retain(rig *Rig) error {
	if err := s.lock(); err != nil {
		return err
	}
	defer s.mutex.Unlock()
	return s.state.Rigs.Retain(rig.baked())
}

// Release undoes one Retain.
func (s *System) Release(rig *Rig) error {
	if err := s.lock(); err != nil {
		return err
	}
	defer s.mutex.Unlock()
	return s.state.Rigs.Release(rig.baked())
}
