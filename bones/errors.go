package bones

import "errors"

// Every error of this package wraps one of these. A call that fails changes nothing.
var (
	// ErrClosed reports a call on a closed System, or on one whose runtime is closed.
	ErrClosed = errors.New("closed")
	// ErrNotFinite reports a NaN or an infinity.
	ErrNotFinite = errors.New("not finite")
	// ErrInvalid reports a finite value, an index or a structure that breaks a documented rule.
	ErrInvalid = errors.New("invalid argument")
	// ErrHandle reports a handle that is zero, was removed, or belongs to another System.
	ErrHandle = errors.New("unknown handle")
	// ErrLimit reports that a limit on size, count or memory was met.
	ErrLimit = errors.New("limit reached")
	// ErrSnapshot reports a snapshot that is damaged, newer than this package, or needs a rig that the System lacks.
	ErrSnapshot = errors.New("unusable snapshot")
)
