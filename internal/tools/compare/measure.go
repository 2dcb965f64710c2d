package compare

import (
	"context"
	"fmt"
	"slices"

	"github.com/slate/slate/internal/tools/scenes"
)

// A Plan says what to measure.
type Plan struct {
	Scenes  []scenes.Scene
	Workers []int
	Cores   []int // to project on
	Rounds  int
	Peers   []Peer
	Build   string

	// Run runs a scene on Slate. It leaves no thread pinned, since a peer would inherit that.
	Run func(scene scenes.Scene, workers int) (*scenes.Result, error)
	// Project runs a scene on simulated cores.
	Project func(scene scenes.Scene, cores int) (*scenes.Result, error)
	// Measured is called whenever the report has gained a round or a projection.
	Measured func() error
}

// Measure brings each row of the plan up to its number of rounds. A round is Slate's run and
// then the peer's, so that both meet the same machine. Rounds already in the report count,
// unless they are of another build or another peer.
func (r *Report) Measure(ctx context.Context, plan Plan) error {
	for _, scene := range plan.Scenes {
		var peer Peer
		if i := slices.IndexFunc(plan.Peers, func(p Peer) bool { return p.scenes[scene.Name] != "" }); i >= 0 {
			peer = plan.Peers[i]
		}
		for round := range plan.Rounds {
			for _, workers := range plan.Workers {
				row := Row{Scene: scene.Name, Workers: workers, Build: plan.Build, Peer: peer.Name}
				old := r.Row(scene.Name, workers)
				if old != nil && old.Build == row.Build && old.Peer == row.Peer {
					row = *old
				}
				if len(row.Rounds) > round {
					continue
				}
				if err := row.addRound(ctx, scene, &peer, &plan); err != nil {
					return err
				}
				if old != nil {
					*old = row
				} else {
					r.Rows = append(r.Rows, &row)
				}
				r.summarise()
				if err := plan.Measured(); err != nil {
					return err
				}
			}
		}
		if err := r.project(scene, &plan); err != nil {
			return err
		}
	}
	return nil
}

// project adds the projections that a scene's row of one worker lacks, if it has such a row.
func (r *Report) project(scene scenes.Scene, plan *Plan) error {
	one := r.Row(scene.Name, 1)
	if one == nil || one.Build != plan.Build {
		return nil
	}
	for _, cores := range plan.Cores {
		i, done := slices.BinarySearchFunc(one.Projections, cores, func(p Projection, cores int) int { return p.Cores - cores })
		if done {
			continue
		}
		result, err := plan.Project(scene, cores)
		if err != nil {
			return err
		}
		if result.Hash != one.Fastest.Hash {
			return fmt.Errorf("%s ended with hash %s on %d workers, but with %s on one", scene.Name, result.Hash, cores, one.Fastest.Hash)
		}
		one.Projections = slices.Insert(one.Projections, i, Projection{Cores: cores, MsPerStep: result.ProjectedMs, BarrierNs: result.BarrierNs})
		r.summarise()
		if err := plan.Measured(); err != nil {
			return err
		}
	}
	return nil
}

func (row *Row) addRound(ctx context.Context, scene scenes.Scene, peer *Peer, plan *Plan) error {
	result, err := plan.Run(scene, row.Workers)
	if err != nil {
		return err
	}
	if row.Fastest != nil && row.Fastest.Hash != result.Hash {
		return fmt.Errorf("%s ended with hash %s, but earlier with %s", scene.Name, result.Hash, row.Fastest.Hash)
	}
	if row.Peer != "" {
		ms, err := peer.time(ctx, scene, row.Workers)
		if err != nil {
			return err
		}
		row.PeerRounds = append(row.PeerRounds, ms)
	}
	row.Rounds = append(row.Rounds, result.MsPerStep)
	if row.Fastest == nil || result.MsPerStep < row.Fastest.MsPerStep {
		row.Fastest = result
	}
	return nil
}
