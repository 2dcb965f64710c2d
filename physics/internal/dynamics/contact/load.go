package contact

import (
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/tolerance"
)

// NextLoaded finds the first block with a point whose impulse would change its speed by more than
// least, and returns its index and those lanes. If there is none it returns no lanes.
func NextLoaded(blocks []Block, least float32) (index int, loaded uint8) {
	if lanes.Asm {
		for index < len(blocks) && loaded == 0 {
			var skipped int
			skipped, loaded = nextLoadedAsm(&blocks[index], min(chunk, len(blocks)-index), &least)
			index += skipped
		}
		return index, loaded
	}
	for j := range blocks {
		k := &blocks[j]
		for p := range 4 {
			for i := range lanes.Width {
				if least*k.mass[p][i] < k.impulse[p][i] {
					loaded |= 1 << i
				}
			}
		}
		if loaded != 0 {
			return j, loaded
		}
	}
	return len(blocks), 0
}

// Load is what a manifold bears, as the greatest force over effective mass among its points.
type Load struct {
	Steady float32 // of those that bore about the same at the end of the last step, which leaves out blows
	Now    float32
	Depth  float32 // of the deepest
}

// Load returns lane i's, given the last step's forces.
func (k *Block) Load(i int, last *Forces, invH float32) (l Load) {
	for p := range 4 {
		if force := float32(k.impulse[p][i] * invH); k.mass[p][i] > 0 {
			l.Now, l.Depth = lanes.Max(force/k.mass[p][i], l.Now), lanes.Max(-k.sep[p][i], l.Depth)
			if lanes.Abs(force-last.Normal[p]) < force*tolerance.SteadyShare {
				l.Steady = lanes.Max(force/k.mass[p][i], l.Steady)
			}
		}
	}
	return l
}
