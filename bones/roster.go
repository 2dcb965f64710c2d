package bones

import "github.com/slate/slate/bones/internal/plan"

// A batch is what one worker takes through a whole frame. These sizes fill the lanes well and keep its records in the
// second-level cache.
const (
	batchCharacters = 32
	batchNodes      = 4096
)

// A pace says when characters are stepped. For interval n there are n paces, from n − 1 on, which take turns.
const (
	pacePerFrame = 7
	paces        = 8
)

// roster seats the characters that are being stepped. The others are in no batch, and a step never visits them.
// No result depends on where a character sits.
type roster struct {
	batches []batch
	byPace  [paces][]int32
	spare   []int32
	review  []int32 // characters whose pace may have changed
}

type batch struct {
	members []int32
	nodes   int
	pace    uint8
	planned bool // plan is for these members, with every chain doing what it usually does
	plan    plan.Plan
}

func (b *batch) fits(nodes int) bool {
	return len(b.members) == 0 || len(b.members) < batchCharacters && b.nodes+nodes <= batchNodes
}

// queue has the character's pace reviewed in the next step.
func (s *System) queue(slot int32) {
	if c := &s.characters[slot]; !c.queued {
		c.queued, s.review = true, append(s.review, slot)
	}
}

// replan must follow any change to what a plan says of the character.
func (s *System) replan(c *character) {
	if c.batch != none {
		s.batches[c.batch].planned = false
	}
}

// reviewPaces moves each queued character to the pace that it should now have.
//
// One that returns rides through a frame first. Its last placement may be long out of date, so only the frame after
// that tells its velocity.
func (s *System) reviewPaces() {
	waiting := s.review[:0]
	for _, slot := range s.review {
		c := &s.characters[slot]
		c.queued, c.returning = false, false
		switch {
		case c.rig == none:
		case c.hidden || c.outside || c.band == 0:
			c.asleep = true
			s.unseat(c)
		case c.asleep:
			c.asleep, c.returning, c.seed, c.queued = false, true, true, true
			waiting = append(waiting, slot)
			s.unseat(c)
		default:
			s.setPace(slot)
		}
	}
	s.review = waiting
}

func (s *System) setPace(slot int32) {
	c := &s.characters[slot]
	interval := max(c.wanted, c.band)
	pace := interval - 1 + uint8(slot)%interval
	if s.config.PerFrame || s.rigOf(c).perFrame {
		interval, pace = 1, pacePerFrame
	}
	if interval != c.interval {
		c.interval, c.seed, c.retune = interval, true, c.bones != none
	}
	if c.batch != none && s.batches[c.batch].pace == pace {
		return
	}
	s.unseat(c)
	list := s.byPace[pace]
	if len(list) == 0 || !s.batches[list[len(list)-1]].fits(len(s.rigOf(c).poses)) {
		list = append(list, s.newBatch(pace))
		s.byPace[pace] = list
	}
	s.seat(slot, list[len(list)-1])
}

func (s *System) newBatch(pace uint8) int32 {
	at := int32(len(s.batches))
	if last := len(s.spare) - 1; last >= 0 {
		at, s.spare = s.spare[last], s.spare[:last]
	} else {
		s.batches = append(s.batches, batch{members: make([]int32, 0, batchCharacters)})
	}
	s.batches[at].pace = pace
	return at
}

func (s *System) seat(slot, at int32) {
	c, b := &s.characters[slot], &s.batches[at]
	c.batch, c.seat = at, int32(len(b.members))
	b.members, b.nodes, b.planned = append(b.members, slot), b.nodes+len(s.rigOf(c).poses), false
}

// stand takes a character out of its batch.
func (s *System) stand(c *character) {
	b := &s.batches[c.batch]
	last := b.members[len(b.members)-1]
	b.members[c.seat], s.characters[last].seat = last, c.seat
	b.members, b.nodes, b.planned = b.members[:len(b.members)-1], b.nodes-len(s.rigOf(c).poses), false
	c.batch = none
}

// unseat takes a character out of its batch, if it has one, and fills the gap from the last batch of the pace.
func (s *System) unseat(c *character) {
	if c.batch == none {
		return
	}
	gap := c.batch
	s.stand(c)
	list := &s.byPace[s.batches[gap].pace]
	last := (*list)[len(*list)-1]
	if from := s.batches[last].members; last != gap {
		slot := from[len(from)-1]
		if mover := &s.characters[slot]; s.batches[gap].fits(len(s.rigOf(mover).poses)) {
			s.stand(mover)
			s.seat(slot, gap)
		}
	}
	if len(s.batches[last].members) == 0 {
		*list, s.spare = (*list)[:len(*list)-1], append(s.spare, last)
	}
}

// clear empties every batch, and keeps the memory.
func (r *roster) clear() {
	r.spare, r.review = r.spare[:0], r.review[:0]
	for at := len(r.batches) - 1; at >= 0; at-- {
		b := &r.batches[at]
		b.members, b.nodes, r.spare = b.members[:0], 0, append(r.spare, int32(at))
	}
	for pace := range r.byPace {
		r.byPace[pace] = r.byPace[pace][:0]
	}
}
