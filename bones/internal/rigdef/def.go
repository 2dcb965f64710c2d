// Package rigdef owns the definition of a rig inside the engine: its types, their checks and their bytes. Each type
// mirrors its namesake in package bones, which documents the fields, since public types must be declared there.
package rigdef

import (
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/bones/internal/valid"
	"github.com/slate/slate/geom"
)

type Rig struct {
	Nodes        []Node
	Colliders    []Collider
	Springs      []Spring
	SpringTrees  []SpringTree
	DynamicBones []DynamicBone
	Cloths       []Cloth
}

type Node struct {
	Name   string
	Parent int
	Pos    geom.Vec3
	Rot    geom.Quat
	Scale  *geom.Vec3
}

type Pose struct {
	Pos   geom.Vec3
	Rot   geom.Quat
	Scale geom.Vec3
}

type Shape uint8

const (
	Sphere Shape = iota
	Capsule
	Plane
	TaperedCapsule
	Box
	shapes
)

type Axis uint8

const (
	AxisNone Axis = iota
	AxisX
	AxisY
	AxisZ
)

type Collider struct {
	Node   int
	Shape  Shape
	Inside bool
	Offset geom.Vec3
	Tail   geom.Vec3
	Normal geom.Vec3
	Radius float32

	TailRadius float32
	Half       geom.Vec3
	Rot        geom.Quat
}

// Narrows reports whether a tapered capsule is no wider at its tail.
func (c *Collider) Narrows() bool { return c.Shape != TaperedCapsule || c.TailRadius <= c.Radius }

// Unit returns the axis as a vector.
func (a Axis) Unit() geom.Vec3 {
	return [...]geom.Vec3{AxisX: {X: 1}, AxisY: {Y: 1}, AxisZ: {Z: 1}}[a]
}

type Spring struct {
	Name      string
	Joints    []Joint
	Center    *int
	Colliders []int
}

type Joint struct {
	Node   int
	Params JointParams
	Limit  Limit
}

type JointParams struct {
	Stiffness    float32
	Drag         float32
	GravityPower float32
	GravityDir   geom.Vec3
	Radius       float32
}

type LimitKind uint8

const (
	LimitNone LimitKind = iota
	LimitCone
	LimitHinge
	LimitSpherical
)

type Limit struct {
	Kind              LimitKind
	Angle, Pitch, Yaw float32
	Rot               geom.Quat
}

type SpringTree struct {
	Name       string
	Roots      []int
	Params     JointParams
	Center     *int
	Colliders  []int
	FirstChild map[int]int
}

type Cloth struct {
	Name           string
	Chains         []int
	Closed         bool
	Stretch, Shear float32
}

type DynamicBone struct {
	Name       string
	Owner      *int
	Roots      []int
	Exclusions []int
	EndLength  float32
	EndOffset  geom.Vec3
	FreezeAxis Axis
	Colliders  []int
	Mode       UpdateMode
	Params     DynamicParams
	Curves     DynamicCurves
}

type DynamicParams struct {
	Damping, Elasticity, Stiffness, Inertia, Friction float32

	Radius  float32
	Gravity geom.Vec3
	Force   geom.Vec3
	Weight  float32
	Rate    float32
}

type DynamicCurves struct {
	Damping, Elasticity, Stiffness, Inertia, Friction, Radius Curve
}

type Curve []Key

type Key struct {
	At, Value float32
}

type UpdateMode uint8

const (
	UpdateFixed UpdateMode = iota
	UpdateFrame
	UpdateNormal
	UpdateUnscaled
	UpdatePhysics
)

// All returns the curves in the order of their fields.
func (c *DynamicCurves) All() [6]*Curve {
	return [...]*Curve{&c.Damping, &c.Elasticity, &c.Stiffness, &c.Inertia, &c.Friction, &c.Radius}
}

// None stands for a missing index.
const None = -1

// Similarity returns the pose as package tree holds it.
func (p *Pose) Similarity() tree.Similarity {
	return tree.NewSimilarity(p.Pos, valid.Unit(p.Rot), p.Scale)
}

// Mirrors reports whether any of the scales is negative.
func Mirrors(scale geom.Vec3) bool { return scale.X < 0 || scale.Y < 0 || scale.Z < 0 }
