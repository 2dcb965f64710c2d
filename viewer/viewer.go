// Package viewer shows a running world and bone system in a web browser.
//
// A [Viewer] is an http.Handler that carries its own page. The program calls [Viewer.Publish] once
// a frame, between steps, and that is the only time that the world is touched. Each browser asks for
// its next frame when it has drawn the last, so a slow or vanished one costs nothing:
//
//	browser               handler                          Publish
//	POST frame  ------->  queue the session; wait  ----->  apply its input; note what changed
//	draw        <-------  add new shapes; encode   <-----  wake the handler
//
// It serves only the local machine, and only reads, unless its [Config] says otherwise.
package viewer

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// A Scene is what to show. Every field may be left out. Its functions are called only within Publish.
type Scene struct {
	_ struct{}

	Title string
	World *physics.World
	Bones *bones.System

	// Name returns the name of a body, when it is selected.
	Name func(physics.Body) string
	// Looks returns parts to draw in place of a body's own, or nil, and a colour for each part that is drawn.
	// A colour is 0xRRGGBB. One that is zero or missing is chosen by the viewer.
	Looks func(physics.Body) (parts []physics.Part, colors []uint32)
	// SpringColor returns the colour of a character's springs.
	SpringColor func(bones.Character) uint32
}

// Config says what a browser may do. With the zero Config it must be on this machine, and can only watch.
type Config struct {
	_ struct{}

	// Control lets the page drag and throw bodies, and fill in the Input that Publish returns.
	Control bool
	// Scenes are the names that the page's menu offers for Input.Scene.
	Scenes []string
	// Hosts are further names or addresses, without ports, by which the viewer may be reached, from any machine.
	// It has no authentication: wrap the handler in your own.
	Hosts []string
}

// Input is what the page asks of the program, which is free to ignore it. Without Config.Control it is zero.
type Input struct {
	_ struct{}

	// Paused asks that the next step be left out. Keep calling Publish meanwhile.
	Paused bool
	// Reset asks once that the scene start again, and Scene for one of Config.Scenes. Answer with [Viewer.Show].
	Reset bool
	Scene string
	// Move is the way in which W, A, S and D point, along the ground as the camera sees it. Its length is 1 or 0.
	Move geom.Vec3
	// Forward and Right are the same keys as they are, each −1, 0 or 1, for driving.
	Forward, Right float32
	// Jump and Selected are whether the space bar is down, and the body that was last clicked.
	Jump     bool
	Selected physics.Body
}

// A Viewer serves one scene at a time. Publish and Show are for the goroutine that steps; the rest is for any.
type Viewer struct {
	config Config

	// Publish and Show own these.
	scene     Scene
	version   int // of scene, from 1
	steps     int // calls of Publish that did not ask for a pause
	controls  controls
	answering []*session

	asked atomic.Bool // waiting is not empty

	mu       sync.Mutex
	waiting  []*session
	sessions map[string]*session
	stops    []func() error // of the servers that Listen started
}

// New returns a viewer of a scene. It starts no goroutine, and listens nowhere before [Viewer.Listen].
func New(scene Scene, config Config) *Viewer {
	config.Scenes, config.Hosts = slices.Clone(config.Scenes), slices.Clone(config.Hosts)
	return &Viewer{config: config, scene: scene, version: 1, sessions: map[string]*session{}}
}

// Show replaces the scene, and has every browser read it anew.
func (v *Viewer) Show(scene Scene) {
	v.scene, v.steps = scene, 0
	v.version++
	v.controls = controls{paused: v.controls.paused}
}

// Publish shows the scene as it is now to the browsers that are waiting for it. If there are none, it
// takes tens of nanoseconds and allocates nothing. Its error is that of a call on the world or the bone system.
func (v *Viewer) Publish() (Input, error) {
	var err error
	if v.asked.Load() {
		err = v.answer()
	}
	input := v.controls.take()
	if !input.Paused {
		v.steps++
		err = cmp.Or(err, v.controls.drag(v.scene.World))
	}
	return input, err
}

func (v *Viewer) answer() (err error) {
	v.mu.Lock()
	v.waiting, v.answering = v.answering[:0], v.waiting
	v.asked.Store(false)
	v.mu.Unlock()
	for _, s := range v.answering {
		if v.config.Control {
			v.controls.accept(s, v.version, v.config.Scenes)
		}
		s.err = s.capture(v)
		err = cmp.Or(err, s.err)
		s.captured <- struct{}{} // has room for one
	}
	clear(v.answering)
	return err
}

// Watched reports whether a browser has asked for a frame within the last minute or so.
func (v *Viewer) Watched() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return len(v.sessions) > 0
}

// Close stops the servers that Listen started.
func (v *Viewer) Close() (err error) {
	v.mu.Lock()
	stops := v.stops
	v.stops = nil
	v.mu.Unlock()
	for _, stop := range stops {
		err = errors.Join(err, stop())
	}
	return err
}
