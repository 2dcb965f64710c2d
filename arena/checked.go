package arena

import (
	"slices"

	"github.com/slate/slate/mem"
)

const (
	// poisonByte makes floats NaN and signed indices -1.
	poisonByte = 0xff
	// quarantine is the number of resets for which an old primary region keeps faulting.
	quarantine = 8
)

func poison(b []byte) {
	for i := range b {
		b[i] = poisonByte
	}
}

// retire ends a frame in a checked build. It poisons what was in use, and, if
// that is the arena's own region, makes it inaccessible and moves to another.
func (a *Arena) retire() {
	a.lower(0)
	old := a.region
	if old.Bytes() == nil || !mem.Mapped {
		return
	}
	fresh, err := mem.Map(len(old.Bytes()), a.config.Memory)
	if err != nil {
		return
	}
	_ = old.Release(0, len(old.Bytes())) // if this fails, the poison remains
	a.region, a.primary = *fresh, fresh.Bytes()[:len(a.primary)]
	if a.retired = append(a.retired, old); len(a.retired) > quarantine {
		_ = a.retired[0].Close()
		a.retired = slices.Delete(a.retired, 0, 1)
	}
}
