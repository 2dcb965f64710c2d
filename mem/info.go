package mem

import "fmt"

// Info is what a region really has. On Linux and Windows the figures are read
// back from the kernel. Sizes are in bytes.
type Info struct {
	_ struct{}

	Size      int
	Mapped    bool  // outside the Go heap
	Guarded   bool  // between inaccessible pages
	Pages     Pages // the best kind among the resident pages
	Resident  int   // in physical memory, or -1 if the system does not say
	HugeBytes int   // resident on huge pages
	Locked    bool
	// Nodes holds the resident bytes on each NUMA node, or is nil if the
	// system does not say.
	Nodes map[int]int
	// Refused gives the reason for each thing asked for and not granted.
	Refused []string
}

// Info asks the system about the region. It is slow: keep it out of frames.
func (r *Region) Info() (Info, error) {
	if r.data == nil {
		return Info{}, fmt.Errorf("mem: %w", ErrClosed)
	}
	info := Info{
		Size:     len(r.data),
		Mapped:   Mapped,
		Guarded:  r.config.Guard && r.refused.guard == nil,
		Locked:   r.config.Lock && r.refused.lock == nil,
		Resident: -1,
	}
	if r.pooled {
		info.Pages = Huge
	}
	r.readBack(&info)
	note := func(what string, err error) {
		if err != nil {
			info.Refused = append(info.Refused, what+": "+err.Error())
		}
	}
	note("hugetlb pages", r.refused.pool)
	note("transparent huge pages", r.refused.transparent)
	note("NUMA binding", r.refused.bind)
	note("guard pages", r.refused.guard)
	note("locking", r.refused.lock)
	return info, nil
}
