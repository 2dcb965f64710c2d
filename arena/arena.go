// Package arena allocates outside the Go heap, by lifetime.
//
//   - An [Arena] holds what lives for a frame, and forgets it all at once.
//     [Partitions] gives one to each worker.
//   - A [Pool] holds objects of one type that outlive the frame, behind handles.
//   - A [Store] holds long-lived blocks of any size, for growable arrays.
//
// The collector cannot see into this memory, so types that hold pointers are
// refused, and a result must not be used once its memory has been given back.
// The build tag slatecheck poisons what is freed and makes use after a reset
// fault.
//
// Like slices, the allocators panic on a programmer's error, before they change
// anything. The panic's value is an error that wraps one of this package's.
package arena

import (
	"errors"
	"fmt"
	"log/slog"
	"math"
	"unsafe"

	"github.com/slate/slate/mem"
)

// Errors that this package wraps.
var (
	ErrConfig   = errors.New("invalid configuration")
	ErrSize     = errors.New("invalid size or alignment")
	ErrPointers = errors.New("the collector cannot see pointers in an arena")
	ErrFull     = errors.New("arena is full")
	ErrStale    = errors.New("stale or foreign")
	ErrLimit    = errors.New("memory limit reached")
	ErrClosed   = errors.New("closed")
)

const (
	// unit is the least alignment of a block in bytes. Blocks take whole
	// units, so that the fast path never has to align.
	unit = 16
	// line is the size of a cache line in bytes, and the alignment of a segment.
	line = 64
	// maxBlock is the largest block: 64 GiB, or 512 MiB with 32-bit addresses.
	maxBlock = min(1<<36, math.MaxInt/4+1)
	// maxAlign is the largest alignment that may be asked for.
	maxAlign = mem.HugePageSize
)

// Config describes an arena. The zero value is one that sizes itself: it grows
// to its peak at a reset, and shrinks after a long spell of low use.
type Config struct {
	_ struct{}

	// Size fixes the capacity in bytes.
	Size int
	// Buffer, instead of Size, is memory to run on. The caller still owns it,
	// and leaves it alone while the arena has it.
	Buffer []byte
	// Strict makes running out of a fixed capacity an error. [TryMake] and
	// [Arena.TryAlloc] return it. Calls that cannot return one still spill,
	// so that the frame can finish, and [Arena.Err] reports it.
	Strict bool
	// Memory says what the arena's own region should be given.
	Memory mem.Config
	// Source supplies spill chunks. With nil, or when it fails, they are mapped.
	Source Source
	// Logger is warned when a fixed capacity spills. Nil is [slog.Default].
	Logger *slog.Logger
}

func (c *Config) validate() error {
	switch {
	case c.Size < 0 || c.Size > maxBlock:
		return fmt.Errorf("arena: a size of %d is not from 0 to %d: %w", c.Size, maxBlock, ErrConfig)
	case c.Size > 0 && c.Buffer != nil:
		return fmt.Errorf("arena: both a size and a buffer are given: %w", ErrConfig)
	case c.Strict && !c.fixed():
		return fmt.Errorf("arena: strict mode needs a size or a buffer: %w", ErrConfig)
	}
	return nil
}

func (c *Config) fixed() bool { return c.Size > 0 || c.Buffer != nil }

// A segment is memory that is handed out from the bottom up.
type segment struct {
	base     unsafe.Pointer
	pos, end uintptr // offsets, in whole units
	gap      uintptr // the offset just past the newest alignment gap, or 0
	serial   uint    // differs after each reset and in each spill chunk
	below    uintptr // bytes in use in the segments under this one
}

// An Arena is a bump allocator for one goroutine at a time. Get one from [Open].
type Arena struct {
	_       [2 * line]byte // neighbours on the heap share no line, nor a prefetched pair
	segment                // the one in use: primary, or the newest spill chunk
	high    uintptr        // the most in use since the reset, as of the last step down
	serials uint
	spills  []spill
	spare   chunk // a mapped chunk that was rewound, kept until the reset
	spilled bool  // since the reset
	closed  bool

	firstSpills [8]spill // so that spilling makes no garbage

	config  Config
	primary []byte
	region  mem.Region   // holds primary, unless that is the caller's
	retired []mem.Region // earlier primary regions, in checked builds
	usage   usage
	warner  *warner // nil if spills are expected, or reported by others
	_       [2 * line]byte
}

// Open returns an empty arena.
func Open(config Config) (*Arena, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	a := &Arena{config: config}
	if config.fixed() && !config.Strict {
		a.warner = &warner{logger: config.Logger}
	}
	size := config.Size
	switch {
	case config.Buffer != nil:
		a.setPrimary(config.Buffer)
		return a, nil
	case size == 0:
		size = firstSize
	}
	if err := a.resize(size); err != nil {
		return nil, err
	}
	return a, nil
}

// setPrimary starts the arena afresh on buffer, less its misaligned ends.
func (a *Arena) setPrimary(buffer []byte) {
	a.primary = trim(buffer)
	a.enter(a.primary, 0)
}

// enter makes memory the segment in use.
func (a *Arena) enter(memory []byte, below uintptr) {
	a.serials++
	a.segment = segment{base: unsafe.Pointer(unsafe.SliceData(memory)), end: uintptr(len(memory)), serial: a.serials, below: below}
}

// resize moves an empty arena to a new region of its own. The old one goes
// first, since the pool of huge pages may not hold both. If the new one cannot
// be had, the arena has no capacity and everything spills.
func (a *Arena) resize(size int) error {
	if err := a.dropPrimary(); err != nil {
		return err
	}
	region, err := mem.Map(size, a.config.Memory)
	if err != nil {
		return fmt.Errorf("arena: %w", err)
	}
	a.region = *region
	memory := a.region.Bytes()
	if a.config.fixed() {
		memory = memory[:min(roundUp(size, unit), len(memory))]
	}
	a.setPrimary(memory)
	return nil
}

func (a *Arena) dropPrimary() error {
	a.setPrimary(nil)
	return a.region.Close()
}

// Reset gives back everything, in a time that does not depend on the number
// of allocations. Spill chunks return to their source.
func (a *Arena) Reset() {
	a.noteHigh()
	a.usage.endFrame(int(a.high))
	a.high = 0
	spilled := a.spilled
	if spilled {
		a.dropSpills()
		a.usage.overflows++
	}
	if checked {
		a.retire()
	}
	a.enter(a.primary, 0)
	if spilled && a.warner != nil {
		a.warner.warn(a.Stats())
	}
	if !a.config.fixed() && !a.closed && (spilled || a.usage.frames%shrinkFrames == 0) {
		a.fit()
	}
}

// SetBuffer resets the arena and moves it to buffer, which fixes its capacity.
// The memory that it ran on before is unmapped, or is the caller's again.
func (a *Arena) SetBuffer(buffer []byte) error {
	if a.closed {
		return fmt.Errorf("arena: %w", ErrClosed)
	}
	if buffer == nil {
		return fmt.Errorf("arena: the buffer is nil: %w", ErrConfig)
	}
	a.Reset()
	err := a.dropPrimary()
	a.config.Size, a.config.Buffer = 0, buffer
	a.setPrimary(buffer)
	if !a.config.Strict {
		a.warner = &warner{logger: a.config.Logger}
	}
	return err
}

// Err returns an error wrapping [ErrFull] if a strict arena has spilled since its reset.
func (a *Arena) Err() error {
	if !a.spilled || !a.config.Strict {
		return nil
	}
	return fmt.Errorf("arena: %d bytes were needed and it holds %d: %w", max(int(a.high), a.Used()), len(a.primary), ErrFull)
}

// Info reports what the system granted the arena's own region.
func (a *Arena) Info() (mem.Info, error) {
	if a.region.Bytes() == nil {
		return mem.Info{}, fmt.Errorf("arena: it has no region of its own: %w", errors.ErrUnsupported)
	}
	return a.region.Info()
}

// Close gives all memory back. Closing again does nothing.
func (a *Arena) Close() error {
	a.dropSpills()
	a.closed, a.config.Buffer = true, nil
	err := a.dropPrimary()
	for _, region := range a.retired {
		err = errors.Join(err, region.Close())
	}
	a.retired = nil
	return err
}

// trim returns the part of b that starts on a cache line and holds whole units.
func trim(b []byte) []byte {
	skip := int(-address(b) & (line - 1))
	if len(b) < skip+unit {
		return nil
	}
	return b[skip:][:(len(b)-skip)&^(unit-1)]
}

func address[T any](s []T) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(s))) }

// roundUp rounds n up to a multiple of a power of two.
func roundUp[N int | uintptr](n, multiple N) N { return (n + multiple - 1) &^ (multiple - 1) }
