package arena

import "unsafe"

// A List is a slice that grows in an arena. It lives as long as its newest
// growth, so do not append to it between a later mark and its rewind.
type List[T any] struct {
	items []T
	arena *Arena
}

// NewList returns an empty list with room for capacity items.
func NewList[T any](a *Arena, capacity int) List[T] {
	return List[T]{MakeRaw[T](a, capacity)[:0], a}
}

// Append adds an item at the end.
func (l *List[T]) Append(item T) {
	if len(l.items) == cap(l.items) {
		l.grow()
	}
	l.items = append(l.items, item)
}

// grow doubles the room, in place if the list is its arena's newest block.
func (l *List[T]) grow() {
	a, old := l.arena, bytesOf(l.items)
	capacity := max(2*cap(l.items), 8)
	if a.isNewest(old) {
		start := address(old) - uintptr(a.base)
		if size := uintptr(capacity) * unsafe.Sizeof(*new(T)); size <= a.end-start {
			a.pos = start + roundUp(size, unit)
			l.items = unsafe.Slice(unsafe.SliceData(l.items), capacity)[:len(l.items)]
			return
		}
	}
	items := MakeRaw[T](a, capacity)
	move(bytesOf(items), old)
	l.items = items[:len(l.items)]
}

// Len returns the number of items.
func (l *List[T]) Len() int { return len(l.items) }

// Items returns the items in place. An append may move them.
func (l *List[T]) Items() []T { return l.items[:len(l.items):len(l.items)] }

// Truncate keeps the first n items, and the room.
func (l *List[T]) Truncate(n int) { l.items = l.items[:len(l.Items()[:n])] }
