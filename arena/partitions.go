package arena

import (
	"errors"
	"fmt"

	"github.com/slate/slate/mem"
)

const (
	// Use counts as recent for one to two windows of this many frames.
	window = 128
	// cooldownFrames is the least number of frames between two divisions.
	cooldownFrames = 4
)

// Partitions is one arena for each worker. They share no cache line, and each
// can be used and reset by its own goroutine without locking. The other
// methods need all of them idle.
type Partitions struct {
	config    Config
	arenas    []*Arena
	earlier   []int // each arena's peak in the window before this one
	shares    []int
	frames    uint
	cooldown  int // frames until the budget may be divided again
	overflows int // at the last look
	warner    warner
}

// OpenPartitions returns an arena for each entry of nodes, on that NUMA node,
// or anywhere if it is negative. The config's Size or Buffer is a budget for
// them all, of which the first, meant for the goroutine that runs the serial
// parts, starts with most. With neither, each sizes itself.
func OpenPartitions(config Config, nodes []int) (*Partitions, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	if len(nodes) == 0 {
		return nil, fmt.Errorf("arena: no partitions are asked for: %w", ErrConfig)
	}
	p := &Partitions{config: config, earlier: make([]int, len(nodes)), shares: make([]int, len(nodes)), warner: warner{logger: config.Logger}}
	for _, node := range nodes {
		a := &Arena{config: config}
		if node >= 0 {
			a.config.Memory.Bind, a.config.Memory.Node = true, node
		}
		p.arenas = append(p.arenas, a)
	}
	if config.fixed() {
		p.plan(p.recentNeed)
	} else {
		for i := range p.shares {
			p.shares[i] = firstSize
		}
	}
	if err := p.apply(); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// At returns partition i. It is closed, and given buffers, only through p.
func (p *Partitions) At(i int) *Arena { return p.arenas[i] }

// Stats returns the sums over the partitions.
func (p *Partitions) Stats() (sum Stats) {
	for _, a := range p.arenas {
		sum = sum.Add(a.Stats())
	}
	return sum
}

// Rebalance is called between frames, once the partitions have been reset, and
// does nothing while one holds anything. If one has overflowed, it divides the
// budget again by recent use; each stays on its node. With no budget, it lets
// those shrink that have long gone unused.
func (p *Partitions) Rebalance() {
	p.frames++
	if !p.config.fixed() {
		if p.frames%shrinkFrames == 0 && p.idle() {
			for _, a := range p.arenas {
				a.fit()
			}
		}
		return
	}
	overflows := 0
	for i, a := range p.arenas {
		overflows += a.usage.overflows
		if p.frames%window == 0 {
			p.earlier[i], a.usage.recent = a.usage.recent, a.usage.last
		}
	}
	overflowed := overflows != p.overflows
	p.overflows, p.cooldown = overflows, max(p.cooldown-1, 0)
	if !overflowed || p.cooldown > 0 || !p.idle() {
		return
	}
	fits := p.plan(p.recentNeed)
	if !fits {
		// The load may have moved from one partition to another.
		if fits = p.plan(p.lastNeed); !fits {
			p.plan(p.recentNeed)
		}
	}
	if p.worthMoving(fits) {
		p.cooldown = cooldownFrames
		fits = p.apply() == nil && fits
	}
	if !fits && !p.config.Strict {
		p.warner.warn(p.Stats())
	}
}

func (p *Partitions) idle() bool {
	for _, a := range p.arenas {
		if a.Used() > 0 || a.spilled || a.closed {
			return false
		}
	}
	return true
}

func (p *Partitions) recentNeed(i int) int { return max(p.earlier[i], p.arenas[i].usage.recent) }
func (p *Partitions) lastNeed(i int) int   { return p.arenas[i].usage.last }

// budget returns the bytes to divide, and the grain in which to do so.
func (p *Partitions) budget() (bytes, grain int) {
	switch n := len(p.arenas); {
	case p.config.Buffer != nil:
		return len(trim(p.config.Buffer)), line
	case n == 1:
		return roundUp(p.config.Size, unit), unit
	case p.config.Memory.Pages == mem.Huge && p.config.Size >= n*mem.HugePageSize,
		p.config.Memory.Pages == mem.Transparent && p.config.Size >= 2*n*mem.HugePageSize:
		return roundUp(p.config.Size, mem.HugePageSize), mem.HugePageSize
	}
	return p.config.Size, line
}

// plan sets the shares, and reports whether they meet each need.
func (p *Partitions) plan(need func(int) int) (fits bool) {
	bytes, grain := p.budget()
	n, grains := len(p.arenas), bytes/grain
	total := 0
	for i := range n {
		p.shares[i] = (need(i) + line + grain - 1) / grain // padding may differ by a line
		total += p.shares[i]
	}
	fits = total <= grains
	left := grains
	for i := n - 1; i > 0; i-- {
		if fits {
			// Half of the slack goes evenly, since stolen work moves use
			// about, and the rest to the first.
			p.shares[i] += (grains - total) / 2 / n
		} else {
			floor := min(grains/n, 1)
			p.shares[i] = floor + int(float64(grains-n*floor)*float64(p.shares[i])/float64(total))
		}
		left -= p.shares[i]
		p.shares[i] *= grain
	}
	p.shares[0] = left * grain
	return fits
}

// worthMoving reports whether the plan ends an overflow or differs much.
func (p *Partitions) worthMoving(fits bool) bool {
	for i, a := range p.arenas {
		if gain := p.shares[i] - len(a.primary); gain > 0 && (fits || gain > len(a.primary)/4) {
			return true
		}
	}
	return false
}

// apply gives each partition its share.
func (p *Partitions) apply() (err error) {
	buffer := trim(p.config.Buffer)
	// All that change go first, so that the budget is never exceeded.
	for i, a := range p.arenas {
		if p.config.Buffer != nil || len(a.primary) != p.shares[i] {
			err = errors.Join(err, a.dropPrimary())
		}
	}
	for i, a := range p.arenas {
		if p.config.Buffer != nil {
			a.setPrimary(buffer[:p.shares[i]])
			buffer = buffer[p.shares[i]:]
		} else if a.primary == nil && p.shares[i] > 0 {
			err = errors.Join(err, a.resize(p.shares[i]))
		}
	}
	return err
}

// SetBuffer resets the partitions and makes buffer their budget. The memory
// that they ran on before is unmapped, or is the caller's again.
func (p *Partitions) SetBuffer(buffer []byte) error {
	if p.arenas[0].closed {
		return fmt.Errorf("arena: partitions are %w", ErrClosed)
	}
	if buffer == nil {
		return fmt.Errorf("arena: the buffer is nil: %w", ErrConfig)
	}
	p.config.Size, p.config.Buffer = 0, buffer
	for _, a := range p.arenas {
		a.config.Size, a.config.Buffer = 0, buffer
		a.Reset()
	}
	p.plan(p.recentNeed)
	return p.apply()
}

// Close closes every partition.
func (p *Partitions) Close() (err error) {
	for _, a := range p.arenas {
		err = errors.Join(err, a.Close())
	}
	return err
}
