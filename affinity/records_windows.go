package affinity

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// groupSize is the most CPUs in a processor group. A CPU's ID is its group
// times this, plus its bit.
const groupSize = 64

// The kinds of SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX record, and the offsets
// of their fields.
const (
	relationCore    = 0
	relationNode    = 1
	relationCache   = 2
	relationPackage = 3

	recordSize       = 4
	recordEfficiency = 9
	recordNode       = 8
	recordGroups     = 30 // a count, and then the masks
	cacheLevel       = 8
	cacheBytes       = 12
	cacheType        = 16
	cacheGroups      = 38

	instructionCache = 1
)

// parseRecords reads the answer of GetLogicalProcessorInformationEx, whose
// masks have word bytes.
func parseRecords(data []byte, word int) (t Topology) {
	le := binary.LittleEndian
	var records [][]byte
	for len(data) > recordGroups {
		size := int(le.Uint32(data[recordSize:]))
		if size <= recordGroups || size > len(data) {
			break
		}
		records, data = append(records, data[:size]), data[size:]
	}
	class, fastest := map[int]byte{}, byte(0)
	for _, r := range records {
		if le.Uint32(r) == relationCore {
			ids := maskIDs(r[recordGroups:], word)
			for _, id := range ids {
				t.CPUs = append(t.CPUs, CPU{ID: id, Core: ids[0]})
				class[id], fastest = r[recordEfficiency], max(fastest, r[recordEfficiency])
			}
		}
	}
	slices.SortFunc(t.CPUs, func(a, b CPU) int { return a.ID - b.ID })
	for i := range t.CPUs {
		t.CPUs[i].Efficient = class[t.CPUs[i].ID] < fastest
	}
	packages := 0
	for _, r := range records {
		switch le.Uint32(r) {
		case relationNode:
			t.each(maskIDs(r[recordGroups:], word), func(c *CPU) { c.Node = int(le.Uint32(r[recordNode:])) })
		case relationPackage:
			t.each(maskIDs(r[recordGroups:], word), func(c *CPU) { c.Package = packages })
			packages++
		case relationCache:
			if len(r) > cacheGroups && le.Uint32(r[cacheType:]) != instructionCache {
				t.Caches = append(t.Caches, Cache{Level: int(r[cacheLevel]), Bytes: int(le.Uint32(r[cacheBytes:])), CPUs: maskIDs(r[cacheGroups:], word)})
			}
		}
	}
	sortCaches(t.Caches)
	return t
}

// maskIDs reads a count, which old systems leave at zero for one, and that
// many GROUP_AFFINITY values.
func maskIDs(data []byte, word int) (ids []int) {
	le := binary.LittleEndian
	count := max(le.Uint16(data), 1)
	for data = data[2:]; count > 0 && len(data) >= word+8; count, data = count-1, data[word+8:] {
		var set [8]byte
		copy(set[:], data[:word])
		ids = groupIDs(ids, int(le.Uint16(data[word:])), le.Uint64(set[:]))
	}
	return ids
}

func groupIDs(ids []int, group int, set uint64) []int {
	for ; set != 0; set &= set - 1 {
		ids = append(ids, group*groupSize+bits.TrailingZeros64(set))
	}
	return ids
}
