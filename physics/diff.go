package physics

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/physics/internal/snapshot"
)

// Difference is the first place where two snapshots differ.
type Difference struct {
	_ struct{}

	// Kind says what differs: "world" for its settings and the like, or "body", "part", "joint", "contact" and so on.
	Kind string
	// Number is its place among those of its kind, and ID its ID if it has one.
	Number int
	ID     uint64
	// BodyA and BodyB are the IDs of the bodies that it belongs to. They are 0 for none, and for the scenery of a checkpoint.
	BodyA, BodyB uint64
	// Field names the number that differs, as in "Vel.Y". It is empty if only one snapshot has the thing at all.
	Field string
	// A and B are its values in the two snapshots, or "present" and "absent".
	A, B string
}

// Diff returns the first difference between two snapshots, or two checkpoints, or nil if they hold the same state.
// It looks at the settings first, then at bodies, parts and joints, and at contacts last. It needs no world and no shapes.
func Diff(a, b []byte) (*Difference, error) {
	d, err := snapshot.Diff(a, b)
	if d == nil {
		return nil, err
	}
	return &Difference{Kind: d.Kind, Number: int(d.Number), ID: d.ID, BodyA: d.Bodies[0], BodyB: d.Bodies[1], Field: d.Field, A: d.A, B: d.B}, nil
}

// String returns the difference in one line.
func (d Difference) String() string {
	text := d.Kind
	switch {
	case d.ID != 0:
		text += fmt.Sprintf(" with ID %d", d.ID)
	case d.Number != 0:
		text += fmt.Sprintf(" %d", d.Number)
	}
	switch {
	case d.BodyA != 0 && d.BodyB != 0:
		text += fmt.Sprintf(", between the bodies with IDs %d and %d", d.BodyA, d.BodyB)
	case d.BodyA != 0 || d.BodyB != 0:
		text += fmt.Sprintf(", of the body with ID %d", d.BodyA+d.BodyB)
	}
	return fmt.Sprintf("%s: %s is %s in the first and %s in the second", text, cmp.Or(d.Field, "it"), d.A, d.B)
}
