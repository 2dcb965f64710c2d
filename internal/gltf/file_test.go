package gltf

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/slate/slate/geom"
)

// document wraps top-level members in a file.
func document(members string) []byte {
	return []byte(`{"asset":{"version":"2.0"},` + members + `}`)
}

func read(data []byte) (*File, error) { return Read(bytes.NewReader(data), int64(len(data))) }

func mustRead(t *testing.T, data []byte) *File {
	t.Helper()
	f, err := read(data)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func wantFault(t *testing.T, err error, says string) {
	t.Helper()
	if !errors.Is(err, ErrFormat) && !errors.Is(err, ErrLimit) || !strings.Contains(err.Error(), says) {
		t.Errorf("got %v, want a fault that says %q", err, says)
	}
}

// FuzzScan checks that the scanner accepts what encoding/json does.
func FuzzScan(f *testing.F) {
	for _, seed := range []string{
		`[]`, `{}`, `[1,]`, `{"a":1,}`, `{"a" 1}`, `{a:1}`, `[1 2]`, `-`, `-0.5e+3`, `01`, `1.`, `1e`, `.5`, `+1`, `tru`,
		`[true,false,null]`, `"\u00e9\n\/"`, `"\u00g9"`, `"\x"`, "\"a\nb\"", "\"\xff\"", `"open`, `1}`, `[{]}`, " \r\n\t1 ",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		data := document(`"extras":` + value)
		file := &File{json: sectionOf(data)}
		err := file.scan()
		if valid := json.Valid(data); (err == nil) != valid && !errors.Is(err, ErrLimit) {
			t.Errorf("%q: scanned with error %v, but json.Valid is %v", value, err, valid)
		}
	})
}

func TestFaultsNameThePlace(t *testing.T) {
	for text, says := range map[string]string{
		"":                            "empty",
		"{\n  \"a\": [1,\n   2,]}":    "line 3, column 6: found a comma",
		"{// note\n}":                 "comment",
		`{"a":NaN}`:                   "NaN",
		`{"a":1} x`:                   "column 9",
		`{"name":"package"}`:          "not glTF",
		`{"asset":{"version":"1.0"}}`: "asset.version",
		"\xff\xfe{\x00":               "UTF-16",
		"version https://git-lfs":     "LFS",
	} {
		_, err := read([]byte(text))
		wantFault(t, err, says)
	}
	for nodes, says := range map[string]string{
		`{}`:                                     "nodes is an object, not an array",
		`[{},{"translation":[1,2]}]`:             "nodes[1].translation has 2 numbers, not 3",
		`[{"scale":[1,"2",3]}]`:                  `nodes[0].scale[1] is "2", not a number`,
		`[{"scale":[1,null,3]}]`:                 `nodes[0].scale[1] is null`,
		`[{"scale":[1,1e39,3]}]`:                 "too large",
		`[{"children":[0.5]}]`:                   "not a whole number",
		`[{"children":[2]},{"children":[2]},{}]`: "nodes[1].children[0] is node 2, which is already a child of node 0",
	} {
		_, err := mustRead(t, document(`"nodes":`+nodes)).Nodes()
		wantFault(t, err, says)
	}
}

func TestSpellings(t *testing.T) {
	f := mustRead(t, document(`"n\u006fdes":[{"name":"old","name":"\u9aea \"a\"","children":[1.0,1e0],"scale":null},{"rotation":[0,0,0,0]}]`))
	nodes, err := f.Nodes()
	if err != nil {
		t.Fatal(err)
	}
	rest := Pose{Rot: geom.Quat{W: 1}, Scale: geom.Vec3{X: 1, Y: 1, Z: 1}}
	if n := nodes[0]; n.Name != `髪 "a"` || !slices.Equal(n.Children, []int{1}) || n.Rest != rest || nodes[1].Rest != rest {
		t.Errorf("read %+v", nodes)
	}
	if got := f.Warnings(); len(got) != 2 {
		t.Errorf("warnings %q, want one for the second listing and one for the rotation", got)
	}
}

func TestWarningsAreBounded(t *testing.T) {
	f := mustRead(t, document(`"nodes":[{"children":[1`+strings.Repeat(",1", 500)+`]},{}]`))
	if _, err := f.Nodes(); err != nil {
		t.Fatal(err)
	}
	if got := f.Warnings(); len(got) != maxWarnings+1 || got[maxWarnings] != "and 400 more warnings" {
		t.Errorf("%d warnings, ending in %q", len(got), got[len(got)-1])
	}
}

func columns(p Pose) [3]geom.Vec3 {
	return [3]geom.Vec3{
		p.Rot.Rotate(geom.Vec3{X: p.Scale.X}), p.Rot.Rotate(geom.Vec3{Y: p.Scale.Y}), p.Rot.Rotate(geom.Vec3{Z: p.Scale.Z}),
	}
}

func TestMatricesDecompose(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	scale := func() float32 { return []float32{1, 2.5, 0.01, -1, -3}[random.IntN(5)] }
	for round := range 500 {
		want := Pose{Pos: geom.Vec3{X: 1, Y: 2, Z: 3}, Scale: geom.Vec3{X: scale(), Y: scale(), Z: scale()}}
		if round%10 == 0 {
			want.Scale.Y = 0
		}
		want.Rot, _ = unitQuat(random.NormFloat64(), random.NormFloat64(), random.NormFloat64(), random.NormFloat64())
		c := columns(want)
		m := [16]float32{c[0].X, c[0].Y, c[0].Z, 0, c[1].X, c[1].Y, c[1].Z, 0, c[2].X, c[2].Y, c[2].Z, 0, 1, 2, 3, 1}
		got, exact := decompose(&m)
		for i, column := range columns(got) {
			if !exact || got.Pos != want.Pos || !(column.Sub(c[i]).Len() < 1e-5) {
				t.Fatalf("%+v came back as %+v, exact %v", want, got, exact)
			}
		}
	}
	if _, exact := decompose(&[16]float32{0: 1, 4: 0.5, 5: 1, 10: 1, 15: 1}); exact {
		t.Error("shear went unnoticed")
	}
}

func TestLongStringsStayInTheFile(t *testing.T) {
	uri := "data:;base64," + strings.Repeat("A", 100_000)
	f := mustRead(t, document(fmt.Sprintf(`"uri":%q,"after":7`, uri)))
	v := f.Root().Field("uri")
	if len(f.text) > 2*maxKept || !isDataURI(v) || len(v.Raw()) != len(uri)+2 || f.Root().Field("after").Int(0) != 7 {
		t.Errorf("%d bytes kept, %d read back", len(f.text), len(v.Raw()))
	}
}
