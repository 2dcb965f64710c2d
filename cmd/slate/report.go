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
	fmt.Fprintln(w, "scene\tworkers\truns\tSlate\tpeer\tratio (range)\tspeedup\tserial\tquality")
	for _, row := range report.Rows {
		peer, scaling := "-\t-", "-\t-"
		if row.Peer != "" {
			peer = fmt.Sprintf("%s %.4g\t%.2f (%.2f-%.2f)", row.Peer, row.PeerMsPerStep, row.Ratio, row.MinRatio, row.MaxRatio)
		}
		if row.SerialShare != nil {
			scaling = fmt.Sprintf("%.2f\t%.0f%%", row.Speedup, 100**row.SerialShare)
		}
		fmt.Fprintf(w, "%s\t%d\t%d\t%.4g\t%s\t%s\t%s\n",
			row.Scene, row.Workers, len(row.Rounds), row.MsPerStep, peer, scaling, quality(row.Fastest, row.MsPerStep))
	}
	return w.Flush()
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
