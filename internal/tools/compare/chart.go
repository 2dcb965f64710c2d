package compare

import (
	"bytes"
	"errors"
	"fmt"
	"html"
	"math"
	"slices"
)

// The chart's measures, in pixels.
const (
	chartWidth = 760
	chartLeft  = 150 // room for the scenes' names
	chartRight = 190 // room for the longest bar's label
	chartTop   = 84
	barPitch   = 20
	sceneGap   = 16
)

// barColours tell the numbers of workers apart.
var barColours = []string{"#2f6690", "#e09f3e", "#5b8e7d", "#9e2a2b"}

// Chart draws, as SVG, how many times as fast as its peer Slate is in each row that has one.
func (r *Report) Chart() ([]byte, error) {
	var names []string
	var workers []int
	top := 1.0
	for _, row := range r.Rows {
		if row.Peer == "" {
			continue
		}
		if !slices.Contains(names, row.Scene) {
			names = append(names, row.Scene)
		}
		workers = append(workers, row.Workers)
		top = max(top, row.MaxRatio)
	}
	if names == nil {
		return nil, errors.New("the report has no timing of a peer")
	}
	slices.Sort(workers)
	workers = slices.Compact(workers)
	tick := math.Ceil(top / 10)
	top = math.Ceil(top/tick) * tick
	x := func(ratio float64) float64 { return chartLeft + ratio/top*(chartWidth-chartLeft-chartRight) }
	scenePitch := len(workers)*barPitch + sceneGap
	bottom := chartTop + len(names)*scenePitch

	var svg bytes.Buffer
	draw := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	text := func(x float64, y int, attributes, s string) {
		draw(`<text x="%.1f" y="%d" %s>%s</text>`, x, y, attributes, html.EscapeString(s))
	}
	draw(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12" fill="#222">`, chartWidth, bottom+30)
	draw(`<rect width="100%%" height="100%%" fill="#fff"/>`)
	text(16, 26, `font-size="16" font-weight="bold"`, "Slate's speed over each peer's, on that peer's benchmark scenes")
	text(16, 45, `fill="#666"`, "Median of alternating runs; thin lines span all runs. "+r.Machine)
	for i, n := range workers {
		draw(`<rect x="%d" y="56" width="12" height="12" fill="%s"/>`, chartLeft+110*i, barColours[i%len(barColours)])
		text(float64(chartLeft+110*i+17), 66, "", fmt.Sprintf("workers: %d", n))
	}
	for ratio := 0.0; ratio <= top; ratio += tick {
		draw(`<path d="M%.1f %dV%d" stroke="#e4e4e4"/>`, x(ratio), chartTop-6, bottom-6)
		text(x(ratio), bottom+10, `text-anchor="middle" fill="#666"`, fmt.Sprintf("%g×", ratio))
	}
	for s, name := range names {
		y := chartTop + s*scenePitch
		text(chartLeft-10, y+len(workers)*barPitch/2+2, `text-anchor="end" font-size="13"`, name)
		for i, n := range workers {
			row, y := r.Row(name, n), y+i*barPitch
			if row == nil || row.Peer == "" {
				continue
			}
			draw(`<rect x="%d" y="%d" width="%.1f" height="16" fill="%s"/>`, chartLeft, y, x(row.Ratio)-chartLeft, barColours[i%len(barColours)])
			draw(`<path d="M%.1f %dH%.1f" stroke="#222"/>`, x(row.MinRatio), y+8, x(row.MaxRatio))
			text(x(max(row.MaxRatio, 1))+6, y+12, "", fmt.Sprintf("%.1f× %s (%.3g / %.3g ms)", row.Ratio, row.Peer, row.MsPerStep, row.PeerMsPerStep))
		}
	}
	draw(`<path d="M%.1f %dV%d" stroke="#222" stroke-dasharray="3 3"/>`, x(1), chartTop-6, bottom-6)
	draw("</svg>")
	return svg.Bytes(), nil
}
