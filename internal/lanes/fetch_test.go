package lanes_test

import (
	"slices"
	"testing"

	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/internal/lanes/lanestest"
)

func TestFetchTouchesNothing(t *testing.T) {
	want := []lanes.Float{{1}, {2}, {3}}
	table := lanestest.Clone(t, want)
	lanes.Fetch(table, lanestest.Clone(t, []int32{2, 0, 3, -1, 1 << 30}))
	lanes.Fetch(table, nil)
	if !slices.Equal(table, want) {
		t.Errorf("the table is now %v", table)
	}
}
