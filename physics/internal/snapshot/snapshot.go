// Package snapshot writes, hashes and restores a world's state. docs/determinism.md describes the
// format, and package record its fixed-size items.
//
// Restoring takes three passes, so that a bad snapshot changes nothing: read and check it, reserve
// memory for it, and only then write to the state.
package snapshot

import (
	"errors"
	"fmt"
	"sync"

	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/collision/collider"
	"github.com/slate/slate/physics/internal/snapshot/record"
	"github.com/slate/slate/physics/internal/state"
)

const (
	magic   = "SLPW"
	version = 2
)

// ErrUnusable is physics.ErrSnapshot.
var ErrUnusable = errors.New("unusable snapshot")

// Codec is memory that saving, hashing and restoring use again. The zero Codec is ready.
type Codec struct {
	mu      sync.Mutex // saving only reads the state, so several goroutines may be at it
	hashed  []byte
	ignored []record.Ignored
	shapes  []*collider.Shape // of each part of the snapshot being restored
}

// Save appends a snapshot to dst.
func (c *Codec) Save(dst []byte, d *state.Data, withShapes bool) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := encoder{Data: d, codec: c, out: wire.Writer{Buf: dst}}
	start := e.out.Begin(magic, version)
	e.out.U32(d.Tag)
	e.putShapes(withShapes)
	e.putState()
	e.out.Seal(start)
	return e.out.Buf
}

// Hash returns a hash of what Save would write, without the tag and the shapes.
func (c *Codec) Hash(d *state.Data) uint64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := encoder{Data: d, codec: c, out: wire.Writer{Buf: c.hashed[:0]}, hashing: true}
	e.putState()
	c.hashed = e.out.Buf
	return wire.Hash(e.hash, e.out.Buf)
}

// Restore makes d what a snapshot describes, or leaves it as it was and says why.
func (c *Codec) Restore(snapshot []byte, d *state.Data) error {
	defer func() { clear(c.shapes) }()
	var m image
	if err := c.read(snapshot, &d.Shapes, &m); err != nil {
		return fmt.Errorf("physics: %w: %v", ErrUnusable, err)
	}
	if err := m.reserve(d); err != nil {
		return err
	}

	// What the state and the snapshot share is left in place, which after a short rewind is
	// nearly all of the trees, tables and lists.
	d.Tag, d.Settings, d.Pace = m.tag, m.settings, m.pace
	unlinkAll(d)
	m.restoreParts(d)
	m.restoreBodies(d)
	m.restorePairs(d)
	m.restoreLinks(d)
	m.restoreEvents(d)
	d.Plan.Valid = false
	return nil
}
