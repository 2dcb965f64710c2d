// Package nearby finds the colliders that a character's chains meet besides its own: those of the scene and of other
// characters that are within their reach. What it finds for a character follows from the state alone, never from its
// batch or from the shape of a search tree. It writes only what a character caches: its radius and its world transforms.
package nearby

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/bones/internal/cull"
	"github.com/slate/slate/bones/internal/rig"
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/state"
	"github.com/slate/slate/bones/internal/valid"
	"github.com/slate/slate/geom"
)

// collider is one of the scene or of a character, in the world, at the start and the end of the frame.
type collider struct {
	was, now [solve.MaxRecords]solve.Shape
	kind     solve.ShapeKind
	bounds   geom.Bounds
}

func (c *collider) findBounds() {
	c.bounds = everywhere
	if c.kind != solve.Plane && c.kind != solve.Inside {
		c.bounds = boundsOf(&c.was, c.kind).Union(boundsOf(&c.now, c.kind))
	}
}

func boundsOf(s *[solve.MaxRecords]solve.Shape, kind solve.ShapeKind) geom.Bounds {
	start, end := s[0].Start, s[0].Start.Add(s[0].Edge)
	if kind == solve.Box {
		half := s[0].Edge.Abs().Add(s[1].Edge.Abs()).Add(s[2].Edge.Abs())
		start, end = start.Sub(half), start.Add(half)
	}
	return geom.Bounds{Min: start.Min(end), Max: start.Max(end)}.Expand(s[0].Radius)
}

// Index holds where the colliders are during one frame.
type Index struct {
	state *state.State

	scene     []collider // by slot
	sceneTree boxTree

	others
}

// NewIndex returns an index of a state.
func NewIndex(s *state.State) *Index {
	x := &Index{state: s}
	x.placeJob = func(w *slate.Worker, lo, hi int) {
		for i := lo; i < hi; i++ {
			x.placeCharacter(&x.characters[i], w.Scratch())
		}
	}
	return x
}

// Update brings the index up to the frame. midFrame says whether a step is taken before its end.
func (x *Index) Update(f *slate.Frame, midFrame bool) {
	x.updateScene()
	x.updateCharacters(f, midFrame)
}

func (x *Index) updateScene() {
	scene := &x.state.Scene
	for len(x.scene) < len(scene.Slots) {
		x.scene = append(x.scene, collider{})
	}
	x.sceneTree.resize(len(scene.Slots))
	for _, at := range scene.Changed {
		slot, c := &scene.Slots[at], &x.scene[at]
		if c.bounds = nowhere; slot.Live {
			c.kind = rig.ShapeKind(&slot.Current)
			was, now := rig.LocalShapes(&slot.Previous, false), rig.LocalShapes(&slot.Current, false)
			for r := range now {
				c.was[r], c.now[r] = solve.NewShape(was[r].Offset, was[r].Edge, was[r].Fixed), solve.NewShape(now[r].Offset, now[r].Edge, now[r].Fixed)
			}
			c.findBounds()
		}
		x.sceneTree.set(at, c.bounds)
	}
	x.sceneTree.update()
}

// Empty reports whether no character can find anything.
func (x *Index) Empty() bool { return x.state.Scene.Count() == 0 && len(x.characters) < 2 }

// List is what the characters of one batch have found. Each worker needs its own.
type List struct {
	index *Index
	boxes []int32
	found []*collider
	refs  []solve.ShapeRef
	table []solve.Shape
}

// NewList returns an empty list, with room for what a batch usually finds: a worker may get its first long after the others.
func (x *Index) NewList() List {
	const room = 64
	return List{x, make([]int32, 0, room), make([]*collider, 0, room), make([]solve.ShapeRef, 0, room), append(make([]solve.Shape, 0, room), solve.NullShapes[:]...)}
}

// Clear empties the list.
func (l *List) Clear() {
	l.found, l.refs, l.table = l.found[:0], l.refs[:0], l.table[:len(solve.NullShapes)]
}

// Find adds the colliders near a character, and returns their places in the table that At gives.
func (l *List) Find(c *state.Character, scratch *arena.Arena) []solve.ShapeRef {
	x, first := l.index, len(l.refs)
	if x.state.Scene.Count() > 0 {
		l.boxes = x.sceneTree.query(cull.Reach(x.state, c, scratch), l.boxes[:0])
		for _, slot := range l.boxes {
			l.add(&x.scene[slot])
		}
	}
	if c.MeetsOthers {
		l.findOthers(c, len(l.refs)+valid.MaxColliders)
	}
	return l.refs[first:]
}

func (l *List) add(c *collider) {
	l.found, l.refs = append(l.found, c), append(l.refs, solve.ShapeRef{Shape: int32(len(l.table)), Kind: c.kind})
	l.table = append(l.table, c.now[:len(c.kind.Records())]...)
}

// At returns the table of shapes at a time in the frame, or nil if nothing was found.
func (l *List) At(time float32) []solve.Shape {
	if len(l.found) == 0 {
		return nil
	}
	for i, c := range l.found {
		for r := range c.kind.Records() {
			shape, was := c.now[r], &c.was[r]
			if time < 1 {
				shape = solve.NewShape(was.Start.Lerp(shape.Start, time), was.Edge.Lerp(shape.Edge, time), was.Radius+float32((shape.Radius-was.Radius)*time))
			}
			l.table[int(l.refs[i].Shape)+r] = shape
		}
	}
	return l.table
}
