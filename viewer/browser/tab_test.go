package browser

import (
	"bytes"
	"flag"
	"image"
	"image/png"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
)

var screenshots = flag.String("screenshots", "", "a folder in which to keep pictures of the page")

const width, height = 1200, 700

// patience is long, since Chromium draws without a GPU.
const patience = 90 * time.Second

var chromium *rod.Browser

func TestMain(m *testing.M) {
	program, found := launcher.LookPath()
	if !found {
		log.Fatal("these tests need Chromium or Chrome")
	}
	// The page must need no network, so the browser has none. Its sandbox cannot start as root.
	l := launcher.New().Bin(program).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1").Set("no-proxy-server").
		Set("use-angle", "swiftshader").Set("enable-unsafe-swiftshader")
	defer l.Cleanup()
	chromium = rod.New().ControlURL(l.MustLaunch()).NoDefaultDevice().MustConnect()
	defer chromium.MustClose()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type tab struct {
	t *testing.T
	*rod.Page
}

// open loads the page, and fails the test if a script throws or WebGL complains.
func open(t *testing.T, url string) *tab {
	page, cancel := chromium.MustPage().MustSetViewport(width, height, 1, false).WithCancel()
	listen, done := page.EachEvent(
		func(e *proto.RuntimeExceptionThrown) { t.Error(e.ExceptionDetails.Exception.Description) },
		func(e *proto.LogEntryAdded) {
			if e.Entry.Source != proto.LogLogEntrySourceNetwork && !strings.Contains(e.Entry.Text, "GPU stall") {
				t.Error(e.Entry.Text)
			}
		},
	), make(chan struct{})
	go func() { defer close(done); listen() }()
	t.Cleanup(func() { page.MustClose(); cancel(); <-done })
	b := &tab{t, page.MustNavigate(url).MustWaitLoad()}
	b.until("the first frame", func() bool { return b.text("#status") == "" })
	return b
}

func (b *tab) text(selector string) string {
	return b.MustEval(`s => document.querySelector(s).textContent`, selector).Str()
}

func (b *tab) until(what string, happened func() bool) {
	b.t.Helper()
	for start := time.Now(); !happened(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > patience {
			b.look("failed")
			b.t.Fatalf("no sign of %s; the page says %q", what, b.MustEval(`() => document.body.innerText`).Str())
		}
	}
}

func (b *tab) untilText(selector, want string) {
	b.t.Helper()
	b.until(want+" in "+selector, func() bool { return strings.Contains(b.text(selector), want) })
}

func (b *tab) click(selector string) { b.MustElement(selector).MustClick() }
func (b *tab) press(key input.Key)   { b.Keyboard.MustType(key) }

func (b *tab) scrub(entry int) {
	b.MustEval(`n => { const t = document.querySelector('#timeline'); t.value = n; t.dispatchEvent(new Event('input')) }`, entry)
}

// look returns a picture of the page, which it keeps if it has a name.
func (b *tab) look(name string) image.Image {
	file := b.MustScreenshot()
	if *screenshots != "" && name != "" {
		must(0, os.WriteFile(filepath.Join(*screenshots, strings.ReplaceAll(b.t.Name(), "/", "_")+"_"+name+".png"), file, 0o666))
	}
	return must(png.Decode(bytes.NewReader(file)))
}

// A patch is the pixels of one colour, clear of the panels.
type patch struct {
	pixels int
	x, y   float64 // their centre
}

func (b *tab) find(matches func(r, g, b uint32) bool) (p patch) {
	picture := b.look("")
	for y := range height - 70 {
		for x := 280; x < width-280; x++ {
			if r, g, b, _ := picture.At(x, y).RGBA(); matches(r>>8, g>>8, b>>8) {
				p.pixels, p.x, p.y = p.pixels+1, p.x+float64(x), p.y+float64(y)
			}
		}
	}
	return patch{p.pixels, p.x / float64(p.pixels), p.y / float64(p.pixels)}
}

func (b *tab) untilSeen(what string, matches func(r, g, b uint32) bool, good func(patch) bool) (p patch) {
	b.t.Helper()
	b.until(what, func() bool { p = b.find(matches); return good(p) })
	return p
}

func magenta(r, g, b uint32) bool { return r > 120 && b > 120 && g < 70 }
func cyan(r, g, b uint32) bool    { return r < 70 && g > 120 && b > 120 && b < g+40 }
func some(p patch) bool           { return p.pixels > 10 }
func none(p patch) bool           { return p.pixels == 0 }
