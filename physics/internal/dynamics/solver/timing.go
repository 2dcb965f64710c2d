package solver

// Pace is what the solver remembers of the lengths of earlier steps. The zero Pace has seen none.
type Pace struct {
	Mean    float32 // of the last several steps, in seconds
	Substep float32 // of the last step, at level 0
}

// next divides a step so that its substeps are about as long as the earlier ones, and returns their
// number and the length of the last. A short substep corrects errors with large forces. A long one
// that started from those would overshoot, and stacks would rock under an uneven frame rate.
func (p *Pace) next(dt float32, usual int) (substeps int, last float32) {
	if p.Mean == 0 {
		*p = Pace{Mean: dt, Substep: dt / float32(usual)}
	}
	p.Mean += float32((dt - p.Mean) * 0.125)
	substeps = min(max(int(float32(float32(usual)*dt)/p.Mean+0.5), 1), 2*usual)
	last, p.Substep = p.Substep, dt/float32(substeps)
	return substeps, last
}

// Valid reports whether steps from least to most seconds long could have left p.
func (p Pace) Valid(least, most float32) bool {
	return p == Pace{} || p.Mean >= least/2 && p.Mean <= most && p.Substep >= least/(2*substepsLimit) && p.Substep <= most
}
