package affinity

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// quota returns the tightest CPU limit on the process's cgroup or an ancestor,
// under version 1 or 2. A container may see only a part of its path.
func (s sysfs) quota() (quota float64) {
	limit := func(allowed, period string) {
		a, _ := strconv.ParseUint(allowed, 10, 64)
		p, _ := strconv.ParseUint(period, 10, 64)
		if q := float64(a) / float64(p); a > 0 && p > 0 && (quota == 0 || q < quota) {
			quota = q
		}
	}
	for line := range strings.Lines(s.text("proc/self/cgroup")) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 || fields[1] != "" && !listsCPU(fields[1]) {
			continue
		}
		for _, m := range s.cgroupMounts(fields[1]) {
			for group := m.inside(fields[2]); ; group = path.Dir(group) {
				dir := path.Join(m.point, group)[1:]
				if fields[1] == "" {
					allowed, period, _ := strings.Cut(s.text(path.Join(dir, "cpu.max")), " ")
					limit(allowed, period)
				} else {
					limit(s.text(path.Join(dir, "cpu.cfs_quota_us")), s.text(path.Join(dir, "cpu.cfs_period_us")))
				}
				if group == "/" {
					break
				}
			}
		}
	}
	return quota
}

func listsCPU(controllers string) bool {
	return slices.Contains(strings.Split(controllers, ","), "cpu")
}

// A mount shows the cgroups from root down in the folder point.
type mount struct{ root, point string }

// inside returns a cgroup's path from the mount point, or "/" if the mount does not show it.
func (m mount) inside(group string) string {
	rest, ok := strings.CutPrefix(group+"/", strings.TrimSuffix(m.root, "/")+"/")
	if !ok {
		return "/"
	}
	return path.Join("/", rest)
}

// mountEscapes undoes those of proc_pid_mountinfo(5).
var mountEscapes = strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)

// cgroupMounts returns the mounts of version 1's CPU controller, or of version 2 if controllers
// is empty. Where none is listed, it returns the customary place.
func (s sysfs) cgroupMounts(controllers string) (mounts []mount) {
	for line := range strings.Lines(s.text("proc/self/mountinfo")) {
		// id parent device root point options... - type source options
		before, after, _ := strings.Cut(line, " - ")
		place, system := strings.Fields(before), strings.Fields(after)
		if len(place) < 5 || len(system) < 2 {
			continue
		}
		if controllers == "" && system[0] == "cgroup2" || controllers != "" && system[0] == "cgroup" && listsCPU(system[len(system)-1]) {
			mounts = append(mounts, mount{mountEscapes.Replace(place[3]), mountEscapes.Replace(place[4])})
		}
	}
	if mounts == nil {
		return []mount{{"/", path.Join("/sys/fs/cgroup", controllers)}}
	}
	return mounts
}
