// Package slate runs frames with a deadline: a [Runtime] holds pinned workers,
// each with a scratch arena that is wiped when a frame ends.
//
// [Runtime.Begin] opens a [Frame], whose [Frame.For] spreads a loop over the
// workers. Any number of goroutines may have a frame open at once, and none
// waits for another. Packages physics and bones step on a Runtime, and so can
// an engine's own systems.
//
// Throughout the module, structs may gain fields, so their literals must name
// them. Only those of package geom are fixed.
package slate

import (
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/sched"
	"github.com/slate/slate/mem"
)

// Errors that this package wraps.
var (
	ErrConfig = arena.ErrConfig
	ErrClosed = errors.New("runtime is closed")
	ErrBusy   = errors.New("a frame is open")
	ErrEnded  = errors.New("frame has ended")
)

// Auto, as [Config.Workers], takes one worker for each physical core that the
// process may use, less one where there are more than two.
const Auto = -1

// Config describes a runtime. The zero value has one worker, no thread of its
// own, and scratch memory that sizes itself.
type Config struct {
	_ struct{}

	// Workers counts the caller, who is worker 0. Zero or 1 starts no thread,
	// and Auto sizes it to the machine. With CPUs, zero is one for each.
	Workers int `json:"workers"`
	// CPUs lists the CPU of each worker, from worker 0 on. With nil the
	// runtime chooses, and avoids those of other runtimes in the process.
	CPUs []int `json:"cpus,omitempty"`
	// NoPin lets the system move the workers between CPUs.
	NoPin bool `json:"no_pin,omitempty"`
	// Oversubscribe uses every worker even if GOMAXPROCS, the CPU mask or the
	// quota cannot run them all at once. That is slower; it is for testing that
	// results do not depend on the number of workers.
	Oversubscribe bool `json:"oversubscribe,omitempty"`
	// Simulate starts no thread. The caller does every worker's share of a
	// loop, range by range in the order that so many cores would take them, and
	// [Loop.Projected] tells how long those would need. [Frame.Together] then
	// has one worker.
	Simulate bool `json:"simulate,omitempty"`

	// Scratch is a fixed budget in bytes, divided among the workers by recent
	// use. With zero, each worker's share grows and shrinks as needed.
	Scratch int `json:"scratch,omitempty"`
	// Buffer, instead of Scratch, is memory for that budget, which the caller
	// still owns. See [Runtime.SetBuffer].
	Buffer []byte `json:"-"`
	// Strict makes [Frame.End] return an error wrapping [arena.ErrFull] if
	// the frame overflowed its budget. The frame still runs to its end.
	Strict bool `json:"strict,omitempty"`
	// HugePages puts scratch on huge pages whatever its size, and tries the
	// system's reserved pool first. Otherwise, what is 2 MiB or more asks for
	// transparent huge pages.
	HugePages bool `json:"huge_pages,omitempty"`
	// LockMemory keeps scratch and stores out of swap, if the system allows.
	LockMemory bool `json:"lock_memory,omitempty"`
	// Source supplies the memory of stores and of spills. With nil it is mapped.
	Source arena.Source `json:"-"`

	// Logger takes warnings. Nil is [slog.Default]. Its handler must not call
	// the runtime, which may be locked.
	Logger *slog.Logger `json:"-"`
}

func (c *Config) validate() error {
	switch {
	case c.Workers < Auto || c.Workers > sched.MaxWorkers:
		return fmt.Errorf("slate: Config.Workers is %d, not Auto or from 0 to %d: %w", c.Workers, sched.MaxWorkers, ErrConfig)
	case len(c.CPUs) > sched.MaxWorkers:
		return fmt.Errorf("slate: Config.CPUs lists %d, over %d: %w", len(c.CPUs), sched.MaxWorkers, ErrConfig)
	case len(c.CPUs) > 0 && c.NoPin:
		return fmt.Errorf("slate: Config.CPUs is set with Config.NoPin: %w", ErrConfig)
	case len(c.CPUs) > 0 && c.Workers > len(c.CPUs):
		return fmt.Errorf("slate: Config.CPUs lists %d for %d workers: %w", len(c.CPUs), c.Workers, ErrConfig)
	case c.Scratch < 0:
		return fmt.Errorf("slate: Config.Scratch is %d: %w", c.Scratch, ErrConfig)
	case c.Scratch > 0 && c.Buffer != nil:
		return fmt.Errorf("slate: Config.Scratch is set with Config.Buffer: %w", ErrConfig)
	case c.Strict && c.Scratch == 0 && c.Buffer == nil:
		return fmt.Errorf("slate: Config.Strict needs Config.Scratch or Config.Buffer: %w", ErrConfig)
	}
	return nil
}

func (c *Config) memory() mem.Config {
	m := mem.Config{Pages: mem.Transparent, Lock: c.LockMemory}
	if c.HugePages {
		m.Pages = mem.Huge
	}
	return m
}

func (c *Config) mode() sched.Mode {
	switch {
	case c.Simulate:
		return sched.Simulated
	case c.Oversubscribe:
		return sched.Oversubscribed
	}
	return sched.Fitted
}

func (c *Config) logger() *slog.Logger {
	if c.Logger != nil {
		return c.Logger
	}
	return slog.Default()
}

// A Runtime owns workers and their scratch memory. It is safe for concurrent use.
type Runtime struct {
	config  Config
	cpus    *sched.Assignment
	pool    *sched.Pool[Worker]
	helpers []*Worker // workers 1 and up

	mu      sync.Mutex
	scratch *arena.Partitions
	frames  []*Frame // the first has partition 0, the others arenas of their own
	free    []*Frame // of the others
	open    int      // frames
	begun   uint64
	trace   *recording
	watch   func(Loop)
	closed  bool

	callers   int   // now pinned by PinCaller
	callerErr error // of its last call
}

// New starts a runtime. What the system refuses, such as pinning or huge
// pages, is done without; [Runtime.Placement] tells.
func New(config Config) (*Runtime, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	cpus, err := sched.Assign(config.Workers, config.CPUs, !config.NoPin)
	if err != nil {
		return nil, fmt.Errorf("slate: Config.CPUs lists %w: %w", err, ErrConfig)
	}
	rt := &Runtime{config: config, cpus: cpus}
	memory := config.memory()
	memory.Prefault = config.Scratch > 0
	rt.scratch, err = arena.OpenPartitions(arena.Config{
		Size: config.Scratch, Buffer: config.Buffer, Strict: config.Strict,
		Memory: memory, Source: config.Source, Logger: config.Logger,
	}, cpus.Nodes)
	if err != nil {
		rt.cpus.Release()
		return nil, fmt.Errorf("slate: scratch memory: %w", err)
	}
	for i := 1; i < cpus.Workers(); i++ {
		scratch := rt.scratch.At(i)
		rt.helpers = append(rt.helpers, &Worker{index: i, scratch: scratch, stats: scratch.Stats(), log: spanLog{track: i}})
	}
	rt.pool = sched.Start(cpus, rt.helpers, config.mode())
	rt.addFrame(rt.scratch.At(0))
	return rt, nil
}

// Workers returns the number of workers, the caller included.
func (rt *Runtime) Workers() int { return len(rt.helpers) + 1 }

// Logger returns the logger that takes the runtime's warnings, for the packages built on it.
func (rt *Runtime) Logger() *slog.Logger { return rt.config.logger() }

// NewStore returns an empty store for one owner's long-lived blocks, on the
// kind of memory that the runtime was configured with. The owner closes it,
// before or after the runtime.
func (rt *Runtime) NewStore() *arena.Store {
	return arena.NewStore(arena.StoreConfig{Source: rt.config.Source, Memory: rt.config.memory()})
}

// Close stops the workers and unmaps the scratch memory. Frames that are open
// run on, and the last to end does this instead. Closing again does nothing.
func (rt *Runtime) Close() error {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	if rt.closed {
		return nil
	}
	if rt.closed = true; rt.open > 0 {
		return nil
	}
	return rt.shutDown()
}

func (rt *Runtime) shutDown() error {
	rt.pool.Stop()
	rt.cpus.Release()
	return errors.Join(rt.scratch.Close(), rt.dropOverlapping())
}

// dropOverlapping closes the frames that were made for overlapping callers.
func (rt *Runtime) dropOverlapping() (err error) {
	for _, f := range rt.frames[1:] {
		err = errors.Join(err, f.caller.scratch.Close())
	}
	rt.frames, rt.free = rt.frames[:1], nil
	return err
}
