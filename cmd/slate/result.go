package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	"github.com/slate/slate/internal/tools/scenes"
)

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printResult writes a run's figures for a person to read.
func printResult(out io.Writer, r *scenes.Result) error {
	w := bufio.NewWriter(out)
	line := func(label, format string, args ...any) {
		fmt.Fprintf(w, "  %-12s %s\n", label, fmt.Sprintf(format, args...))
	}
	fmt.Fprintf(w, "%s: %s, %s, %s kernels\n", r.Scene, count(r.Steps, "step"), count(r.Workers, "worker"), r.Kernels)
	line("step", "%.4g ms (p50 %.4g, p99 %.4g, max %.4g)", r.MsPerStep, r.P50, r.P99, r.Max)
	line("serial", "%.4g ms, outside %.1f parallel loops a step", r.SerialMs, r.LoopsPerStep)
	if p := r.Projection; p != nil {
		line("projected", "%.4g ms on %s, with %.0f ns to fork and join two", p.ProjectedMs, count(r.Workers, "core"), p.BarrierNs)
	}
	line("memory", "%s scratch, %s persistent, %.3g heap allocations a step", size(r.Scratch), size(r.Persistent), r.AllocsPerStep)
	line("hash", "%s", r.Hash)

	fmt.Fprintln(w, "stages")
	for _, name := range r.StageOrder {
		projected := ""
		if r.Projection != nil {
			projected = fmt.Sprintf(" %8.4f projected", r.StageProjected[name])
		}
		line(name, "%8.4f ms %8.4f serial%s %10s scratch", r.Stages[name], r.StageSerial[name], projected, size(r.StageScratch[name]))
	}
	if q := r.Quality; q != nil {
		fmt.Fprintln(w, "rigid bodies")
		line("bodies", "%d (%d awake), %d joints", q.Bodies, q.Awake, q.Joints)
		if r.Triangles != nil {
			line("level", "%s", count(*r.Triangles, "triangle"))
		}
		line("contacts", "%d pairs, %d touching, %d points", q.Pairs, q.Touching, q.Points)
		line("last body", "dy %.4f m, sideways %.4f m", q.LastDy, q.LastSideways)
		line("all bodies", "%d slid (at most %.4f m), %d fell, mean y %.3f m, rms speed %.4f m/s", q.Slid, q.MaxSideways, q.Fell, q.MeanY, q.RMSSpeed)
		line("overlap", "%.4f m between bodies, %.4f m into the ground", q.MaxOverlap, q.GroundOverlap)
		if q.Gaps != nil {
			line("joint gap", "%.4f m at the peak; at the end %.4f m, mean %.4f m", q.PeakGap, q.MaxGap, q.MeanGap)
		}
	}
	if s := r.Springs; s != nil {
		fmt.Fprintln(w, "spring bones")
		line("characters", "%d, with %s", s.Characters, count(s.SpringJoints, "joint"))
		line("cost", "%.2f ns a joint", s.NsPerJoint)
	}
	return w.Flush()
}

func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

func size(bytes int) string {
	if bytes < 1<<20 {
		return fmt.Sprintf("%.1f KiB", float64(bytes)/(1<<10))
	}
	return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
}
