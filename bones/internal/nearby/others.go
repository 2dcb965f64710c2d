package nearby

import (
	"cmp"
	"slices"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/bones/internal/cull"
	"github.com/slate/slate/bones/internal/rig"
	"github.com/slate/slate/bones/internal/state"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
)

// placeGrain is how many characters a worker places at a time: some 20 µs of work.
const placeGrain = 8

// others is the characters that meet each other's colliders in this frame.
type others struct {
	characters []character // by ascending slot
	colliders  []collider
	tree       boxTree // of each character's colliders
	midFrame   bool
	placeJob   func(w *slate.Worker, lo, hi int)
}

type character struct {
	slot           int32
	lo, hi         int // in colliders
	bounds, chains geom.Bounds
}

// updateCharacters places the colliders before any chain moves, since workers may not read each other's characters.
func (x *Index) updateCharacters(f *slate.Frame, midFrame bool) {
	s, total := x.state, 0
	x.characters, x.midFrame = x.characters[:0], midFrame
	for slot := 0; slot < len(s.Characters) && s.MeetingOthers > 1; slot++ {
		if c := &s.Characters[slot]; c.Rig != state.None && c.MeetsOthers && c.Batch != state.None {
			count := len(s.RigOf(c).Solids)
			x.characters, total = append(x.characters, character{slot: c.Slot, lo: total, hi: total + count}), total+count
		}
	}
	if len(x.characters) < 2 {
		return
	}
	x.colliders = state.Resize(x.colliders, total)
	f.For(len(x.characters), placeGrain, x.placeJob)
	x.tree.resize(len(x.characters))
	for i := range x.characters {
		x.tree.set(int32(i), x.characters[i].bounds)
	}
	x.tree.update()
}

func (x *Index) placeCharacter(out *character, scratch *arena.Arena) {
	var t tree.Tree
	s, c, colliders := x.state, &x.state.Characters[out.slot], x.colliders[out.lo:out.hi]
	r := s.ViewTree(c, &t)
	place := func(time float32) {
		t.Seek(time)
		t.Refresh()
		for i, index := range r.Solids {
			def, placed := &r.Definition.Colliders[index], &colliders[i]
			node, local := t.Matrix(r.Index[def.Node]), rig.LocalShapes(def, s.Config.ScaleForces || len(r.Components) > 0)
			placed.kind = rig.ShapeKind(def)
			for k, kind := range placed.kind.Records() {
				placed.was[k], placed.now[k] = placed.now[k], local[k].PlaceAffine(&node, kind)
				if time == 1 && !x.midFrame {
					placed.was[k] = placed.now[k]
				}
			}
		}
		out.chains = out.chains.Union(cull.ChainBounds(s, c, &t, scratch))
	}
	if out.bounds, out.chains = nowhere, nowhere; x.midFrame {
		place(0)
	}
	place(1)
	for i := range colliders {
		colliders[i].findBounds()
		out.bounds = out.bounds.Union(colliders[i].bounds)
	}
}

// findOthers adds the colliders of other characters, until the list has this many.
func (l *List) findOthers(c *state.Character, most int) {
	x := l.index
	if len(x.characters) < 2 {
		return
	}
	self, _ := slices.BinarySearchFunc(x.characters, c.Slot, func(o character, slot int32) int { return cmp.Compare(o.slot, slot) })
	chains := x.characters[self].chains
	l.boxes = x.tree.query(chains, l.boxes[:0])
	for _, i := range l.boxes {
		for k := x.characters[i].lo; k < x.characters[i].hi && int(i) != self && len(l.refs) < most; k++ {
			if x.colliders[k].bounds.Overlaps(chains) {
				l.add(&x.colliders[k])
			}
		}
	}
}
