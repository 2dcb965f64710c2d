package level

import (
	"fmt"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

const (
	// maxTriangles bounds the time and memory that a small file can claim by naming one mesh in many forms.
	maxTriangles = 10_000_000
	// maxParts does the same for instances.
	maxParts = 1_000_000
	// maxWarnings is how many are listed. The rest are counted.
	maxWarnings = 100
)

// A body is in the level's frame, and its parts in its own.
type body struct {
	name, label string
	kind        physics.Kind
	pose        geom.Transform
	vel, angVel geom.Vec3
	dynamics    physics.Dynamics
	mass        givenMass
	parts       []part
}

// A part is a physics.Part whose shape is one of the level's forms.
type part struct {
	physics.Part
	form  int
	label string
}

// A builder gathers what a reader finds. It builds no shape before finish, so that too large a level is refused at once.
type builder struct {
	*Level
	options   Options
	byForm    map[form]int   // by rounded forms
	originals map[*solid]int // the form whose mesh the others share
	convex    map[*solid]decomposition
	cutWork   int // that is left for those
	parts     int
	unlisted  int // warnings
}

func newBuilder(options Options) *builder {
	return &builder{
		Level: &Level{byName: map[string][]int{}}, options: options, byForm: map[form]int{}, originals: map[*solid]int{},
		convex: map[*solid]decomposition{}, cutWork: maxCutWork,
	}
}

func (b *builder) warnf(format string, args ...any) {
	if len(b.Warnings) == maxWarnings {
		b.unlisted++
	} else if text := fmt.Sprintf(format, args...); !slices.Contains(b.Warnings, text) {
		b.Warnings = append(b.Warnings, text)
	}
}

// root returns the matrix from the file's units to metres.
func (b *builder) root() geom.Affine {
	unit := b.options.Unit
	return geom.NewAffine(geom.Vec3{}, geom.Identity(), geom.Vec3{X: unit, Y: unit, Z: unit})
}

// addBody adds a body without parts where a node is, and returns its number.
func (b *builder) addBody(n *node, kind physics.Kind) int {
	pose, _ := split(&n.world)
	b.bodies = append(b.bodies, body{name: n.name, label: n.label, kind: kind, pose: pose, dynamics: physics.DefaultDynamics()})
	return len(b.bodies) - 1
}

// addPart gives a body the solid of a node.
func (b *builder) addPart(to int, n *node, s *solid, hull bool, p physics.Part) {
	if b.parts++; b.parts > maxParts {
		return
	}
	body := &b.bodies[to]
	pose, stretch := split(&n.world)
	if stretch == (geom.Affine{}) {
		b.warnf("%s has a scale of zero, and is left out", n.label)
		return
	}
	if s.kind == surface && !hull && body.kind == physics.Dynamic {
		b.addPieces(to, n, s, p)
		return
	}
	f := form{solid: s, stretch: stretch, hull: hull && s.kind == surface}
	index, known := b.byForm[f.rounded()]
	if !known {
		index, b.byForm[f.rounded()] = len(b.forms), len(b.forms)
		b.forms = append(b.forms, b.share(f))
	}
	if pose != body.pose {
		local := relative(body.pose, pose)
		p.Pos, p.Rot = local.Pos, local.Rot
	}
	body.parts = append(body.parts, part{p, index, n.label})
}

// addPieces gives a dynamic body hulls in place of a mesh.
func (b *builder) addPieces(to int, n *node, s *solid, p physics.Part) {
	d, known := b.convex[s]
	if !known {
		d = decompose(s, &b.cutWork)
		b.convex[s] = d
	}
	hulls := "its convex hull"
	if len(d.pieces) > 1 {
		hulls = fmt.Sprintf("%d convex hulls", len(d.pieces))
	}
	if d.coarse {
		hulls += ", with hollows filled in"
	}
	b.warnf("%s is a triangle mesh on a dynamic body, and is replaced by %s", n.label, hulls)
	for _, piece := range d.pieces {
		b.addPart(to, n, piece, true, p)
	}
}

// share lets a form that is about to be listed use the mesh of the first of its solid, if it can.
func (b *builder) share(f form) form {
	first, known := b.originals[f.solid]
	size, square := f.scale()
	switch {
	case !f.isMesh() || !square:
	case known:
		if _, ok := f.scaleOver(&b.forms[first]); ok {
			f.original = first + 1
		}
	case size.X*size.Y*size.Z != 0:
		b.originals[f.solid] = len(b.forms)
	}
	return f
}

// build returns the shape of a form, once those before it are built.
func (b *builder) build(f *form) (shape *physics.Shape, note string, err error) {
	if f.original == 0 {
		return f.build(1)
	}
	ratio, _ := f.scaleOver(&b.forms[f.original-1])
	if original := b.shapes[f.original-1]; original != nil {
		shape, err = original.Scaled(ratio)
		return shape, "", err
	}
	return nil, "is left out, as the same mesh was", nil
}

func relative(parent, pose geom.Transform) geom.Transform {
	return geom.Transform{Pos: parent.Unapply(pose.Pos), Rot: parent.Rot.Conj().Mul(pose.Rot)}
}

func (b *builder) checkLimits() error {
	cost := 0
	for _, f := range b.forms {
		cost = min(cost+f.cost(), 2*maxTriangles)
	}
	switch {
	case b.parts > maxParts:
		return fmt.Errorf("it has more than %d shapes, counting instances: %w", maxParts, ErrLimit)
	case cost > maxTriangles:
		return fmt.Errorf("it has more than %d triangles, counting a mesh again for each shear that it has: %w", maxTriangles, ErrLimit)
	}
	return nil
}

// finish builds the shapes, drops the parts that have none, and fills in the level's exported fields.
func (b *builder) finish() error {
	if err := b.checkLimits(); err != nil {
		return err
	}
	b.shapes = make([]*physics.Shape, len(b.forms))
	notes, bounds := make([]string, len(b.forms)), make([]geom.Bounds, len(b.forms))
	for i, f := range b.forms {
		var err error
		if b.shapes[i], notes[i], err = b.build(&f); err != nil {
			notes[i] = fmt.Sprintf("is left out: %v", err)
		}
		bounds[i] = b.shapes[i].Info().Bounds
	}
	var corners []geom.Vec3
	for i := range b.bodies {
		body := &b.bodies[i]
		body.parts = slices.DeleteFunc(body.parts, func(p part) bool {
			if notes[p.form] != "" {
				b.warnf("%s %s", p.label, notes[p.form])
			}
			return b.shapes[p.form] == nil
		})
		if body.kind != physics.Static {
			corners = append(corners, body.pose.Pos)
		}
		for _, p := range body.parts {
			pose := body.pose.Mul(geom.Transform{Pos: p.Pos, Rot: p.Rot.Normalize()})
			for _, corner := range cornersOf(bounds[p.form]) {
				corners = append(corners, pose.Apply(corner))
			}
			if f := &b.forms[p.form]; !f.hull {
				b.Triangles += f.solid.faces
			}
		}
		b.name(i)
	}
	if len(corners) == 0 {
		return b.emptyError()
	}
	if b.Bounds = boundsOf(corners); !b.Bounds.Min.IsFinite() || !b.Bounds.Max.IsFinite() {
		return fmt.Errorf("the nodes' positions and scales overflow: %w", ErrFormat)
	}
	if b.unlisted > 0 {
		b.Warnings = append(b.Warnings, fmt.Sprintf("and %d more warnings", b.unlisted))
	}
	return nil
}

func (b *builder) name(i int) {
	name := b.bodies[i].name
	b.Names = append(b.Names, name)
	b.byName[name] = append(b.byName[name], i)
	if _, bare := suffixOf(name); bare != name {
		b.byName[bare] = append(b.byName[bare], i)
	}
}

func (b *builder) emptyError() error {
	if len(b.Warnings) > 0 {
		return fmt.Errorf("it has no usable triangles or bodies (%s): %w", b.Warnings[len(b.Warnings)-1], ErrEmpty)
	}
	return fmt.Errorf("it has no triangles or bodies: %w", ErrEmpty)
}
