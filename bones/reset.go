package bones

import (
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
)

// Reset puts the character's chains at rest in its present pose and placement.
func (s *System) Reset(character Character) error {
	c, err := s.lockCharacter(character)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	var t tree.Tree
	r := s.viewTree(c, &t)
	t.Settle()
	for i := range r.joints {
		n := r.joints[i].node
		if t.Nodes[n].Local = t.Poses[n].Now; r.joints[i].kind == solve.Spring {
			t.Nodes[n].Local.Rot = r.joints[i].bone.Rest
		}
		t.Mark(n)
	}
	for g := range r.components {
		s.components.Items[int(c.components)+g].clock = 0
	}
	s.writeDrives(c)
	s.rest(c, none)
	s.wake(character)
	return nil
}

// wake notes that the chains' state matches the pose, whatever they had missed.
func (s *System) wake(h Character) {
	c := &s.characters[h.slot]
	c.asleep, c.returning, c.seed = false, false, false
	s.queue(int32(h.slot))
}

// rest stops the chains of one component, or of all and the springs if that is none, where they now are.
func (s *System) rest(c *character, component int32) {
	var t tree.Tree
	r := s.viewTree(c, &t)
	t.Refresh()
	points, drives := s.points.Run(c.points, len(r.joints)), s.drives.Run(c.drives, len(r.drives))
	for i := range points {
		if j := &r.joints[i]; component == none || j.component == component {
			tip := j.tip(&t)
			points[i] = solve.Point{Pos: tip, Prev: tip}
		}
	}
	for i := range drives {
		if g := r.drives[i].component; component == none || g == component {
			drives[i].Last = r.ownerPos(&t, g, &drives[i])
		}
	}
}

// tip returns where the far end of the bone is shown, in the frame that its state is kept in.
func (j *joint) tip(t *tree.Tree) geom.Vec3 {
	if j.child != none {
		return t.Nodes[j.child].World.Pos
	}
	return j.fromWorld(t, new(t.Matrix(j.node)).Apply(j.tail))
}

func (j *joint) fromWorld(t *tree.Tree, p geom.Vec3) geom.Vec3 {
	if j.center == none {
		return p
	}
	return solve.ToFrame(new(t.Matrix(j.center)), p)
}

func (j *joint) toWorld(t *tree.Tree, p geom.Vec3) geom.Vec3 {
	if j.center == none {
		return p
	}
	return new(t.Matrix(j.center)).Apply(p)
}

func (r *Rig) ownerPos(t *tree.Tree, component int32, d *solve.Drive) geom.Vec3 {
	return new(t.Matrix(r.components[component].standIn)).Apply(d.Offset)
}

// Teleport places the character, and takes its chains along as they are: with their shape and their velocity.
// They feel neither this move nor any change of pose or placement made since the last step. So when a looping clip
// snaps its root back, call it after SetPose.
func (s *System) Teleport(character Character, placement geom.Transform) error {
	c, err := s.lockCharacter(character)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	if err := checkPlacement(&placement); err != nil {
		return err
	}
	var t tree.Tree
	r := s.viewTree(c, &t)
	points, drives := s.points.Run(c.points, len(r.joints)), s.drives.Run(c.drives, len(r.drives))

	// Each point is held in the frame of the node that its run hangs from, while that moves.
	t.Seek(0)
	t.Refresh()
	for i := range points {
		j, p := &r.joints[i], &points[i]
		base := t.Matrix(j.base)
		p.Pos, p.Prev = solve.ToFrame(&base, j.toWorld(&t, p.Pos)), solve.ToFrame(&base, j.toWorld(&t, p.Prev))
	}
	for i := range drives {
		drives[i].Last = solve.ToFrame(new(t.Matrix(r.components[r.drives[i].component].standIn)), drives[i].Last)
	}
	t.Seek(1)
	c.Root.Now = tree.NewRow(placement.Pos, unitRot(placement.Rot), c.Root.Scale)
	t.MarkAll()
	t.Settle()
	t.Refresh()
	for i := range points {
		j, p := &r.joints[i], &points[i]
		base := t.Matrix(j.base)
		p.Pos, p.Prev = storable(j.fromWorld(&t, base.Apply(p.Pos))), storable(j.fromWorld(&t, base.Apply(p.Prev)))
	}
	for i := range drives {
		drives[i].Last = storable(new(t.Matrix(r.components[r.drives[i].component].standIn)).Apply(drives[i].Last))
	}
	return nil
}

// storable returns p, or the origin if extreme scales have put it beyond what a state may hold.
func storable(p geom.Vec3) geom.Vec3 {
	if !tree.Within(p, solve.MaxState) {
		return geom.Vec3{}
	}
	return p
}

// minTicks bounds the velocity that is read from a very short frame.
const minTicks = 0.1

// seed gives the chains of a character that has missed some motion the state of having ridden along: their shape as it
// is shown, and the velocity that it has in this frame, which is ticks long. The state is that of ago ticks before the
// time that t shows.
func (s *System) seed(c *character, t *tree.Tree, ticks, ago float32) {
	r, time := s.rigOf(c), t.Time
	points, drives := s.points.Run(c.points, len(r.joints)), s.drives.Run(c.drives, len(r.drives))
	bones := s.bones.Run(s.firstBone(c), len(r.joints))
	t.Seek(0)
	t.Refresh()
	for i := range points {
		points[i].Pos = r.joints[i].tip(t)
	}
	for i := range drives {
		drives[i].Last = r.ownerPos(t, r.drives[i].component, &drives[i])
	}

	t.Seek(1)
	t.Refresh()
	tick := 1 / max(ticks, minTicks)
	then, step := time-float32(ago*tick), float32(c.interval)*tick
	for i := range points {
		moved := r.joints[i].tip(t).Sub(points[i].Pos)
		pos := points[i].Pos.AddScaled(moved, then)
		points[i] = solve.Point{Pos: storable(pos), Prev: storable(pos.AddScaled(moved, step*(bones[i].Inertia-1)))}
	}
	for i := range drives {
		d := &drives[i]
		d.Last = storable(d.Last.Lerp(r.ownerPos(t, r.drives[i].component, d), then))
	}
	t.Seek(time)
	c.seed = false
}
