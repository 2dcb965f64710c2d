package viewer

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newWorld returns a world of so many boxes of one shape, of which the first moves.
func newWorld(t testing.TB, n int) (world *physics.World, boxes []physics.Body) {
	rt := must(slate.New(slate.Config{}))
	world = must(physics.NewWorld(rt, physics.Config{}))
	t.Cleanup(func() { world.Close(); rt.Close() })
	box := must(physics.NewBox(geom.Vec3{X: 0.4, Y: 0.4, Z: 0.4}))
	for i := range n {
		boxes = append(boxes, must(world.AddBody(physics.BodyDef{Shape: box, Pos: geom.Vec3{X: float32(i % 100), Z: float32(i / 100)}})))
	}
	must(0, world.SetVelocity(boxes[0], geom.Vec3{Y: 1}, geom.Vec3{}))
	return world, boxes
}

func post(ctx context.Context, body string) *http.Request {
	r := httptest.NewRequestWithContext(ctx, "POST", "http://localhost:1/debug/slate/frame", strings.NewReader(body))
	r.RemoteAddr = "127.0.0.1:2"
	return r
}

// A client is the page's side of a session.
type client struct {
	*Viewer
	header
	status int
	input  Input // of the Publish that answered
	// The size of each section of the last frame, in its own units.
	shapeWords, arrivals, parts, poses int
}

// await returns when a request is waiting for Publish, or done is closed.
func (c *client) await(done chan struct{}) bool {
	for ; !c.asked.Load(); runtime.Gosched() {
		select {
		case <-done:
			return false
		default:
		}
	}
	return true
}

func (c *client) ask(q request) *client {
	q.Session, q.Frame = c.Session, c.Frame
	w, done := httptest.NewRecorder(), make(chan struct{})
	go func() {
		defer close(done)
		c.ServeHTTP(w, post(context.Background(), string(must(json.Marshal(q)))))
	}()
	if c.await(done) {
		c.input, _ = c.Publish()
	}
	<-done
	if c.status = w.Code; w.Code == http.StatusOK {
		section := func() []byte { return w.Body.Next(4 * int(binary.LittleEndian.Uint32(w.Body.Next(4)))) }
		c.header, c.shapeWords = header{}, len(section())/4
		must(0, json.Unmarshal(section(), &c.header))
		c.arrivals, c.parts, c.poses = len(section())/4, len(section())/48, len(section())/36
	}
	return c
}

func (c *client) want(t *testing.T, when string, shapeWords, arrivals, poses int) {
	t.Helper()
	if c.status != http.StatusOK || c.shapeWords != shapeWords || c.arrivals != arrivals || c.parts != arrivals || c.poses != poses {
		t.Errorf("%s: %+v", when, *c)
	}
}

const boxWords = 3 + 3*8 + 3*12

func TestShapesAreSentOnceAndThenWhatMoves(t *testing.T) {
	world, boxes := newWorld(t, maxArrivals+5)
	for range 60 { // until the others sleep
		must(0, world.Step(1./60))
	}
	c := &client{Viewer: New(Scene{World: world}, Config{})}
	c.ask(request{}).want(t, "at first", boxWords, maxArrivals, maxArrivals)
	c.ask(request{}).want(t, "the rest", 0, 5, 5)
	c.ask(request{}).want(t, "with no step", 0, 0, 0)
	must(0, world.Step(1./60))
	c.ask(request{Hold: true}).want(t, "held", 0, 0, 0)
	c.ask(request{}).want(t, "after a step", 0, 0, 1)
	must(0, world.Teleport(boxes[7], geom.Transform{Pos: geom.Vec3{Y: -9}}))
	c.ask(request{}).want(t, "after a teleport", 0, 0, 1)

	c.Frame-- // as if the last frame had been lost
	if c.ask(request{}).want(t, "after a loss", boxWords, maxArrivals, maxArrivals); !c.Fresh {
		t.Error("the page is not told to start again")
	}
	for _, b := range boxes {
		must(0, world.RemoveBody(b))
	}
	if c.ask(request{}).want(t, "emptied", 0, 0, maxArrivals); len(c.Dropped) != 1 {
		t.Errorf("dropped shapes: %v", c.Dropped)
	}
}

func TestChurnDoesNotGrowASession(t *testing.T) {
	world, boxes := newWorld(t, 1)
	c := &client{Viewer: New(Scene{World: world}, Config{})}
	for i := range 2 * reuseAfter {
		must(0, world.RemoveBody(boxes[0]))
		boxes[0] = must(world.AddBody(physics.BodyDef{Shape: must(physics.NewSphere(float32(1 + i)))}))
		c.ask(request{})
	}
	if s := c.sessions[c.Session]; len(s.objects) > reuseAfter+2 || len(s.bodies) != 1 || len(s.shapes.sent) != 1 {
		t.Errorf("%d objects, %d bodies, %d shapes", len(s.objects), len(s.bodies), len(s.shapes.sent))
	}
}

// stalled is a browser that does not take its frame.
type stalled struct {
	http.ResponseWriter
	writing, release chan struct{}
}

func (w stalled) Write([]byte) (int, error) {
	close(w.writing)
	<-w.release
	return 0, errors.New("gone")
}

func TestPublishIsFreeWithoutAWaitingBrowser(t *testing.T) {
	world, _ := newWorld(t, 10)
	c := &client{Viewer: New(Scene{World: world}, Config{Control: true})}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	vanished := httptest.NewRecorder()
	c.ServeHTTP(vanished, post(ended, "{}"))
	must(c.Publish())

	slow := stalled{httptest.NewRecorder(), make(chan struct{}), make(chan struct{})}
	defer close(slow.release)
	go c.ServeHTTP(slow, post(t.Context(), "{}"))
	c.await(nil)
	must(c.Publish())
	<-slow.writing

	must(0, world.Close()) // so that any call on it would fail
	if n := testing.AllocsPerRun(100, func() { must(c.Publish()) }); n != 0 || vanished.Code != http.StatusNoContent {
		t.Errorf("%v allocations; a vanished browser got %d", n, vanished.Code)
	}
	if c.ask(request{}); c.status != http.StatusConflict {
		t.Errorf("a closed world gives %d", c.status)
	}
}

func TestWheelsAndChangedPartsAreSent(t *testing.T) {
	world, boxes := newWorld(t, 2)
	c := (&client{Viewer: New(Scene{World: world}, Config{})}).ask(request{})
	car := must(world.AddVehicle(boxes[0], physics.DefaultCar()))
	if c.ask(request{}); c.arrivals != 4 || c.parts != 8 {
		t.Errorf("a car brings %d objects of %d parts", c.arrivals, c.parts)
	}
	must(0, world.Disable(boxes[0]))
	if c.ask(request{}); c.arrivals != 1 || c.parts != 0 || len(c.Dropped) != 2 {
		t.Errorf("disabled, it is %d objects of %d parts, and the shapes %v go", c.arrivals, c.parts, c.Dropped)
	}
	must(0, world.Enable(boxes[0]))
	if c.ask(request{}); c.arrivals != 5 || c.parts != 9 {
		t.Errorf("enabled, it is %d objects of %d parts", c.arrivals, c.parts)
	}
	c.ask(request{}) // the new chassis turns from awake to still
	must(0, world.RemoveVehicle(car))
	if c.ask(request{}); c.poses != 4 || len(c.Dropped) != 2 {
		t.Errorf("without it %d objects go, and the shapes %v", c.poses, c.Dropped)
	}
	must(0, world.SetPart(boxes[1], 0, physics.Part{Shape: must(physics.NewBox(geom.Vec3{X: 1, Y: 1, Z: 1}))}))
	c.ask(request{}).want(t, "with another shape", boxWords, 1, 2)
	if n := testing.AllocsPerRun(10, func() { must(0, c.sessions[c.Session].capture(c.Viewer)) }); n != 0 {
		t.Errorf("a capture allocates %v times", n)
	}
}

func TestAnEditOfAHeightFieldSendsOneTile(t *testing.T) {
	const columns, rows = 2*tileCells + 2, 2*tileCells + 1
	const tileWords, stripWords = 3 + 3*(tileCells+1)*(tileCells+1) + 6*tileCells*tileCells, 3 + 6*(tileCells+1) + 6*tileCells
	world, _ := newWorld(t, 1)
	field := must(physics.NewHeightField(physics.HeightField{Heights: make([]float32, columns*rows), Columns: columns, Cell: 1}))
	ground := must(world.AddBody(physics.BodyDef{Kind: physics.Static, Shape: field}))
	c := (&client{Viewer: New(Scene{World: world}, Config{})}).ask(request{})
	if c.shapeWords != boxWords+4*tileWords+2*stripWords || c.parts != 7 {
		t.Errorf("at first: %+v", *c)
	}
	must(world.EditHeightField(ground, 0, physics.HeightRegion{Column: 70, Row: 9, Columns: 1, Rows: 1, Heights: []float32{-3}}))
	if c.ask(request{}); c.shapeWords != tileWords || c.parts != 6 || len(c.Dropped) != 1 {
		t.Errorf("after an edit: %+v", *c)
	}
}

func TestControls(t *testing.T) {
	world, boxes := newWorld(t, 3)
	grab := request{Selected: new(uint32(2)), Grab: &struct{ Local, Target [3]float32 }{Target: [3]float32{2, 1000, 0}}}
	watcher, before := (&client{Viewer: New(Scene{World: world}, Config{})}).ask(request{}), must(world.Hash())
	for _, q := range []request{grab, {Action: "pause"}, {Scene: "a"}, {Jump: true}, {Move: [2]float32{1}}} {
		if watcher.ask(q); watcher.status != http.StatusForbidden || must(watcher.Publish()) != (Input{}) || must(world.Hash()) != before {
			t.Errorf("read-only, %+v gives %d", q, watcher.status)
		}
	}

	c := (&client{Viewer: New(Scene{World: world}, Config{Control: true, Scenes: []string{"a"}})}).ask(request{})
	if c.ask(grab); must(world.State(boxes[2])).Vel != (geom.Vec3{Y: maxDragSpeed}) || c.Selection.Object != 2 {
		t.Errorf("the grabbed body is %+v", must(world.State(boxes[2])))
	}
	for _, step := range []struct {
		request
		now, next Input
	}{
		{request{Action: "pause"}, Input{Paused: true}, Input{Paused: true}},
		{request{Action: "step"}, Input{}, Input{Paused: true}},
		{request{Action: "play", Scene: "unlisted", Selected: new(uint32(1 << 31))}, Input{}, Input{}},
		{request{Action: "reset", Scene: "a"}, Input{Reset: true, Scene: "a"}, Input{}},
		{request{Move: [2]float32{0, 5}}, Input{Move: geom.Vec3{Z: 1}}, Input{Move: geom.Vec3{Z: 1}}},
	} {
		if now, next := c.ask(step.request).input, must(c.Publish()); now != step.now || next != step.next {
			t.Errorf("%+v gives %+v, then %+v", step.request, now, next)
		}
	}
	if c.controls.heard = c.controls.heard.Add(-2 * holdTime); must(c.Publish()) != (Input{}) {
		t.Error("a vanished browser's keys stay down")
	}
}

func TestOtherHostsAndOriginsAreRefused(t *testing.T) {
	v := New(Scene{}, Config{Hosts: []string{"Game.test"}})
	for _, c := range []struct {
		host, origin, peer string
		want               int
	}{
		{"localhost:80", "", "127.0.0.1:9", 200}, {"[::1]:80", "http://[::1]:80", "[::1]:9", 200}, {"game.test", "https://game.test", "192.0.2.1:9", 200},
		{"other.test", "", "127.0.0.1:9", 403}, {"localhost.other.test", "", "127.0.0.1:9", 403}, {"localhost", "", "192.0.2.1:9", 403},
		{"localhost:80", "http://localhost:81", "127.0.0.1:9", 403}, {"localhost", "null", "127.0.0.1:9", 403},
	} {
		w, r := httptest.NewRecorder(), httptest.NewRequest("GET", "/", nil)
		r.Host, r.RemoteAddr = c.host, c.peer
		r.Header.Set("Origin", c.origin)
		if v.ServeHTTP(w, r); w.Code != c.want || bytes.Contains(w.Body.Bytes(), []byte("<canvas")) != (c.want == 200) {
			t.Errorf("%+v gives %d", c, w.Code)
		}
	}
	for _, body := range []string{"", "[", `{"Frame": "x"}`, `{"Grab": {"Target": [1e30, 0, 0]}}`, `{"Scene": "` + strings.Repeat("a", maxRequestBytes) + `"}`} {
		w := httptest.NewRecorder()
		if v.ServeHTTP(w, post(t.Context(), body)); w.Code != http.StatusBadRequest {
			t.Errorf("%.40q gives %d", body, w.Code)
		}
	}
}

func TestSessionsAreLimited(t *testing.T) {
	v := New(Scene{}, Config{})
	for i := range maxSessions + 1 {
		if c := (&client{Viewer: v}).ask(request{}); (c.status == http.StatusOK) != (i < maxSessions) || !v.Watched() {
			t.Errorf("browser %d gets %d", i, c.status)
		}
		for _, s := range v.sessions {
			s.rested = s.rested.Add(sessionLife) // however slow this machine is
		}
	}
}

func TestListenStaysOnLoopback(t *testing.T) {
	v := New(Scene{}, Config{})
	defer v.Close()
	for _, address := range []string{"", ":0"} {
		if url, err := v.Listen(address); err != nil || !strings.HasPrefix(url, "http://127.0.0.1:") {
			t.Errorf("%q gives %q, %v", address, url, err)
		}
	}
}

func BenchmarkUnwatched(b *testing.B) {
	v := New(Scene{}, Config{Control: true})
	for b.Loop() {
		v.Publish()
	}
}

// BenchmarkWatched is what one browser adds to a frame in which 10,000 bodies move.
func BenchmarkWatched(b *testing.B) {
	world, boxes := newWorld(b, 10_000)
	for _, box := range boxes {
		must(0, world.SetVelocity(box, geom.Vec3{Y: 1}, geom.Vec3{}))
	}
	c := &client{Viewer: New(Scene{World: world}, Config{})}
	for c.ask(request{}).Loading {
	}
	for s := c.sessions[c.Session]; b.Loop(); {
		b.StopTimer()
		must(0, world.Step(1./60))
		b.StartTimer()
		must(0, s.capture(c.Viewer))
	}
}
