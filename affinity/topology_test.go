package affinity

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"testing/fstest"
)

type tree map[string]string

// machine makes up the files of a machine that numbers its CPUs as Linux does
// on x86: the first thread of every core, and then the second.
func machine(packages, nodes, cores, threads, coresPerL3 int) tree {
	span := func(first, count int) (list string) {
		for thread := range threads {
			list += fmt.Sprintf(",%d-%d", thread*cores+first, thread*cores+first+count-1)
		}
		return list[1:]
	}
	files := tree{cpuDir + "online": fmt.Sprintf("0-%d", cores*threads-1), nodeDir + "online": fmt.Sprintf("0-%d", nodes-1)}
	for node := range nodes {
		files[fmt.Sprintf("%snode%d/cpulist", nodeDir, node)] = span(node*cores/nodes, cores/nodes)
	}
	for id := range cores * threads {
		core, dir := id%cores, fmt.Sprintf("%scpu%d/", cpuDir, id)
		files[dir+"topology/physical_package_id"] = strconv.Itoa(core * packages / cores)
		files[dir+"topology/thread_siblings_list"] = span(core, 1)
		for index, c := range [][4]string{
			{"1", "Data", "48K", span(core, 1)},
			{"1", "Instruction", "32K", span(core, 1)},
			{"3", "Unified", "32768K", span(core-core%coresPerL3, coresPerL3)},
		} {
			for i, name := range []string{"level", "type", "size", "shared_cpu_list"} {
				files[fmt.Sprintf("%scache/index%d/%s", dir, index, name)] = c[i]
			}
		}
	}
	return files
}

func (files tree) read(t *testing.T) Topology {
	t.Helper()
	root := fstest.MapFS{}
	for name, text := range files {
		root[name] = &fstest.MapFile{Data: []byte(text + "\n")}
	}
	topology, err := readTree(root)
	if err != nil {
		t.Fatal(err)
	}
	return topology
}

func ids(cpus []CPU) (list []int) {
	for _, c := range cpus {
		list = append(list, c.ID)
	}
	return list
}

func wantChoice(t *testing.T, topology Topology, claims map[int]int, want ...int) {
	t.Helper()
	if got := ids(topology.choose(len(want), claims)); !slices.Equal(got, want) {
		t.Errorf("chose %v, want %v", got, want)
	}
}

func TestLargeServer(t *testing.T) {
	if testing.Short() {
		t.Skip("reads 5,000 files")
	}
	m := machine(2, 8, 192, 2, 8).read(t)
	if got, want := [...]int{len(m.CPUs), m.Packages(), m.Nodes(), m.Cores(), len(m.Caches), m.Parallel(), m.Auto()}, [...]int{384, 2, 8, 192, 192 + 24, 384, 191}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	if c, _ := m.Find(300); c != (CPU{ID: 300, Package: 1, Node: 4, Core: 108, Allowed: true}) {
		t.Errorf("got %+v", c)
	}
	if last := m.Caches[len(m.Caches)-1]; last.Level != 3 || last.Bytes != 32<<20 || len(last.CPUs) != 16 || last.CPUs[8] != 376 {
		t.Errorf("got %+v", last)
	}
	chosen := Topology{CPUs: m.choose(m.Auto(), nil)}
	if chosen.Cores() != 191 {
		t.Errorf("191 workers are on %d cores", chosen.Cores())
	}
	if chosen.CPUs = m.choose(24, nil); chosen.Nodes() != 1 {
		t.Errorf("24 workers are on %d nodes", chosen.Nodes())
	}
}

func TestChoice(t *testing.T) {
	m := machine(2, 2, 8, 2, 2).read(t)
	// Cores before siblings, and a cache and a node before the next.
	wantChoice(t, m, nil, 1, 0, 2, 3, 4, 5, 6, 7, 9)
	// A second runtime goes to the empty node, and then to free cores.
	wantChoice(t, m, map[int]int{0: 1, 1: 1}, 4, 5, 6, 7, 2, 3)
}

func TestClaimsAvoidEachOtherUntilReleased(t *testing.T) {
	m := machine(1, 1, 8, 2, 8).read(t)
	first, second := m.Claim(4), m.Claim(4)
	if both := (Topology{CPUs: append(first.CPUs(), second.CPUs()...)}); both.Cores() != 8 {
		t.Errorf("two claims are on %v", ids(both.CPUs))
	}
	first.Release()
	first.Release()
	third := m.Claim(4)
	if !slices.Equal(third.CPUs(), first.CPUs()) {
		t.Errorf("released %v and got %v", ids(first.CPUs()), ids(third.CPUs()))
	}
	second.Release()
	third.Release()
}

func TestEfficiencyCoresComeAfterFastOnes(t *testing.T) {
	intel := machine(1, 1, 6, 1, 6)
	intel["sys/devices/cpu_atom/cpus"] = "2-5"
	wantChoice(t, intel.read(t), nil, 1, 0, 2)

	arm := machine(1, 1, 6, 1, 6)
	for id, capacity := range []string{"280", "280", "280", "855", "855", "1024"} {
		arm[fmt.Sprintf("%scpu%d/cpu_capacity", cpuDir, id)] = capacity
	}
	wantChoice(t, arm.read(t), nil, 3, 4, 5, 1)
}

func TestMaskWithHoles(t *testing.T) {
	files := machine(1, 1, 8, 2, 8)
	files[cpuDir+"online"] = "0-4,6-15"
	files[cpuDir+"isolated"] = "6-7"
	files["proc/self/status"] = "Name:\tgame\nCpus_allowed_list:\t1,3,5-6,9\nMems_allowed:\t1"
	m := files.read(t)
	if m.Allowed() != 4 || m.Auto() != 2 {
		t.Errorf("%d allowed, %d workers", m.Allowed(), m.Auto())
	}
	wantChoice(t, m, nil, 6, 1, 3, 9, 6, 3)
}

func TestQuota(t *testing.T) {
	const group, mounts = "sys/fs/cgroup/", "proc/self/mountinfo"
	for _, c := range []struct {
		files          tree
		quota          float64
		parallel, auto int
	}{
		{tree{"proc/self/cgroup": "0::/", group + "cpu.max": "max 100000"}, 0, 16, 7},
		{tree{"proc/self/cgroup": "0::/a/b", group + "a/cpu.max": "250000 100000", group + "a/b/cpu.max": "400000 100000"}, 2.5, 2, 2},
		{tree{"proc/self/cgroup": "0::/../unseen", group + "cpu.max": "50000 100000"}, 0.5, 1, 1},
		{tree{"proc/self/cgroup": "5:cpuset:/\n4:cpu,cpuacct:/docker/1", group + "cpu,cpuacct/cpu.cfs_quota_us": "400000", group + "cpu,cpuacct/cpu.cfs_period_us": "100000"}, 4, 4, 3},
		// The controller is mounted under another name, in another place, or from inside its tree.
		{tree{"proc/self/cgroup": "4:cpuacct,cpu:/a", mounts: "30 20 0:5 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n" +
			"31 20 0:6 / /sys/fs/cgroup/cpu rw shared:9 - cgroup cgroup rw,cpuacct,cpu",
			group + "cpu/a/cpu.cfs_quota_us": "300000", group + "cpu/a/cpu.cfs_period_us": "100000"}, 3, 3, 2},
		{tree{"proc/self/cgroup": "4:cpu:/pod/1/game", mounts: `31 20 0:6 /pod/1 /my\040cpus rw - cgroup none rw,cpu`,
			"my cpus/game/cpu.cfs_quota_us": "200000", "my cpus/game/cpu.cfs_period_us": "100000"}, 2, 2, 2},
		{tree{"proc/self/cgroup": "0::/pod/10", mounts: "31 20 0:6 /pod/1 /cg rw - cgroup2 cgroup2 rw", "cg/0/cpu.max": "100000 100000"}, 0, 16, 7},
		{tree{"proc/self/cgroup": "0::/a", mounts: "broken\n31 20 0:6 / /cg rw - cgroup2 cgroup2 rw", "cg/a/cpu.max": "100000 100000"}, 1, 1, 1},
		{tree{"proc/self/cgroup": "4:cpu:/", group + "cpu/cpu.cfs_quota_us": "-1", group + "cpu/cpu.cfs_period_us": "100000"}, 0, 16, 7},
	} {
		files := machine(1, 1, 8, 2, 8)
		for name, text := range c.files {
			files[name] = text
		}
		if m := files.read(t); m.Quota != c.quota || m.Parallel() != c.parallel || m.Auto() != c.auto {
			t.Errorf("%v: quota %v, %d parallel, %d workers", c.files, m.Quota, m.Parallel(), m.Auto())
		}
	}
}

func TestBareAndBrokenTrees(t *testing.T) {
	if m := (tree{cpuDir + "online": "0-2"}).read(t); m.Cores() != 3 || m.Nodes() != 1 || m.Allowed() != 3 {
		t.Errorf("got %+v", m)
	}
	for _, text := range []string{"", "x", "-1", "3-1", "2,1", "0-99999999999", "0-"} {
		if _, err := readTree(fstest.MapFS{cpuDir + "online": {Data: []byte(text)}}); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
