package slate

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/slate/slate/affinity"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/mem"
)

// A Report says what a machine offers a runtime. See [Probe].
type Report struct {
	_ struct{}

	Target    string            `json:"target"` // such as linux/amd64
	CPU       string            `json:"cpu"`
	Features  []string          `json:"features"`
	CPUs      int               `json:"cpus"` // that the process may use
	NUMANodes int               `json:"numa_nodes"`
	Topology  affinity.Topology `json:"topology"`
	Kernels   string            `json:"kernels"` // avx2, neon or portable

	SelfTest    Trial `json:"self_test"` // of the kernels against plain Go
	HugePages   Trial `json:"huge_pages"`
	NUMABinding Trial `json:"numa_binding"`
	Locking     Trial `json:"locking"`
	Pinning     Trial `json:"pinning"`

	Measured    Measurements `json:"measured"`
	Recommended Config       `json:"recommended"`
	Advice      []string     `json:"advice"` // one for each thing that is missing
}

// A Trial is the outcome of really trying something.
type Trial struct {
	_ struct{}

	OK     bool   `json:"ok"`
	Detail string `json:"detail"` // what was granted, or why not
}

func trial(granted string, err error) Trial {
	if err != nil {
		return Trial{Detail: err.Error()}
	}
	return Trial{OK: true, Detail: granted}
}

// Probe tries and measures this machine. It takes about a second, in which it
// keeps up to two CPUs busy and maps 128 MiB. It fails only if ctx ends.
func Probe(ctx context.Context) (Report, error) {
	machine := affinity.Detect()
	r := Report{
		Target:    runtime.GOOS + "/" + runtime.GOARCH,
		CPU:       cpuid.CPU.BrandName,
		Features:  cpuid.CPU.FeatureSet(),
		CPUs:      machine.Allowed(),
		NUMANodes: machine.Nodes(),
		Topology:  machine,
		Kernels:   lanes.Name(),

		SelfTest:    trial("same bits as plain Go", selfTest()),
		HugePages:   trial(tryHugePages()),
		NUMABinding: trial(tryBinding(machine)),
		Locking:     trial(tryLocking()),
	}
	// On a goroutine of its own, so that the caller's thread is left as it is.
	done := make(chan struct{})
	go func() {
		defer close(done)
		r.measurePinned(ctx)
	}()
	<-done
	if err := ctx.Err(); err != nil {
		return Report{}, fmt.Errorf("slate: probing: %w", err)
	}
	r.recommend()
	return r, nil
}

// tryRegion maps a region, touches it and returns what it was granted.
func tryRegion(size int, config mem.Config) (mem.Info, error) {
	config.Prefault = true
	region, err := mem.Map(size, config)
	if err != nil {
		return mem.Info{}, err
	}
	info, err := region.Info()
	return info, errors.Join(err, region.Close())
}

func refusal(info mem.Info) error {
	if len(info.Refused) == 0 {
		return errors.New("the system does not confirm it")
	}
	return errors.New(strings.Join(info.Refused, "; "))
}

func tryHugePages() (string, error) {
	info, err := tryRegion(2*mem.HugePageSize, mem.Config{Pages: mem.Huge})
	if err == nil && info.HugeBytes == 0 {
		err = refusal(info)
	}
	return info.Pages.String(), err
}

func tryLocking() (string, error) {
	const size = 4 << 20
	info, err := tryRegion(size, mem.Config{Lock: true})
	if err == nil && !info.Locked {
		err = refusal(info)
	}
	return fmt.Sprintf("%d MiB locked", size>>20), err
}

// tryBinding puts a region on each node that has an allowed CPU.
func tryBinding(machine affinity.Topology) (string, error) {
	var nodes []int
	verified := true
	for _, cpu := range machine.CPUs {
		if !cpu.Allowed || slices.Contains(nodes, cpu.Node) {
			continue
		}
		info, err := tryRegion(256<<10, mem.Config{Bind: true, Node: cpu.Node})
		if err != nil {
			return "", err
		}
		verified = verified && info.Nodes != nil
		if len(info.Refused) > 0 || verified && info.Nodes[cpu.Node] != info.Size {
			return "", fmt.Errorf("node %d: %w", cpu.Node, refusal(info))
		}
		nodes = append(nodes, cpu.Node)
	}
	if !verified {
		return fmt.Sprint("accepted for nodes ", nodes, ", but unverified: the system does not say where pages are"), nil
	}
	return fmt.Sprint("pages placed on nodes ", nodes), nil
}
