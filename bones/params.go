package bones

import (
	"fmt"

	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/tree"
)

// springJoint returns the VRM joint that turns a node.
func (r *Rig) springJoint(node int) (int32, error) {
	if err := checkIndex("node", node, len(r.inner)); err != nil {
		return none, fmt.Errorf("bones: %w", err)
	}
	j := r.nodes[r.inner[node]].joint
	if j == none || r.joints[j].kind != solve.Spring {
		return none, fmt.Errorf("bones: no VRM spring turns node %d: %w", node, ErrInvalid)
	}
	return j, nil
}

func (s *System) jointParams(c *character, joint int32) *JointParams {
	if c.springs == none {
		return &s.rigOf(c).joints[joint].params
	}
	return &s.springs.Items[c.springs+joint]
}

// JointParams returns the settings of the VRM joint that turns a node.
func (s *System) JointParams(character Character, node int) (JointParams, error) {
	c, err := s.lockCharacter(character)
	if err != nil {
		return JointParams{}, err
	}
	defer s.mutex.Unlock()
	joint, err := s.rigOf(c).springJoint(node)
	if err != nil {
		return JointParams{}, err
	}
	return *s.jointParams(c, joint), nil
}

// SetJointParams changes the settings of the VRM joint that turns a node, in this character alone.
func (s *System) SetJointParams(character Character, node int, params JointParams) error {
	c, err := s.lockCharacter(character)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	joint, err := s.rigOf(c).springJoint(node)
	if err != nil {
		return err
	}
	if err := params.check(); err != nil {
		return fmt.Errorf("bones: JointParams.%w", err)
	}
	if params == *s.jointParams(c, joint) {
		return nil
	}
	if err := s.equip(c, true, false); err != nil {
		return err
	}
	*s.jointParams(c, joint), c.retune = params, true
	return nil
}

// lockComponent takes the system's turn and finds a character that has this DynamicBone, unless it returns an error.
func (s *System) lockComponent(h Character, index int) (*character, error) {
	c, err := s.lockCharacter(h)
	if err != nil {
		return nil, err
	}
	if err := checkIndex("component", index, len(s.rigOf(c).components)); err != nil {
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
	return s.components.Items[int(c.components)+component].params, nil
}

// SetDynamicParams changes the settings of one of the rig's DynamicBones, in this character alone. A weight of zero
// shows the animated pose and stops the component; a greater one starts it again from there, at rest.
func (s *System) SetDynamicParams(character Character, component int, params DynamicParams) error {
	c, err := s.lockComponent(character, component)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	if err := params.check(); err != nil {
		return fmt.Errorf("bones: DynamicParams.%w", err)
	}
	old := s.components.Items[int(c.components)+component].params
	if params == old {
		return nil
	}
	if err := s.equip(c, true, false); err != nil {
		return err
	}
	s.setComponent(c, int32(component), &params)
	if c.retune = true; old.Weight == 0 && params.Weight > 0 {
		s.writeDrives(c)
		s.rest(c, int32(component))
	}
	return nil
}

// setComponent stores a component's settings, and hands its nodes to the pose or to the chains as its weight says.
func (s *System) setComponent(c *character, g int32, params *DynamicParams) {
	state := &s.components.Items[c.components+g]
	wasIdle, idle := state.params.Weight == 0, params.Weight == 0
	if state.params = *params; idle == wasIdle {
		return
	}
	var t tree.Tree
	r := s.viewTree(c, &t)
	for _, n := range r.components[g].nodes {
		if t.Poses[n].Driven = r.poses[n].Driven; idle {
			t.Poses[n].Driven, t.Nodes[n].Local = 0, t.Poses[n].Now
			t.Mark(n)
		}
	}
	s.replan(c)
}
