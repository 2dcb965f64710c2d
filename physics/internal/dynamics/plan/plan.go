// Package plan decides the order of a step's work. It finds the islands of the awake bodies,
// gathers small ones into groups that fit a core's cache, and colours the constraints into
// blocks of eight.
//
// A plan follows from its input alone, whatever the workers, so it can be kept while the
// input stays the same and need not be saved.
package plan

import (
	"sort"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/joint"
	"github.com/slate/slate/physics/internal/ids"
	"github.com/slate/slate/physics/internal/parallel"
)

// The kinds of constraint, in the order they are solved. Those below Tree are the classes of joints.
const (
	// Tree, plus its class, is a joint that is solved exactly. Its blocks are all overflow.
	Tree = joint.Classes
	// HubContact is a contact between a Hub and a small body.
	HubContact = joint.Classes + joint.Transmission - 1 + iota
	Contact
	// StaticContact is a contact with a body that is not dynamic. It is solved last, so that
	// nothing is pressed into the ground.
	StaticContact
	Kinds
)

// Constraint is a joint or a manifold. The plan tells HubContact and StaticContact from Contact, and picks the trees.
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

// Group is islands of one class that are solved together. Its motions are those of its bodies, then one
// for each of its drivers, then its hubs' copies, then motions at rest.
type Group struct {
	Bodies  Range // a multiple of eight, padded by repeating the last
	Drivers Range
	Hubs    Range
	Motions int32
	Blocks  [Kinds]Range
	Colours Range
	Cost    int32 // its constraints and half its bodies

	Class   body.Class // of all its islands
	Adapts  bool       // whether any of them may have a higher one
	Small   bool       // whether its islands are small enough for blows to pass through them as waves
	Tangled bool       // whether it is one island with more contacts than a pile has
	Size    float32    // of its smallest body
}

// Colour is blocks of one kind that share no dynamic body, unless they are the Overflow: those
// that found no colour, and must be solved in order.
type Colour struct {
	Blocks   Range
	Kind     uint8
	Overflow bool
}

// Input is what a plan follows from.
type Input struct {
	States             []body.State // of which it reads the sizes, masses, counts of joints and efforts
	Dynamic, Kinematic []int32      // the awake bodies
	Constraints        []Constraint // the joints first
	Wheels             []Wheel
	Budget             Budget
}

// Plan is the result of Connect and Arrange. The ranges index the slices of the same name.
type Plan struct {
	Bodies        []int32
	firstRows     []int32 // for each of Bodies, the row of its island's first
	Islands       []Island
	Groups        []Group
	DynamicGroups int     // the groups from this one on are kinematic bodies, with no constraints
	Drivers       []int32 // a moving kinematic body for each constraint with one
	Hubs          []Hub
	Colours       []Colour
	Blocks        []body.Lanes
	Watched       []Watch

	// Valid is true from Connect until the owner clears it, unless the store was full and the
	// plan is in the frame's scratch.
	Valid bool

	builder                                                               builder
	readJob, jointJob, contactJob, watchJob, placeJob, colourJob, fillJob func(w *slate.Worker, lo, hi int)

	store *arena.Store
	kept  struct {
		bodies, firstRows, drivers []int32
		islands                    []Island
		groups                     []Group
		hubs                       []Hub
		colours                    []Colour
		blocks                     []body.Lanes
		watched                    []Watch
	}
	// nodeOf holds, for each body, its place among the dynamic ones while a plan is made, or one of:
	nodeOf []int32
}

const (
	atRest  = 0
	driving = -1
)

// leastShared is the fewest bodies or constraints worth sharing among workers.
const leastShared = 768

// grainFor returns the grain of a loop over bodies or constraints.
func grainFor(n int) int { return parallel.GrainIf(n >= leastShared, 128) }

// groupCost closes a group. At about 420 bytes a constraint, it fits a 512 KiB cache.
const groupCost = 768

// ShareCost is the least cost of a group at which sharing it among workers repays a hundred loops.
const ShareCost = 1500

// FirstRow returns the row of the first body in the island of one of a group's bodies.
func (p *Plan) FirstRow(g *Group, row int32) int32 { return p.firstRows[g.Bodies.Lo+row] }

// Reserve makes room for the bodies below n.
func (p *Plan) Reserve(store *arena.Store, n int) (err error) {
	if p.store == nil {
		b := &p.builder
		p.store, p.readJob, p.jointJob, p.contactJob = store, b.readBodies, b.linkJoints, b.linkContacts
		p.watchJob, p.placeJob, p.colourJob, p.fillJob = b.fillWatched, b.place, b.colourGroups, b.fillRuns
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

// Connect is the first half of planning: it finds the islands, and the contacts to watch. The caller may
// then raise their bodies' efforts and Reclassify, and must call Arrange in the same frame. Constraints with no awake
// dynamic body are left out.
func (p *Plan) Connect(f *slate.Frame, in Input) {
	p.Valid = true
	b, scratch := &p.builder, f.Worker().Scratch()
	*b = builder{
		Plan: p, Input: in, scratch: scratch, links: arena.MakeRaw[link](scratch, len(in.Constraints)), tags: arena.MakeRaw[tag](scratch, len(in.Constraints)),
		nodes: arena.MakeRaw[node](scratch, len(in.Dynamic)+1), parents: arena.MakeRaw[int32](scratch, len(in.Dynamic)+1),
	}
	b.nodes[0] = node{}
	f.For(len(in.Dynamic), grainFor(len(in.Dynamic)), p.readJob)
	for _, id := range in.Kinematic {
		p.nodeOf[id] = driving
	}
	b.joints = sort.Search(len(in.Constraints), func(i int) bool { return in.Constraints[i].Kind == Contact })
	contacts := len(in.Constraints) - b.joints
	f.For(b.joints, grainFor(b.joints), p.jointJob)
	f.For(contacts, grainFor(contacts), p.contactJob)
	b.uniteWheels()
	b.number()
	b.tally()
	b.tallyWheels()
	for _, id := range in.Kinematic {
		p.nodeOf[id] = atRest
	}
	b.surveyNodes()
	b.keepWatch(f)
}

// Arrange is the second half: it groups the islands and colours their constraints. Each body meets its
// constraints of one kind in an order that depends on its own island alone.
func (p *Plan) Arrange(f *slate.Frame) {
	b := &p.builder
	b.makeGroups(f)
	b.placeHubs()
	shared := len(b.Constraints) >= leastShared
	f.For(p.DynamicGroups, parallel.GrainIf(shared, 1), p.colourJob)
	b.layOut()
	f.For(len(b.runs), parallel.GrainIf(shared, 2), p.fillJob)
	if Checked {
		p.check()
	}
}
