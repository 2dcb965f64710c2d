package bones

import "github.com/slate/slate/bones/internal/valid"

// Every error of this package wraps one of these. A call that fails changes nothing.
var (
	// ErrClosed reports a call on a closed System, or on one whose runtime is closed.
	ErrClosed = valid.ErrClosed
	// ErrNotFinite reports a NaN or an infinity.
	ErrNotFinite = valid.ErrNotFinite
	// ErrInvalid reports a finite value, an index or a structure that breaks a documented rule.
	ErrInvalid = valid.ErrInvalid
	// ErrHandle reports a handle that is zero, was removed, or belongs to another System.
	ErrHandle = valid.ErrHandle
	// ErrLimit reports that a limit on size, count or memory was met.
	ErrLimit = valid.ErrLimit
	// ErrSnapshot reports a snapshot that is damaged, newer than this package, or needs a rig that the System lacks.
	ErrSnapshot = valid.ErrSnapshot
)
