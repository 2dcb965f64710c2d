package bake

import (
	"cmp"
	"context"
	"fmt"

	"github.com/slate/slate"
	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/gltf"
)

// maxKeys bounds the frames times the nodes that move, at about a gigabyte of memory.
const maxKeys = 20_000_000

// A track is the local pose of one node at every frame.
type track struct {
	node    int
	pos     []geom.Vec3
	rot     []geom.Quat
	shifted bool // its position is not the clip's own
}

// tracks makes room for the nodes that springs, constraints or another file's clip move and, under the sway, for the
// roots that carry it.
func (s *Source) tracks(rig *bones.Rig, m *motion) ([]track, error) {
	var tracks []track
	keyed := make([]bool, len(s.nodes))
	for _, node := range s.model.Constrained() {
		keyed[node] = true
	}
	if m.index < 0 {
		for _, node := range m.clip.Nodes() {
			keyed[node] = true
		}
	}
	for node, n := range s.nodes {
		carries := m.clip == nil && n.Parent < 0 && (!n.Skinned || len(n.Children) > 0)
		if rig.Moves(node) || keyed[node] || carries {
			tracks = append(tracks, track{node: node})
		}
	}
	if len(tracks) == 0 {
		return nil, fmt.Errorf("%s %w that move a node", s.path, ErrNoSprings)
	}
	keys := m.frames + 1
	if len(tracks) > maxKeys/keys {
		return nil, fmt.Errorf("%d nodes over %d frames need more than %d keys: %w", len(tracks), keys, maxKeys, gltf.ErrLimit)
	}
	for i := range tracks {
		tracks[i].pos, tracks[i].rot = make([]geom.Vec3, 0, keys), make([]geom.Quat, 0, keys)
	}
	return tracks, nil
}

// simulate plays the motion and fills the tracks.
func (s *Source) simulate(ctx context.Context, rig *bones.Rig, m *motion, tracks []track) error {
	rt, err := slate.New(slate.Config{})
	if err != nil {
		return err
	}
	defer rt.Close()
	system, err := bones.NewSystem(rt, bones.Config{PerFrame: true})
	if err != nil {
		return err
	}
	defer system.Close()

	c, err := system.Add(rig, geom.Transform{})
	if err != nil {
		return err
	}
	animated, pose := rig.RestPose(), rig.RestPose()
	base := animated // what the new animation shows without keys of its own
	if m.index < 0 {
		base = rig.RestPose()
	}
	for frame := m.start(); frame <= m.frames && ctx.Err() == nil; frame++ {
		placement, err := m.at(frame, animated)
		err = cmp.Or(err, system.Place(c, placement), s.model.SetPose(system, c, animated))
		if frame == m.start() {
			err = cmp.Or(err, system.Reset(c))
		} else {
			err = cmp.Or(err, system.Step(m.dt()))
		}
		if err := cmp.Or(err, system.LocalPoses(c, pose)); err != nil {
			return fmt.Errorf("%s at %v s: %w", m.name, m.time(frame), err)
		}
		if frame >= 0 {
			s.appendKeys(tracks, placement, pose, base)
		}
	}
	return ctx.Err()
}

func (s *Source) appendKeys(tracks []track, placement geom.Transform, pose, base []bones.Pose) {
	const rounding = 1e-4 // as a share of the bone's length
	for i := range tracks {
		t := &tracks[i]
		local := geom.Transform{Pos: pose[t.node].Pos, Rot: pose[t.node].Rot}
		if s.nodes[t.node].Parent < 0 {
			local = placement.Mul(local)
		}
		given := base[t.node].Pos
		t.shifted = t.shifted || local.Pos.Sub(given).Len() > rounding*given.Len()
		t.pos, t.rot = append(t.pos, local.Pos), append(t.rot, local.Rot)
	}
}

// closeLoop spreads over the whole track what is left between its last key and its first.
func (t *track) closeLoop() {
	last := len(t.rot) - 1
	turn, shift := t.rot[0].Mul(t.rot[last].Conj()), t.pos[0].Sub(t.pos[last])
	for i := range t.rot {
		share := float32(i) / float32(last)
		t.rot[i] = geom.Identity().Nlerp(turn, share).Mul(t.rot[i])
		t.pos[i] = t.pos[i].AddScaled(shift, share)
	}
}
