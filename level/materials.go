package level

import (
	"slices"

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

// combine returns the rule of package physics. An unstated one gives way to any other, in both.
func (r rule) combine(otherwise physics.Combine) physics.Combine {
	return [...]physics.Combine{physics.CombineAverage, physics.CombineMin, physics.CombineMax, physics.CombineMultiply, otherwise}[r]
}

func (m *material) follow(friction, restitution rule) {
	m.FrictionCombine, m.RestitutionCombine = friction.combine(physics.CombineAverage), restitution.combine(physics.CombineDefault)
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
		m.follow(m.frictionRule, m.restitutionRule)
		materials = append(materials, m)
	}
	return materials
}

// fitMaterials makes up for the order in which two different rules hold, which is not Slate's. If that matters on the
// ground, which is taken to be the commonest static material, the ground gives up its rules, and the dynamic parts take those that hold on it.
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
	onGround := func(p *part) (m material, differs bool) {
		own := byAddress[p.Material]
		m = own
		m.follow(min(own.frictionRule, ground.frictionRule), min(own.restitutionRule, ground.restitutionRule))
		return m, max(own.FrictionCombine, ground.FrictionCombine, physics.CombineAverage) != m.FrictionCombine ||
			max(own.RestitutionCombine, ground.RestitutionCombine) != m.RestitutionCombine
	}
	if !slices.ContainsFunc(dynamic, func(p *part) bool { _, differs := onGround(p); return differs }) {
		return
	}
	for _, p := range dynamic {
		m, differs := onGround(p)
		if p.Material = &m.Material; differs {
			e.warnf("%s and the ground have different rules for combining materials; the file's choice holds only on the commonest ground", p.label)
		}
	}
	yielding := ground
	yielding.follow(unstated, unstated)
	for _, p := range static {
		if byAddress[p.Material] == ground {
			p.Material = &yielding.Material
		}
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
