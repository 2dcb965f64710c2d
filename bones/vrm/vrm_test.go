package vrm_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/bones/vrm"
	"github.com/slate/slate/geom"
)

// Node 0 has two branches: 4, listed first, and 1, 2, 3.
const skeleton = `"asset":{"version":"2.0"},"nodes":[{"children":[4,1]},{"translation":[0,1,0],"children":[2]},` +
	`{"translation":[0,-0.1,0],"children":[3]},{"translation":[0,-0.1,0]},{"translation":[1,0,0]}]`

const chain = `"springs":[{"joints":[{"node":1},{"node":2},{"node":3}]}]`

func modern(members string) string {
	return `{` + skeleton + `,"extensions":{"VRMC_springBone":{"specVersion":"1.0",` + members + `}}}`
}

func classic(members string) string {
	return `{` + skeleton + `,"extensions":{"VRM":{"secondaryAnimation":{` + members + `}}}}`
}

func nodes(list string) string { return `{"asset":{"version":"2.0"},"nodes":[` + list + `]}` }

func word(x int) string { return string(binary.LittleEndian.AppendUint32(nil, uint32(x))) }

// glb wraps JSON and binary data in the binary container.
func glb(text, bin string) string {
	text += "   "[:-len(text)&3]
	body := word(len(text)) + "JSON" + text + word(len(bin)) + "BIN\x00" + bin
	return "glTF" + word(2) + word(12+len(body)) + body
}

func read(file string) (*vrm.Model, error) {
	return vrm.Read(strings.NewReader(file), int64(len(file)))
}

func mustRead(t *testing.T, file string) *vrm.Model {
	t.Helper()
	m, err := read(file)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func wantEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

const everything = `"colliders":[
	{"node":4,"shape":{"sphere":{"offset":[1,2,3],"radius":0.5}}},
	{"node":0,"shape":{"capsule":{"tail":[0,1,0],"radius":0.25}}},
	{"node":0,"shape":{"sphere":{"radius":9}},"extensions":{"VRMC_springBone_extended_collider":{"specVersion":"1.0","shape":{"plane":{}}}}},
	{"node":0,"shape":{"sphere":{}},"extensions":{"VRMC_springBone_extended_collider":{"specVersion":"1.0","shape":{"sphere":{"radius":2,"inside":true}}}}}],
	"colliderGroups":[{"colliders":[3,0]},{"colliders":[1,2]}],
	"springs":[{"name":"hair","center":0,"colliderGroups":[1,0],"joints":[
		{"node":0,"stiffness":0,"dragForce":0,"gravityPower":2,"gravityDir":[3,0,0],"hitRadius":0.5,
			"extensions":{"VRMC_springBone_limit":{"specVersion":"1.0-draft","limit":{"cone":{"angle":0.5,"rotation":[1,0,0,0]}}}}},
		{"node":1,"extensions":{"VRMC_springBone_limit":{"specVersion":"1.0","limit":{"hinge":{"angle":3.1416}}}}},
		{"node":2,"extensions":{"VRMC_springBone_limit":{"specVersion":"1.0","limit":{"spherical":{"pitch":1,"theta":0.25}}}}},
		{"node":3}]}]`

func TestReadsVersion1(t *testing.T) {
	for _, file := range []string{modern(everything), glb(modern(everything), "mesh")} {
		m := mustRead(t, file)
		wantEqual(t, m.Warnings, nil)
		wantEqual(t, m.Version, "1.0")
		wantEqual(t, m.Rig.Def().Colliders, []bones.Collider{
			{Node: 4, Offset: geom.Vec3{X: 1, Y: 2, Z: 3}, Radius: 0.5},
			{Shape: bones.Capsule, Tail: geom.Vec3{Y: 1}, Radius: 0.25},
			{Shape: bones.Plane, Normal: geom.Vec3{Z: 1}},
			{Inside: true, Radius: 2},
		})
		defaults := bones.JointParams{Stiffness: 1, Drag: 0.5, GravityDir: geom.Vec3{Y: -1}}
		wantEqual(t, m.Rig.Def().Springs, []bones.Spring{{Name: "hair", Center: new(0), Colliders: []int{1, 2, 3, 0}, Joints: []bones.Joint{
			{
				Params: bones.JointParams{GravityPower: 2, GravityDir: geom.Vec3{X: 3}, Radius: 0.5},
				Limit:  bones.Limit{Kind: bones.LimitCone, Angle: 0.5, Rot: geom.Quat{X: 1}},
			},
			{Node: 1, Params: defaults, Limit: bones.Limit{Kind: bones.LimitHinge, Angle: math.Pi, Rot: geom.Identity()}},
			{Node: 2, Params: defaults, Limit: bones.Limit{Kind: bones.LimitSpherical, Pitch: 1, Yaw: 0.25, Rot: geom.Identity()}},
			{Node: 3, Params: defaults},
		}}})
	}
}

func TestReadsVersion0(t *testing.T) {
	m := mustRead(t, classic(`"colliderGroups":[{"node":4,"colliders":[{"offset":{"x":1,"z":3},"radius":0.5}]}],
		"boneGroups":[{"comment":"all","stiffiness":2,"gravityDir":{"z":1},"center":-1,"bones":[0],"colliderGroups":[0]}]`))
	wantEqual(t, len(m.Warnings), 1) // of gravityDir
	wantEqual(t, m.Version, "0.x")
	wantEqual(t, m.Rig.Def().Colliders, []bones.Collider{{Node: 4, Offset: geom.Vec3{X: 1, Z: -3}, Radius: 0.5}})
	wantEqual(t, m.Rig.Def().SpringTrees, []bones.SpringTree{{
		Name: "all", Roots: []int{0}, Colliders: []int{0}, FirstChild: map[int]int{0: 4},
		Params: bones.JointParams{Stiffness: 2, Drag: 0.5, GravityDir: geom.Vec3{Z: 1}},
	}})
}

// forgiven lists files that load with one warning, and the chains that they then have.
var forgiven = []struct {
	name, file, warning string
	chains              int
}{
	{"empty collider group", modern(`"colliderGroups":[{"colliders":[]}],` + chain), "colliderGroups[0] has no colliders", 1},
	{"empty bone group", classic(`"boneGroups":[{"bones":[]},{"bones":[1]}]`), "boneGroups[0] has no bones", 1},
	{"empty spring", modern(`"springs":[{"joints":[{"node":1},{"node":3}]},{"joints":[]}]`), "springs[1] has a chain of fewer", 1},
	{"overlapping roots", classic(`"boneGroups":[{"bones":[2]},{"bones":[1]}]`), "boneGroups[1].bones[0] is node 1, which overlaps", 2},
	{"overlapping springs", modern(`"springs":[{"joints":[{"node":1},{"node":2}]},{"joints":[{"node":1},{"node":3}]}]`), "springs[1] overlaps", 2},
	{"no specVersion", strings.Replace(modern(chain), `"specVersion":"1.0",`, "", 1), "VRMC_springBone.specVersion is missing", 1},
	{"only an extended shape", modern(`"colliders":[{"node":0,"extensions":{"VRMC_springBone_extended_collider":{"specVersion":"1.0","shape":{"plane":{}}}}}],` +
		`"colliderGroups":[{"colliders":[0]}],` + chain), "colliders[0].shape is missing; the extended", 1},
	{"byte-order mark", "\ufeff" + modern(chain), "byte-order mark", 1},
	{"byte-order mark in a chunk", glb("\ufeff"+modern(chain), ""), "byte-order mark", 1},
	{"no springs", `{` + skeleton + `}`, "has no springs", 0},
	{"no nodes", `{"asset":{"version":"2.0"}}`, "has no springs", 0},
	{"zero padding", glb(modern(chain)+"\x00\x00", ""), "zero bytes", 1},
	{"trailing bytes", glb(modern(chain), "") + "\n", "1 bytes after", 1},
	{"deleted bone", classic(`"boneGroups":[{"bones":[-1,1]}]`), "bones[0] is -1", 1},
	{"corrected spelling", classic(`"boneGroups":[{"bones":[1],"stiffness":2}]`), "stiffiness", 1},
	{"drag above one", classic(`"boneGroups":[{"bones":[1],"dragForce":1.5}]`), "dragForce is 1.5; read as 1", 1},
	{"unknown shape", modern(`"colliders":[{"node":0,"shape":{"box":{}}}],` + chain), "collider was dropped", 1},
	{"two chains in a spring", modern(`"springs":[{"joints":[{"node":1},{"node":2},{"node":0},{"node":4}]}]`), "joints[2] is node 0, which is not below", 2},
	{"stray centre", modern(`"springs":[{"center":4,"joints":[{"node":1},{"node":2}]}]`), "center is node 4", 1},
	{"degrees", modern(`"springs":[{"joints":[{"node":1,"extensions":{"VRMC_springBone_limit":{"specVersion":"1.0","limit":{"cone":{"angle":45}}}}},{"node":2}]}]`), "radians", 1},
}

func TestForgivenFilesLoadWithWarnings(t *testing.T) {
	for _, c := range forgiven {
		t.Run(c.name, func(t *testing.T) {
			m := mustRead(t, c.file)
			if len(m.Warnings) != 1 || !strings.Contains(m.Warnings[0], c.warning) {
				t.Errorf("warnings %q, want one that says %q", m.Warnings, c.warning)
			}
			def := m.Rig.Def()
			wantEqual(t, len(def.Springs)+len(def.SpringTrees), c.chains)
		})
	}
}

func TestMatrixNodesAreDecomposed(t *testing.T) {
	// Scale (2, 3, 4), then a half turn about Y, then a move.
	m := mustRead(t, nodes(`{"matrix":[-2,0,0,0, 0,3,0,0, 0,0,-4,0, 5,6,7,1]}`))
	wantEqual(t, m.Rig.RestPose(), []bones.Pose{{Pos: geom.Vec3{X: 5, Y: 6, Z: 7}, Rot: geom.Quat{Y: 1}, Scale: geom.Vec3{X: 2, Y: 3, Z: 4}}})
}

func TestContentDecidesTheFormat(t *testing.T) {
	for _, name := range []string{"AVATAR.VRM", "avatar.gltf", "髪 2"} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(glb(modern(chain), "")), 0o600); err != nil {
			t.Fatal(err)
		}
		if m, err := vrm.Open(path); err != nil || len(m.Rig.Def().Springs) != 1 {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// allocated returns the bytes that f takes from the heap, freed or not.
func allocated(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func repeat(item string, n int) string { return item + strings.Repeat(","+item, n-1) }

func TestBrokenFilesAreRefused(t *testing.T) {
	good := glb(modern(chain), "mesh")
	const fourGiB = "\xff\xff\xff\xff"
	for _, c := range []struct {
		name, file, says string
		sentinel         error
	}{
		{"truncated binary", good[:100], "truncated", vrm.ErrFormat},
		{"truncated text", modern(chain)[:100], "line 1, column 101: truncated", vrm.ErrFormat},
		{"cycle", nodes(`{},{"children":[2]},{"children":[1]}`), "nodes[1] is its own ancestor", vrm.ErrFormat},
		{"own child", nodes(`{"children":[0]}`), "nodes[0] is its own ancestor", vrm.ErrFormat},
		{"child", nodes(`{"children":[1]}`), "nodes[0].children[0] is 1, out of range for 1 nodes", vrm.ErrFormat},
		{"joint", modern(`"springs":[{"joints":[{"node":1},{"node":5}]}]`), "springs[0].joints[1].node is 5", vrm.ErrFormat},
		{"no joint", modern(`"springs":[{"joints":[{}]}]`), "springs[0].joints[0].node is missing", vrm.ErrFormat},
		{"centre", modern(`"springs":[{"center":-2}]`), "springs[0].center is -2", vrm.ErrFormat},
		{"group", modern(`"springs":[{"colliderGroups":[0]}]`), "springs[0].colliderGroups[0] is 0", vrm.ErrFormat},
		{"collider", modern(`"colliderGroups":[{"colliders":[7]}]`), "colliderGroups[0].colliders[0] is 7", vrm.ErrFormat},
		{"root", classic(`"boneGroups":[{"bones":[4294967297]}]`), "boneGroups[0].bones[0] is 4294967297", vrm.ErrFormat},
		{"far node", nodes(`{"translation":[1e30,0,0]}`), "Nodes[0].Pos", vrm.ErrFormat},
		{"file length", good[:8] + fourGiB + good[12:], "length of 4294967295", vrm.ErrFormat},
		{"JSON length", good[:12] + fourGiB + good[16:], "chunk at byte 12", vrm.ErrFormat},
		{"binary length", good[:len(good)-12] + fourGiB + good[len(good)-8:], "length of 4294967295", vrm.ErrFormat},
		{"nesting", `{"extras":` + strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000) + `}`, "column 266: nested", vrm.ErrLimit},
		{"colliders of a spring", modern(`"colliders":[{"node":0,"shape":{"sphere":{}}}],"colliderGroups":[{"colliders":[` + repeat("0", 1000) +
			`]}],"springs":[{"colliderGroups":[` + repeat("0", 1000) + `]}]`), "springs[0].colliderGroups[1] takes", vrm.ErrLimit},
	} {
		var err error
		used := allocated(func() { _, err = read(c.file) })
		if !errors.Is(err, c.sentinel) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: got %v, want %q in %v", c.name, err, c.says, c.sentinel)
		}
		if used > 256<<10 {
			t.Errorf("%s: %d bytes allocated for a file of %d", c.name, used, len(c.file))
		}
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for _, file := range []string{modern(chain), glb(modern(chain), "mesh")} {
		for n := range len(file) {
			if _, err := read(file[:n]); !errors.Is(err, vrm.ErrFormat) {
				t.Fatalf("%q gave %v", file[:n], err)
			}
		}
	}
}

// line returns n nodes, each the parent of the next.
func line(n int) string {
	var b strings.Builder
	for i := 1; i < n; i++ {
		fmt.Fprintf(&b, `{"translation":[0,-0.01,0],"children":[%d]},`, i)
	}
	return `"asset":{"version":"2.0"},"nodes":[` + b.String() + `{}]`
}

func TestOversizedFilesAreRefused(t *testing.T) {
	if _, err := vrm.Read(strings.NewReader(""), 512<<20+1); !errors.Is(err, vrm.ErrLimit) {
		t.Errorf("a file over 512 MiB gave %v", err)
	}
	if testing.Short() {
		t.Skip("the other limits need large files")
	}
	roots := func(n int) string {
		return `,"extensions":{"VRM":{"secondaryAnimation":{"boneGroups":[{"bones":[` + repeat("0", n) + `]}]}}}}`
	}
	wantEqual(t, mustRead(t, `{`+line(100_000)+roots(1)).Rig.NumNodes(), 100_000)
	for says, file := range map[string]string{
		"nodes has 100001 entries": `{` + line(100_001) + `}`,
		"bones[500] takes the rig": `{` + line(2000) + roots(2000),
		"more than 8000000 values": nodes(repeat("0", 8_000_000)),
	} {
		if _, err := read(file); !errors.Is(err, vrm.ErrLimit) || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want a limit that says %q", err, says)
		}
	}
}

// The densest JSON has a value in every two bytes.
func TestMemoryFollowsTheRealSize(t *testing.T) {
	file := `{"asset":{"version":"2.0"},"extras":[` + repeat("0", 50_000) + `]}`
	if used := allocated(func() { mustRead(t, file) }); used > 12*len(file) {
		t.Errorf("%d bytes allocated for a file of %d", used, len(file))
	}
}

// counter counts the bytes read through it.
type counter struct {
	*strings.Reader
	bytes int
}

func (c *counter) ReadAt(p []byte, at int64) (int, error) {
	c.bytes += len(p)
	return c.Reader.ReadAt(p, at)
}

func TestMeshesAndTexturesStayInTheFile(t *testing.T) {
	payload := strings.Repeat("A", 1<<20)
	text := modern(chain)
	embedded := `{"images":[{"uri":"data:image/png;base64,` + payload + `"}],"buffers":[{"uri":"absent.bin"}],` + text[1:]
	if used := allocated(func() { mustRead(t, embedded) }); used > len(payload)/4 {
		t.Errorf("%d bytes allocated beside an embedded texture", used)
	}
	r := &counter{Reader: strings.NewReader(glb(text, payload))}
	if _, err := vrm.Read(r, r.Size()); err != nil || r.bytes > 2*len(text) {
		t.Errorf("%d bytes read for %d of JSON, error %v", r.bytes, len(text), err)
	}
}

func TestWhatIsNoFile(t *testing.T) {
	dir := t.TempDir()
	if _, err := vrm.Open(filepath.Join(dir, "absent.vrm")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	if _, err := vrm.Open(dir); !errors.Is(err, vrm.ErrFormat) {
		t.Errorf("a directory gave %v", err)
	}
	if _, err := vrm.Read(nil, 10); err == nil {
		t.Error("a nil reader was accepted")
	}
	if _, err := vrm.Read(bytes.NewReader([]byte(`{"a`)), 1000); !errors.Is(err, vrm.ErrFormat) {
		t.Errorf("a size beyond the data gave %v", err)
	}
}
