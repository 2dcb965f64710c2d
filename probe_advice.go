package slate

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/mem"
)

// noisyUs is the jitter in µs that shows in a 60 Hz frame.
const noisyUs = 1000

// recommend fills in the config and the advice from the rest of the report.
func (r *Report) recommend() {
	r.Recommended = Config{
		Workers: min(r.Topology.Auto(), runtime.GOMAXPROCS(0)),
		// A quota usually means CPUs shared with others, where a pinned
		// thread cannot move away from a busy one.
		NoPin:     !r.Pinning.OK || r.Topology.Quota > 0 && r.Topology.Parallel() < r.CPUs,
		HugePages: r.HugePages == Trial{OK: true, Detail: mem.Huge.String()},
	}

	r.Advice = []string{}
	advise := func(when bool, format string, args ...any) {
		if when {
			r.Advice = append(r.Advice, fmt.Sprintf(format, args...))
		}
	}
	linux, windows := strings.HasPrefix(r.Target, "linux/"), strings.HasPrefix(r.Target, "windows/")
	portable := r.Kernels == "portable"
	advise(!r.SelfTest.OK, "The kernels failed their self-test. Set SLATE_KERNELS=portable and report this CPU.")
	advise(portable && lanes.Available(), "The assembly is turned off. Unset SLATE_KERNELS for several times the speed.")
	advise(portable && !lanes.Available(), "The kernels are plain Go: the same results, several times slower. "+
		"The assembly needs amd64 with AVX2 or arm64, and a build without the purego tag.")
	advise(!mem.Mapped, "Memory comes from the Go heap in this build, so there are no huge pages, NUMA binding or locking.")
	if mem.Mapped {
		advise(!r.HugePages.OK && linux, "There are no huge pages, which makes large scenes a little slower. "+
			"Write madvise to /sys/kernel/mm/transparent_hugepage/enabled, or reserve some with sysctl vm.nr_hugepages.")
		advise(!r.HugePages.OK && windows, "There are no large pages, which makes large scenes a little slower. "+
			"The process must hold and enable the right to lock pages in memory.")
		advise(!r.HugePages.OK && !linux && !windows, "This system has no huge pages to ask for. There is nothing to do.")
		advise(!r.NUMABinding.OK && r.NUMANodes > 1, "Memory cannot be bound to a node, so workers may read far memory. "+
			"In a container, allow mbind with CAP_SYS_NICE, or list one node's CPUs in Config.CPUs.")
		advise(!r.NUMABinding.OK && r.NUMANodes <= 1, "Memory cannot be bound to a node, which does not matter with one node.")
		advise(!r.Locking.OK, "Memory cannot be locked, which matters only if the machine swaps. "+
			"Raise the limit (ulimit -l, or the working set on Windows) before setting Config.LockMemory.")
	}
	advise(!r.Pinning.OK && linux, "Threads cannot be pinned, so frame times may vary more. Allow sched_setaffinity in the container's profile.")
	advise(!r.Pinning.OK && !linux, "Threads cannot be pinned on this system, so frame times may vary more.")
	advise(r.Topology.Parallel() < r.CPUs, "A quota allows %g of the %d CPUs. More workers would be throttled; "+
		"for steady frames, give the process a set of CPUs instead.", r.Topology.Quota, r.CPUs)
	advise(runtime.GOMAXPROCS(0) < r.Topology.Auto(), "GOMAXPROCS is %d, which holds back workers. Raise it to %d or more.",
		runtime.GOMAXPROCS(0), r.Topology.Auto())
	advise(r.Measured.ReadGBps == 0, "128 MiB could not be mapped, so memory was not measured. Check the limit on addresses (ulimit -v).")
	advise(r.Measured.JitterMaxUs > noisyUs, "The measuring thread was held up for %.1f ms: other work shares its CPU. "+
		"For steady frames, keep other processes off the workers' CPUs.", r.Measured.JitterMaxUs/1000)
}
