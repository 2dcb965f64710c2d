// Package snapshot writes, hashes, compares and restores a world's state. docs/determinism.md describes the
// format, and package record its fixed-size parts.
//
// A state is a head, which is small, and sections of numbered items. A section says how to write, check and
// restore one kind of item, and all else is built on that: a snapshot has every item, a checkpoint all but the
// scenery, a frame of the history those that changed, and the hash is a sum over the items. So state that is added to
// an item or to the head is in all of them, provided that it is touched in the state.Journal before it changes.
//
// Restoring takes three passes, so that a bad snapshot changes nothing: read and check it, reserve
// memory for it, and only then write to the state.
package snapshot

import (
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"sync"

	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/ids"
	"github.com/slate/slate/physics/internal/state"
)

const (
	worldMagic, version                = "SLPW", 2
	checkpointMagic, checkpointVersion = "SLPC", 1
)

// ErrUnusable is physics.ErrSnapshot.
var ErrUnusable = errors.New("unusable snapshot")

func unusable(cause error) error { return fmt.Errorf("physics: %w: %v", ErrUnusable, cause) }

// Codec is what saving, hashing and restoring keep for one world. The zero Codec is ready.
type Codec struct {
	mu    sync.Mutex // saving and hashing only read the state, so several goroutines may be at them
	out   wire.Writer
	item  wire.Writer // for one item at a time
	image image
	sums  sums

	history history

	// The fingerprints of the last checkpoints. Checking is half the cost of a rewind, and these need none.
	written     [128]uint64
	derivations [128]uint64 // the journal's count at each
	next        int
}

// Save appends a snapshot to dst.
func (c *Codec) Save(dst []byte, d *state.Data, withShapes bool) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.out.Buf = dst
	start := c.out.Begin(worldMagic, version)
	c.out.U32(d.Tag)
	putShapes(&c.out, &d.Shapes, withShapes)
	return c.finish(start, d, d.Live)
}

// Checkpoint appends to dst a snapshot that has a hash in place of the scenery.
func (c *Codec) Checkpoint(dst []byte, d *state.Data) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.out.Buf = dst
	start := c.out.Begin(checkpointMagic, checkpointVersion)
	c.out.U64(c.hashScenery(d))
	dst = c.finish(start, d, d.Movable)
	c.written[c.next], c.derivations[c.next] = fingerprint(dst[start:]), d.Journal.Derivations
	c.next = (c.next + 1) % len(c.written)
	return dst
}

// seed is secret, so that nobody can forge a checkpoint that passes for one of the world's own.
var seed = maphash.MakeSeed()

// fingerprint is a keyed hash. maphash takes long blocks three times as fast as it takes a slice, but allocates
// for them in a build without assembly.
func fingerprint(data []byte) (hash uint64) {
	if !lanes.Asm {
		return maphash.Bytes(seed, data)
	}
	type block = [2048]byte
	for ; len(data) >= len(block{}); data = data[len(block{}):] {
		hash = maphash.Comparable(seed, [2]uint64{hash, maphash.Comparable(seed, block(data))})
	}
	return maphash.Comparable(seed, [2]uint64{hash, maphash.Bytes(seed, data)})
}

// finish writes the head and some of each section's items, and hands the bytes over.
func (c *Codec) finish(start int, d *state.Data, numbers func(state.Section) *ids.Set) (data []byte) {
	putHead(&c.out, d)
	for s := range state.Sections {
		set := numbers(s)
		c.out.U32(uint32(set.Count()))
		for id := range set.All {
			putItem(&c.out, d, s, id)
		}
	}
	c.out.Seal(start)
	data, c.out.Buf = c.out.Buf, nil
	return data
}

// Restore makes d what a snapshot describes, or leaves it as it was and says why.
func (c *Codec) Restore(snapshot []byte, d *state.Data) error {
	m := &c.image
	defer m.reset()
	m.world = d
	if err := m.readSnapshot(snapshot); err != nil {
		return unusable(err)
	}
	if err := m.admit(); err != nil {
		return err
	}
	c.forgetFrames(d)
	d.Tag = m.tag
	m.apply()
	if m.hasShapes {
		d.Shapes.Adopt(m.retained)
	}
	return nil
}

// Rewind is Restore for a checkpoint.
func (c *Codec) Rewind(checkpoint []byte, d *state.Data) error {
	m := &c.image
	defer m.reset()
	m.world = d
	var err error
	admit := m.admit
	if at := slices.Index(c.written[:], fingerprint(checkpoint)); at >= 0 {
		m.derived = c.derivations[at] == d.Journal.Derivations
		admit, err = m.admitOwn, m.readCheckpointPayload(wire.Payload(checkpoint))
	} else {
		err = m.readCheckpoint(checkpoint)
	}
	if err != nil {
		return unusable(err)
	}
	if m.scenery != c.hashScenery(d) {
		return unusable(errors.New("the world's static bodies are not those of the checkpoint: use RewindTo or Restore across a change of scenery"))
	}
	if err := admit(); err != nil {
		return err
	}
	m.apply()
	return nil
}
