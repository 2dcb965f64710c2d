package state

import (
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/joint"
	"github.com/slate/slate/physics/internal/graph"
	"github.com/slate/slate/physics/internal/ids"
)

// Joints holds the joints by number.
type Joints struct {
	All    []joint.Joint
	Infos  []JointInfo
	Edges  graph.Edges
	Active ids.Set // with an awake body

	Generals  joint.Generals
	slots     ids.Set // those in use
	slotCount int
}

// JointInfo is what the solver does not need of a joint.
type JointInfo struct {
	Generation uint32
	Collide    bool
	UserData   uint64
}

// Handle returns the handle of a live joint.
func (s *Joints) Handle(id int32) Handle { return Handle{id, s.Infos[id].Generation} }

// Has reports whether a handle, which may hold any numbers, is that of a live joint.
func (s *Joints) Has(h Handle) bool {
	return s.Edges.Live.Has(h.Index) && s.Infos[h.Index].Generation == h.Generation
}

// AddJoint adds a joint between two different bodies, wakes them, and returns its number.
func (d *Data) AddJoint(a, b int32, def *joint.Def, axes *joint.AxisDefs, collide bool, userData uint64) int32 {
	s := &d.Joints
	id := s.Edges.Live.Free()
	d.Journal.Touch(JointSection, id)
	s.All[id] = joint.New(def, d.Bodies.States[a].LocalCenter, d.Bodies.States[b].LocalCenter)
	if def.Kind.IsGeneral() {
		g := s.NewGeneral(id)
		s.All[id].Start(g, axes)
		g.Engage(def, d.Bodies.States[a].Pose().Mul(def.FrameA), d.Bodies.States[b].Pose().Mul(def.FrameB))
	}
	s.Infos[id] = JointInfo{Generation: d.Generations[JointSection], Collide: collide, UserData: userData}
	d.wakeJoined(a, b)
	d.LinkJoint(id, a, b)
	d.foreseeMotor(id)
	if !collide {
		d.RemovePairsBetween(a, b)
	}
	return id
}

// NewGeneral gives a joint a General, for which there is room.
func (s *Joints) NewGeneral(id int32) *joint.General {
	slot := s.slots.Free()
	s.slots.Add(slot)
	s.Generals.Slots[id], s.slotCount = slot, s.slotCount+1
	return &s.Generals.All[slot]
}

// RemoveJoint removes a joint, and wakes its bodies.
func (d *Data) RemoveJoint(id int32) {
	a, b := d.Joints.Edges.Bodies(id)
	if !d.Joints.Infos[id].Collide {
		d.searchAgain(a, b)
	}
	d.UnlinkJoint(id)
	d.wakeJoined(a, b)
}

// TuneJoint gives a joint new settings, and wakes its bodies.
func (d *Data) TuneJoint(id int32, def *joint.Def, axes *joint.AxisDefs) {
	j := &d.Joints.All[id]
	class, driven := j.Class(), j.HasMotor()
	if j.Tune(def); j.Class() != class {
		d.Plan.Valid = false
	}
	if g := d.Joints.Generals.Of(id); g != nil {
		g.Bake(j, axes)
	}
	if !driven {
		d.foreseeMotor(id)
	}
	a, b := d.Joints.Edges.Bodies(id)
	d.Wake(a)
	d.Wake(b)
}

// foreseeMotor has a new, strong motor solved exactly until its load is known. A lock regains what it gave way before
// that, but a motor does not.
func (d *Data) foreseeMotor(id int32) {
	a, b := d.Joints.Edges.Bodies(id)
	for _, side := range [...]int32{a, b} {
		if s := &d.Bodies.States[side]; d.Joints.All[id].HasStrongMotor(s, d.Settings.Gravity.Len()) && s.Effort.Ask(body.Effort{ExactSteps: 1}) {
			d.Plan.Valid = false
		}
	}
}

// LinkJoint enters a joint that is stored at a free number in the graph.
func (d *Data) LinkJoint(id, a, b int32) {
	d.Joints.Edges.Link(id, a, b)
	d.Bodies.States[a].Joints++
	d.Bodies.States[b].Joints++
	if !d.Joints.Infos[id].Collide {
		d.NoCollide.Keys.Add(a, b)
	}
	d.activateJoint(id)
}

// UnlinkJoint takes a joint out of the graph and frees its number.
func (d *Data) UnlinkJoint(id int32) {
	d.Journal.Touch(JointSection, id)
	info := &d.Joints.Infos[id]
	a, b := d.Joints.Edges.Bodies(id)
	d.Bodies.States[a].Joints--
	d.Bodies.States[b].Joints--
	if !info.Collide {
		d.NoCollide.Keys.Remove(a, b)
	}
	*info = JointInfo{}
	d.Generations[JointSection]++
	if s := &d.Joints; s.Generals.Slots[id] != 0 {
		s.slots.Remove(s.Generals.Slots[id])
		s.Generals.Slots[id], s.slotCount = 0, s.slotCount-1
	}
	d.Joints.Edges.Unlink(id)
	d.Joints.Active.Remove(id)
	d.Plan.Valid = false
}

func (d *Data) wakeJoined(a, b int32) {
	d.Wake(a)
	d.Wake(b)
	d.Plan.Valid = false
}

// activateJoint decides whether steps solve a joint.
func (d *Data) activateJoint(id int32) {
	a, b := d.Joints.Edges.Bodies(id)
	awake := d.Bodies.Awake.Has(a) || d.Bodies.Awake.Has(b)
	if active := awake && !d.Bodies.Infos[a].OutOfBounds && !d.Bodies.Infos[b].OutOfBounds; active != d.Joints.Active.Has(id) {
		d.Journal.Touch(JointSection, id)
		d.Joints.Active.Put(id, active)
		d.Plan.Valid = false
	}
}

// CenterJoint tells a joint where its bodies' centres of mass are.
func (d *Data) CenterJoint(id int32) {
	d.Journal.Touch(JointSection, id)
	a, b := d.Joints.Edges.Bodies(id)
	d.Joints.All[id].SetCenters(d.Bodies.States[a].LocalCenter, d.Bodies.States[b].LocalCenter)
}

// RemoveBrokenJoints logs and removes the joints that the solver took past their break loads.
func (d *Data) RemoveBrokenJoints() {
	for id := range d.Joints.Active.All {
		if !d.Joints.All[id].Broken() {
			continue
		}
		if e := d.Events.log(JointBreak); e != nil {
			a, b := d.Joints.Edges.Bodies(id)
			e.setBodies(&d.Bodies, a, b)
			e.Joint, e.JointUserData = d.Joints.Handle(id), d.Joints.Infos[id].UserData
		}
		d.RemoveJoint(id)
	}
}
