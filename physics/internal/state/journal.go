package state

import (
	"github.com/slate/slate/arena"
	"github.com/slate/slate/physics/internal/ids"
)

// Section is a kind of numbered item.
type Section uint8

// The sections, in the order of a snapshot. IDs hold these values, so a new one goes last.
const (
	BodySection Section = iota
	PartSection
	PairSection
	IgnoredSection
	JointSection
	CharacterSection // this and the later ones are Attached
	VehicleSection
	Sections
)

// Journal notes which items change, so that a hash and a history cost only those.
//
// Steps may write to the awake bodies with their parts and vehicles, to the active pairs and joints, and to all characters,
// which always count as touched. Any other item must be touched before its first change, and before its number is taken or freed.
type Journal struct {
	Of [Sections]Changes
	// Derivations counts the calls of Derive. While it stays the same, so do the constants of all bodies and parts.
	Derivations uint64
	// Keep, unless it is nil, is called with each item that is touched and not yet among the Kept.
	Keep func(Section, int32)
}

// Changes is the journal of one section.
type Changes struct {
	Unhashed ids.Set  // touched since they were hashed
	Hashes   []uint64 // as of then; zero for a free number
	Kept     ids.Set  // touched since the history's newest frame
}

func (j *Journal) reserve(store *arena.Store, section Section, n int) error {
	c, r := &j.Of[section], reservation{store: store}
	r.sets(n, &c.Unhashed, &c.Kept)
	extend(&r, "hashes", &c.Hashes, n)
	return r.err
}

// Touch precedes a change to an item.
func (j *Journal) Touch(section Section, id int32) {
	c := &j.Of[section]
	if c.Unhashed.Add(id); j.Keep != nil && !c.Kept.Has(id) {
		c.Kept.Add(id)
		j.Keep(section, id)
	}
}

// ForgetKept begins a frame of the history. TouchActive must follow before a step.
func (j *Journal) ForgetKept() {
	for s := range j.Of {
		j.Of[s].Kept.Clear()
	}
}

// TouchBody precedes a change to a body or its parts.
func (c *Colliders) TouchBody(id int32) {
	j := &c.Journal
	if bodies := &j.Of[BodySection]; bodies.Unhashed.Has(id) && (j.Keep == nil || bodies.Kept.Has(id)) {
		return
	}
	j.Touch(BodySection, id)
	for p := range c.PartsOf(id) {
		j.Touch(PartSection, p)
	}
}

// TouchJoint precedes a change to a live joint or its bodies.
func (d *Data) TouchJoint(id int32) {
	a, b := d.Joints.Edges.Bodies(id)
	d.Journal.Touch(JointSection, id)
	d.TouchBody(a)
	d.TouchBody(b)
}

// TouchVehicle precedes a change to a body's vehicle, if it has one.
func (d *Data) TouchVehicle(chassis int32) {
	if d.Vehicles.Bodies.Has(chassis) {
		d.Journal.Touch(VehicleSection, chassis)
	}
}

// TouchActive touches all that the next step may write to.
func (d *Data) TouchActive() {
	for id := range d.Bodies.Awake.All {
		d.TouchBody(id)
		d.TouchVehicle(id)
	}
	for id := range d.Pairs.Active.All {
		d.Journal.Touch(PairSection, id)
	}
	for id := range d.Joints.Active.All {
		d.Journal.Touch(JointSection, id)
	}
	for id := range d.Characters.Bodies.All {
		d.Journal.Touch(CharacterSection, id)
	}
}

// IsActive reports whether the next step may write to an item without touching it.
func (d *Data) IsActive(section Section, id int32) bool {
	switch section {
	case BodySection:
		return d.Bodies.Awake.Has(id)
	case PartSection:
		return d.Parts.Live.Has(id) && d.Bodies.Awake.Has(d.Parts.All[id].Body)
	case PairSection:
		return d.Pairs.Active.Has(id)
	case JointSection:
		return d.Joints.Active.Has(id)
	case CharacterSection:
		return d.Characters.Bodies.Has(id)
	case VehicleSection:
		return d.Vehicles.Bodies.Has(id) && d.Bodies.Awake.Has(id)
	}
	return false
}

// Live returns the numbers that are in use in a section.
func (d *Data) Live(section Section) *ids.Set {
	switch section {
	case BodySection:
		return &d.Bodies.Live
	case PartSection:
		return &d.Parts.Live
	case PairSection:
		return &d.Pairs.Edges.Live
	case IgnoredSection:
		return &d.NoCollide.Ignored.Live
	case JointSection:
		return &d.Joints.Edges.Live
	}
	return d.attachments()[section]
}

// Has reports whether a handle, which may hold any numbers, is that of a live body, joint or attached item.
func (d *Data) Has(section Section, h Handle) bool {
	if section == JointSection {
		return d.Joints.Has(h)
	}
	if v := d.Vehicles.Of(h.Index); section == VehicleSection {
		return v != nil && v.Generation == h.Generation
	}
	return d.Live(section).Has(h.Index) && d.Bodies.Has(h)
}

// Movable returns the numbers of a section that are in use, less the scenery: static bodies and their parts.
func (d *Data) Movable(section Section) *ids.Set {
	switch section {
	case BodySection:
		return &d.Bodies.Movable
	case PartSection:
		return &d.Parts.Movable
	}
	return d.Live(section)
}

// ListKind enters a live body and its parts in the sets that follow from its kind.
func (c *Colliders) ListKind(id int32) {
	kind := c.Bodies.Infos[id].Kind
	c.Bodies.Kinematic.Put(id, kind == Kinematic)
	c.Bodies.Movable.Put(id, kind != Static)
	for p := range c.PartsOf(id) {
		c.Parts.Movable.Put(p, kind != Static)
	}
}
