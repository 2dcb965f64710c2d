// Package plan decides the order of a step's work. It finds the islands of the awake bodies,
// gathers small ones into groups that fit a core's cache, and colours the constraints into
// blocks of eight.
//
// A plan follows from its input alone, whatever the workers, so it can be kept while the
// input stays the same and need not be saved.
package plan

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/joint"
	"github.com/slate/slate/physics/internal/ids"
)

// The kinds of constraint, in the order they are solved. Those below HubContact are the classes of joints.
const (
	// HubContact is a contact between a Hub and a small body.
	HubContact = joint.Classes + iota
	Contact
	// StaticContact is a contact with a body that is not dynamic. It is solved last, so that
	// nothing is pressed into the ground.
	StaticContact
	Kinds
)

// Constraint is a joint or a manifold. Build tells HubContact and StaticContact from Contact.
type Constraint struct {
	Item, A, B int32
	Pair       int32 // of a manifold
	Kind       uint8
}

// Range is the indices from Lo up to, but not including, Hi.
type Range struct{ Lo, Hi int32 }

// Len returns the number of indices.
func (r Range) Len() int { return int(r.Hi - r.Lo) }

// Island is dynamic bodies that constraints join.
type Island struct {
	Bodies Range
	Held   bool // by a body that is not dynamic
	Driven bool // by a kinematic body in motion
}

// Group is islands that are solved together. Its motions are those of its bodies, then one
// for each of its drivers, then its hubs' copies, then motions at rest.
type Group struct {
	Bodies  Range // a multiple of eight, padded by repeating the last
	Drivers Range
	Hubs    Range
	Motions int32
	Blocks  [Kinds]Range
	Colours Range
	Cost    int32 // its constraints and half its bodies
}

// Colour is blocks of one kind that share no dynamic body, unless they are the Overflow: those
// that found no colour, and must be solved in order.
type Colour struct {
	Blocks   Range
	Kind     uint8
	Overflow bool
}

// Body is an awake dynamic body, and how far it extends from its centre.
type Body struct {
	ID     int32
	Extent float32
}

// Plan is the result of Build. The ranges index the slices of the same name.
type Plan struct {
	Bodies  []int32
	Islands []Island
	Groups  []Group
	Dynamic int     // the groups from this one on are kinematic bodies, with no constraints
	Drivers []int32 // a moving kinematic body for each constraint with one
	Hubs    []Hub
	Colours []Colour
	Blocks  []body.Lanes

	// Valid is true from Build until the owner clears it, unless the store was full and the
	// plan is in the frame's scratch.
	Valid bool

	builder            builder
	colourJob, fillJob func(w *slate.Worker, lo, hi int)

	store *arena.Store
	kept  struct {
		bodies, drivers []int32
		islands         []Island
		groups          []Group
		hubs            []Hub
		colours         []Colour
		blocks          []body.Lanes
	}
	// nodeOf holds, for each body, its place among the dynamic ones during Build, or one of:
	nodeOf []int32
}

const (
	atRest  = 0
	driving = -1
)

// groupCost closes a group. At about 420 bytes a constraint, it fits a 512 KiB cache.
const groupCost = 768

// Reserve makes room for the bodies below n.
func (p *Plan) Reserve(store *arena.Store, n int) (err error) {
	if p.store == nil {
		p.store, p.colourJob, p.fillJob = store, p.builder.colourGroups, p.builder.fillGroups
	}
	p.nodeOf, err = ids.Extend(store, "plan", p.nodeOf, n)
	return err
}

// take returns n values to fill in, from the store if it has room.
func take[T any](p *Plan, scratch *arena.Arena, kept *[]T, n int) []T {
	var err error
	if *kept, err = ids.Extend(p.store, "plan", *kept, n); err != nil {
		p.Valid = false
		return arena.MakeRaw[T](scratch, n)
	}
	return (*kept)[:n]
}

// Build plans for the given awake bodies. Each body meets its constraints of one kind in an
// order that depends on its own island alone. Constraints with no awake dynamic body are left out.
func (p *Plan) Build(f *slate.Frame, dynamic []Body, kinematic []int32, constraints []Constraint) {
	p.Valid = true
	b, scratch := &p.builder, f.Worker().Scratch()
	*b = builder{Plan: p, scratch: scratch, constraints: constraints, nodes: arena.Make[node](scratch, len(dynamic)+1)}
	for i, d := range dynamic {
		p.nodeOf[d.ID], b.nodes[i+1].extent = int32(i+1), d.Extent
	}
	for _, id := range kinematic {
		p.nodeOf[id] = driving
	}
	b.unite()
	b.makeGroups(dynamic, kinematic)
	b.sortLinks()
	grain := 1
	if len(constraints) < groupCost {
		grain = p.Dynamic // not worth another core
	}
	f.For(p.Dynamic, grain, p.colourJob)
	b.layOut()
	b.placeHubs()
	f.For(p.Dynamic, grain, p.fillJob)
	if Checked {
		p.check()
	}
	for _, d := range dynamic {
		p.nodeOf[d.ID] = atRest
	}
	for _, id := range kinematic {
		p.nodeOf[id] = atRest
	}
}

func padded(n int32) int32 { return (n + lanes.Width - 1) &^ (lanes.Width - 1) }
