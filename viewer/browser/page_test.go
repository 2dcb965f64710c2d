package browser

import (
	"bufio"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/viewer"
)

const markup = `<img src=x onerror="document.title='run'">`

// A program is a user's: a magenta box and a cyan ball on a floor, stepped on a goroutine of its own.
type program struct {
	sync.Mutex // held during a frame
	world      *physics.World
	viewer     *viewer.Viewer
	url        string
	box, ball  physics.Body
	steps      int
	input      viewer.Input
}

func start(t *testing.T, config viewer.Config) *program {
	rt := must(slate.New(slate.Config{}))
	p := &program{world: must(physics.NewWorld(rt, physics.Config{Gravity: geom.Vec3{Y: -10}}))}
	must(p.world.AddBody(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewBox(geom.Vec3{X: 400, Y: 1, Z: 400})), Pos: geom.Vec3{Y: -1}}))
	p.box = must(p.world.AddBody(physics.BodyDef{Shape: must(physics.NewBox(geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5})), Pos: geom.Vec3{X: -1.5, Y: 0.5}, UserData: math.MaxUint64}))
	p.ball = must(p.world.AddBody(physics.BodyDef{Shape: must(physics.NewSphere(0.5)), Pos: geom.Vec3{X: 1.5, Y: 0.5}}))
	p.viewer = viewer.New(viewer.Scene{
		Title: markup, World: p.world, Name: func(physics.Body) string { return markup },
		Looks: func(b physics.Body) ([]physics.Part, []uint32) {
			return nil, map[physics.Body][]uint32{p.box: {0xff00ff}, p.ball: {0x00ffff}}[b]
		},
	}, config)
	p.url = must(p.viewer.Listen(""))
	var running sync.WaitGroup
	running.Go(func() {
		for ; t.Context().Err() == nil; time.Sleep(time.Second / 60) {
			p.do(func() {
				if p.input = must(p.viewer.Publish()); !p.input.Paused {
					p.steps++
					must(0, p.world.Step(1./60))
				}
			})
		}
	})
	t.Cleanup(func() { running.Wait(); p.viewer.Close(); p.world.Close(); rt.Close() })
	return p
}

func (p *program) do(f func()) { p.Lock(); defer p.Unlock(); f() }

// holds makes a condition on the program safe to ask between its frames.
func (p *program) holds(f func() bool) func() bool {
	return func() bool { p.Lock(); defer p.Unlock(); return f() }
}

func (b *tab) drag(from patch, dx, dy float64, button proto.InputMouseButton) {
	b.Mouse.MustMoveTo(from.x, from.y).MustDown(button).MustMoveTo(from.x+dx/2, from.y+dy/2).MustMoveTo(from.x+dx, from.y+dy)
}

func TestWatching(t *testing.T) {
	p := start(t, viewer.Config{})
	b := open(t, p.url)
	box, ball := b.untilSeen("the box", magenta, some), b.untilSeen("the ball", cyan, some)
	if box.x > ball.x || b.MustElement("#pause").MustVisible() {
		t.Errorf("the box is at %v and the ball at %v, or a read-only page has controls", box, ball)
	}
	b.untilText("#stages", "solve")

	b.Mouse.MustMoveTo(box.x, box.y).MustClick("left")
	b.untilText("#state", "1000 kg")
	b.untilText("#state", "18446744073709551615")
	if b.text("#name") != markup || !strings.HasPrefix(b.text("#title"), markup) || b.MustHas("img") {
		t.Error("a name is not shown as text")
	}
	b.look("selected")
	b.press(input.Escape)

	b.Mouse.MustMoveTo(600, 100).MustScroll(0, 500)
	ball = b.untilSeen("zooming out", cyan, func(p patch) bool { return p.pixels < ball.pixels/2 })
	b.drag(ball, 0, -100, "right")
	b.Mouse.MustUp("right")
	b.untilSeen("panning", cyan, func(p patch) bool { return p.y < ball.y-50 })
	b.press(input.KeyF)
	b.untilSeen("framing", magenta, func(p patch) bool { return math.Abs(p.x-box.x)+math.Abs(p.y-box.y) < 5 })
	b.drag(patch{x: 350, y: 100}, 550, 0, "left")
	b.Mouse.MustUp("left")
	b.untilSeen("orbiting", magenta, func(p patch) bool { return p.x > width/2 })

	b.click("[name=sleep]")
	b.untilSeen("sleepers turning grey", cyan, none)
	b.click("[name=sleep]")
	b.click("[name=contacts]")
	b.untilSeen("contacts", func(r, g, b uint32) bool { return r > 180 && g < 110 && b < 110 }, some)
	b.click("[name=bounds]")
	b.untilSeen("bounds", func(r, g, b uint32) bool { return r < 90 && g > 110 && g > b+25 }, some)
	b.look("switches")
}

func TestTimelineShowsWhatIsGone(t *testing.T) {
	p := start(t, viewer.Config{})
	b := open(t, p.url)
	b.untilSeen("the box", magenta, some)
	p.do(func() { must(0, p.world.RemoveBody(p.box)) })
	b.untilText("#counts", "2 bodies")
	b.scrub(0)
	b.untilSeen("the box in the past", magenta, some)
	b.untilText("#counts", "3 bodies")
	b.click("#live")
	b.untilSeen("the present", magenta, none)
}

func TestPlaying(t *testing.T) {
	p := start(t, viewer.Config{Control: true})
	b := open(t, p.url)
	b.drag(b.untilSeen("the box", magenta, some), 0, -250, "left")
	b.until("the box lifted", p.holds(func() bool { return must(p.world.State(p.box)).Pos.Y > 1.5 }))
	b.Mouse.MustUp("left")
	b.until("the box dropped", p.holds(func() bool { return must(p.world.State(p.box)).Pos.Y < 0.8 }))

	must(0, b.Keyboard.Press(input.KeyD))
	b.until("steering", p.holds(func() bool { return p.input.Move.X > 0.8 && p.input.Selected == p.box }))
	must(0, b.Keyboard.Release(input.KeyD))

	b.press(input.KeyP)
	b.untilText("#pause", "Play")
	var paused int
	p.do(func() { paused = p.steps })
	b.click("#step")
	b.until("one step", p.holds(func() bool { return p.steps == paused+1 && p.input.Paused }))
	b.click("#pause")
	b.until("playing", p.holds(func() bool { return p.steps > paused+5 }))
}

func TestReconnecting(t *testing.T) {
	p := start(t, viewer.Config{})
	b := open(t, p.url)
	must(0, p.viewer.Close())
	b.untilText("#status", "Connection lost")
	b.look("lost")
	next := start(t, viewer.Config{})
	next.do(func() { must(0, next.world.RemoveBody(next.box)) })
	must(next.viewer.Listen(strings.Trim(p.url, "htp:/")))
	b.untilText("#counts", "2 bodies")
	b.untilSeen("the new program's ball", cyan, some)
	b.untilSeen("none of the old", magenta, none)
}

// view runs the command, and opens the address that it prints.
func view(t *testing.T, args ...string) *tab {
	program := filepath.Join(t.TempDir(), "slate")
	if output, err := exec.Command("go", "build", "-C", "../..", "-o", program, "./cmd/slate").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	cmd := exec.CommandContext(t.Context(), program, append([]string{"view"}, args...)...)
	cmd.Stderr = os.Stderr
	stdout := must(cmd.StdoutPipe())
	must(0, cmd.Start())
	t.Cleanup(func() { cmd.Wait() })
	return open(t, regexp.MustCompile(`http://\S+`).FindString(must(bufio.NewReader(stdout).ReadString('\n'))))
}

func (b *tab) step() int {
	return b.MustEval(`() => +document.querySelector('#clock').textContent.replace(/.*step|,/g, '')`).Int()
}

// The demo's car is red, and its runners purple.
func TestDrivingAndWalking(t *testing.T) {
	red, purple := func(r, g, b uint32) bool { return r > 150 && g < 95 && b > g+5 && b < 120 }, func(r, g, b uint32) bool { return r > g+50 && b > r+35 }
	b := view(t, "demo", "-small")
	for _, play := range []struct {
		name  string
		color func(r, g, b uint32) bool
	}{{"runner", purple}, {"car", red}} {
		b.press(input.KeyP)
		b.untilText("#pause", "Play")
		b.click("#reset")
		b.until("the reset", func() bool { return b.step() == 0 })
		b.press(input.KeyF)
		// The picture may lag behind the reset and the camera.
		b.untilSeen("the "+play.name+" selected", play.color, func(at patch) bool {
			if some(at) && b.text("#name") != play.name {
				b.Mouse.MustMoveTo(at.x, at.y).MustClick("left")
				time.Sleep(time.Second)
			}
			return b.text("#name") == play.name
		})
		b.press(input.KeyP)
		// The scene never stops either of them, and Space makes the one jump and the other brake.
		must(0, b.Keyboard.Press(input.Space))
		b.until("the "+play.name+" obeying", func() bool {
			return b.step() > 100 && regexp.MustCompile(`Velocity0\.00 \S+ 0\.00`).MatchString(b.text("#state"))
		})
		must(0, b.Keyboard.Release(input.Space))
		must(0, b.Keyboard.Press(input.KeyW))
		b.until("the "+play.name+" moving", func() bool { return !strings.Contains(b.text("#state"), "Velocity0.00") })
		must(0, b.Keyboard.Release(input.KeyW))
		b.look(play.name)
		b.press(input.Escape)
	}
	b.click("[name=characters]")
	b.untilSeen("the runner hidden", purple, none)
}

func TestCommand(t *testing.T) {
	b := view(t, "demo")
	b.until("the demo running", func() bool { return b.step() > 150 })
	b.press(input.KeyP)
	b.untilText("#pause", "Play")
	b.untilSeen("grass", func(r, g, b uint32) bool { return g > r+10 && g > b+20 }, func(p patch) bool { return p.pixels > 10_000 })
	b.look("demo")
	b.click("#reset")
	b.until("the reset", func() bool { return b.step() == 0 })
	for _, scene := range [][2]string{{"many_pyramids", "10,781 bodies"}, {"crowd_colliders", "50 rigs"}} {
		b.MustElement("#scenes").MustSelect(scene[0])
		b.untilText("#counts", scene[1])
		b.until("loading to end", func() bool { return b.text("#status") == "" })
		b.look(scene[0])
	}
}
