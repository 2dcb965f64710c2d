package joint

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Tension pulls a light link into line like a spring, which an exact solve of the velocities knows nothing of. If
// that spring goes through more than a radian of its phase in a substep, the link overshoots further each time.
// So a Forest takes it implicitly (Tournier and others, "Stable constrained dynamics", 2015), as a soft hold on
// the body that lets through only a share of each change in its velocity:
//
//	v ← v₀ + (v − v₀)/phase², where phase² > 1
//
// The phase follows from the impulses being solved for, so a chain that is jerked taut is solved again.

// hold is that for one body. Ball joints and hinges turn it, and rods swing it sideways.
type hold struct {
	phaseSq, needed struct{ lin, ang float32 } // in use, at least 1; and what the last solve called for
	added           lanes.Row                  // what the hold has added to the body's velocity
}

func (h *hold) idle() bool { return h.phaseSq.lin == 1 && h.phaseSq.ang == 1 && h.added == lanes.Row{} }

// apply replaces what the hold has added to the velocity v, and returns what it adds now. A fast spin is not
// kept up, since inertia added to it would be energy.
func (h *hold) apply(v, free *lanes.Row, env *body.Env) (added lanes.Row) {
	spin, most := free.Ang.Scale(tolerance.HeldSpinShare), tolerance.HeldTurn*env.InvH/float32(int(1)<<env.Level)
	if sq := spin.LenSq(); sq > most*most {
		spin = spin.Scale(most / geom.Sqrt(sq))
	}
	lin, ang := v.Lin.Sub(h.added.Lin), v.Ang.Sub(h.added.Ang)
	added.Lin, added.Ang = free.Lin.Sub(lin).Scale(1-1/h.phaseSq.lin), spin.Sub(ang).Scale(1-1/h.phaseSq.ang)
	v.Lin, v.Ang = lin.Add(added.Lin), ang.Add(added.Ang)
	return added
}

// measureTension finds the phases that the impulses call for, with the solved changes if solved is set.
// It reports whether those in use fall far short.
func (f *Forest) measureTension(env *body.Env, solved bool) (short bool) {
	for i := range f.holds {
		f.holds[i].needed.lin, f.holds[i].needed.ang = 1, 1
	}
	for n := range f.places {
		p, k := &f.places[n], &f.blocks[n]
		b := &f.batches[p.class]
		l, pivots := &b.lanes[p.index], b.pivots(int(p.index))
		for i := range int(l.Count) {
			impulse := pivots.lin.At(i)
			if solved {
				impulse = impulse.Add(linearChange(f.rows[k.First:][:k.Count], i, l.ChildIsA>>i&1 != 0))
			}
			force := impulse.Len() * env.InvH
			var swing float32
			if p.class == classRod {
				swing = 4 * force * env.H * env.H / lanes.Max(b.rows[p.index].position[i], tolerance.ContactMargin)
			}
			a, b := &f.holds[l.RowA[i]].needed, &f.holds[l.RowB[i]].needed
			a.lin, a.ang = lanes.Max(swing*pivots.a.mass.X[i], a.lin), lanes.Max(force*pivots.a.geometricStiffness[i], a.ang)
			b.lin, b.ang = lanes.Max(swing*pivots.b.mass.X[i], b.lin), lanes.Max(force*pivots.b.geometricStiffness[i], b.ang)
		}
	}
	for i := range f.bodies {
		h := &f.holds[i]
		short = short || h.needed.lin > 2*h.phaseSq.lin || h.needed.ang > 2*h.phaseSq.ang
	}
	return short
}

// setHolds takes the phases that were last called for. If raising, they are doubled, as the tension grows with
// the hold, and none is lowered.
func (f *Forest) setHolds(raising bool) {
	for i := range f.bodies {
		if h := &f.holds[i]; raising {
			h.phaseSq.lin, h.phaseSq.ang = lanes.Max(h.needed.lin+h.needed.lin-1, h.phaseSq.lin), lanes.Max(h.needed.ang+h.needed.ang-1, h.phaseSq.ang)
		} else {
			h.phaseSq = h.needed
		}
	}
}
