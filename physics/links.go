package physics

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/physics/internal/dynamics/joint"
	"github.com/slate/slate/physics/internal/graph"
	"github.com/slate/slate/physics/internal/ids"
)

// Joint is the handle of a joint in one world. The zero Joint is no joint.
type Joint struct {
	index      int32
	generation uint32
	world      uint32
}

// jointSet holds the joints by number. A new one takes the lowest free number.
type jointSet struct {
	all    []joint.Joint
	infos  []jointInfo
	edges  graph.Edges
	active ids.Set // with an awake body
}

// jointInfo is what the solver does not need of a joint.
type jointInfo struct {
	generation uint32
	collide    bool
	userData   uint64
}

// reserveJoints makes room for the numbers below n.
func (w *World) reserveJoints(n int) error {
	s := &w.joints
	r := reserved{w.store, s.edges.Reserve(w.store, n)}
	r.sets(n, &s.active)
	extend(&r, "joints", &s.all, n)
	extend(&r, "joints", &s.infos, n)
	return r.err
}

// roomForJoints checks the limit and reserves memory, so that n calls of linkJoint cannot fail.
func (w *World) roomForJoints(n int) error {
	total := w.joints.edges.Len() + n
	if total > w.config.MaxJoints {
		return fmt.Errorf("physics: %d joints are over MaxJoints, %d: %w", total, w.config.MaxJoints, ErrLimit)
	}
	reserve := func() error {
		return cmp.Or(w.reserveJoints(total+1), w.apart.keys.Reserve(w.store, w.apart.keys.Len()+n))
	}
	if err := w.inFirstHalf(reserve); err != nil {
		return memoryError("a joint", err)
	}
	return nil
}

// jointIndex returns the number of a live joint.
func (w *World) jointIndex(j Joint) (int32, error) {
	if j.world != w.tag || !w.joints.edges.Live.Has(j.index) || w.joints.infos[j.index].generation != j.generation {
		return 0, w.handleError("joint", j.index, j.world)
	}
	return j.index, nil
}

func (w *World) jointHandle(id int32) Joint {
	return Joint{index: id, generation: w.joints.infos[id].generation, world: w.tag}
}

// linkJoint adds a joint between two different bodies, and wakes them.
func (w *World) linkJoint(a, b int32, j *joint.Joint, collide bool, userData uint64) Joint {
	id := w.joints.edges.Live.Free()
	w.joints.all[id] = *j
	w.joints.infos[id] = jointInfo{generation: w.joints.infos[id].generation, collide: collide, userData: userData}
	w.wakeJoined(a, b)
	w.attachJoint(id, a, b)
	if !collide {
		w.partBodies(a, b)
	}
	return w.jointHandle(id)
}

// attachJoint enters a joint that is stored at a free number in the graph.
func (w *World) attachJoint(id, a, b int32) {
	w.joints.edges.Link(id, a, b)
	w.bodies.states[a].Joints++
	w.bodies.states[b].Joints++
	if !w.joints.infos[id].collide {
		w.apart.keys.Add(a, b)
	}
	w.activateJoint(id)
}

// unlinkJoint removes a joint, and wakes its bodies.
func (w *World) unlinkJoint(id int32) {
	a, b := w.joints.edges.Bodies(id)
	if !w.joints.infos[id].collide {
		w.searchAgain(a, b)
	}
	w.dropJoint(id)
	w.wakeJoined(a, b)
}

// dropJoint takes a joint out of the graph and frees its number.
func (w *World) dropJoint(id int32) {
	info := &w.joints.infos[id]
	a, b := w.joints.edges.Bodies(id)
	w.bodies.states[a].Joints--
	w.bodies.states[b].Joints--
	if !info.collide {
		w.apart.keys.Remove(a, b)
	}
	*info = jointInfo{generation: info.generation + 1}
	w.joints.edges.Unlink(id)
	w.joints.active.Remove(id)
	w.plan.Valid = false
}

// touchJoint follows a change to a joint's settings, which may have changed its class.
func (w *World) touchJoint(id int32) {
	w.wakeJoined(w.joints.edges.Bodies(id))
}

func (w *World) wakeJoined(a, b int32) {
	w.wake(a)
	w.wake(b)
	w.plan.Valid = false
}

// activateJoint decides whether steps solve a joint.
func (w *World) activateJoint(id int32) {
	a, b := w.joints.edges.Bodies(id)
	awake := w.bodies.awake.Has(a) || w.bodies.awake.Has(b)
	if active := awake && !w.bodies.infos[a].aside && !w.bodies.infos[b].aside; active != w.joints.active.Has(id) {
		w.joints.active.Put(id, active)
		w.plan.Valid = false
	}
}

// centerJoint tells a joint where its bodies' centres of mass are.
func (w *World) centerJoint(id int32) {
	a, b := w.joints.edges.Bodies(id)
	w.joints.all[id].SetCenters(w.bodies.states[a].LocalCenter, w.bodies.states[b].LocalCenter)
}

// breakJoints removes the joints that the solver took past their break loads.
func (w *World) breakJoints() {
	for id := range w.joints.active.All {
		if w.joints.all[id].Broken() {
			w.emitBreak(id)
			w.unlinkJoint(id)
		}
	}
}
