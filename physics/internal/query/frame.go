package query

import (
	"cmp"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/bvh"
	"github.com/slate/slate/physics/internal/collision/collider"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/state"
)

// Frame is a copy of some bodies' parts at one time, with where each body was at the time before. It shares
// nothing with its world but the shapes, so it answers casts between those two times whatever the world does.
type Frame struct {
	Bodies []PastBody // by number
	Parts  []PastPart // by body, then index
	nodes  bvh.Nodes  // over the boxes that the parts pass through
}

// PastBody is a body of a Frame.
type PastBody struct {
	Handle   state.Handle
	Kind     state.Kind
	UserData uint64

	localCenter geom.Vec3
	motion
}

// motion is the way of a body's centre of mass from the time before.
type motion struct {
	was, now geom.Transform
	IsNew    bool // the frame before does not have the body
}

// PastPart is a part of a Frame. It has a copy of its body's motion, since casts at scattered times wait mostly for memory.
type PastPart struct {
	Body, Index int32 // a place in the frame's; among the body's
	filter      state.Filter
	Geometry    *collider.Shape
	offset      geom.Vec3 // from the centre of mass
	rot         geom.Quat
	sensor      bool
	motion
}

// Scratch is memory that Capture uses again.
type Scratch struct {
	items []bvh.Item
	boxes []geom.Bounds // of each part
}

// Find returns a body of the frame, or nil.
func (f *Frame) Find(h state.Handle) *PastBody {
	at, ok := slices.BinarySearchFunc(f.Bodies, h.Index, func(b PastBody, id int32) int { return cmp.Compare(b.Handle.Index, id) })
	if !ok || f.Bodies[at].Handle != h {
		return nil
	}
	return &f.Bodies[at]
}

// Capture fills the frame with those of some bodies, which ascend, that are within bounds.
func (f *Frame) Capture(c *state.Colliders, bodies []int32, before *Frame, room *Scratch) {
	clear(f.Parts)
	f.Bodies, f.Parts, f.nodes, room.items, room.boxes = f.Bodies[:0], f.Parts[:0], f.nodes[:0], room.items[:0], room.boxes[:0]
	earlier := before.Bodies
	for _, id := range bodies {
		s, info := &c.Bodies.States[id], &c.Bodies.Infos[id]
		if info.OutOfBounds {
			continue
		}
		b := PastBody{Handle: c.Bodies.Handle(id), Kind: info.Kind, UserData: info.UserData, localCenter: s.LocalCenter}
		b.now, b.IsNew = geom.Transform{Pos: s.Center, Rot: s.Rot}, true
		for len(earlier) > 0 && earlier[0].Handle.Index < id {
			earlier = earlier[1:]
		}
		if b.was = b.now; len(earlier) > 0 && earlier[0].Handle == b.Handle {
			old := &earlier[0]
			if b.was, b.IsNew = old.now, false; old.localCenter != b.localCenter {
				b.was.Pos = old.now.Apply(b.localCenter.Sub(old.localCenter))
			}
		}
		// A point at r from the centre strays less than r·chord²/4 from the line between its ends.
		bow := float32(0.25 * contact.Turn(b.was.Rot, b.now.Rot).LenSq())
		for _, p := range c.PartsOf(id) {
			box := c.TightBox(p, b.now.Pos, b.now.Rot)
			if b.was != b.now {
				box = box.Union(c.TightBox(p, b.was.Pos, b.was.Rot)).Expand(float32(bow * p.Reach))
			}
			room.items, room.boxes = append(room.items, bvh.ItemAt(int32(len(f.Parts)), &box)), append(room.boxes, box)
			f.Parts = append(f.Parts, PastPart{int32(len(f.Bodies)), p.Index, p.Filter, c.ShapeOf(p), p.Offset, p.Local.Rot, p.Sensor, b.motion})
		}
		f.Bodies = append(f.Bodies, b)
	}
	f.build(room.items, room.boxes, 0)
}

// build adds a node over some parts, and returns its number.
func (f *Frame) build(items []bvh.Item, boxes []geom.Bounds, depth int) int32 {
	node := int32(len(f.nodes))
	f.nodes = append(f.nodes, bvh.Node{})
	f.nodes[node].Reset(0)
	runs, cuts := len(items), [bvh.Width + 1]int32{0, 1, 2, 3, 4, 5, 6, 7, 8}
	if runs > bvh.Width {
		runs = bvh.Split(items, depth, &cuts)
	}
	for lane := range runs {
		run := items[cuts[lane]:cuts[lane+1]]
		ref, box := bvh.ItemRef(run[0].ID), boxes[run[0].ID]
		if len(run) > 1 {
			child := f.build(run, boxes, depth+1)
			ref, box = bvh.NodeRef(child), f.nodes[child].Bounds()
		}
		n := &f.nodes[node]
		n.SetBox(lane, box)
		n.Child[lane], n.Count = ref, n.Count+1
	}
	return node
}

// centerAt returns the pose of the body's centre of mass at a share of the way from the time before.
func (b *motion) centerAt(share float32) geom.Transform {
	if share == 1 || b.was == b.now {
		return b.now
	}
	return geom.Transform{Pos: b.was.Pos.Lerp(b.now.Pos, share), Rot: b.was.Rot.Nlerp(b.now.Rot, share)}
}

// PoseAt is centerAt for the body's origin.
func (b *PastBody) PoseAt(share float32) geom.Transform {
	pose := b.centerAt(share)
	return geom.Transform{Pos: pose.Pos.Sub(pose.Rot.Rotate(b.localCenter)), Rot: pose.Rot}
}

// EachIn is Each for a frame, at a share of the way from the time before. A hit's Part is a place in the frame's.
func (q *Cast) EachIn(f *Frame, share float32, found func(Hit) (limit float32)) {
	var path bvh.Path
	q.aim(&path)
	f.nodes.Along(bvh.AllLanes, &path, func(id int32, enter float32) {
		p := &f.Parts[id]
		if p.IsNew && share < 1 || !q.Filter.acceptsPart(&p.filter, p.sensor) {
			return
		}
		pose := p.centerAt(share)
		if pose.Pos = pose.Apply(p.offset); p.rot != geom.Identity() {
			pose.Rot = pose.Rot.Mul(p.rot)
		}
		if hit, ok := q.Against(p.Geometry, &pose, path.Limit); ok && q.Filter.acceptsBody(f.Bodies[p.Body].Kind, f.Bodies[p.Body].Handle) {
			hit.Part, hit.Fraction = id, max(hit.Fraction, enter)
			path.Limit = found(hit)
		}
	})
}
