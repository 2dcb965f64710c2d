package frames

import (
	"math/rand/v2"
	"sync"
	"testing"
	"unsafe"

	"modernc.org/memory"

	"github.com/slate/slate/arena"
)

// A frame makes perFrame allocations and then gives them all back.
const (
	perFrame = 256
	frames   = 1000
)

type object struct{ words [8]uint64 }

var (
	objectSink *object
	bytesSink  []byte
	floatSink  float32
)

func openArena(b *testing.B) *arena.Arena {
	a, err := arena.Open(arena.Config{Size: 1 << 20})
	check(b, err)
	b.Cleanup(func() { check(b, a.Close()) })
	return a
}

func BenchmarkZeroedObject(b *testing.B) {
	a := openArena(b)
	var peer memory.Allocator
	defer peer.Close()
	// Without a block that stays, it would map and unmap its page each frame.
	_, err := peer.UnsafeCalloc(64)
	check(b, err)
	compare(b,
		side{"Typed", func() int {
			objects := arena.Of[object](a)
			for range frames {
				for range perFrame {
					objectSink = objects.New()
				}
				a.Reset()
			}
			return frames * perFrame
		}},
		side{"arena.New", func() int {
			for range frames {
				for range perFrame {
					objectSink = arena.New[object](a)
				}
				a.Reset()
			}
			return frames * perFrame
		}},
		side{"new", func() int {
			for range frames * perFrame {
				objectSink = new(object)
			}
			return frames * perFrame
		}},
		side{"modernc", func() int {
			var blocks [perFrame]unsafe.Pointer
			for range frames {
				for i := range blocks {
					blocks[i], _ = peer.UnsafeCalloc(64)
				}
				for _, block := range &blocks {
					_ = peer.UnsafeFree(block)
				}
			}
			return frames * perFrame
		}})
}

// A bareBump is the least that an allocator can do: no check and no alignment.
type bareBump struct {
	base unsafe.Pointer
	pos  uintptr
}

func (p *bareBump) alloc(n int) []byte {
	block := unsafe.Slice((*byte)(unsafe.Add(p.base, p.pos)), n)
	p.pos += uintptr(n)
	return block
}

func BenchmarkRaw(b *testing.B) {
	a := openArena(b)
	bare := &bareBump{base: unsafe.Pointer(&make([]byte, 64*perFrame)[0])}
	compare(b,
		side{"bump", func() int {
			for range frames {
				for range perFrame {
					bytesSink = bare.alloc(64)
				}
				bare.pos = 0
			}
			return frames * perFrame
		}},
		side{"Alloc", func() int {
			for range frames {
				for range perFrame {
					bytesSink = a.Alloc(64)
				}
				a.Reset()
			}
			return frames * perFrame
		}})
}

func BenchmarkGetAndPut(b *testing.B) {
	const n = frames * perFrame
	store := arena.NewStore(arena.StoreConfig{})
	defer store.Close()
	ours, err := arena.NewPool[object](store, "objects")
	check(b, err)
	theirs := sync.Pool{New: func() any { return new(object) }}
	compare(b,
		side{"Pool", func() int {
			for range n {
				h, o, _ := ours.Get()
				objectSink = o
				_ = ours.Put(h)
			}
			return n
		}},
		side{"sync.Pool", func() int {
			for range n {
				objectSink = theirs.Get().(*object)
				theirs.Put(objectSink)
			}
			return n
		}})
}

type contact struct {
	normal, point [3]float32
	depth         float32
	_             [9]float32
}

// BenchmarkWalk reads 3,000 contacts. Those on the heap lie among a hundred
// times as many objects of their size, in no order, as after many frames.
func BenchmarkWalk(b *testing.B) {
	const n, walks = 3000, 500
	packed := arena.Make[contact](openArena(b), n)
	heap := make([]*contact, 100*n)
	for i := range heap {
		heap[i] = &contact{depth: 1}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(heap), func(i, j int) { heap[i], heap[j] = heap[j], heap[i] })
	compare(b,
		side{"arena", func() int {
			var sum float32
			for range walks {
				for i := range packed {
					sum += packed[i].depth * packed[i].normal[1] * packed[i].point[1]
				}
			}
			floatSink = sum
			return walks
		}},
		side{"heap", func() int {
			var sum float32
			for range walks {
				for _, c := range heap[:n] {
					sum += c.depth * c.normal[1] * c.point[1]
				}
			}
			floatSink = sum
			return walks
		}})
}
