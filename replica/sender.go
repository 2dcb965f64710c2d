package replica

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"

	"github.com/slate/slate/physics"
)

// Sender is the server's end of the stream to one client.
type Sender struct {
	config Config
	seed   uint32
	sent   ring

	tracks []track
	byID   map[uint64]int // places in tracks
	first  int            // the place from which the next packet is filled
	states []physics.BodyState
}

// track is what a Sender knows of one body.
type track struct {
	entry
	changed uint64 // the tick since which it has had that state
	listed  bool   // in the present call of Encode

	// Whether a packet with the body has been acknowledged; the tick of the newest, and the body's place in it.
	acked      bool
	ackedTick  uint64
	ackedPlace int
}

// isKnown reports whether the client has acknowledged the body's present state.
func (t *track) isKnown() bool { return t.acked && t.ackedTick >= t.changed }

// NewSender returns a Sender for a new Receiver.
func NewSender(config Config) (*Sender, error) {
	config, err := config.withDefaults()
	if err != nil {
		return nil, err
	}
	return &Sender{config: config, seed: config.seed(), byID: map[uint64]int{}}, nil
}

// Encode appends to dst the packet for a tick, which must be later than the last. The bodies are all that this client should
// know of now. The client is told that any other, which an earlier call had, is gone.
func (s *Sender) Encode(dst []byte, tick uint64, w *physics.World, bodies []physics.Body) (_ []byte, err error) {
	if s == nil || s.byID == nil {
		return dst, errNotMade
	}
	if !s.sent.isAfter(tick) {
		return dst, fmt.Errorf("replica: tick %d is not after that of the last packet: %w", tick, physics.ErrInvalid)
	}
	if s.states, err = w.States(bodies, s.states[:0]); err != nil {
		return dst, err
	}
	s.update(tick, bodies)
	out := bitWriter{buf: binary.AppendUvarint(dst, tick)}
	complete := s.writeEntries(&out, tick, len(dst))
	out.bit(false)
	out.bit(complete)
	s.sent.push(tick)
	return binary.LittleEndian.AppendUint32(out.buf, crc32.Update(s.seed, castagnoli, out.buf[len(dst):])), nil
}

// update brings the tracks up to date, and drops those that the client knows to be gone.
func (s *Sender) update(tick uint64, bodies []physics.Body) {
	set := func(t *track, now state) {
		if now != t.state {
			t.state, t.changed = now, tick
		}
	}
	for i, b := range bodies {
		at, ok := s.byID[b.ID()]
		if !ok {
			at, s.byID[b.ID()] = len(s.tracks), len(s.tracks)
			s.tracks = append(s.tracks, track{entry: entry{id: b.ID()}, changed: tick})
		}
		s.tracks[at].listed = true
		set(&s.tracks[at], s.config.quantise(&s.states[i]))
	}
	for at := len(s.tracks) - 1; at >= 0; at-- {
		t := &s.tracks[at]
		if !t.listed {
			set(t, state{flags: gone})
		}
		if t.listed = false; t.state.flags == gone && t.isKnown() {
			last, id := len(s.tracks)-1, t.id
			*t, s.byID[s.tracks[last].id], s.tracks = s.tracks[last], at, s.tracks[:last]
			delete(s.byID, id)
		}
	}
}

// writeEntries appends the bodies that the client may not know to the packet that begins at start, and reports whether all fit.
func (s *Sender) writeEntries(out *bitWriter, tick uint64, start int) (complete bool) {
	var last reference
	var baselines *sent
	for i := range s.tracks {
		at := (s.first + i) % len(s.tracks)
		t := &s.tracks[at]
		if t.isKnown() {
			continue
		}
		if t.acked && (baselines == nil || baselines.tick != t.ackedTick) {
			baselines = s.sent.find(t.ackedTick)
		}
		mark, ref, base := *out, reference{}, &state{}
		if t.acked && baselines != nil {
			ref, base = reference{tick - t.ackedTick, t.ackedPlace}, &baselines.entries[t.ackedPlace].state
		}
		out.bit(true)
		ref.write(out, last, t.id)
		s.config.write(out, &t.state, base, ref.age)
		if len(out.buf)-start+1+checksumSize > s.config.MaxBytes {
			out.rewind(mark)
			s.first = at
			return false
		}
		s.sent.next, last = append(s.sent.next, t.entry), ref
	}
	return true
}

// Ack notes that the client has decoded the packet of a tick. Acknowledgements may be lost, repeated or reordered.
// One for a tick that is not among the last 64 packets' is ignored.
func (s *Sender) Ack(tick uint64) {
	if s == nil || s.sent.find(tick) == nil {
		return
	}
	for place, e := range s.sent.find(tick).entries {
		if at, ok := s.byID[e.id]; ok {
			if t := &s.tracks[at]; !t.acked || tick > t.ackedTick {
				t.acked, t.ackedTick, t.ackedPlace = true, tick, place
			}
		}
	}
}
