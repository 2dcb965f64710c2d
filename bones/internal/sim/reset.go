package sim

import (
	"github.com/slate/slate/bones/internal/rig"
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/state"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/bones/internal/valid"
	"github.com/slate/slate/geom"
)

// Reset puts a character's chains at rest in its present pose and placement.
func Reset(s *state.State, c *state.Character) {
	var t tree.Tree
	r := s.ViewTree(c, &t)
	t.DropPrevious()
	for i := range r.Joints {
		n := r.Joints[i].Node
		if t.Nodes[n].Local = t.Poses[n].Current; r.Joints[i].Kind == solve.Spring {
			t.Nodes[n].Local.Rot = r.Joints[i].Bone.Rest
		}
		t.Invalidate(n)
	}
	for g := range r.Components {
		s.Components.Items[int(c.Components)+g].Clock = 0
	}
	s.WriteForcings(c)
	Rest(s, c, None)
	c.MissedMotion, c.Resuming, c.NeedsSeed, c.ContactFrame = false, false, false, 0
	s.MarkChanged(c)
}

// Rest stops the chains of one component, or of all and the springs if that is None, where they now are.
func Rest(s *state.State, c *state.Character, component int32) {
	var t tree.Tree
	r := s.ViewTree(c, &t)
	t.Refresh()
	points, forcings := s.Points.Run(c.Points, len(r.Joints)), s.Forcings.Run(c.Forcings, len(r.Forcings))
	for i := range points {
		if j := &r.Joints[i]; component == None || j.Component == component {
			pos := tip(j, &t)
			points[i] = solve.Point{Pos: pos, Prev: pos}
		}
	}
	for i := range forcings {
		if g := r.Forcings[i].Component; component == None || g == component {
			forcings[i].OwnerPos = ownerPos(r, &t, g, &forcings[i])
		}
	}
}

// tip returns where the far end of the bone is shown, in the frame that its state is kept in.
func tip(j *rig.Joint, t *tree.Tree) geom.Vec3 {
	if j.Child != None {
		return t.Nodes[j.Child].World.Pos
	}
	return fromWorld(j, t, new(t.Matrix(j.Node)).Apply(j.Tail))
}

func fromWorld(j *rig.Joint, t *tree.Tree, p geom.Vec3) geom.Vec3 {
	if j.Center == None {
		return p
	}
	return solve.ToFrame(new(t.Matrix(j.Center)), p)
}

func toWorld(j *rig.Joint, t *tree.Tree, p geom.Vec3) geom.Vec3 {
	if j.Center == None {
		return p
	}
	return new(t.Matrix(j.Center)).Apply(p)
}

func ownerPos(r *rig.Rig, t *tree.Tree, component int32, d *solve.Forcing) geom.Vec3 {
	return new(t.Matrix(r.Components[component].OwnerAncestor)).Apply(d.Offset)
}

// Teleport places a character, and takes the state of its chains along.
func Teleport(s *state.State, c *state.Character, placement geom.Transform) {
	var t tree.Tree
	r := s.ViewTree(c, &t)
	points, forcings := s.Points.Run(c.Points, len(r.Joints)), s.Forcings.Run(c.Forcings, len(r.Forcings))

	c.ContactFrame = 0

	// Each point is held in the frame of the node that its run hangs from, while that moves.
	t.Seek(0)
	t.Refresh()
	for i := range points {
		j, p := &r.Joints[i], &points[i]
		base := t.Matrix(j.Base)
		p.Pos, p.Prev = solve.ToFrame(&base, toWorld(j, &t, p.Pos)), solve.ToFrame(&base, toWorld(j, &t, p.Prev))
	}
	for i := range forcings {
		forcings[i].OwnerPos = solve.ToFrame(new(t.Matrix(r.Components[r.Forcings[i].Component].OwnerAncestor)), forcings[i].OwnerPos)
	}
	t.Seek(1)
	c.Root.Current = tree.NewSimilarity(placement.Pos, valid.Unit(placement.Rot), c.Root.Scale)
	t.InvalidateAll()
	t.DropPrevious()
	t.Refresh()
	for i := range points {
		j, p := &r.Joints[i], &points[i]
		base := t.Matrix(j.Base)
		p.Pos, p.Prev = storable(fromWorld(j, &t, base.Apply(p.Pos))), storable(fromWorld(j, &t, base.Apply(p.Prev)))
	}
	for i := range forcings {
		forcings[i].OwnerPos = storable(new(t.Matrix(r.Components[r.Forcings[i].Component].OwnerAncestor)).Apply(forcings[i].OwnerPos))
	}
}

// storable returns p, or the origin if extreme scales have put it beyond what a state may hold.
func storable(p geom.Vec3) geom.Vec3 {
	if !tree.Within(p, solve.MaxState) {
		return geom.Vec3{}
	}
	return p
}

// minTicks, in periods, bounds the velocity that is read from a very short frame.
const minTicks = 0.1

// seed gives the chains of a character that has missed some motion the state of having moved rigidly with it: their shape as it
// is shown, and the velocity that it has in this frame, which is ticks long. The state is that of ago ticks before the
// time that t shows.
func seed(s *state.State, c *state.Character, t *tree.Tree, ticks, ago float32) {
	r, time := s.RigOf(c), t.Time
	points, forcings := s.Points.Run(c.Points, len(r.Joints)), s.Forcings.Run(c.Forcings, len(r.Forcings))
	bones := s.Bones.Run(s.FirstBone(c), len(r.Joints))
	t.Seek(0)
	t.Refresh()
	for i := range points {
		points[i].Pos = tip(&r.Joints[i], t)
	}
	for i := range forcings {
		forcings[i].OwnerPos = ownerPos(r, t, r.Forcings[i].Component, &forcings[i])
	}

	t.Seek(1)
	t.Refresh()
	tick := 1 / max(ticks, minTicks)
	then, step := time-float32(ago*tick), float32(c.Interval)*tick
	for i := range points {
		moved := tip(&r.Joints[i], t).Sub(points[i].Pos)
		pos := points[i].Pos.AddScaled(moved, then)
		points[i] = solve.Point{Pos: storable(pos), Prev: storable(pos.AddScaled(moved, step*(bones[i].Inertia-1)))}
	}
	for i := range forcings {
		d := &forcings[i]
		d.OwnerPos = storable(d.OwnerPos.Lerp(ownerPos(r, t, r.Forcings[i].Component, d), then))
	}
	t.Seek(time)
	c.NeedsSeed = false
}
