package island

import (
	"cmp"
	"slices"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/joint"
	"github.com/slate/slate/physics/internal/dynamics/plan"
	"github.com/slate/slate/physics/internal/parallel"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// A blow stops one limb of a ragdoll, and iteration takes several substeps to tell the rest. Solving every landing
// exactly would cost ten times the step, so the gap that is left is closed afterwards by moving the bodies.
// Their velocities stay as they are, and the joints go on passing the blow along.

// limb is a body of an assembly: bodies that joints tie to each other and to nothing fixed.
type limb struct {
	id    int32
	shift geom.Vec3
}

// Project closes the gaps of the assemblies in the islands that the solver found torn, and adds what it moves to the reports.
func (p *Planner) Project(f *slate.Frame, torn []bool, reports []body.Report) {
	d, list := p.d, arena.NewList[plan.Range](f.Worker().Scratch(), 0)
	for i := 0; i < len(d.Plan.Islands) && d.Joints.Edges.Len() > 0; i++ {
		if members := d.Plan.Islands[i].Bodies; torn[members.Lo] {
			list.Append(members)
		}
	}
	p.torn = list.Items()
	f.For(len(p.torn), parallel.GrainIf(len(p.torn) > 4, 1), p.projectJob)
	for _, members := range p.torn {
		for at := members.Lo; at < members.Hi; at++ {
			if !(d.Bodies.States[d.Plan.Bodies[at]].BoundsMargin > 0) {
				reports[at/lanes.Width].NeedsBounds |= 1 << (at % lanes.Width)
			}
		}
	}
}

func (p *Planner) projectIslands(w *slate.Worker, lo, hi int) {
	for _, members := range p.torn[lo:hi] {
		projectIsland(w.Scratch(), p.d, members, nil, nil)
	}
}

// Rejoin is Project for the islands in which a limb has been moved out of the scenery: the rest of its assembly
// follows it. displaced has a bit for each of the plan's bodies. Rejoin returns the bodies that need new bounds.
func Rejoin(scratch *arena.Arena, d *state.Data, displaced []uint8, by []geom.Vec3) []int32 {
	if !slices.ContainsFunc(displaced, func(set uint8) bool { return set != 0 }) {
		return nil
	}
	moved := arena.NewList[int32](scratch, 0)
	for i := range d.Plan.Islands {
		members, torn := d.Plan.Islands[i].Bodies, false
		for at := members.Lo; at < members.Hi && members.Len() <= tolerance.ExactCost; at++ {
			torn = torn || has(displaced, at)
		}
		if torn {
			projectIsland(scratch, d, members, displaced, by)
			for _, id := range d.Plan.Bodies[members.Lo:members.Hi] {
				moved.Append(id)
			}
		}
	}
	return moved.Items()
}

func has(set []uint8, at int32) bool { return set[at/lanes.Width]>>(at%lanes.Width)&1 != 0 }

func projectIsland(scratch *arena.Arena, d *state.Data, members plan.Range, displaced []uint8, by []geom.Vec3) {
	defer scratch.Rewind(scratch.Mark())
	p := projection{Data: d, members: d.Plan.Bodies[members.Lo:members.Hi], assembly: arena.Make[int32](scratch, members.Len())}
	limbs := arena.MakeRaw[limb](scratch, members.Len())
	for i, id := range p.members {
		if p.assembly[i] == 0 && d.Bodies.States[id].Joints > 0 {
			p.current, p.limbs = int32(i+1), append(limbs[:0], limb{id: id})
			if p.assembly[i] = p.current; p.closeGaps() {
				// The order of a body's edges is not saved, so nothing may depend on it.
				slices.SortFunc(p.limbs, func(a, b limb) int { return cmp.Compare(a.id, b.id) })
				p.keepCenter()
				p.keepOut(scratch)
				p.keepDisplaced(members.Lo, displaced, by)
				p.move()
			}
		}
	}
}

// projection is the working state for one island.
type projection struct {
	*state.Data
	members  []int32 // in order
	assembly []int32 // for each, that which it is in, from 1
	current  int32
	limbs    []limb
}

// closeGaps walks the assembly from its first limb, and shifts each so that it meets the one before. It
// reports whether that moves any, and may: a joint to what is fixed, or a loop, leaves it to the solver.
func (p *projection) closeGaps() bool {
	ends, open, fixed := 0, false, false
	for next := 0; next < len(p.limbs); next++ {
		from := p.limbs[next]
		for id := range p.Joints.Edges.Of(from.id) {
			a, b := p.Joints.Edges.Bodies(id)
			at, member := slices.BinarySearch(p.members, a+b-from.id)
			if ends++; !member || p.Joints.All[id].Class() == joint.Transmission {
				fixed = true
			} else if p.assembly[at] == 0 {
				gap := p.Joints.All[id].Gap(&p.Bodies.States[a], &p.Bodies.States[b])
				excess := gap.Scale(1 - tolerance.ProjectedGap/lanes.Max(gap.Len(), tolerance.ProjectedGap))
				if from.id == a {
					excess = excess.Neg()
				}
				open = open || excess != geom.Vec3{}
				p.assembly[at], p.limbs = p.current, append(p.limbs, limb{p.members[at], from.shift.Add(excess)})
			}
		}
		mass := p.Bodies.States[from.id].InvMass
		fixed = fixed || !(min(mass.X, mass.Y, mass.Z) > 0)
	}
	return open && !fixed && ends == 2*(len(p.limbs)-1)
}

func (p *projection) shiftAll(by geom.Vec3) {
	for i := range p.limbs {
		p.limbs[i].shift = p.limbs[i].shift.Add(by)
	}
}

// keepCenter leaves the centre of mass where it is.
func (p *projection) keepCenter() {
	var moment geom.Vec3
	var total float32
	for _, l := range p.limbs {
		mass := 1 / p.Bodies.States[l.id].InvMass.X
		moment, total = moment.AddScaled(l.shift, mass), total+mass
	}
	p.shiftAll(moment.Scale(-1 / total))
}

// keepOut moves the whole back as far as a limb would be shifted into something else.
func (p *projection) keepOut(scratch *arena.Arena) {
	for i := range p.limbs {
		id := p.limbs[i].id
		pairs := arena.NewList[int32](scratch, 0)
		for pair := range p.Pairs.Edges.Of(id) {
			if p.Pairs.Touching.Has(pair) {
				pairs.Append(pair)
			}
		}
		slices.Sort(pairs.Items())
		for _, pair := range pairs.Items() {
			info, poses := &p.Pairs.Infos[pair], &p.Pairs.CachedPoses[pair]
			a, b := p.Pairs.Edges.Bodies(pair)
			if at, member := slices.BinarySearch(p.members, a+b-id); info.Sensor || member && p.assembly[at] == p.current {
				continue
			}
			manifolds := p.Pairs.ManifoldsOf(info)
			for k := range manifolds {
				m, outward := &manifolds[k], manifolds[k].Normal
				if poses.BodyA == id {
					outward = outward.Neg()
				}
				// A limb that is shifted away from the surface cannot end deeper.
				for point := int32(0); point < m.Count && p.limbs[i].shift.Dot(outward) < 0; point++ {
					_, sep := m.Point(point, poses, &p.Bodies.States[poses.BodyA], &p.Bodies.States[poses.BodyB])
					if depth := -p.limbs[i].shift.Dot(outward) - lanes.Max(sep, 0); depth > 0 {
						p.shiftAll(outward.Scale(depth))
					}
				}
			}
		}
	}
}

// keepDisplaced moves the whole on as far as a limb would be shifted back into the scenery. first is the place of
// the island in the plan.
func (p *projection) keepDisplaced(first int32, displaced []uint8, by []geom.Vec3) {
	for i := 0; i < len(p.limbs) && displaced != nil; i++ {
		member, _ := slices.BinarySearch(p.members, p.limbs[i].id)
		if at := first + int32(member); has(displaced, at) {
			outward := by[at].Normalize()
			p.shiftAll(outward.Scale(lanes.Max(-p.limbs[i].shift.Dot(outward), 0)))
		}
	}
}

func (p *projection) move() {
	for _, l := range p.limbs {
		s := &p.Bodies.States[l.id]
		s.Center, s.BoundsMargin = s.Center.Add(l.shift), s.BoundsMargin-l.shift.Len()
	}
}
