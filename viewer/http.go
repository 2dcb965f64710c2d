package viewer

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"
)

//go:embed page
var page embed.FS

// contentTypes stands in for the system's table, which on Windows often calls scripts plain text.
var contentTypes = map[string]string{".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8"}

const (
	maxRequestBytes = 4 << 10
	// transferTime is how long a browser has to send a request, or to take a frame.
	transferTime = time.Minute
)

// Listen serves the viewer at an address until Close, and returns its URL. Without a host the address
// is on loopback, and without a port on any free one: "" and ":8080" both stay on this machine.
func (v *Viewer) Listen(address string) (string, error) {
	host, port, err := net.SplitHostPort(cmp.Or(address, ":0"))
	if err != nil {
		return "", fmt.Errorf("viewer: %w", err)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return "", fmt.Errorf("viewer: %w", err)
	}
	server := &http.Server{Handler: v, ReadHeaderTimeout: transferTime, IdleTimeout: transferTime}
	go server.Serve(listener) // returns when it is closed
	v.mu.Lock()
	defer v.mu.Unlock()
	v.stops = append(v.stops, server.Close)
	at := listener.Addr().(*net.TCPAddr)
	if at.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d/", at.Port), nil
	}
	return fmt.Sprintf("http://%s/", at), nil
}

// ServeHTTP serves the page and its frames under any path that ends in a slash.
func (v *Viewer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'")
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	if why := v.refusal(r); why != "" {
		http.Error(w, "viewer: "+why, http.StatusForbidden)
		return
	}
	_, name := path.Split(r.URL.Path)
	name = cmp.Or(name, "index.html")
	file, err := page.ReadFile("page/" + name)
	switch {
	case name == "frame" && r.Method == http.MethodPost:
		v.serveFrame(w, r)
	case name == "frame", r.Method != http.MethodGet && r.Method != http.MethodHead:
		http.Error(w, "viewer: the page takes GET, and frames POST", http.StatusMethodNotAllowed)
	case err != nil:
		http.Error(w, "viewer: no such file; the page is at a path that ends in a slash", http.StatusNotFound)
	default:
		w.Header().Set("Content-Type", contentTypes[path.Ext(name)])
		w.Write(file)
	}
}

// refusal returns why a request is not served, or "". The host is checked because another site can
// point its own name at 127.0.0.1, and the origin because it can post to any address.
func (v *Viewer) refusal(r *http.Request) string {
	host := (&url.URL{Host: r.Host}).Hostname()
	listed := slices.ContainsFunc(v.config.Hosts, func(h string) bool { return strings.EqualFold(h, host) })
	peer, notIP := netip.ParseAddrPort(r.RemoteAddr)
	origin, err := url.Parse(r.Header.Get("Origin"))
	switch {
	case !listed && !isLoopback(host):
		return "this host name is not among Config.Hosts"
	case !listed && notIP == nil && !peer.Addr().IsLoopback():
		return "another machine must use one of Config.Hosts"
	case r.Header.Get("Origin") != "" && (err != nil || !strings.EqualFold(origin.Host, r.Host)):
		return "the request comes from another origin"
	}
	return ""
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// serveFrame answers with what has changed since the session's last frame, or with 204 if the program does not publish in time.
func (v *Viewer) serveFrame(w http.ResponseWriter, r *http.Request) {
	// A writer that has no deadlines, as in a test, does without.
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(transferTime))
	_ = control.SetWriteDeadline(time.Now().Add(transferTime))
	var q request
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&q)
	if err = cmp.Or(err, q.check()); err != nil {
		http.Error(w, "viewer: "+err.Error(), http.StatusBadRequest)
		return
	}
	if q.controls() && !v.config.Control {
		http.Error(w, "viewer: it is read-only without Config.Control", http.StatusForbidden)
		return
	}
	s := v.checkOut(&q)
	if s == nil {
		http.Error(w, fmt.Sprintf("viewer: %d browsers are watching already", maxSessions), http.StatusServiceUnavailable)
		return
	}
	defer v.checkIn(s)
	switch {
	case !v.await(r.Context(), s):
		w.WriteHeader(http.StatusNoContent)
	case s.err != nil:
		http.Error(w, s.err.Error(), http.StatusConflict)
	default:
		w.Header().Set("Content-Type", "application/octet-stream")
		s.encode(w)
	}
}
