package physics

import (
	"fmt"

	"github.com/slate/slate/physics/internal/state"
)

// ID returns a number for the body that can be stored or sent. It names the same body in every world that holds
// the same state, whether by the same calls or by a snapshot, and nothing once the body is removed. The zero Body has 0.
// An ID may need all 64 bits, so give it to JavaScript as a string.
func (b Body) ID() uint64 { return state.BodySection.ID(b.inner()) }

// ID is Body.ID for a joint. No joint has the ID of a body.
func (j Joint) ID() uint64 { return state.JointSection.ID(Body(j).inner()) }

// ID is Body.ID for a character. It is not the ID of its body.
func (c Character) ID() uint64 { return state.CharacterSection.ID(Body(c).inner()) }

// ID is Body.ID for a vehicle. It is not the ID of its chassis.
func (v Vehicle) ID() uint64 { return state.VehicleSection.ID(Body(v).inner()) }

// BodyByID returns the body with an ID, which may be any number, or ErrHandle.
func (w *World) BodyByID(id uint64) (Body, error) {
	return byID(w, state.BodySection, id)
}

// JointByID returns the joint with an ID, which may be any number, or ErrHandle.
func (w *World) JointByID(id uint64) (Joint, error) {
	handle, err := byID(w, state.JointSection, id)
	return Joint(handle), err
}

// CharacterByID returns the character with an ID, which may be any number, or ErrHandle.
func (w *World) CharacterByID(id uint64) (Character, error) {
	handle, err := byID(w, state.CharacterSection, id)
	return Character(handle), err
}

// VehicleByID returns the vehicle with an ID, which may be any number, or ErrHandle.
func (w *World) VehicleByID(id uint64) (Vehicle, error) {
	handle, err := byID(w, state.VehicleSection, id)
	return Vehicle(handle), err
}

// errNoID is made once, since a client may ask in every frame for bodies that it lacks.
var errNoID = fmt.Errorf("physics: the ID is of nothing of that kind in this world, or of what was removed: %w", ErrHandle)

func byID(w *World, section state.Section, id uint64) (Body, error) {
	if err := w.rlock(); err != nil {
		return Body{}, err
	}
	defer w.mu.RUnlock()
	if h := section.Handle(id); w.data.Has(section, h) {
		return w.bodyOf(h), nil
	}
	return Body{}, errNoID
}
