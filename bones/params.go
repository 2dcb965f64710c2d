package bones

import (
	"fmt"

	"github.com/slate/slate/bones/internal/rig"
	"github.com/slate/slate/bones/internal/sim"
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/state"
	"github.com/slate/slate/bones/internal/valid"
)

// springJoint returns the VRM joint that turns a node.
func springJoint(r *rig.Rig, node int) (int32, error) {
	if err := valid.Index("node", node, len(r.Index)); err != nil {
		return state.None, fmt.Errorf("bones: %w", err)
	}
	j := r.Nodes[r.Index[node]].Joint
	if j == state.None || r.Joints[j].Kind != solve.Spring {
		return state.None, fmt.Errorf("bones: no VRM spring turns node %d: %w", node, ErrInvalid)
	}
	return j, nil
}

// JointParams returns the settings of the VRM joint that turns a node.
func (s *System) JointParams(character Character, node int) (JointParams, error) {
	c, err := s.lockCharacter(character)
	if err != nil {
		return JointParams{}, err
	}
	defer s.mutex.Unlock()
	joint, err := springJoint(s.state.RigOf(c), node)
	if err != nil {
		return JointParams{}, err
	}
	return publicJointParams(s.state.JointParams(c, joint)), nil
}

// SetJointParams changes the settings of the VRM joint that turns a node, in this character alone.
func (s *System) SetJointParams(character Character, node int, params JointParams) error {
	c, err := s.lockCharacter(character)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	joint, err := springJoint(s.state.RigOf(c), node)
	if err != nil {
		return err
	}
	p := params.internal()
	if err := p.Check(); err != nil {
		return fmt.Errorf("bones: JointParams.%w", err)
	}
	if p == *s.state.JointParams(c, joint) {
		return nil
	}
	if err := s.state.Equip(c, true, false); err != nil {
		return err
	}
	*s.state.JointParams(c, joint), c.SettingsDirty = p, true
	return nil
}

// lockComponent locks the system and finds a character that has this DynamicBone, unless it returns an error.
func (s *System) lockComponent(h Character, index int) (*state.Character, error) {
	c, err := s.lockCharacter(h)
	if err != nil {
		return nil, err
	}
	if err := valid.Index("component", index, len(s.state.RigOf(c).Components)); err != nil {
		s.mutex.Unlock()
		return nil, fmt.Errorf("bones: %w", err)
	}
	return c, nil
}

// DynamicParams returns the settings of one of the rig's DynamicBones.
func (s *System) DynamicParams(character Character, component int) (DynamicParams, error) {
	c, err := s.lockComponent(character, component)
	if err != nil {
		return DynamicParams{}, err
	}
	defer s.mutex.Unlock()
	return publicDynamicParams(&s.state.Components.Items[int(c.Components)+component].Params), nil
}

// SetDynamicParams changes the settings of one of the rig's DynamicBones, in this character alone. A weight of zero
// shows the animated pose and stops the component; a greater one starts it again from there, at rest.
func (s *System) SetDynamicParams(character Character, component int, params DynamicParams) error {
	c, err := s.lockComponent(character, component)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	p := params.internal()
	if err := p.Check(); err != nil {
		return fmt.Errorf("bones: DynamicParams.%w", err)
	}
	old := s.state.Components.Items[int(c.Components)+component].Params
	if p == old {
		return nil
	}
	if err := s.state.Equip(c, true, false); err != nil {
		return err
	}
	s.state.SetComponent(c, int32(component), &p)
	if c.SettingsDirty = true; old.Weight == 0 && params.Weight > 0 {
		s.state.WriteForcings(c)
		sim.Rest(&s.state, c, int32(component))
	}
	return nil
}
