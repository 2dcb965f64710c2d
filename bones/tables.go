package bones

import (
	"math"

	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// tuning is all that the solver's constants depend on. The characters of a rig share its constants until one is given
// other settings, or a pose for its Dynamic Bone nodes.
type tuning struct {
	rig        *Rig
	pose       *tree.Tree
	springs    []JointParams // by joint; nil for the rig's
	components []component   // nil for the rig's
	interval   int           // how many ticks one step stands for
	period     float32       // of a tick
}

func (t *tuning) dynamicParams(g int32) *DynamicParams {
	if t.components == nil {
		return &t.rig.def.DynamicBones[g].Params
	}
	return &t.components[g].params
}

// local returns a node's animated local transform.
func (t *tuning) local(n int32) (tree.Row, geom.Affine) {
	pose := &t.pose.Poses[n]
	row := pose.At(t.pose.Frame, t.pose.Time)
	return row, row.Stretch(pose.Scale)
}

// stretchDrag returns the share of velocity that is kept over the interval, and the gain that gives a steady force the
// speed that it would have reached tick by tick.
func (t *tuning) stretchDrag(keep float32) (kept, gain float32) {
	kept = 1
	for range t.interval {
		gain, kept = gain+kept, float32(kept*keep)
	}
	return kept, gain * float32(t.interval)
}

// startBones fills the constants that no setting or pose changes.
func (r *Rig) startBones(bones []solve.Bone) {
	for i := range r.joints {
		bones[i] = r.joints[i].bone
	}
}

// writeSettings fills what every joint takes from its settings.
func (t *tuning) writeSettings(bones []solve.Bone) {
	for i := range t.rig.joints {
		j, bone := &t.rig.joints[i], &bones[i]
		if j.kind != solve.Spring {
			t.writeParticle(bone, j)
			continue
		}
		p := &j.params
		if t.springs != nil {
			p = &t.springs[i]
		}
		bone.Pull, bone.Stiff, bone.Radius = p.GravityDir.Scale(p.GravityPower), p.Stiffness, p.Radius
		bone.Keep, bone.Gain = t.stretchDrag(1 - p.Drag)
	}
}

// writeShapes fills what Dynamic Bone particles take from the animated pose. inTree is room for a matrix for each node,
// of which only the axes are used.
func (t *tuning) writeShapes(bones []solve.Bone, inTree []geom.Affine) {
	r := t.rig
	for _, n := range r.particles {
		info, pose, m := &r.nodes[n], &t.pose.Poses[n], &inTree[n]
		row := pose.At(t.pose.Frame, t.pose.Time)
		above := &inTree[r.skeleton.Parent[n]]
		if info.stem != none {
			bone := &bones[info.stem]
			bone.Span = row.Pos.Len()
			t.writeGoal(bone, info.component, above, row.Pos)
		}
		if info.joint == none && r.skeleton.End[n] == n+1 {
			continue
		}
		if *m = row.Stretch(pose.Scale); !info.root {
			m.X, m.Y, m.Z = above.ApplyDir(m.X), above.ApplyDir(m.Y), above.ApplyDir(m.Z)
		}
		if info.joint == none {
			continue
		}
		j, bone := &r.joints[info.joint], &bones[info.joint]
		offset := j.tail
		if j.child != none {
			offset = t.pose.Poses[j.child].PosAt(t.pose.Frame, t.pose.Time)
		}
		bone.SetRest(row.Rot)
		bone.Axis = bone.Rest.Rotate(offset).Normalize()
		t.writeGoal(bone, info.component, m, offset)
	}
}

// writeGoal fills the animated place of a particle, which is at offset in the frame of its parent.
func (t *tuning) writeGoal(bone *solve.Bone, component int32, parent *geom.Affine, offset geom.Vec3) {
	bone.Pull = bounded(parent.ApplyDir(offset))
	bone.Len = bone.Pull.Len()
	if axis := t.rig.def.DynamicBones[component].FreezeAxis; axis != AxisNone {
		bone.Normal = bounded(parent.ApplyDir(axis.unit()).Normalize())
	}
}

func clamp01(x float32) float32 { return lanes.Min(lanes.Max(x, 0), 1) }

// writeParticle fills what a Dynamic Bone particle takes from its component's settings.
func (t *tuning) writeParticle(bone *solve.Bone, j *joint) {
	p := t.dynamicParams(j.component)
	damping, elasticity := clamp01(p.Damping*j.factors[0]), clamp01(p.Elasticity*j.factors[1])
	stiffness, friction := clamp01(p.Stiffness*j.factors[2]), clamp01(p.Friction*j.factors[4])
	bone.Inertia, bone.Radius = clamp01(p.Inertia*j.factors[3]), lanes.Max(p.Radius*j.factors[5], 0)
	bone.Keep, bone.Gain = t.stretchDrag(1 - damping)
	bone.KeepHit, _ = t.stretchDrag(1 - lanes.Min(damping+friction, 1))

	bone.Stiff = float32(math.Inf(1))
	if give := float32(p.Weight * (1 - stiffness)); give < 1 {
		bone.Stiff = give + give
	}

	// Over an interval, elasticity must balance a force at the same distance as it does tick by tick.
	tau := float32(1)
	if p.Rate > 0 {
		tau = p.Rate * t.period
	}
	bone.Elasticity = elasticity
	if share := float32(elasticity * tau); t.interval > 1 && share < 1 {
		bone.Elasticity = elasticity * bone.Gain / (1 + float32(share*(bone.Gain-1)))
	}
}

// writeDrives fills all of each drive but its state. home is the character's first rotation.
func (t *tuning) writeDrives(drives []solve.Drive, home geom.Quat) {
	for i := range t.rig.drives {
		def, d := &t.rig.drives[i], &drives[i]
		p := t.dynamicParams(def.component)
		*d = solve.Drive{Last: d.Last, Scale: 1, Down: p.Gravity.Normalize(), Sum: p.Gravity.Add(p.Force), TauFixed: 1, Period: 1.0 / defaultRate}
		if p.Rate > 0 {
			d.Period = 1 / max(p.Rate, 1)
			if t.rig.def.DynamicBones[def.component].Mode <= UpdateFrame {
				d.TauFixed, d.TauRate = 0, p.Rate
			}
		}
		if d.Down != (geom.Vec3{}) {
			inverse, _ := def.rootRest.Inverse()
			_, root := t.local(def.root)
			d.Tilt = bounded(root.ApplyDir(inverse.ApplyDir(home.Unrotate(d.Down)).Normalize()).Normalize()).Scale(p.Gravity.Len())
		}
		for _, n := range t.rig.components[def.component].path {
			row, local := t.local(n)
			d.Offset, d.Scale = bounded(local.Apply(d.Offset)), lanes.Abs(row.Times(d.Scale))
		}
	}
}

func (c *Collider) form() solve.Form {
	switch {
	case c.Shape == Plane:
		return solve.Wall
	case c.Inside:
		return solve.Hollow
	case c.Shape == Capsule:
		return solve.Capsule
	}
	return solve.Ball
}

// mount returns the collider as the solver takes it. scaled says whether its radius grows with its node.
func (c *Collider) mount(scaled bool) solve.Mount {
	m := solve.Mount{Offset: c.Offset, Fixed: c.Radius}
	switch c.Shape {
	case Capsule:
		m.Edge = c.Tail.Sub(c.Offset)
	case Plane:
		if m.Fixed, m.Edge = 0, c.Normal.Normalize(); m.Edge == (geom.Vec3{}) {
			m.Edge.Z = 1
		}
		if c.Inside {
			m.Edge = m.Edge.Neg()
		}
	}
	if scaled {
		m.Fixed, m.Scaled = 0, m.Fixed
	}
	return m
}
