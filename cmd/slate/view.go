package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/slate/slate"
	"github.com/slate/slate/internal/tools/cli"
	"github.com/slate/slate/internal/tools/scenes"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/viewer"
)

const viewHelp = `Usage: slate view [SCENE|LEVEL|AVATAR [ANIMATION.vrma]] [flags]

Runs a scene in real time, and prints the address at which a browser can watch and play it,
until Ctrl-C. It takes what "slate run" does, and shows demo if given nothing.`

func view(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	flags := flag.NewFlagSet("slate view", flag.ContinueOnError)
	address := flags.String("listen", "", "serve at `ADDRESS`, such as :8080; without a host, on loopback (default: a free port)")
	hosts := flags.String("hosts", "", "a `LIST` of names or addresses by which any machine may reach it, with no password")
	readOnly := flags.Bool("readonly", false, "let the page only watch")
	workers := flags.Int("workers", 1, "use `N` workers, the caller included")
	small := flags.Bool("small", false, "show the miniatures of the scenes")
	avatar, level := avatarFlags(flags), levelFlags(flags, true)
	operands, err := cli.Parse(flags, args, viewHelp, stdout)
	if err := cmp.Or(err, checkRange(flags, "workers", *workers, maxWorkers)); err != nil {
		return err
	}
	if len(operands) == 2 && filepath.Ext(operands[1]) != "" {
		avatar.animation = operands[1]
	} else if len(operands) > 1 {
		return cli.Usagef("view takes one scene or file, not %d; see slate view -h", len(operands))
	}
	scene, err := findScene(append(operands, "demo")[0], avatar, level, stderr)
	if err != nil {
		return err
	}
	// The browser needs a core too, so nothing is pinned.
	rt, err := slate.New(slate.Config{Workers: *workers, NoPin: true})
	if err != nil {
		return err
	}
	p := &player{rt: rt, size: scenes.Size(*small), menu: scenes.All}
	if _, err := scenes.Find(scene.Name); err != nil {
		scene.Name = filepath.Base(scene.Name)
		p.menu = append([]scenes.Scene{scene}, p.menu...)
	}
	config := viewer.Config{Control: !*readOnly, Hosts: strings.FieldsFunc(*hosts, func(r rune) bool { return r == ',' || r == ' ' })}
	for _, s := range p.menu {
		config.Scenes = append(config.Scenes, s.Name)
	}
	p.viewer = viewer.New(viewer.Scene{}, config)
	return errors.Join(p.play(ctx, scene, *address, stdout), p.viewer.Close(), p.closeScene(), rt.Close())
}

// A player steps a scene in real time, as a viewer's page asks.
type player struct {
	rt       *slate.Runtime
	size     scenes.Size
	menu     []scenes.Scene
	viewer   *viewer.Viewer
	scene    scenes.Scene
	sim      *scenes.Sim
	contacts []physics.Contact
}

func (p *player) play(ctx context.Context, scene scenes.Scene, address string, stdout io.Writer) error {
	if err := p.open(scene); err != nil {
		return err
	}
	url, err := p.viewer.Listen(address)
	if err != nil {
		return err
	}
	fmt.Fprintf(stdout, "Open %s in a browser. Ctrl-C stops.\n", url)
	ticker := time.NewTicker(time.Second / 60)
	defer ticker.Stop()
	for ; err == nil; err = cmp.Or(p.frame(), ctx.Err()) {
		<-ticker.C
	}
	return err
}

func (p *player) frame() error {
	if p.sim.Steps == 0 && !p.viewer.Watched() {
		return nil // so that the start is seen
	}
	input, err := p.viewer.Publish()
	switch {
	case err != nil:
		return err
	case input.Scene != "":
		return p.open(p.menu[slices.IndexFunc(p.menu, func(s scenes.Scene) bool { return s.Name == input.Scene })])
	case input.Reset:
		return p.open(p.scene)
	case input.Paused:
		return nil
	}
	return cmp.Or(p.steer(&input), p.sim.Step())
}

func (p *player) open(scene scenes.Scene) (err error) {
	if err := p.closeScene(); err != nil {
		return err
	}
	if p.sim, err = scenes.Open(scene, p.rt, p.size); err != nil {
		return err
	}
	p.scene = scene
	p.viewer.Show(viewer.Scene{Title: scene.Name, World: p.sim.World, Bones: p.sim.Bones, Name: p.sim.Name, Looks: p.sim.Looks, SpringColor: p.sim.SpringColor})
	return nil
}

func (p *player) closeScene() error {
	if p.sim == nil {
		return nil
	}
	return p.sim.Close()
}
