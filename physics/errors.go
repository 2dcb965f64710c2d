package physics

import (
	"errors"
	"fmt"

	"github.com/slate/slate"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/snapshot"
)

// Every error of this package wraps one of these, and a call that fails changes nothing.
var (
	// ErrNotFinite means that an argument holds a NaN or an infinity.
	ErrNotFinite = check.ErrNotFinite
	// ErrInvalid means that an argument is outside its stated range.
	ErrInvalid = check.ErrInvalid
	// ErrHandle means that a handle is zero, was removed, or belongs to another world.
	ErrHandle = errors.New("unknown handle")
	// ErrLimit means that a limit on counts or memory was met.
	ErrLimit = check.ErrLimit
	// ErrBusy means that a step, or a call on another goroutine, is changing the world.
	ErrBusy = errors.New("world is busy")
	// ErrClosed means that the world, or the runtime it steps on, is closed.
	ErrClosed = errors.New("closed")
	// ErrBlocked means that a character has no room to grow.
	ErrBlocked = errors.New("blocked")
	// ErrSnapshot means that a snapshot or a checkpoint is damaged, too new, or names an unknown shape, or
	// that a checkpoint is of other scenery.
	ErrSnapshot = snapshot.ErrUnusable
)

// frameError reports that the runtime could not begin or end a frame.
func frameError(err error) error {
	if errors.Is(err, slate.ErrClosed) {
		return fmt.Errorf("physics: the runtime is %w", ErrClosed)
	}
	return fmt.Errorf("physics: %w: %w", err, ErrLimit)
}
