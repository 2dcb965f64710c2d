package plan

import (
	"fmt"

	"github.com/slate/slate/arena"
)

// check panics unless each constraint with a dynamic side is planned once, each lane names a motion
// of its group, and no colour holds a motion twice.
func (p *Plan) check() {
	scratch := p.builder.scratch
	defer scratch.Rewind(scratch.Mark())
	planned := 0
	for i := range p.Groups[:p.DynamicGroups] {
		g := &p.Groups[i]
		// For each motion, one more than the first block of the last set that used it.
		usedBy := arena.Make[int32](scratch, int(g.Motions))
		for _, c := range p.Colours[g.Colours.Lo:g.Colours.Hi] {
			for j := c.Blocks.Lo; j < c.Blocks.Hi; j++ {
				set, k := c.Blocks.Lo+1, &p.Blocks[j]
				if c.Overflow {
					set = j + 1
				}
				for lane := range k.Count {
					for _, row := range [...]int32{k.RowA[lane], k.RowB[lane]} {
						if row < 0 || row >= g.Motions || usedBy[row] == set {
							panic(fmt.Sprintf("plan: block %d names motion %d, which is not its group's or is in its colour twice", j, row))
						}
						usedBy[row] = set
					}
					planned++
				}
			}
		}
	}
	if want := len(p.builder.order); planned != want {
		panic(fmt.Sprintf("plan: %d of %d constraints are planned", planned, want))
	}
}
