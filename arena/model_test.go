package arena

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

// The models keep a heap copy of every live block. Blocks that overlap, move
// or are given back early then differ from their copies.
type shadow struct {
	block, copy []byte
	below       int // bytes in use before it was allocated
}

func scribble(r *rand.Rand, block []byte, below int) shadow {
	copy(block, bytes.Repeat([]byte{byte(1 + r.IntN(254))}, len(block)))
	return shadow{block, bytes.Clone(block), below}
}

func isZero(b []byte) bool { return bytes.Count(b, []byte{0}) == len(b) }

func seeds(t *testing.T, run func(t *testing.T, r *rand.Rand)) {
	n := 24
	if testing.Short() {
		n = 2
	}
	for seed := range n {
		if run(t, rand.New(rand.NewPCG(uint64(seed), 0))); t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

func TestArenaAgainstModel(t *testing.T) {
	seeds(t, func(t *testing.T, r *rand.Rand) {
		source := &ledger{}
		a := open(t, []Config{{}, {Size: 3000}, {Size: 50000, Source: source}, {Buffer: make([]byte, 999)[5:], Source: source}}[r.IntN(4)])
		type level struct {
			mark         Mark
			blocks, used int
		}
		var stack []shadow
		var marks []level
		peak := 0
		for range 1000 {
			used, size := a.Used(), 1+r.IntN(1<<r.IntN(16))
			switch op := r.IntN(100); {
			case op < 20:
				stack = append(stack, scribble(r, a.Alloc(size), used))
			case op < 35:
				stack = append(stack, scribble(r, a.AllocAligned(size, 1<<r.IntN(11)), used))
			case op < 55:
				block := New[[64]byte](a)[:]
				if op < 45 {
					stack = append(stack, scribble(r, block, used))
					used, block = a.Used(), bytesOf(Make[[32]byte](a, 1+size/32))
				}
				if !isZero(block) {
					t.Error("a block is not zeroed")
				}
				stack = append(stack, scribble(r, block, used))
			case op < 75 && len(stack) > 0:
				top := stack[len(stack)-1]
				if !Free(a, top.block) || a.Used() != top.below {
					t.Errorf("freeing the newest leaves %d bytes, not %d", a.Used(), top.below)
				}
				stack = stack[:len(stack)-1]
				marks = slices.DeleteFunc(marks, func(l level) bool { return l.blocks > len(stack) })
			case op < 80 && len(stack) > 1:
				hole := &stack[r.IntN(len(stack)-1)]
				if Free(a, hole.block) || a.Used() != used {
					t.Error("an older block was given back")
				}
				hole.copy = bytes.Clone(hole.block)
			case op < 90:
				marks = append(marks, level{a.Mark(), len(stack), used})
			case op < 98 && len(marks) > 0:
				marks = marks[:1+r.IntN(len(marks))]
				l := marks[len(marks)-1]
				if a.Rewind(l.mark); a.Used() != l.used {
					t.Errorf("a rewind leaves %d bytes, not %d", a.Used(), l.used)
				}
				stack = stack[:l.blocks]
			case op >= 98:
				a.Reset()
				if stack, marks = nil, nil; a.Used() != 0 || len(source.lent) != 0 {
					t.Errorf("a reset leaves %d bytes and %d chunks", a.Used(), len(source.lent))
				}
			}
			if peak = max(peak, a.Used()); a.Stats().Peak != peak {
				t.Errorf("the peak is %d, not %d", a.Stats().Peak, peak)
			}
			if slices.ContainsFunc(stack, func(s shadow) bool { return !bytes.Equal(s.block, s.copy) }) {
				t.Error("a live block has changed")
			}
			if t.Failed() {
				return
			}
		}
	})
}

func TestPoolAgainstModel(t *testing.T) {
	seeds(t, func(t *testing.T, r *rand.Rand) {
		type object struct {
			at    *[3]uint64
			value [3]uint64
		}
		p := newPool[[3]uint64](t, newStore(t, StoreConfig{}))
		live := map[Handle]object{}
		var issued []Handle
		most := 0
		for range 3000 {
			if len(issued) == 0 || r.IntN(3) == 0 {
				h, at, err := p.Get()
				if err != nil || *at != [3]uint64{} || slices.Contains(issued, h) {
					t.Fatalf("Get gives %v, %v, %v", h, at, err)
				}
				*at = [3]uint64{r.Uint64(), r.Uint64(), r.Uint64()}
				live[h], issued = object{at, *at}, append(issued, h)
				most = max(most, len(live))
				continue
			}
			h := issued[r.IntN(len(issued))]
			want, ok := live[h]
			if at := p.At(h); at != want.at || ok && *at != want.value || (p.Put(h) == nil) != ok {
				t.Fatalf("%v is at %v, want %v", h, at, want)
			}
			delete(live, h)
		}
		if p.Len() != len(live) || int(p.made) != most {
			t.Errorf("%d objects in %d slots, want %d in %d", p.Len(), p.made, len(live), most)
		}
		for h, at := range p.All {
			if *at != live[h].value {
				t.Errorf("All yields %v for %v", *at, h)
			}
			delete(live, h)
		}
		if len(live) > 0 {
			t.Errorf("All leaves out %d", len(live))
		}
	})
}

func TestStoreAgainstModel(t *testing.T) {
	seeds(t, func(t *testing.T, r *rand.Rand) {
		s := newStore(t, []StoreConfig{{}, {Source: &ledger{}}}[r.IntN(2)])
		var arrays [20]shadow
		for range 300 {
			old := &arrays[r.IntN(len(arrays))]
			if r.IntN(3) == 0 {
				Release(s, old.block)
				*old = shadow{}
			} else {
				size := r.IntN(1 << r.IntN(17))
				b := grow(t, s, "", old.block, size)
				if cap(b) < size || len(b) != len(old.copy) || !bytes.Equal(b, old.copy) || !isZero(b[len(b):cap(b)]) || address(b)%line != 0 {
					t.Fatalf("growing %d to %d gives %d of %d at %#x", len(old.copy), size, len(b), cap(b), address(b))
				}
				*old = scribble(r, b[:cap(b)], 0)
			}
			total := 0
			for _, a := range arrays {
				if total += len(a.copy); !bytes.Equal(a.block, a.copy) {
					t.Fatal("a live block has changed")
				}
			}
			if s.Bytes() != total || s.Held() < total {
				t.Fatalf("%d bytes in %d, want %d", s.Bytes(), s.Held(), total)
			}
		}
	})
}
