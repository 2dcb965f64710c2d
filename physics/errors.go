package physics

import "errors"

// Every error of this package wraps one of these, and a call that fails changes nothing.
var (
	// ErrNotFinite means that an argument holds a NaN or an infinity.
	ErrNotFinite = errors.New("not finite")
	// ErrInvalid means that an argument is outside its stated range.
	ErrInvalid = errors.New("invalid argument")
	// ErrHandle means that a handle is zero, was removed, or belongs to another world.
	ErrHandle = errors.New("unknown handle")
	// ErrLimit means that a limit on counts or memory was met.
	ErrLimit = errors.New("limit reached")
	// ErrBusy means that a step, or a call on another goroutine, is changing the world.
	ErrBusy = errors.New("world is busy")
	// ErrClosed means that the world, or the runtime it steps on, is closed.
	ErrClosed = errors.New("closed")
	// ErrSnapshot means that a snapshot is damaged, too new, or names an unknown shape.
	ErrSnapshot = errors.New("unusable snapshot")
)
