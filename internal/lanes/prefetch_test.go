package lanes_test

import (
	"slices"
	"testing"

	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/internal/lanes/lanestest"
)

func TestPrefetchTouchesOnlyItsIndices(t *testing.T) {
	lanestest.EachPath(t, func(t *testing.T) {
		table, indices := lanestest.Clone(t, []int64{1, 2, 3}), lanestest.Clone(t, []int32{2, 3, 1 << 30, -1})
		lanes.Prefetch(table, 4, indices)
		lanes.Prefetch(table, 0, nil)
		if !slices.Equal(table, []int64{1, 2, 3}) {
			t.Errorf("the table became %v", table)
		}
	})
}
