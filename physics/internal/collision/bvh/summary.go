package bvh

// Summary is what the collision filters of some parts have in common. Its masks have a bit for each of 64 layers,
// in halves so that it needs no padding. The zero Summary says nothing.
type Summary struct {
	absent  [2]uint32 // the layers that none of the parts is on
	ignored [2]uint32 // those that all of them ignore
	group   uint32    // that all are in
}

// SummaryOf returns the summary of one filter.
func SummaryOf(layer uint8, ignore uint64, group uint32) Summary {
	absent := ^(uint64(1) << layer)
	return Summary{[2]uint32{uint32(absent), uint32(absent >> 32)}, [2]uint32{uint32(ignore), uint32(ignore >> 32)}, group}
}

// Merge makes s hold for the parts of another too.
func (s *Summary) Merge(t *Summary) {
	for i := range s.absent {
		s.absent[i] &= t.absent[i]
		s.ignored[i] &= t.ignored[i]
	}
	if s.group != t.group {
		s.group = 0
	}
}

// Excludes reports whether no part of s may collide with any of t.
func (s *Summary) Excludes(t *Summary) bool {
	return s.group != 0 && s.group == t.group || s.ignores(t) || t.ignores(s)
}

func (s *Summary) ignores(t *Summary) bool {
	return (s.ignored[0]|t.absent[0])&(s.ignored[1]|t.absent[1]) == 1<<32-1
}
