package physics_test

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/physics"
)

func TestLiteralsThatLoseADefaultAreWarnedOfOnce(t *testing.T) {
	bullet, rough := &physics.Dynamics{Bullet: true}, &physics.Material{Friction: 0.5}
	for name, c := range map[string]struct {
		def     physics.BodyDef
		inSpace bool
		want    string
	}{
		"a bullet":            {def: physics.BodyDef{Dynamics: bullet}, want: "GravityScale"},
		"a rough crate":       {def: physics.BodyDef{Material: rough}, want: "Density"},
		"a bullet in space":   {def: physics.BodyDef{Dynamics: bullet}, inSpace: true},
		"a balloon":           {def: physics.BodyDef{Dynamics: &physics.Dynamics{}}},
		"a puck":              {def: physics.BodyDef{Dynamics: &physics.Dynamics{Lock: physics.LockY}}},
		"a crate with a mass": {def: physics.BodyDef{Material: rough, Mass: 5}},
		"a rough floor":       {def: physics.BodyDef{Material: rough, Kind: physics.Static}},
		"a sensor":            {def: physics.BodyDef{Material: rough, Sensor: true}},
		"the short forms":     {def: physics.BodyDef{Material: physics.DefaultMaterial().WithFriction(0.5), Dynamics: physics.DefaultDynamics().WithBullet()}},
	} {
		var log strings.Builder
		rt, config := must(slate.New(slate.Config{Logger: slog.New(slog.NewTextHandler(&log, nil))})), physics.Config{Gravity: down}
		if c.inSpace {
			config = physics.Config{}
		}
		w := testWorld{must(physics.NewWorld(rt, config)), t}
		c.def.Shape = cube(0.4)
		w.add(c.def)
		w.add(c.def)
		if lines := strings.Count(log.String(), "\n"); lines != min(len(c.want), 1) || !strings.Contains(log.String(), c.want) {
			t.Errorf("%s gives %q, want one warning of %q or, if that is empty, none", name, log.String(), c.want)
		}
		w.ok(w.Close())
		w.ok(rt.Close())
	}
}

func TestShortFormsChangeOneThing(t *testing.T) {
	material := physics.DefaultMaterial().WithFriction(0.1).WithRestitution(0.2).WithRollingResistance(0.3)
	if want := (physics.Material{Density: 1000, Friction: 0.1, Restitution: 0.2, RollingResistance: 0.3}); *material != want || material.WithDensity(5).Density != 5 || *material != want {
		t.Errorf("the material is %+v, want %+v", *material, want)
	}
	dynamics := physics.DefaultDynamics().WithBullet().WithNoSleep().WithLock(physics.LockX).WithDamping(2, 3)
	if want := (physics.Dynamics{GravityScale: 1, LinearDamping: 2, AngularDamping: 3, Lock: physics.LockX, Bullet: true, NoSleep: true}); *dynamics != want || dynamics.WithGravityScale(4).GravityScale != 4 {
		t.Errorf("the dynamics are %+v, want %+v", *dynamics, want)
	}
}
