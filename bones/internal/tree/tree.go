package tree

import "github.com/slate/slate/geom"

// Skeleton is the shape of a hierarchy.
type Skeleton struct {
	Parent []int32
	End    []int32 // one past the last node of each subtree
}

// The parts of a local transform that the simulation sets, and a pose leaves alone.
const (
	DrivenRot = 1 << iota
	DrivenPos
)

// Pose is what animation says of a node.
type Pose struct {
	Now    Row
	Was    Row       // at the end of the last frame, if Stamp is the current one; otherwise Now has not changed
	Scale  geom.Vec3 // as given
	mark   uint32    // the tree's epoch, if the subtree is out of date
	Stamp  uint64
	Driven uint8
	Skew   bool // the node or an ancestor has a scale that is not uniform
}

// At returns the pose at a time in a frame, from its start (0) to its end (1).
func (p *Pose) At(frame uint64, time float32) Row {
	if p.Stamp != frame || time == 1 {
		return p.Now
	}
	if time == 0 {
		return p.Was
	}
	scale := p.Was.Scale + float32((p.Now.Scale-p.Was.Scale)*time)
	return Row{p.Was.Pos.Lerp(p.Now.Pos, time), scale, p.Was.Rot.Nlerp(p.Now.Rot, time)}
}

// PosAt is At for the position alone.
func (p *Pose) PosAt(frame uint64, time float32) geom.Vec3 {
	switch {
	case p.Stamp != frame || time == 1:
		return p.Now.Pos
	case time == 0:
		return p.Was.Pos
	}
	return p.Was.Pos.Lerp(p.Now.Pos, time)
}

// Touch must come before each change of Now.
func (p *Pose) Touch(frame uint64) {
	if p.Stamp != frame {
		p.Was, p.Stamp = p.Now, frame
	}
}

// State is the part of a tree that does not grow with it. The placement is here so that placing a character
// touches nothing else.
type State struct {
	Root             Pose
	Count            int32 // of nodes
	lo, hi           int32 // the nodes that may be out of date
	until            int32 // those from lo up to here are
	epoch            uint32
	posedLo, posedHi int32 // the nodes posed in frame posedIn
	posedIn          uint64
	Skewed           bool // some node is Skew
	Mirrored         bool // some node has, or had, a negative scale
	staleSkew        bool
}

// Tree is a view of one character's hierarchy.
type Tree struct {
	*Skeleton
	*State
	Nodes    []Node
	Poses    []Pose        // but for the first; see Pose
	Matrices []geom.Affine // the world matrices of Skew nodes
	Frame    uint64        // the frame that poses are being given for; never zero
	Time     float32       // the time in it that the local transforms show
}

// Pose returns the pose of a node.
func (t *Tree) Pose(n int32) *Pose {
	if n == 0 {
		return &t.Root
	}
	return &t.Poses[n]
}

// MarkAll puts every world transform out of date.
func (s *State) MarkAll() { s.lo, s.hi, s.until = 0, s.Count, s.Count }

// Mark puts the world transforms of a subtree out of date, in constant time.
func (t *Tree) Mark(n int32) {
	t.Poses[n].mark = t.epoch + 1
	if t.lo >= t.hi {
		t.lo, t.hi, t.until = n, 0, 0
	}
	t.lo, t.hi = min(t.lo, n), max(t.hi, t.End[n])
}

// Stale reports whether any node from lo up to hi may be out of date.
func (s *State) Stale(lo, hi int32) bool { return lo < s.hi && hi > s.lo }

// Computed notes that kernels have brought every row up to date. They know nothing of Skew nodes.
func (s *State) Computed() {
	s.lo, s.hi, s.until = 0, 0, 0
	s.epoch++
	s.staleSkew = s.Skewed
}

// Move poses any node but the placement, and keeps its scale. It reports whether that is a change.
func (t *Tree) Move(n int32, pos geom.Vec3, rot geom.Quat) bool {
	p, local := &t.Poses[n], &t.Nodes[n].Local
	if rot == p.Now.Rot && pos == p.Now.Pos {
		return false
	}
	p.Touch(t.Frame)
	p.Now.Pos, p.Now.Rot = pos, rot
	if p.Driven&DrivenPos == 0 {
		local.Pos = pos
	}
	if p.Driven&DrivenRot == 0 {
		local.Rot = rot
	}
	t.notePosed(n)
	t.Mark(n)
	return true
}

// Changed must follow any other change of Now, for any node but the placement.
func (t *Tree) Changed(n int32) {
	t.notePosed(n)
	t.show(n, &t.Poses[n].Now)
}

func (t *Tree) notePosed(n int32) {
	if t.posedIn != t.Frame {
		t.posedIn, t.posedLo, t.posedHi = t.Frame, n, n
	}
	t.posedLo, t.posedHi = min(t.posedLo, n), max(t.posedHi, n+1)
}

func (t *Tree) show(n int32, pose *Row) {
	local, driven := &t.Nodes[n].Local, t.Poses[n].Driven
	local.Scale = pose.Scale
	if driven&DrivenPos == 0 {
		local.Pos = pose.Pos
	}
	if driven&DrivenRot == 0 {
		local.Rot = pose.Rot
	}
	t.Mark(n)
}

// Seek makes the local transforms show the pose at a time in the frame. Outside a step that time is 1.
func (t *Tree) Seek(time float32) {
	if time == t.Time {
		return
	}
	t.Time = time
	if t.Root.Stamp == t.Frame {
		t.MarkAll()
	}
	if t.posedIn != t.Frame {
		return
	}
	for n := t.posedLo; n < t.posedHi; n++ {
		if p := &t.Poses[n]; p.Stamp == t.Frame {
			t.show(n, new(p.At(t.Frame, time)))
		}
	}
}

// Settle forgets the last frame's pose, as if the present one had been held since then.
func (t *Tree) Settle() {
	t.Root.Stamp = 0
	if t.posedIn == t.Frame {
		for n := t.posedLo; n < t.posedHi; n++ {
			t.Poses[n].Stamp = 0
		}
		t.posedIn = 0
	}
}

// Refresh brings every world transform up to date.
func (t *Tree) Refresh() { t.RefreshTo(int32(len(t.Nodes)) - 1) }

// RefreshTo brings the world transforms of a node and those before it up to date, and returns how many it computed.
func (t *Tree) RefreshTo(last int32) (computed int) {
	if t.staleSkew {
		t.staleSkew = false
		if t.Root.Skew {
			t.MarkAll()
		}
		for n := int32(1); n < int32(len(t.Nodes)); n++ {
			if t.Poses[n].Skew {
				t.Mark(n)
			}
		}
	}
	for ; t.lo < t.hi && t.lo <= last; t.lo++ {
		n := t.lo
		if p := &t.Poses[n]; p.mark == t.epoch+1 {
			p.mark, t.until = t.epoch, max(t.until, t.End[n])
		}
		if n < t.until {
			t.Update(n)
			computed++
		}
	}
	return computed
}

// Update computes one world transform from its parent's.
func (t *Tree) Update(n int32) {
	node := &t.Nodes[n]
	if n == 0 {
		node.World = t.Root.At(t.Frame, t.Time)
		if t.Root.Skew {
			t.Matrices[0] = node.World.Stretch(t.Root.Scale)
		}
		return
	}
	node.World = t.Nodes[t.Parent[n]].World.Mul(&node.Local)
	if !t.Skewed || !t.Poses[n].Skew {
		return
	}
	parent, local := t.Matrix(t.Parent[n]), node.Local.Stretch(t.Poses[n].Scale)
	m := parent.Mul(&local)
	if !Within(m.X, MaxScale) || !Within(m.Y, MaxScale) || !Within(m.Z, MaxScale) {
		m = node.World.Matrix()
	}
	t.Matrices[n], node.World.Pos = m, m.Pos
}

// Matrix returns the world matrix of a node that is up to date.
func (t *Tree) Matrix(n int32) geom.Affine {
	if t.Skewed && t.Pose(n).Skew {
		return t.Matrices[n]
	}
	return t.Nodes[n].World.Matrix()
}

// FindSkew sets the Skew flags. It must follow a change of scale to or from one that is not uniform.
func (t *Tree) FindSkew() {
	t.Root.Skew = !Uniform(t.Root.Scale)
	t.Skewed = t.Root.Skew
	for n := 1; n < len(t.Poses); n++ {
		p := &t.Poses[n]
		p.Skew = t.Pose(t.Parent[n]).Skew || !Uniform(p.Scale)
		t.Skewed = t.Skewed || p.Skew
	}
}
