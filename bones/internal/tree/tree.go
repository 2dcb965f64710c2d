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
	Current    Similarity
	Previous   Similarity // at the end of the last frame, if PosedFrame is the current one; otherwise Current has not changed
	Scale      geom.Vec3  // as given
	dirtyEpoch uint32     // the tree's epoch, if the subtree is out of date
	PosedFrame uint64
	Driven     uint8
	NonUniform bool // the node or an ancestor has a scale that is not uniform, or AllNonUniform is set
}

// At returns the pose at a time in a frame, from its start (0) to its end (1).
func (p *Pose) At(frame uint64, time float32) Similarity {
	if p.PosedFrame != frame || time == 1 {
		return p.Current
	}
	if time == 0 {
		return p.Previous
	}
	scale := p.Previous.Scale + float32((p.Current.Scale-p.Previous.Scale)*time)
	return Similarity{p.Previous.Pos.Lerp(p.Current.Pos, time), scale, p.Previous.Rot.Nlerp(p.Current.Rot, time)}
}

// PosAt is At for the position alone.
func (p *Pose) PosAt(frame uint64, time float32) geom.Vec3 {
	switch {
	case p.PosedFrame != frame || time == 1:
		return p.Current.Pos
	case time == 0:
		return p.Previous.Pos
	}
	return p.Previous.Pos.Lerp(p.Current.Pos, time)
}

// SavePrevious must come before each change of Current.
func (p *Pose) SavePrevious(frame uint64) {
	if p.PosedFrame != frame {
		p.Previous, p.PosedFrame = p.Current, frame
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
	AnyNonUniform    bool // some node is NonUniform
	AllNonUniform    bool // every node counts as such, and the kernels compute their axes
	Mirrored         bool // some node has, or had, a negative scale
	matricesDirty    bool
	incomplete       bool // the last step left out some nodes
}

// Tree is a view of one character's hierarchy.
type Tree struct {
	*Skeleton
	*State
	Nodes []Node
	Poses []Pose  // but for the first; see Pose
	Axes  []Axes  // of NonUniform nodes; nil unless there may be some
	Frame uint64  // the frame that poses are being given for; never zero
	Time  float32 // the time in it that the local transforms show
}

// Pose returns the pose of a node.
func (t *Tree) Pose(n int32) *Pose {
	if n == 0 {
		return &t.Root
	}
	return &t.Poses[n]
}

// InvalidateAll puts every world transform out of date.
func (s *State) InvalidateAll() { s.lo, s.hi, s.until = 0, s.Count, s.Count }

// Invalidate puts the world transforms of a subtree out of date, in constant time.
func (t *Tree) Invalidate(n int32) {
	t.Poses[n].dirtyEpoch = t.epoch + 1
	if t.lo >= t.hi {
		t.lo, t.hi, t.until = n, 0, 0
	}
	t.lo, t.hi = min(t.lo, n), max(t.hi, t.End[n])
}

// Dirty reports whether any node from lo up to hi may be out of date.
func (s *State) Dirty(lo, hi int32) bool { return lo < s.hi && hi > s.lo }

// MarkClean notes that kernels have brought every similarity up to date, or else those that chains read. They compute
// the axes of all nodes or of none.
func (s *State) MarkClean(complete bool) {
	s.incomplete = !complete
	s.lo, s.hi, s.until = 0, 0, 0
	s.epoch++
	s.matricesDirty = s.AnyNonUniform && !s.AllNonUniform
}

// Move poses any node but the placement, and keeps its scale. It reports whether that is a change.
func (t *Tree) Move(n int32, pos geom.Vec3, rot geom.Quat) bool {
	p, local := &t.Poses[n], &t.Nodes[n].Local
	if rot == p.Current.Rot && pos == p.Current.Pos {
		return false
	}
	p.SavePrevious(t.Frame)
	p.Current.Pos, p.Current.Rot = pos, rot
	if p.Driven&DrivenPos == 0 {
		local.Pos = pos
	}
	if p.Driven&DrivenRot == 0 {
		local.Rot = rot
	}
	t.notePosed(n)
	t.Invalidate(n)
	return true
}

// Changed must follow any other change of Current, for any node but the placement.
func (t *Tree) Changed(n int32) {
	if t.notePosed(n); t.Axes != nil {
		t.Axes[n].Stretch = stretch(t.Poses[n].Scale)
	}
	t.setLocal(n, &t.Poses[n].Current)
}

func (t *Tree) notePosed(n int32) {
	if t.posedIn != t.Frame {
		t.posedIn, t.posedLo, t.posedHi = t.Frame, n, n
	}
	t.posedLo, t.posedHi = min(t.posedLo, n), max(t.posedHi, n+1)
}

func (t *Tree) setLocal(n int32, pose *Similarity) {
	local, driven := &t.Nodes[n].Local, t.Poses[n].Driven
	local.Scale = pose.Scale
	if driven&DrivenPos == 0 {
		local.Pos = pose.Pos
	}
	if driven&DrivenRot == 0 {
		local.Rot = pose.Rot
	}
	t.Invalidate(n)
}

// Seek makes the local transforms show the pose at a time in the frame. Outside a step that time is 1.
func (t *Tree) Seek(time float32) {
	if time == t.Time {
		return
	}
	t.Time = time
	if t.Root.PosedFrame == t.Frame {
		t.InvalidateAll()
	}
	if t.posedIn != t.Frame {
		return
	}
	for n := t.posedLo; n < t.posedHi; n++ {
		if p := &t.Poses[n]; p.PosedFrame == t.Frame {
			t.setLocal(n, new(p.At(t.Frame, time)))
		}
	}
}

// DropPrevious forgets the last frame's pose, as if the present one had been held since then.
func (t *Tree) DropPrevious() {
	t.Root.PosedFrame = 0
	if t.posedIn == t.Frame {
		for n := t.posedLo; n < t.posedHi; n++ {
			t.Poses[n].PosedFrame = 0
		}
		t.posedIn = 0
	}
}

// Refresh brings every world transform up to date.
func (t *Tree) Refresh() { t.RefreshTo(int32(len(t.Nodes)) - 1) }

// RefreshTo brings the world transforms of a node and those before it up to date, and returns how many it computed.
func (t *Tree) RefreshTo(last int32) (computed int) {
	if t.incomplete {
		t.incomplete = false
		t.InvalidateAll()
	}
	if t.matricesDirty {
		t.matricesDirty = false
		if t.Root.NonUniform {
			t.InvalidateAll()
		}
		for n := int32(1); n < int32(len(t.Nodes)); n++ {
			if t.Poses[n].NonUniform {
				t.Invalidate(n)
			}
		}
	}
	for ; t.lo < t.hi && t.lo <= last; t.lo++ {
		n := t.lo
		if p := &t.Poses[n]; p.dirtyEpoch == t.epoch+1 {
			p.dirtyEpoch, t.until = t.epoch, max(t.until, t.End[n])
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
		if t.Root.NonUniform {
			t.Axes[0].set(new(node.World.Matrix()))
		}
		return
	}
	node.World = t.Nodes[t.Parent[n]].World.Mul(&node.Local)
	if !t.AnyNonUniform || !t.Poses[n].NonUniform {
		return
	}
	m := new(t.Matrix(t.Parent[n])).Mul(new(node.Local.Matrix()))
	t.Axes[n].set(&m)
	node.World.Pos = m.Pos
}

// Matrix returns the world matrix of a node that is up to date.
func (t *Tree) Matrix(n int32) geom.Affine {
	if t.AnyNonUniform && t.Pose(n).NonUniform {
		a := &t.Axes[n]
		return geom.Affine{X: a.X, Y: a.Y, Z: a.Z, Pos: t.Nodes[n].World.Pos}
	}
	return t.Nodes[n].World.Matrix()
}

// FindNonUniform sets the NonUniform flags. It must follow a change of scale to or from one that is not uniform.
func (t *Tree) FindNonUniform() {
	t.Root.NonUniform = !Uniform(t.Root.Scale)
	t.AnyNonUniform, t.AllNonUniform = t.Root.NonUniform, false
	for n := 1; n < len(t.Poses); n++ {
		p := &t.Poses[n]
		p.NonUniform = t.Pose(t.Parent[n]).NonUniform || !Uniform(p.Scale)
		t.AnyNonUniform = t.AnyNonUniform || p.NonUniform
	}
	for n := range t.Axes {
		t.Axes[n].Stretch = stretch(t.Pose(int32(n)).Scale)
	}
}

// SetAllNonUniform may follow FindNonUniform, if that found any.
func (t *Tree) SetAllNonUniform() {
	t.AllNonUniform = true
	for n := range t.Poses {
		t.Pose(int32(n)).NonUniform = true
	}
}
