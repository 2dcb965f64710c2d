package bake

import (
	"errors"
	"fmt"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
)

// ErrNoSprings reports that there is nothing to simulate.
var ErrNoSprings = errors.New("has no springs")

// A Chain makes a node and all below it springy. It follows the Dynamic Bone
// model, which swings about the clip's own pose and works at any scale.
type Chain struct {
	Root string // a node's name or number

	Damping, Elasticity, Stiffness, Inertia float32 // 0 to 1

	Gravity float32 // downwards, in the file's units a second squared
	Radius  float32 // of each joint, against the spheres
	End     float32 // how far the last node points, as a share of the bone before it
}

// DefaultChain returns the settings of a lively tail.
func DefaultChain() Chain {
	p := bones.DefaultDynamicParams()
	return Chain{Damping: p.Damping, Elasticity: p.Elasticity, Stiffness: p.Stiffness, End: 1}
}

// A Sphere keeps the named chains away from a node.
type Sphere struct {
	Node   string
	Radius float32
}

// rig returns the file's rig with the named chains added.
func (s *Source) rig(opts *Options) (*bones.Rig, error) {
	if len(opts.Chains) == 0 {
		if s.model.Version == "" && opts.Animation == "" {
			return nil, fmt.Errorf("%s %w", s.path, ErrNoSprings)
		}
		return s.model.Rig, nil
	}
	def := s.model.Rig.Def()
	var colliders, exclusions []int
	for _, sphere := range opts.Spheres {
		node, err := s.findNode(sphere.Node)
		if err != nil {
			return nil, err
		}
		colliders = append(colliders, len(def.Colliders))
		def.Colliders = append(def.Colliders, bones.Collider{Node: node, Radius: sphere.Radius})
	}
	for _, name := range opts.Exclude {
		node, err := s.findNode(name)
		if err != nil {
			return nil, err
		}
		exclusions = append(exclusions, node)
	}
	for _, c := range opts.Chains {
		root, err := s.findNode(c.Root)
		if err != nil {
			return nil, err
		}
		p := bones.DefaultDynamicParams()
		p.Damping, p.Elasticity, p.Stiffness, p.Inertia, p.Radius = c.Damping, c.Elasticity, c.Stiffness, c.Inertia, c.Radius
		p.Force = geom.Vec3{Y: -c.Gravity / (p.Rate * p.Rate)}
		def.DynamicBones = append(def.DynamicBones, bones.DynamicBone{
			Name: c.Root, Roots: []int{root}, Exclusions: exclusions, Colliders: colliders, EndLength: c.End, Params: p,
		})
	}
	rig, err := bones.NewRig(def)
	if err != nil {
		return nil, fmt.Errorf("the chains do not fit the file: %w", err)
	}
	return rig, nil
}
