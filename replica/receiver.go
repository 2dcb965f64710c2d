package replica

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/slate/slate/physics"
)

// Update is the state of a body, as a packet gave it.
type Update struct {
	_ struct{}

	ID    uint64
	State physics.BodyState // without Kind and UserData, which are not sent
	// Gone is true, and State is zero, if the server no longer sends the body. It is reported once.
	Gone bool
}

// Receiver is a client's end of the stream.
type Receiver struct {
	config   Config
	seed     uint32
	received ring
	complete bool // the newest packet had room for all that had changed

	known []known
	byID  map[uint64]int // places in known

	bodies []physics.Body // room for Apply
	states []physics.BodyState
}

// known is the newest state of a body, and the tick of its packet.
type known struct {
	entry
	tick uint64
}

// NewReceiver returns a Receiver for a new Sender.
func NewReceiver(config Config) (*Receiver, error) {
	config, err := config.withDefaults()
	if err != nil {
		return nil, err
	}
	return &Receiver{config: config, seed: config.seed(), byID: map[uint64]int{}}, nil
}

// Decode appends a packet's updates to dst, and returns its tick, which the caller passes to the Sender's Ack.
//
// A packet that it cannot use is an ErrStale or an ErrPacket, and changes nothing. The checksum guards against
// accidents, not forgery: authenticating the server is the transport's job.
func (r *Receiver) Decode(packet []byte, dst []Update) (_ []Update, tick uint64, err error) {
	if r == nil || r.byID == nil {
		return dst, 0, errNotMade
	}
	end := len(packet) - checksumSize
	if end < 0 || crc32.Update(r.seed, castagnoli, packet[:end]) != binary.LittleEndian.Uint32(packet[end:]) {
		return dst, 0, fmt.Errorf("replica: %w: it is damaged, or from a Sender with another Config", ErrPacket)
	}
	tick, n := binary.Uvarint(packet[:end])
	if n <= 0 {
		return dst, 0, fmt.Errorf("replica: %w: it has no tick", ErrPacket)
	}
	if !r.received.isAfter(tick) {
		return dst, 0, errStale
	}
	complete, err := r.readEntries(&bitReader{buf: packet[n:end]}, tick)
	if err != nil {
		return dst, 0, fmt.Errorf("replica: %w: %v", ErrPacket, err)
	}
	for _, e := range r.received.next {
		dst = r.store(known{e, tick}, dst)
	}
	r.received.push(tick)
	r.complete = complete
	return dst, tick, nil
}

var errStale = fmt.Errorf("replica: %w", ErrStale)

// readEntries fills the ring's next.
func (r *Receiver) readEntries(in *bitReader, tick uint64) (complete bool, err error) {
	r.received.next = r.received.next[:0]
	var ref reference
	var baselines *sent
	for in.bit() {
		var base entry
		if ref, base.id = readReference(in, ref); ref.age > 0 {
			if baselines == nil || baselines.tick != tick-ref.age {
				baselines = r.received.find(tick - ref.age)
			}
			if baselines == nil || uint(ref.place) >= uint(len(baselines.entries)) {
				return false, fmt.Errorf("it refers to a body in the packet of tick %d, which was not received", tick-ref.age)
			}
			base = baselines.entries[ref.place]
		}
		s, ok := r.config.read(in, &base.state, ref.age)
		if !ok {
			return false, fmt.Errorf("the state of body %d is out of range", base.id)
		}
		r.received.next = append(r.received.next, entry{base.id, s})
	}
	if complete = in.bit(); !in.isAtEnd() {
		return false, errors.New("it is truncated or padded")
	}
	return complete, nil
}

// store notes an entry, and appends its update to dst unless that is of a body that is gone already.
func (r *Receiver) store(k known, dst []Update) []Update {
	at, ok := r.byID[k.id]
	switch isGone := k.state.flags == gone; {
	case isGone && ok:
		last := len(r.known) - 1
		r.known[at], r.byID[r.known[last].id], r.known = r.known[last], at, r.known[:last]
		delete(r.byID, k.id)
		return append(dst, Update{ID: k.id, Gone: true})
	case isGone:
		return dst
	case ok:
		r.known[at] = k
	default:
		r.byID[k.id], r.known = len(r.known), append(r.known, k)
	}
	return append(dst, Update{ID: k.id, State: r.config.expand(&k.state)})
}

// State returns the newest state of the body with an ID, if it has been sent and is not gone.
func (r *Receiver) State(id uint64) (physics.BodyState, bool) {
	if r != nil {
		if at, ok := r.byID[id]; ok {
			return r.config.expand(&r.known[at].state), true
		}
	}
	return physics.BodyState{}, false
}

// Apply gives a world's bodies the states that the server's had at the newest packet's tick, by SetStates. That includes
// the bodies that did not change on the server, since a client may have moved them wrongly. It passes over those that the
// world lacks, and those that were awake and may have found no room in the packet.
func (r *Receiver) Apply(w *physics.World) error {
	if r == nil || r.byID == nil {
		return errNotMade
	}
	r.bodies, r.states = r.bodies[:0], r.states[:0]
	for i := range r.known {
		k := &r.known[i]
		if !r.complete && k.state.flags&asleep == 0 && !r.received.isAfter(k.tick+1) {
			continue
		}
		if b, err := w.BodyByID(k.id); err == nil {
			r.bodies, r.states = append(r.bodies, b), append(r.states, r.config.expand(&k.state))
		} else if !errors.Is(err, physics.ErrHandle) {
			return err
		}
	}
	return w.SetStates(r.bodies, r.states)
}
