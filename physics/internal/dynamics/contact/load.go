package contact

import "github.com/slate/slate/internal/lanes"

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

// SteadyLoad returns the greatest force over effective mass among lane i's points. It counts only what
// they bore at the end of both this step and the last, which leaves out blows.
func (k *Block) SteadyLoad(i int, last *Forces, invH float32) (load float32) {
	for p := range 4 {
		if k.mass[p][i] > 0 {
			load = lanes.Max(lanes.Min(k.impulse[p][i]*invH, last.Normal[p])/k.mass[p][i], load)
		}
	}
	return load
}
