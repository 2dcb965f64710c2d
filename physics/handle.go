package physics

import (
	"fmt"

	"github.com/slate/slate/physics/internal/state"
)

// bodyIndex returns the number of a live body.
func (w *World) bodyIndex(b Body) (int32, error) {
	if b.world != w.data.Tag || !w.data.Bodies.Has(b.inner()) {
		return 0, w.handleError("body", b.index, b.world)
	}
	return b.index, nil
}

// jointIndex returns the number of a live joint.
func (w *World) jointIndex(j Joint) (int32, error) {
	if j.world != w.data.Tag || !w.data.Joints.Has(Body(j).inner()) {
		return 0, w.handleError("joint", j.index, j.world)
	}
	return j.index, nil
}

func (w *World) handleError(what string, index int32, tag uint32) error {
	switch {
	case index == 0:
		return fmt.Errorf("physics: the %s is the zero handle: %w", what, ErrHandle)
	case tag != w.data.Tag:
		return fmt.Errorf("physics: %s %d is of another world: %w", what, index, ErrHandle)
	}
	return fmt.Errorf("physics: %s %d was removed: %w", what, index, ErrHandle)
}

func (b Body) inner() state.Handle { return state.Handle{Index: b.index, Generation: b.generation} }

// bodyOf returns a handle as users hold it. The zero handle stays zero.
func (w *World) bodyOf(h state.Handle) Body {
	if h.Index == 0 {
		return Body{}
	}
	return Body{index: h.Index, generation: h.Generation, world: w.data.Tag}
}

func (w *World) bodyHandle(id int32) Body   { return w.bodyOf(w.data.Bodies.Handle(id)) }
func (w *World) jointHandle(id int32) Joint { return Joint(w.bodyOf(w.data.Joints.Handle(id))) }

// lockBody is lock for a call about one body, which it touches in the journal.
func (w *World) lockBody(b Body) (id int32, err error) {
	if err = w.lock(); err == nil {
		if id, err = w.bodyIndex(b); err != nil {
			w.mu.Unlock()
		} else {
			w.data.TouchBody(id)
		}
	}
	return id, err
}

// rlockBody is rlock for a call about one body.
func (w *World) rlockBody(b Body) (id int32, err error) {
	if err = w.rlock(); err == nil {
		if id, err = w.bodyIndex(b); err != nil {
			w.mu.RUnlock()
		}
	}
	return id, err
}

// lockJoint is lock for a call about one joint, which it touches in the journal.
func (w *World) lockJoint(j Joint) (id int32, err error) {
	if err = w.lock(); err == nil {
		if id, err = w.jointIndex(j); err != nil {
			w.mu.Unlock()
		} else {
			w.data.TouchJoint(id)
		}
	}
	return id, err
}

// rlockJoint is rlock for a call about one joint.
func (w *World) rlockJoint(j Joint) (id int32, err error) {
	if err = w.rlock(); err == nil {
		if id, err = w.jointIndex(j); err != nil {
			w.mu.RUnlock()
		}
	}
	return id, err
}
