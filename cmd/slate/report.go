package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/slate/slate/internal/tools/compare"
	"github.com/slate/slate/internal/tools/scenes"
)

// printReport writes the table of slate bench.
func printReport(out io.Writer, report *compare.Report) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%s; medians, in ms a step\n\n", report.Machine)
	fmt.Fprintln(w, "scene\tworkers\truns\tSlate\tpeer\tratio (range)\tspeedup\tserial share\tserial ms\tquality")
	for _, row := range report.Rows {
		peer, scaling := "-\t-", "-\t-"
		if row.Peer != "" {
			peer = fmt.Sprintf("%s %.4g\t%.2f (%.2f-%.2f)", row.Peer, row.PeerMsPerStep, row.Ratio, row.MinRatio, row.MaxRatio)
		}
		if row.SerialShare != nil {
			scaling = fmt.Sprintf("%.2f\t%.0f%%", row.Speedup, 100**row.SerialShare)
		}
		fmt.Fprintf(w, "%s\t%d\t%d\t%.4g\t%s\t%s\t%.3g\t%s\n",
			row.Scene, row.Workers, len(row.Rounds), row.MsPerStep, peer, scaling, row.Fastest.SerialMs, quality(row.Fastest, row.MsPerStep))
	}
	printProjections(w, report)
	return w.Flush()
}

// printProjections writes a line for each scene that has any, with the speedups that were also measured.
func printProjections(w io.Writer, report *compare.Report) {
	title := "\nProjected speedup over one worker, by simulating the cores on one\n\n"
	for _, row := range report.Rows {
		if len(row.Projections) == 0 {
			continue
		}
		fmt.Fprint(w, title, row.Scene)
		title = ""
		for _, p := range row.Projections {
			fmt.Fprintf(w, "\t%.2f on %d", p.Speedup, p.Cores)
			if p.Measured > 0 {
				fmt.Fprintf(w, " (measured %.2f)", p.Measured)
			}
		}
		fmt.Fprintln(w)
	}
}

// quality sums up a result in a few words, with its cost a joint scaled to the median step.
func quality(r *scenes.Result, medianMs float64) string {
	var parts []string
	if q := r.Quality; q != nil {
		parts = append(parts, fmt.Sprintf("last dy %.3f, fell %d, overlap %.4f", q.LastDy, q.Fell, q.MaxOverlap))
		if q.Gaps != nil {
			parts = append(parts, fmt.Sprintf("peak gap %.4f", q.PeakGap))
		}
	}
	if r.Springs != nil {
		parts = append(parts, fmt.Sprintf("%.2f ns a joint", r.NsPerJoint*medianMs/r.MsPerStep))
	}
	return strings.Join(parts, ", ")
}
