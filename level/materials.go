package level

import (
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/gltf"
	"github.com/slate/slate/physics"
)

// A rule combines the values of two materials. Of two rules, the lower holds.
type rule int

const (
	average rule = iota
	minimum
	maximum
	multiply
	unstated
)

func readRule(v gltf.Value) rule {
	if i := slices.Index([]string{"average", "minimum", "maximum", "multiply"}, v.Text()); i >= 0 {
		return rule(i)
	} else if v.Exists() {
		v.Warnf("is %q, which is not known", v.Text())
	}
	return unstated
}

func (r rule) combine(a, b float32) float32 {
	switch r {
	case minimum:
		return min(a, b)
	case maximum:
		return max(a, b)
	case multiply:
		return float32(a * b)
	}
	return float32((a + b) / 2)
}

type material struct {
	physics.Material
	frictionRule, restitutionRule rule
}

// readMaterials takes the dynamic friction, as OMI says that an engine with only one should.
func readMaterials(list gltf.Value) (materials []material) {
	for _, v := range list.Items() {
		m := material{physics.DefaultMaterial(), readRule(v.Field("frictionCombine")), readRule(v.Field("restitutionCombine"))}
		m.Friction = nonNegative(v.Field("dynamicFriction"), nonNegative(v.Field("staticFriction"), m.Friction))
		m.Restitution = min(nonNegative(v.Field("restitution"), 0), 1)
		materials = append(materials, m)
	}
	return materials
}

// materialTolerance is how far a pair's friction or restitution may be from what the file's rule gives.
const materialTolerance = 0.1

// fitMaterials makes up for Slate's fixed rules, the geometric mean of frictions and the larger
// restitution. Where those would give another result than the file's rules, a dynamic part gets the values
// that give the file's result on the ground, which is taken to be the commonest static material.
func (e *extension) fitMaterials() {
	byAddress := map[*physics.Material]material{nil: {physics.DefaultMaterial(), unstated, unstated}}
	for i := range e.materials {
		byAddress[&e.materials[i].Material] = e.materials[i]
	}
	static, dynamic := e.solidParts(physics.Static), e.solidParts(physics.Dynamic)
	if len(static) == 0 {
		return
	}
	counts, commonest := map[material]int{}, static[0].Material
	for _, p := range static {
		if counts[byAddress[p.Material]]++; counts[byAddress[p.Material]] > counts[byAddress[commonest]] {
			commonest = p.Material
		}
	}
	ground := byAddress[commonest]
	friction := func(m material) float32 {
		return min(m.frictionRule, ground.frictionRule).combine(m.Friction, ground.Friction)
	}

	// No geometric mean with nothing is more than nothing, so such ground takes the mean of what is wanted of it.
	fitted := ground
	if ground.Friction == 0 && slices.ContainsFunc(dynamic, func(p *part) bool { return friction(byAddress[p.Material]) > materialTolerance }) {
		for _, p := range dynamic {
			fitted.Friction += friction(byAddress[p.Material]) / float32(len(dynamic))
		}
		for _, p := range static {
			if byAddress[p.Material] == ground {
				p.Material = &fitted.Material
				e.warnf("%s has its friction raised from 0 to %.2g, to follow the file's rule for combining materials", p.label, fitted.Friction)
			}
		}
	}
	for _, p := range dynamic {
		m := byAddress[p.Material]
		e.fit(p, m, fitted, friction(m))
	}
}

// fit changes a part of material m so that on the ground it has that friction, and the file's restitution.
func (e *extension) fit(p *part, m, ground material, friction float32) {
	differs := func(a, b float32) bool { return max(a-b, b-a) > materialTolerance }
	before := m
	if ground.Friction > 0 && differs(friction, geom.Sqrt(m.Friction*ground.Friction)) {
		m.Friction = friction * friction / ground.Friction
	}
	if r := min(m.restitutionRule, ground.restitutionRule); r != unstated {
		want := r.combine(m.Restitution, ground.Restitution)
		if differs(want, max(m.Restitution, ground.Restitution)) {
			m.Restitution = want
		}
		if ground.Restitution > want+materialTolerance {
			e.warnf("%s will bounce more than the file's rule says, since a pair has the larger restitution", p.label)
		}
	}
	if m != before {
		p.Material = &m.Material
		e.warnf("%s gets friction %.2g and restitution %.2g, which follow the file's rule for combining materials only on the commonest ground",
			p.label, m.Friction, m.Restitution)
	}
}

func (b *builder) solidParts(kind physics.Kind) (parts []*part) {
	for _, body := range b.bodies {
		for i := range body.parts {
			if body.kind == kind && !body.parts[i].Sensor {
				parts = append(parts, &body.parts[i])
			}
		}
	}
	return parts
}
