package slate

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/slate/slate/affinity"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/systest"
	"github.com/slate/slate/mem"
)

var full = flag.Bool("full", false, "run the leak tests at full size")

func maskOf(t *testing.T, thread int) (set unix.CPUSet) {
	if err := unix.SchedGetaffinity(thread, &set); err != nil && err != unix.ESRCH {
		t.Error(err)
	}
	return set
}

func placement(t *testing.T, rt *Runtime) []Placement {
	t.Helper()
	places, err := rt.Placement()
	check(t, err)
	return places
}

// pinCaller pins the test's goroutine, or skips the test.
func pinCaller(t *testing.T, rt *Runtime) (unpin func()) {
	unpin, err := rt.PinCaller()
	if err != nil {
		t.Skip(err)
	}
	return unpin
}

// checkPinned asks the kernel whether each worker is on the CPU that it reports.
func checkPinned(t *testing.T, rt *Runtime) {
	defer pinCaller(t, rt)()
	places := placement(t, rt)
	inFrame(t, rt, func(f *Frame) {
		f.Together(func(w *Worker, _, _ int) {
			if p, set := places[w.Index()], maskOf(t, 0); !p.Pinned || set.Count() != 1 || !set.IsSet(p.CPU) {
				t.Errorf("worker %d has %d CPUs: %+v", w.Index(), set.Count(), p)
			}
		})
	})
}

func TestWorkersArePinned(t *testing.T) {
	checkPinned(t, start(t, Config{}))
	checkPinned(t, start(t, Config{Workers: 3, Oversubscribe: true}))

	var listed []int
	for _, cpu := range slices.Backward(affinity.Detect().CPUs) {
		if cpu.Allowed && len(listed) < 2 {
			listed = append(listed, cpu.ID)
		}
	}
	rt := start(t, Config{CPUs: listed})
	checkPinned(t, rt)
	for i, p := range placement(t, rt) {
		if p.CPU != listed[i] || p.Pinned != (i > 0) {
			t.Errorf("listed %v: worker %d has %+v", listed, i, p)
		}
	}

	rt = oversubscribed(t, 2)
	defer pinCaller(t, rt)()
	for _, p := range placement(t, rt) {
		if p.Pinned || p.CPU != -1 {
			t.Errorf("with NoPin: %+v", p)
		}
	}
}

func TestRuntimesTakeDifferentCPUs(t *testing.T) {
	if affinity.Detect().Allowed() < 2 {
		t.Skip("needs two CPUs")
	}
	first, second := start(t, Config{}), start(t, Config{})
	pinCaller(t, first)()
	pinCaller(t, second)()
	if cpu := placement(t, first)[0].CPU; cpu == placement(t, second)[0].CPU {
		t.Errorf("both are on CPU %d", cpu)
	}
}

func TestMoreWorkersThanTheMask(t *testing.T) {
	if !systest.InChild(t) {
		return
	}
	var one unix.CPUSet
	cpu := affinity.Detect().Claim(1).CPUs()[0].ID
	one.Set(cpu)
	check(t, unix.SchedSetaffinity(os.Getpid(), &one))
	rt := start(t, Config{Workers: 8})
	inFrame(t, rt, func(f *Frame) {
		if coverOnce(t, f, 1000, 1); teamSize(f) != 1 {
			t.Errorf("%d workers run on one CPU", teamSize(f))
		}
	})
	if slices.ContainsFunc(placement(t, rt), func(p Placement) bool { return p.CPU != cpu }) || start(t, Config{Workers: Auto}).Workers() != 1 {
		t.Error("a worker is outside the mask")
	}
}

func TestEverythingDenied(t *testing.T) {
	if !systest.InChild(t) {
		return
	}
	systest.Deny(t, unix.SYS_SCHED_SETAFFINITY, unix.SYS_MBIND, unix.SYS_MLOCK)
	rt := start(t, Config{Workers: 2, HugePages: true, LockMemory: true})
	unpin, err := rt.PinCaller()
	defer unpin()
	inFrame(t, rt, func(f *Frame) { coverOnce(t, f, 1000, 1) })
	for _, p := range placement(t, rt) {
		if p.Pinned || !errors.Is(p.PinError, unix.EPERM) || p.Memory.Locked || err == nil {
			t.Errorf("%+v", p)
		}
	}
	r, err := Probe(t.Context())
	check(t, err)
	advice := strings.Join(r.Advice, "\n")
	if r.Pinning.OK || r.Locking.OK || r.NUMABinding.OK || !r.Recommended.NoPin || !strings.Contains(advice, "pinned") || !strings.Contains(advice, "lock") {
		t.Errorf("%+v", r)
	}
}

func TestAddressLimit(t *testing.T) {
	if !mem.Mapped {
		t.Skip("regions are on the heap")
	}
	if !systest.InChild(t) {
		return
	}
	systest.LimitAddresses(t, 256<<20)
	if _, err := New(Config{Workers: 2, Scratch: 1 << 30}); !errors.Is(err, mem.ErrNoMemory) {
		t.Errorf("New: %v", err)
	}
	rt := start(t, Config{})
	if _, err := arena.Grow[byte](rt.NewStore(), "", nil, 1<<30); !errors.Is(err, mem.ErrNoMemory) {
		t.Errorf("Grow: %v", err)
	}
	inFrame(t, rt, func(f *Frame) {
		if _, err := arena.TryMake[byte](f.Worker().Scratch(), 1<<30); !errors.Is(err, mem.ErrNoMemory) || f.ScratchUsed() != 0 {
			t.Errorf("TryMake: %v", err)
		}
	})
	// The arena cannot grow to half as much again, and goes on spilling.
	for range 3 {
		inFrame(t, rt, func(f *Frame) { f.Worker().Scratch().Alloc(180 << 20)[0] = 1 })
	}
}

func TestSmallSpillFitsUnderAnAddressLimit(t *testing.T) {
	if !mem.Mapped {
		t.Skip("regions are on the heap")
	}
	if !systest.InChild(t) {
		return
	}
	systest.LimitAddresses(t, 256<<20)
	inFrame(t, start(t, Config{}), func(f *Frame) {
		for _, size := range []int{180 << 20, 1 << 20} {
			_, err := f.Worker().Scratch().TryAlloc(size, 1)
			check(t, err)
		}
	})
}

// resources are what the process holds.
type resources struct{ threads, mappings, mappedKiB int }

func countResources(t *testing.T) resources {
	debug.FreeOSMemory()
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	return resources{systest.Status(t, "Threads"), systest.Mappings(t), systest.Status(t, "VmData") - int(heap.Sys>>10)}
}

func TestNothingLeaks(t *testing.T) {
	if !*full && !systest.InChild(t) {
		return
	}
	cycle := func(n int) {
		for range n {
			rt, err := New(Config{Workers: 3, Oversubscribe: true})
			check(t, err)
			unpin := pinCaller(t, rt)
			inFrame(t, rt, func(f *Frame) {
				f.For(3, 1, func(w *Worker, _, _ int) { w.Scratch().Alloc(100 << 10) })
				inFrame(t, rt, func(*Frame) {})
			})
			unpin()
			check(t, rt.Close())
		}
	}
	mask, goroutines := maskOf(t, 0), runtime.NumGoroutine()
	cycle(20)
	before := countResources(t)
	if cycle(300); *full {
		cycle(9700)
	}
	after := countResources(t)
	// Go keeps a few idle threads, each with a stack that cgo builds map.
	threads := after.threads - before.threads
	if threads > 8+runtime.NumCPU() || mem.Mapped && (after.mappings > before.mappings+20+4*threads || after.mappedKiB > before.mappedKiB+4096+threads*8400) {
		t.Errorf("before: %+v, after: %+v", before, after)
	}
	eventually(t, "all goroutines ended", func() bool { return runtime.NumGoroutine() <= goroutines })
	tasks, err := os.ReadDir("/proc/self/task")
	check(t, err)
	for _, task := range tasks {
		id, _ := strconv.Atoi(task.Name())
		if got := maskOf(t, id); got != mask && got.Count() > 0 {
			t.Errorf("thread %d is left with %d CPUs", id, got.Count())
		}
	}
}

func TestChildProcessIsNotPinned(t *testing.T) {
	if !systest.InChild(t) {
		return
	}
	childMask := func() string {
		out, err := exec.Command("grep", "Cpus_allowed_list", "/proc/self/status").Output()
		if err != nil {
			return err.Error()
		}
		return string(out)
	}
	want := childMask()
	if !strings.HasPrefix(want, "Cpus") {
		t.Skip(want)
	}
	rt := start(t, Config{Workers: 2})
	unpin := pinCaller(t, rt)
	masks := make(chan string)
	for range 8 {
		go func() { masks <- childMask() }()
	}
	for range 8 {
		if got := <-masks; got != want {
			t.Errorf("beside a pinned caller: %q, want %q", got, want)
		}
	}
	if unpin(); childMask() != want {
		t.Error("after unpinning, a child is still pinned")
	}
}

// The guest has two nodes of two CPUs and 16 pooled huge pages each.
func TestGuestScratchIsLocalAndHuge(t *testing.T) {
	systest.Guest(t)
	for kind, config := range map[mem.Pages]Config{
		mem.Huge:        {Workers: 4, Scratch: 28 << 20, HugePages: true},
		mem.Transparent: {Workers: 4, Scratch: 28 << 20},
	} {
		rt := start(t, config)
		checkPinned(t, rt)
		verify := func(when string) []Placement {
			places, nodes := placement(t, rt), map[int]int{}
			for i, p := range places {
				m := p.Memory
				if nodes[p.Node]++; m.Nodes[p.Node] != m.Size || m.Pages != kind || m.HugeBytes != m.Size {
					t.Errorf("%v, %s: worker %d on node %d has %+v", kind, when, i, p.Node, m)
				}
			}
			if nodes[0] != 2 || nodes[1] != 2 {
				t.Errorf("workers by node: %v", nodes)
			}
			return places
		}
		verify("at first")
		for _, hungry := range []int{3, 1} {
			for range 10 {
				inFrame(t, rt, func(f *Frame) {
					f.Together(func(w *Worker, _, _ int) {
						if w.Index() == hungry {
							w.Scratch().Alloc(15 << 20)
						}
					})
				})
			}
			if got := verify("after dividing again")[hungry].Scratch.Capacity; got < 15<<20 || rt.Scratch().Capacity != 28<<20 {
				t.Errorf("worker %d has %d of %d bytes", hungry, got, rt.Scratch().Capacity)
			}
		}
		check(t, rt.Close())
	}
}

func TestGuestGrownScratchIsLocal(t *testing.T) {
	systest.Guest(t)
	rt := start(t, Config{Workers: 4, HugePages: true})
	for range 2 {
		inFrame(t, rt, func(f *Frame) {
			// The caller touches them all, so that only binding can place them.
			var blocks [4][]byte
			f.Together(func(w *Worker, rank, _ int) { blocks[rank] = w.Scratch().Alloc(3 << 20) })
			for _, b := range blocks {
				clear(b)
			}
		})
	}
	for i, p := range placement(t, rt) {
		if m := p.Memory; m.Size < 3<<20 || m.Nodes[p.Node] != m.Size || m.Pages != mem.Huge {
			t.Errorf("worker %d on node %d has %+v", i, p.Node, m)
		}
	}
	machine := affinity.Detect()
	if binding, huge := trial(tryBinding(machine)), trial(tryHugePages()); machine.Nodes() != 2 || !binding.OK || huge != (Trial{OK: true, Detail: "hugetlb"}) {
		t.Errorf("the probe finds %d nodes, %+v and %+v", machine.Nodes(), binding, huge)
	}
}

// Docker's default profile can allow mbind and never move_pages.
func TestBindingThatCannotBeReadBackIsUnverified(t *testing.T) {
	if !systest.InChild(t) {
		return
	}
	machine := affinity.Detect()
	if before := trial(tryBinding(machine)); !before.OK {
		t.Skip(before.Detail)
	}
	systest.Deny(t, unix.SYS_MOVE_PAGES)
	if got := trial(tryBinding(machine)); !got.OK || !strings.Contains(got.Detail, "unverified") {
		t.Errorf("without move_pages: %+v", got)
	}
	systest.Deny(t, unix.SYS_MBIND)
	if got := trial(tryBinding(machine)); got.OK {
		t.Errorf("without mbind: %+v", got)
	}
}
