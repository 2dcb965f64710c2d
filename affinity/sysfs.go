package affinity

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

const (
	cpuDir  = "sys/devices/system/cpu/"
	nodeDir = "sys/devices/system/node/"
	// maxCPUs is the most that a Linux kernel can be built for.
	maxCPUs = 8192
)

// readTree returns the topology that a Linux file tree describes: the
// directories sys and proc under root. It fails only if no CPU is listed.
func readTree(root fs.FS) (Topology, error) {
	tree := sysfs{root}
	var t Topology
	for _, id := range tree.list(cpuDir + "online") {
		dir := cpuDir + "cpu" + strconv.Itoa(id) + "/topology/"
		c := CPU{ID: id, Core: id, Package: max(tree.number(dir+"physical_package_id"), 0)}
		if siblings := tree.list(dir + "thread_siblings_list"); len(siblings) > 0 {
			c.Core = siblings[0]
		}
		t.CPUs = append(t.CPUs, c)
	}
	if len(t.CPUs) == 0 {
		return t, fmt.Errorf("affinity: %sonline lists no CPU: %w", cpuDir, fs.ErrNotExist)
	}
	for _, node := range tree.list(nodeDir + "online") {
		t.each(tree.list(nodeDir+"node"+strconv.Itoa(node)+"/cpulist"), func(c *CPU) { c.Node = node })
	}
	t.each(tree.list(cpuDir+"isolated"), func(c *CPU) { c.Isolated = true })
	t.each(tree.efficient(t.CPUs), func(c *CPU) { c.Efficient = true })
	t.allow(tree.allowed())
	t.Caches = tree.caches(t.CPUs)
	t.Quota = tree.quota()
	return t, nil
}

func (t Topology) each(ids []int, change func(*CPU)) {
	for _, id := range ids {
		if i, ok := t.index(id); ok {
			change(&t.CPUs[i])
		}
	}
}

// allow sets the mask. An unknown one allows all.
func (t Topology) allow(ids []int) {
	for i := range t.CPUs {
		t.CPUs[i].Allowed = len(ids) == 0
	}
	t.each(ids, func(c *CPU) { c.Allowed = true })
}

// sysfs reads the kernel's small text files. One that is missing or malformed
// reads as empty.
type sysfs struct{ root fs.FS }

func (s sysfs) text(name string) string {
	data, _ := fs.ReadFile(s.root, name)
	return strings.TrimSpace(string(data))
}

func (s sysfs) number(name string) int {
	n, _ := strconv.Atoi(s.text(name))
	return n
}

func (s sysfs) list(name string) []int { return parseList(s.text(name)) }

// parseList expands ascending ranges, as in "0-3,8".
func parseList(text string) (ids []int) {
	for part := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		lo, err1 := strconv.Atoi(from)
		hi, err2 := strconv.Atoi(to)
		if err1 != nil || err2 != nil || hi >= maxCPUs || len(ids) > 0 && lo <= ids[len(ids)-1] {
			return nil
		}
		for id := lo; id <= hi; id++ {
			ids = append(ids, id)
		}
	}
	return ids
}

func (s sysfs) allowed() []int {
	_, rest, _ := strings.Cut(s.text("proc/self/status"), "Cpus_allowed_list:")
	line, _, _ := strings.Cut(rest, "\n")
	return parseList(strings.TrimSpace(line))
}

// efficient returns Intel's list of small cores, or else the CPUs with under
// three quarters of the best capacity, which keeps Arm's middle cores among
// the fast ones.
func (s sysfs) efficient(cpus []CPU) (ids []int) {
	if ids := s.list("sys/devices/cpu_atom/cpus"); len(ids) > 0 {
		return ids
	}
	capacity := make([]int, len(cpus))
	for i, c := range cpus {
		if capacity[i] = s.number(cpuDir + "cpu" + strconv.Itoa(c.ID) + "/cpu_capacity"); capacity[i] == 0 {
			return nil
		}
	}
	best := slices.Max(capacity)
	for i, c := range cpus {
		if 4*capacity[i] < 3*best {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

func (s sysfs) caches(cpus []CPU) (caches []Cache) {
	type place struct{ cpu, index int }
	known := map[place]bool{} // read through another CPU that shares it
	for _, c := range cpus {
		for index := 0; ; index++ {
			if known[place{c.ID, index}] {
				continue
			}
			dir := fmt.Sprintf("%scpu%d/cache/index%d/", cpuDir, c.ID, index)
			shared := s.list(dir + "shared_cpu_list")
			if len(shared) == 0 {
				break
			}
			for _, id := range shared {
				known[place{id, index}] = true
			}
			if s.text(dir+"type") != "Instruction" {
				kib, _ := strconv.Atoi(strings.TrimSuffix(s.text(dir+"size"), "K"))
				caches = append(caches, Cache{Level: s.number(dir + "level"), Bytes: kib << 10, CPUs: shared})
			}
		}
	}
	sortCaches(caches)
	return caches
}

func sortCaches(caches []Cache) {
	slices.SortFunc(caches, func(a, b Cache) int { return cmp.Or(a.Level-b.Level, slices.Compare(a.CPUs, b.CPUs)) })
}
