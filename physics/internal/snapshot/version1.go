package snapshot

import (
	"errors"

	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/collider"
	"github.com/slate/slate/physics/internal/snapshot/record"
	"github.com/slate/slate/physics/internal/state"
)

// Version 1 had, after the tag: the shapes, each as its constructor's arguments; the settings, without the solver's;
// a Body for each number; a Part for each; a pair's Flags for each; a Pair for each live one; their Caches; their
// Manifolds; the ignored pairs; the events; and for each joint's number its generation, whether it is live, and if so the rest.
// Each list is after its count, and the records of free numbers are zero but for a generation.

// readVersion1 turns those lists into items.
func (m *image) readVersion1(r wire.Reader) error {
	for n := r.Count(8); n > 0 && r.Err == nil; n-- {
		if s := collider.Read(&r, nil); s != nil {
			m.include(s)
		}
	}
	m.head.readSettings(&r)
	for i, data := range grown[record.Body](&r, record.BodyWordsV1) {
		body := wire.View[record.Body](data)
		if m.noteGeneration(state.BodySection, body.Generation); body.Flags.Has(record.Live) {
			m.addItem(state.BodySection, i, data)
		}
	}
	m.readParts1(&r)
	m.readPairs1(&r)
	for i, data := range grown[record.Ignored](&r, 2) {
		m.addItem(state.IgnoredSection, i, data)
	}
	m.head.events = wire.Records[record.Event](&r)
	m.readJoints1(&r)
	for s := range state.Sections {
		if s != state.PairSection && m.room(s) > check.MaxCount+1 || m.room(s) > check.MaxPairs+1 {
			return errors.New("it holds more than a world can")
		}
	}
	return r.End()
}

// grown reads a list of records that had only so many words, and fills the rest of each with zeros.
func grown[T any](r *wire.Reader, words int) [][]byte {
	list := make([][]byte, r.Count(4*words))
	for i := range list {
		list[i] = make([]byte, wire.SizeOf[T]())
		copy(list[i], r.Bytes(4*words))
	}
	return list
}

func appendRecord[T any](dst []byte, value *T) []byte {
	w := wire.Writer{Buf: dst}
	wire.Put(&w, func(r *T) { *r = *value })
	return w.Buf
}

func (m *image) addItem(s state.Section, place int, data []byte) {
	m.items[s] = append(m.items[s], item{int32(place + 1), data})
}

// noteGeneration keeps the section's generation as high as that of every number, each of which had its own.
func (m *image) noteGeneration(s state.Section, generation uint32) {
	m.head.generations[s] = max(m.head.generations[s], generation)
}

func (m *image) readParts1(r *wire.Reader) {
	counts := map[int32]int32{} // by body
	for i, data := range grown[record.Part](r, record.PartWordsV1) {
		part, id := wire.View[record.Part](data), int32(i+1)
		if part.Body == 0 {
			continue
		}
		if part.Flags.Has(record.MovedV1) {
			m.head.moved = append(m.head.moved, record.Members{Word: id / 64, Bits: record.Widen(1 << (id % 64))})
		}
		part.Flags, part.Index = part.Flags&^record.MovedV1, counts[part.Body]
		counts[part.Body]++
		m.addItem(state.PartSection, i, appendRecord(nil, part))
	}
}

func (m *image) readPairs1(r *wire.Reader) {
	words, pairs, caches := wire.Records[record.Flags](r), grown[record.Pair](r, record.PairWordsV1), wire.Records[record.Cache](r)
	manifolds := grown[record.Manifold](r, record.ManifoldWordsV1)
	disagree := errors.New("the counts of pairs and manifolds disagree")
	isSensor := func(id int32) bool {
		parts := m.items[state.PartSection]
		at, ok := find(parts, id)
		return ok && wire.View[record.Part](parts[at].data).Flags.Has(record.Sensor)
	}
	for i, word := range words {
		if word == 0 {
			continue
		}
		if len(pairs) == 0 || len(caches) == 0 {
			r.Fail(disagree)
			return
		}
		pair, count := wire.View[record.Pair](pairs[0]), int(word>>record.CountShift)
		pair.Flags, pair.Cache, pairs, caches = word, caches[0], pairs[1:], caches[1:]
		if isSensor(pair.PartA) || isSensor(pair.PartB) {
			count = 0
		}
		if count > len(manifolds) {
			r.Fail(disagree)
			return
		}
		data := appendRecord(nil, pair)
		for _, old := range manifolds[:count] {
			manifold := wire.View[record.Manifold](old)
			manifold.AnchorB = manifold.Anchor.Sub(pair.Offset)
			data = appendRecord(data, manifold)
		}
		manifolds = manifolds[count:]
		m.addItem(state.PairSection, i, data)
	}
	if len(pairs)+len(caches)+len(manifolds) > 0 {
		r.Fail(disagree)
	}
}

func (m *image) readJoints1(r *wire.Reader) {
	for i := range r.Count(8) {
		generation := r.U32()
		if m.noteGeneration(state.JointSection, generation); !r.Bool() {
			continue
		}
		joint := record.Joint{Generation: generation, A: r.I32(), B: r.I32(), Flags: record.Collide.If(r.Bool()), UserData: record.Widen(r.U64())}
		rest := r.Buf
		m.joint.Decode(r, &m.general)
		m.addItem(state.JointSection, i, append(appendRecord(nil, &joint), rest[:len(rest)-len(r.Buf)]...))
	}
}
