// Package compare times scenes repeatedly, in turn with other engines' benchmark programs,
// and keeps the figures in a report that can be saved and continued.
package compare

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/slate/slate/internal/tools/scenes"
)

// A Report holds timings from one machine.
type Report struct {
	Machine string `json:"machine"`
	Rows    []*Row `json:"rows"`
}

// A Row holds the rounds of one scene at one number of workers. Times are milliseconds a step.
type Row struct {
	Scene   string `json:"scene"`
	Workers int    `json:"workers"`
	Build   string `json:"build"` // identifies the program and its kernels
	Peer    string `json:"peer,omitempty"`

	Rounds     []float64 `json:"rounds_ms"`
	PeerRounds []float64 `json:"peer_rounds_ms,omitempty"`

	// Medians. Ratio is that of the rounds' own ratios, each the peer's time over Slate's.
	MsPerStep     float64 `json:"ms_per_step"`
	PeerMsPerStep float64 `json:"peer_ms_per_step,omitempty"`
	Ratio         float64 `json:"ratio,omitempty"`
	MinRatio      float64 `json:"min_ratio,omitempty"`
	MaxRatio      float64 `json:"max_ratio,omitempty"`
	// Speedup is over one worker. SerialShare is the part of the step that, run on one core,
	// would explain it (Karp and Flatt), and so counts waiting and shared caches too.
	Speedup     float64  `json:"speedup,omitempty"`
	SerialShare *float64 `json:"serial_share,omitempty"`
	// Projections are in the row of one worker, by rising number of cores.
	Projections []Projection `json:"projections,omitempty"`

	Fastest *scenes.Result `json:"fastest"` // the whole of the fastest round, with its quality
}

// A Projection is one run of a scene on simulated cores.
type Projection struct {
	Cores     int     `json:"cores"`
	MsPerStep float64 `json:"ms_per_step"`
	BarrierNs float64 `json:"barrier_ns"`
	Speedup   float64 `json:"speedup"` // over the median on one worker
	// Measured is the real speedup on as many workers, if the report has that.
	Measured float64 `json:"measured_speedup,omitempty"`
}

// Row returns the row of a scene and a number of workers, or nil.
func (r *Report) Row(scene string, workers int) *Row {
	for _, row := range r.Rows {
		if row.Scene == scene && row.Workers == workers {
			return row
		}
	}
	return nil
}

// summarise works out the medians and what follows from them.
func (r *Report) summarise() {
	for _, row := range r.Rows {
		row.MsPerStep = median(row.Rounds)
		if row.Peer != "" {
			ratios := quotients(row.PeerRounds, row.Rounds)
			row.PeerMsPerStep, row.Ratio = median(row.PeerRounds), median(ratios)
			row.MinRatio, row.MaxRatio = slices.Min(ratios), slices.Max(ratios)
		}
		row.Speedup, row.SerialShare = 0, nil
		if one := r.Row(row.Scene, 1); row.Workers > 1 && one != nil && one.Build == row.Build {
			row.Speedup = median(quotients(one.Rounds, row.Rounds))
			share := 1 / float64(row.Workers)
			row.SerialShare = new((1/row.Speedup - share) / (1 - share))
		}
	}
	for _, row := range r.Rows {
		for i := range row.Projections {
			p := &row.Projections[i]
			p.Speedup, p.Measured = row.MsPerStep/p.MsPerStep, 0
			if measured := r.Row(row.Scene, p.Cores); measured != nil {
				p.Measured = measured.Speedup
			}
		}
	}
}

// quotients divides round by round, as far as both go.
func quotients(a, b []float64) []float64 {
	q := make([]float64, min(len(a), len(b)))
	for i := range q {
		q[i] = a[i] / b[i]
	}
	return q
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Load reads a saved report.
func Load(path string) (*Report, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var r Report
	if err = json.Unmarshal(data, &r); err == nil && (r.Machine == "" || slices.ContainsFunc(r.Rows, (*Row).broken)) {
		err = errors.New("figures are missing")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a report of slate bench: %w", path, err)
	}
	r.summarise()
	return &r, nil
}

func (row *Row) broken() bool {
	return row == nil || row.Fastest == nil || len(row.Rounds) == 0 || slices.Min(row.Rounds) <= 0 ||
		row.Peer != "" && len(row.PeerRounds) != len(row.Rounds) ||
		slices.ContainsFunc(row.Projections, func(p Projection) bool { return p.MsPerStep <= 0 })
}

// Save writes the report, so that an interruption leaves the old file whole.
func (r *Report) Save(path string) error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	if err := os.WriteFile(path+".tmp", append(data, '\n'), 0o666); err != nil {
		return err
	}
	return os.Rename(path+".tmp", path)
}
