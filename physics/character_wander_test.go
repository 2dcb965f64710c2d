package physics_test

import (
	"math"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

// wanderer is a character that walks, jumps and rests at random, and checks each of its moves.
type wanderer struct {
	person
	level          physics.Body
	was            physics.CharacterState
	wish           geom.Vec3
	left, resting  int // steps until its next choice; steps for which it has stood with no wish
	stuck, falling int
	rim            float32 // the half width of a level that is an open square
	entering       bool    // it has come through the back of a face, and is not yet clear
}

// wanderers lets 200 characters wander over a mesh for some steps.
func wanderers(t *testing.T, vertices []geom.Vec3, triangles [][3]uint32, rim float32, steps int) {
	r, w := shapetest.New(1), newWorld(t, physics.Config{Gravity: down})
	level := w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewMesh(vertices, triangles))})
	bounds := geom.Bounds{Min: vertices[0], Max: vertices[0]}
	for _, v := range vertices {
		bounds = bounds.Union(geom.Bounds{Min: v, Max: v})
	}
	room, core := must(physics.NewCapsule(vec(0, 0.35, 0), vec(0, 1.5, 0), 0.35)), must(physics.NewCapsule(vec(0, 0.3, 0), vec(0, 1.5, 0), 0.29))
	clearPlace := func() geom.Vec3 {
		for {
			from := bounds.Min.Add(bounds.Max.Sub(bounds.Min).Mul(vec(r.Between(0, 1), r.Between(0, 1.1), r.Between(0, 1))))
			hit, ok, _ := w.CastRay(physics.Ray{From: from, To: from.Sub(vec(0, 10, 0))})
			if at := hit.Pos.Add(vec(0, 0.2, 0)); ok && hit.Normal.Y > 0.7 && len(must(w.Overlaps(physics.Volume{Shape: room, Pos: at}, nil))) == 0 {
				return at
			}
		}
	}
	all := make([]wanderer, 200)
	for i := range all {
		all[i] = wanderer{person: w.person(clearPlace()), level: level, rim: rim}
		all[i].was = all[i].now()
	}
	for step := 0; step < steps && !t.Failed(); step++ {
		for i := range all {
			all[i].choose(r)
		}
		w.ok(w.Step(tick))
		for i := range all {
			p := &all[i]
			if p.check(core); p.was.Pos.Y < bounds.Min.Y-3 { // it walked off the edge
				w.ok(w.RemoveCharacter(p.Character))
				*p = wanderer{person: w.person(clearPlace()), level: level, rim: rim}
				p.was = p.now()
			}
		}
	}
}

func (p *wanderer) choose(r shapetest.Source) {
	if p.left--; p.left > 0 {
		return
	}
	sin, cos := geom.SinCos(r.Between(0, 2*math.Pi))
	p.left, p.wish = int(r.Between(20, 200)), vec(sin, 0, cos).Scale(max(r.Between(-2, 10), 0))
	if p.walk(p.wish.X, p.wish.Z); p.was.OnGround && r.Between(0, 1) < 0.2 {
		p.w.ok(p.w.Jump(p.Character, vec(0, 5, 0)))
		p.resting = 0
	}
}

func (p *wanderer) check(core *physics.Shape) {
	w, now, was := p.w, p.now(), p.was
	p.was = now
	scenery := physics.QueryFilter{SkipKinematic: true}
	for _, height := range []float32{0.45, 1.5} {
		from, to := was.Pos.Add(vec(0, height, 0)), now.Pos.Add(vec(0, height, 0))
		if hit, ok, _ := w.CastRay(physics.Ray{From: from, To: to, Filter: scenery}); ok && !p.entering {
			w.t.Errorf("from %v to %v it passes through triangle %d", was.Pos, now.Pos, hit.Triangle)
		}
		p.entering = p.entering || must(w.CastRayAny(physics.Ray{From: to, To: from, Filter: scenery}))
	}
	// Beyond the rim of a surface it may walk in under it.
	outside := vec(now.Pos.X, 0, now.Pos.Z).Abs()
	p.entering = p.entering || p.rim > 0 && max(outside.X, outside.Z) > p.rim
	p.entering = p.entering && len(must(w.Overlaps(physics.Volume{Shape: core, Pos: now.Pos, Filter: scenery}, nil))) > 0
	touches := must(w.CharacterTouches(p.Character, nil))
	crowded := false
	for _, touch := range touches {
		crowded = crowded || touch.Body != p.level
	}
	if p.resting++; p.wish != (geom.Vec3{}) || now.Ground.Body != p.level || crowded {
		p.resting = 0
	}
	if p.resting > 30 && now.Pos != was.Pos {
		w.t.Errorf("at rest it moves from %v to %v", was.Pos, now.Pos)
	}
	if p.falling++; now.OnGround || crowded || now.Pos.Y < was.Pos.Y-1e-3 {
		p.falling = 0
	}
	if p.falling > 120 {
		w.t.Errorf("it hangs in the air at %v, wanting %v", now.Pos, p.wish)
	}
	// It is stuck if it does not move though its way is clear.
	if p.stuck++; p.wish.Len() < 0.3 || crowded || now.Pos.Sub(was.Pos).Len() > 1e-4 {
		p.stuck = 0
	}
	if p.stuck == 10 {
		from := now.Pos.Add(vec(0, 0.005, 0))
		sweep := physics.Sweep{Shape: core, From: from, To: from.AddScaled(p.wish.Normalize(), 0.15), Filter: physics.QueryFilter{Skip: now.Body}}
		if _, blocked, _ := w.CastShape(sweep); !blocked {
			w.t.Errorf("it is stuck at %v, on the ground: %v, wanting %v, and touches %+v", now.Pos, now.OnGround, p.wish, touches)
		}
	}
}

func TestCharactersWanderOverLevels(t *testing.T) {
	steps := sized(900, 10*60*60)
	if testing.Short() {
		steps = 20
	}
	t.Run("hills", func(t *testing.T) {
		vertices, triangles := gridMesh(60, 0.7, 2.5)
		wanderers(t, vertices, triangles, 21, steps)
	})
	for _, name := range []string{"dungeon", "nav_test"} {
		t.Run(name, func(t *testing.T) {
			vertices, triangles := sharedLevel(t, name)
			wanderers(t, vertices, triangles, 0, steps)
		})
	}
}
