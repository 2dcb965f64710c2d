package rig

import (
	"math"

	"github.com/slate/slate/bones/internal/rigdef"
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/bones/internal/valid"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// DefaultRate is the steps a second of a system that names none, and that Dynamic Bone's settings assume.
const DefaultRate = 60

// ComponentState is a DynamicBone in one character.
type ComponentState struct {
	Params rigdef.DynamicParams
	Clock  float32 // the seconds that it has not yet stepped
	Steps  int32   // that it takes in this frame
}

// MaxClock bounds the seconds that a component with a tiny rate can accumulate.
const MaxClock = 4 * valid.MaxMagnitude

// Tuning is all that the solver's constants depend on. The characters of a rig share its constants until one is given
// other settings, or a pose for its Dynamic Bone nodes.
type Tuning struct {
	Rig        *Rig
	Pose       *tree.Tree
	Springs    []rigdef.JointParams // by joint; nil for the rig's
	Components []ComponentState     // nil for the rig's
	Interval   int                  // how many ticks one step stands for
	Period     float32              // of a tick
}

func (t *Tuning) dynamicParams(g int32) *rigdef.DynamicParams {
	if t.Components == nil {
		return &t.Rig.Definition.DynamicBones[g].Params
	}
	return &t.Components[g].Params
}

// local returns a node's animated local transform.
func (t *Tuning) local(n int32) (tree.Similarity, geom.Affine) {
	pose := &t.Pose.Poses[n]
	local := pose.At(t.Pose.Frame, t.Pose.Time)
	return local, local.MatrixWith(pose.Scale)
}

// intervalDrag returns the share of velocity that is kept over the interval, and the gain that gives a steady force the
// speed that it would have reached tick by tick.
func (t *Tuning) intervalDrag(keep float32) (kept, gain float32) {
	kept = 1
	for range t.Interval {
		gain, kept = gain+kept, float32(kept*keep)
	}
	return kept, gain * float32(t.Interval)
}

// InitBones fills the constants that no setting or pose changes.
func (r *Rig) InitBones(bones []solve.Bone) {
	for i := range r.Joints {
		bones[i] = r.Joints[i].Bone
	}
}

// WriteSettings fills what every joint takes from its settings.
func (t *Tuning) WriteSettings(bones []solve.Bone) {
	for i := range t.Rig.Joints {
		j, bone := &t.Rig.Joints[i], &bones[i]
		if j.Kind != solve.Spring {
			t.writeParticle(bone, j)
			continue
		}
		p := &j.Params
		if t.Springs != nil {
			p = &t.Springs[i]
		}
		bone.GravityOrGoal, bone.Stiffness, bone.Radius = p.GravityDir.Scale(p.GravityPower), p.Stiffness, p.Radius
		bone.Retention, bone.Gain = t.intervalDrag(1 - p.Drag)
	}
}

// WriteGoals fills what Dynamic Bone particles take from the animated pose. inTree is room for a matrix for each node,
// of which only the axes are used.
func (t *Tuning) WriteGoals(bones []solve.Bone, inTree []geom.Affine) {
	r := t.Rig
	for _, n := range r.Particles {
		info, pose, m := &r.Nodes[n], &t.Pose.Poses[n], &inTree[n]
		local := pose.At(t.Pose.Frame, t.Pose.Time)
		above := &inTree[r.Skeleton.Parent[n]]
		if info.Branch != None {
			bone := &bones[info.Branch]
			bone.LocalLen = local.Pos.Len()
			t.writeGoal(bone, info.Component, above, local.Pos)
		}
		if info.Joint == None && r.Skeleton.End[n] == n+1 {
			continue
		}
		if *m = local.MatrixWith(pose.Scale); !info.Root {
			m.X, m.Y, m.Z = above.ApplyDir(m.X), above.ApplyDir(m.Y), above.ApplyDir(m.Z)
		}
		if info.Joint == None {
			continue
		}
		j, bone := &r.Joints[info.Joint], &bones[info.Joint]
		offset := j.Tail
		if j.Child != None {
			offset = t.Pose.Poses[j.Child].PosAt(t.Pose.Frame, t.Pose.Time)
		}
		bone.SetRest(local.Rot)
		bone.Axis = bone.Rest.Rotate(offset).Normalize()
		t.writeGoal(bone, info.Component, m, offset)
	}
}

// writeGoal fills the animated place of a particle, which is at offset in the frame of its parent.
func (t *Tuning) writeGoal(bone *solve.Bone, component int32, parent *geom.Affine, offset geom.Vec3) {
	bone.GravityOrGoal = bounded(parent.ApplyDir(offset))
	bone.Len = bone.GravityOrGoal.Len()
	if axis := t.Rig.Definition.DynamicBones[component].FreezeAxis; axis != rigdef.AxisNone {
		bone.Normal = bounded(parent.ApplyDir(axis.Unit()).Normalize())
	}
}

func clamp01(x float32) float32 { return lanes.Min(lanes.Max(x, 0), 1) }

// writeParticle fills what a Dynamic Bone particle takes from its component's settings.
func (t *Tuning) writeParticle(bone *solve.Bone, j *Joint) {
	p := t.dynamicParams(j.Component)
	damping, elasticity := clamp01(p.Damping*j.CurveFactors[0]), clamp01(p.Elasticity*j.CurveFactors[1])
	stiffness, friction := clamp01(p.Stiffness*j.CurveFactors[2]), clamp01(p.Friction*j.CurveFactors[4])
	bone.Inertia, bone.Radius = clamp01(p.Inertia*j.CurveFactors[3]), lanes.Max(p.Radius*j.CurveFactors[5], 0)
	bone.Retention, bone.Gain = t.intervalDrag(1 - damping)
	bone.HitRetention, _ = t.intervalDrag(1 - lanes.Min(damping+friction, 1))

	bone.Stiffness = float32(math.Inf(1))
	if freedom := float32(p.Weight * (1 - stiffness)); freedom < 1 {
		bone.Stiffness = freedom + freedom
	}

	// Over an interval, elasticity must balance a force at the same distance as it does tick by tick.
	tau := float32(1)
	if p.Rate > 0 {
		tau = p.Rate * t.Period
	}
	bone.Elasticity = elasticity
	if share := float32(elasticity * tau); t.Interval > 1 && share < 1 {
		bone.Elasticity = elasticity * bone.Gain / (1 + float32(share*(bone.Gain-1)))
	}
}

// WriteForcings fills all of each forcing but its state. restRot is the character's first rotation.
func (t *Tuning) WriteForcings(forcings []solve.Forcing, restRot geom.Quat) {
	for i := range t.Rig.Forcings {
		def, d := &t.Rig.Forcings[i], &forcings[i]
		p := t.dynamicParams(def.Component)
		*d = solve.Forcing{OwnerPos: d.OwnerPos, Scale: 1, Down: p.Gravity.Normalize(), Sum: p.Gravity.Add(p.Force), TauFixed: 1, Period: 1.0 / DefaultRate}
		if p.Rate > 0 {
			d.Period = 1 / max(p.Rate, 1)
			if t.Rig.Definition.DynamicBones[def.Component].Mode <= rigdef.UpdateFrame {
				d.TauFixed, d.TauRate = 0, p.Rate
			}
		}
		if d.Down != (geom.Vec3{}) {
			inverse, _ := def.RootRest.Inverse()
			_, root := t.local(def.Root)
			d.Tilt = bounded(root.ApplyDir(inverse.ApplyDir(restRot.Unrotate(d.Down)).Normalize()).Normalize()).Scale(p.Gravity.Len())
		}
		for _, n := range t.Rig.Components[def.Component].OwnerPath {
			local, matrix := t.local(n)
			d.Offset, d.Scale = bounded(matrix.Apply(d.Offset)), lanes.Abs(local.ChildScale(d.Scale))
		}
	}
}

// ShapeKind returns how the solver reads a collider.
func ShapeKind(c *rigdef.Collider) solve.ShapeKind {
	switch {
	case c.Shape == rigdef.Plane:
		return solve.Plane
	case c.Shape == rigdef.TaperedCapsule:
		return solve.Tapered
	case c.Shape == rigdef.Box:
		return solve.Box
	case c.Inside:
		return solve.Inside
	case c.Shape == rigdef.Capsule:
		return solve.Capsule
	}
	return solve.Sphere
}

// LocalShapes returns the collider as the solver takes it, in as many records as its kind has. scaled says whether its
// radius grows with its node.
func LocalShapes(c *rigdef.Collider, scaled bool) (records [solve.MaxRecords]solve.LocalShape) {
	m := &records[0]
	*m = solve.LocalShape{Offset: c.Offset, Fixed: c.Radius}
	switch c.Shape {
	case rigdef.Capsule:
		m.Edge = c.Tail.Sub(c.Offset)
	case rigdef.Plane:
		if m.Fixed, m.Edge = 0, c.Normal.Normalize(); m.Edge == (geom.Vec3{}) {
			m.Edge.Z = 1
		}
		if c.Inside {
			m.Edge = m.Edge.Neg()
		}
	case rigdef.TaperedCapsule:
		if m.Edge = c.Tail.Sub(c.Offset); !c.Narrows() {
			*m = solve.LocalShape{Offset: c.Tail, Edge: m.Edge.Neg(), Fixed: c.TailRadius}
		}
		records[1] = solve.LocalShape{Offset: m.Offset, Edge: m.Edge, Fixed: min(c.Radius, c.TailRadius)}
	case rigdef.Box:
		axes := geom.NewAffine(c.Offset, c.Rot.Normalize(), c.Half)
		m.Edge, records[1].Edge, records[2].Edge = axes.X, axes.Y, axes.Z
	}
	for i := 0; scaled && i < len(records); i++ {
		records[i].Fixed, records[i].Scaled = 0, records[i].Fixed
	}
	return records
}

// LargestRadius returns the largest radius of any tip, at unit scale.
func (t *Tuning) LargestRadius() (radius float32) {
	for i := range t.Rig.Joints {
		radius = lanes.Max(radius, t.Radius(i))
	}
	return radius
}

// Radius returns that of a joint's tip, at unit scale.
func (t *Tuning) Radius(joint int) float32 {
	switch j := &t.Rig.Joints[joint]; {
	case j.Kind != solve.Spring:
		return lanes.Max(t.dynamicParams(j.Component).Radius*j.CurveFactors[5], 0)
	case t.Springs != nil:
		return t.Springs[joint].Radius
	default:
		return j.Params.Radius
	}
}
