package bake

import "github.com/slate/slate/bones"

// A Report lists what a file holds. Everything is named by its index.
type Report struct {
	Version   string           `json:"vrm_version"` // of the springs; empty if there are none
	Nodes     []NodeReport     `json:"nodes"`
	Clips     []ClipReport     `json:"clips"`
	Chains    []ChainReport    `json:"chains"`
	Colliders []ColliderReport `json:"colliders"`
	Warnings  []string         `json:"warnings"`

	Humanoid    map[string]int `json:"humanoid,omitempty"`    // the node of each human bone
	Constrained []int          `json:"constrained,omitempty"` // nodes
}

// A NodeReport is one node of the skeleton.
type NodeReport struct {
	Name     string `json:"name"`
	Parent   int    `json:"parent"`
	Children []int  `json:"children,omitempty"`
	Spring   bool   `json:"spring"` // a spring moves it
}

// A ClipReport is one animation.
type ClipReport struct {
	Name     string  `json:"name"`
	Seconds  float32 `json:"seconds"`
	Channels int     `json:"channels"`
}

// A ChainReport is a VRM 1.0 spring, with its first joint's settings, or a 0.x bone group.
type ChainReport struct {
	Name      string  `json:"name"`
	Nodes     []int   `json:"nodes"` // a spring's joints, or a group's roots
	Center    *int    `json:"center,omitempty"`
	Colliders []int   `json:"colliders,omitempty"`
	Limits    int     `json:"limits"` // joints that have one
	Stiffness float32 `json:"stiffness"`
	Drag      float32 `json:"drag"`
	Gravity   float32 `json:"gravity"`
	Radius    float32 `json:"radius"`
}

// A ColliderReport is one collider, in the frame of its node.
type ColliderReport struct {
	Node   int        `json:"node"`
	Shape  string     `json:"shape"`
	Inside bool       `json:"inside"`
	Radius float32    `json:"radius"`
	Offset [3]float32 `json:"offset"`
	Tail   [3]float32 `json:"tail,omitzero"`
	Normal [3]float32 `json:"normal,omitzero"`
}

// Inspect describes the file.
func (s *Source) Inspect() *Report {
	r := &Report{
		Version: s.model.Version, Warnings: append([]string{}, s.model.Warnings...),
		Humanoid: s.model.Humanoid, Constrained: s.model.Constrained(),
		Nodes: []NodeReport{}, Clips: []ClipReport{}, Chains: []ChainReport{}, Colliders: []ColliderReport{},
	}
	for i, n := range s.nodes {
		r.Nodes = append(r.Nodes, NodeReport{Name: n.Name, Parent: n.Parent, Children: n.Children, Spring: s.model.Rig.Moves(i)})
	}
	for _, clip := range s.clips {
		r.Clips = append(r.Clips, ClipReport(clip))
	}
	def := s.model.Rig.Def()
	for _, spring := range def.Springs {
		chain := chainReport(spring.Name, spring.Joints[0].Params, spring.Center, spring.Colliders)
		for _, joint := range spring.Joints {
			chain.Nodes = append(chain.Nodes, joint.Node)
			if joint.Limit.Kind != bones.LimitNone {
				chain.Limits++
			}
		}
		r.Chains = append(r.Chains, chain)
	}
	for _, tree := range def.SpringTrees {
		chain := chainReport(tree.Name, tree.Params, tree.Center, tree.Colliders)
		chain.Nodes = tree.Roots
		r.Chains = append(r.Chains, chain)
	}
	shapes := [...]string{bones.Sphere: "sphere", bones.Capsule: "capsule", bones.Plane: "plane"}
	for _, c := range def.Colliders {
		r.Colliders = append(r.Colliders, ColliderReport{
			Node: c.Node, Shape: shapes[c.Shape], Inside: c.Inside, Radius: c.Radius,
			Offset: [3]float32{c.Offset.X, c.Offset.Y, c.Offset.Z},
			Tail:   [3]float32{c.Tail.X, c.Tail.Y, c.Tail.Z},
			Normal: [3]float32{c.Normal.X, c.Normal.Y, c.Normal.Z},
		})
	}
	return r
}

func chainReport(name string, p bones.JointParams, center *int, colliders []int) ChainReport {
	return ChainReport{
		Name: name, Center: center, Colliders: colliders,
		Stiffness: p.Stiffness, Drag: p.Drag, Gravity: p.GravityPower, Radius: p.Radius,
	}
}
