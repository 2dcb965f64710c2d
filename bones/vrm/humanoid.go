package vrm

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/gltf"
)

// humanParents gives the parent of each human bone of VRM 1.0, in a humanoid that has them all.
var humanParents = func() map[string]string {
	parents := map[string]string{"hips": "", "jaw": "head"}
	line := func(parent, prefix string, names ...string) {
		for _, name := range names {
			parents[prefix+name], parent = parent, prefix+name
		}
	}
	line("hips", "", "spine", "chest", "upperChest", "neck", "head")
	for _, side := range []string{"left", "right"} {
		line("head", side, "Eye")
		line("hips", side, "UpperLeg", "LowerLeg", "Foot", "Toes")
		line("upperChest", side, "Shoulder", "UpperArm", "LowerArm", "Hand")
		line(side+"Hand", side+"Thumb", "Metacarpal", "Proximal", "Distal")
		for _, finger := range []string{"Index", "Middle", "Ring", "Little"} {
			line(side+"Hand", side+finger, "Proximal", "Intermediate", "Distal")
		}
	}
	return parents
}()

// thumbs renames the bones that VRM 0.x counts from one joint farther out.
var thumbs = strings.NewReplacer("ThumbProximal", "ThumbMetacarpal", "ThumbIntermediate", "ThumbProximal")

// readHumanoid reads an avatar's humanoid, of either version.
func readHumanoid(root gltf.Value, nodes int) (humanoid map[string]int, facesBack bool) {
	if modern := root.Extension("VRMC_vrm"); modern.Exists() {
		return readHumanBones(modern, nodes), false
	}
	classic := root.Extension("VRM")
	if v := classic.Field("specVersion"); v.Exists() && v.Text() != "0" && !strings.HasPrefix(v.Text(), "0.") {
		v.Warnf("is %q; read as 0.0", v.Text())
	}
	h := humanoidReader{nodes: nodes}
	for _, v := range classic.Field("humanoid").Field("humanBones").Items() {
		h.add(thumbs.Replace(v.Field("bone").Text()), v)
	}
	return h.bones, h.bones != nil
}

// readHumanBones reads the humanoid of VRMC_vrm or VRMC_vrm_animation.
func readHumanBones(extension gltf.Value, nodes int) map[string]int {
	checkSpecVersion(extension)
	h := humanoidReader{nodes: nodes}
	for name, v := range extension.Field("humanoid").Field("humanBones").Members() {
		if v.Exists() {
			h.add(name, v)
		}
	}
	return h.bones
}

type humanoidReader struct {
	nodes int
	bones map[string]int
}

// add forgives a bad bone, since the springs do not need it.
func (h *humanoidReader) add(name string, v gltf.Value) {
	_, known := humanParents[name]
	_, repeated := h.bones[name]
	switch node := v.Field("node").Int(-1); {
	case !known:
		v.Warnf("is %q, which is not a human bone; ignored", name)
	case node < 0 || node >= h.nodes:
		v.Field("node").Warnf("is %d, out of range for %d nodes; the bone is ignored", node, h.nodes)
	case repeated || slices.Contains(slices.Collect(maps.Values(h.bones)), node):
		v.Warnf("repeats a bone or its node; ignored")
	case h.bones == nil:
		h.bones = map[string]int{name: node}
	default:
		h.bones[name] = node
	}
}

// A tPose is what retargeting needs of a humanoid at rest. Its axes are turned so that the humanoid faces +Z.
type tPose struct {
	bones      map[string]restBone
	hipsParent geom.Affine
	hipsHeight float32
}

// A restBone is a human bone's node, and the world rotations of the node and its parent.
type restBone struct {
	node          int
	world, parent geom.Quat
}

func newTPose(nodes []bones.Node, humanoid map[string]int, facesBack bool) *tPose {
	var facing geom.Quat
	if facesBack {
		facing.Y = 1
	}
	t := &tPose{bones: map[string]restBone{}}
	for name, node := range humanoid {
		var rot geom.Quat
		matrix := geom.NewAffine(geom.Vec3{}, geom.Identity(), geom.Vec3{X: 1, Y: 1, Z: 1})
		for n := nodes[node].Parent; n >= 0; n = nodes[n].Parent {
			local := geom.NewAffine(nodes[n].Pos, nodes[n].Rot.Normalize(), *cmp.Or(nodes[n].Scale, &geom.Vec3{X: 1, Y: 1, Z: 1}))
			rot, matrix = nodes[n].Rot.Normalize().Mul(rot), local.Mul(&matrix)
		}
		parent := facing.Mul(rot).Normalize()
		t.bones[name] = restBone{node, parent.Mul(nodes[node].Rot).Normalize(), parent}
		if name == "hips" {
			turn := geom.NewAffine(geom.Vec3{}, facing.Normalize(), geom.Vec3{X: 1, Y: 1, Z: 1})
			t.hipsParent = turn.Mul(&matrix)
			t.hipsHeight = t.hipsParent.Apply(nodes[node].Pos).Y
		}
	}
	return t
}

// minHipsHeight, in metres, is the height under which hips are not those of a standing figure, and give no scale.
const minHipsHeight = 1e-3

// Retarget returns a clip of another humanoid, such as that of a .vrma file, as a clip of this model. The two share
// their keys. It follows the specification of VRMC_vrm_animation: each human bone turns as its namesake does, and by
// those above it that the model lacks, and the hips move in proportion to their height. Nothing else moves.
func (m *Model) Retarget(clip *Clip) (*Clip, error) {
	switch {
	case m == nil || m.Rig == nil || len(m.Humanoid) == 0:
		return nil, fmt.Errorf("vrm: the model has no humanoid: %w", bones.ErrInvalid)
	case clip == nil || clip.source == nil:
		return nil, fmt.Errorf("vrm: the clip does not come from a file with a humanoid: %w", bones.ErrInvalid)
	}
	names := slices.Sorted(maps.Keys(m.Humanoid))
	for _, name := range names {
		if _, known := humanParents[name]; !known {
			return nil, fmt.Errorf("vrm: Model.Humanoid has %q, which is not a human bone: %w", name, bones.ErrInvalid)
		}
		if node := m.Humanoid[name]; node < 0 || node >= m.Rig.NumNodes() {
			return nil, fmt.Errorf("vrm: Model.Humanoid[%q] is %d, and there are %d nodes: %w", name, node, m.Rig.NumNodes(), bones.ErrInvalid)
		}
	}
	to := newTPose(m.Rig.Def().Nodes, m.Humanoid, m.FacesBack)
	out := &Clip{Name: clip.Name, nodes: m.Rig.NumNodes(), keys: clip.keys, source: clip.source}
	for _, name := range names {
		if c := retargetBone(clip, to, name); len(c.factors) > 0 {
			out.human = append(out.human, c)
		}
	}
	out.hips = retargetHips(clip, to)
	return out, nil
}

// A humanChannel turns a node of the target. With P and W the world rotations at rest of a bone's parent and of the bone:
//
//	normalised = P_source·q·W_source⁻¹,  local = P_target⁻¹·Π normalised·W_target
type humanChannel struct {
	restBone
	factors []factor // outermost first
}

type factor struct {
	restBone
	track *gltf.Track
}

func (c *humanChannel) sample(seconds float32) geom.Quat {
	q := c.parent.Conj()
	for i := range c.factors {
		f := &c.factors[i]
		q = q.Mul(f.parent).Mul(f.track.Quat(seconds)).Mul(f.world.Conj())
	}
	return q.Mul(c.world).Normalize()
}

func retargetBone(clip *Clip, to *tPose, name string) humanChannel {
	c := humanChannel{restBone: to.bones[name]}
	for lacks := true; lacks && name != ""; {
		if from, ok := clip.source.bones[name]; ok {
			if track := clip.track(from.node, gltf.Rotation); track != nil {
				c.factors = slices.Insert(c.factors, 0, factor{from, track})
			}
		}
		name = humanParents[name]
		_, has := to.bones[name]
		lacks = !has
	}
	return c
}

// A hipsChannel moves the hips of the target, unless it has no track.
type hipsChannel struct {
	node     int
	track    *gltf.Track
	toTarget geom.Affine // from the frame of the hips' parent in the source
}

func retargetHips(clip *Clip, to *tPose) hipsChannel {
	from := clip.source
	source, inSource := from.bones["hips"]
	target, inTarget := to.bones["hips"]
	toLocal, invertible := to.hipsParent.Inverse()
	if !inSource || !inTarget || !invertible {
		return hipsChannel{}
	}
	size := float32(1)
	if from.hipsHeight > minHipsHeight && to.hipsHeight > minHipsHeight {
		size = to.hipsHeight / from.hipsHeight
	}
	scale := geom.NewAffine(geom.Vec3{}, geom.Identity(), geom.Vec3{X: size, Y: size, Z: size})
	toWorld := scale.Mul(&from.hipsParent)
	return hipsChannel{target.node, clip.track(source.node, gltf.Translation), toLocal.Mul(&toWorld)}
}
