package slate

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const module = "github.com/slate/slate"

// layers lists the module's packages from the top down. A package may import those of its own row
// and below. An entry covers the folders inside it, unless a longer one does; "." is the root alone.
var layers = [][]string{
	{"cmd", "examples"},
	{"internal/tools"},
	{"avatar", "level", "viewer", "record", "replica"},
	{"bones/vrm", "internal/draw"},
	{"physics", "bones"},
	{"physics/internal/snapshot", "physics/internal/query", "physics/internal/character", "physics/internal/vehicle", "bones/internal/snapshot"},
	{"physics/internal/vicinity", "physics/internal/pairing", "physics/internal/events", "physics/internal/fluid", "physics/internal/narrow", "physics/internal/ccd", "physics/internal/island", "bones/internal/sim", "bones/internal/batch", "bones/internal/cull", "bones/internal/nearby", "bones/internal/world"},
	{"physics/internal/state", "bones/internal/state"},
	{"physics/internal/dynamics", "bones/internal/rig"},
	{"physics/internal/collision"},
	{"physics/internal", "bones/internal"}, // what the stages share: tolerances, lists, the bones' kernels
	{"."},
	{"internal/sched"},
	{"kernels", "arena", "affinity"},
	{"geom", "mem", "internal/lanes", "internal/wire", "internal/enum", "internal/gltf", "internal/clock", "internal/systest"},
}

// sourceFiles parses the module's Go files for every target, less the tests, by folder.
func sourceFiles(t *testing.T, root fs.FS, mode parser.Mode) map[string][]*ast.File {
	packages := map[string][]*ast.File{}
	check(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir():
			_, err := fs.Stat(root, name+"/go.mod")
			if nested := err == nil; nested || entry.Name() == "testdata" || entry.Name()[0] == '.' {
				return fs.SkipDir
			}
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			text, err := fs.ReadFile(root, name)
			check(t, err)
			file, err := parser.ParseFile(token.NewFileSet(), name, text, mode|parser.SkipObjectResolution)
			packages[path.Dir(name)] = append(packages[path.Dir(name)], file)
			return err
		}
		return nil
	}))
	return packages
}

// layerOf returns a package's row of layers, or -1.
func layerOf(pkg string) int {
	for {
		row := slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, pkg) })
		if pkg = path.Dir(pkg); row >= 0 || pkg == "." {
			return row
		}
	}
}

// importFault returns why one package may not import another, or "".
func importFault(from, to string) string {
	fromTop, _, _ := strings.Cut(from, "/")
	toTop, _, _ := strings.Cut(to, "/")
	switch {
	case layerOf(to) < layerOf(from):
		return "is above it"
	case fromTop != toTop && strings.Contains(to, "/internal/"):
		return "is not public"
	case fromTop == "physics" && toTop == "bones", fromTop == "bones" && toTop == "physics":
		return "is the other engine"
	case to == "internal/sched" && from != ".":
		return "only the root may use"
	}
	return ""
}

func importFaults(t *testing.T, root fs.FS) []string {
	faults := map[string]bool{}
	for from, files := range sourceFiles(t, root, parser.ImportsOnly) {
		if layerOf(from) < 0 {
			faults[from+" is in no layer"] = true
		}
		for _, file := range files {
			for _, spec := range file.Imports {
				to, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
				if to = path.Clean("./" + to); ours && importFault(from, to) != "" {
					faults[from+" imports "+to+", which "+importFault(from, to)] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(faults))
}

// moduleRoot returns the module's files, or skips the test where the binary runs without them.
func moduleRoot(t *testing.T) fs.FS {
	if _, err := os.Stat("go.mod"); err != nil || testing.Short() {
		t.Skip("reads the module's source")
	}
	return os.DirFS(".")
}

func TestImportsPointDown(t *testing.T) {
	for _, fault := range importFaults(t, moduleRoot(t)) {
		t.Error(fault)
	}
}

func TestWrongImportsAreFound(t *testing.T) {
	for _, wrong := range [][2]string{
		{"geom", "arena"}, {"internal/sched", "."}, {"physics", "bones"}, {"bones/vrm", "physics"},
		{"physics/internal/ids", "physics"}, {"physics/internal/state", "physics/internal/narrow"},
		{"physics/internal/collision/mesh", "physics/internal/dynamics/contact"},
		{"viewer", "physics/internal/state"}, {"internal/tools/scenes", "internal/sched"}, {"unlisted", "geom"},
	} {
		source := `package p; import _ "` + path.Join(module, wrong[1]) + `"`
		if faults := importFaults(t, fstest.MapFS{wrong[0] + "/p.go": {Data: []byte(source)}}); len(faults) != 1 {
			t.Errorf("%s importing %s gives %q", wrong[0], wrong[1], faults)
		}
	}
}

// privateMethods counts the unexported methods of a type.
func privateMethods(files []*ast.File, typeName string) (count int) {
	for _, file := range files {
		for _, decl := range file.Decls {
			method, ok := decl.(*ast.FuncDecl)
			if ok && method.Recv != nil && !method.Name.IsExported() &&
				strings.TrimPrefix(types.ExprString(method.Recv.List[0].Type), "*") == typeName {
				count++
			}
		}
	}
	return count
}

// The two facades check arguments and call their stages. Work that outgrows that belongs in a stage.
func TestFacadesStaySmall(t *testing.T) {
	packages := sourceFiles(t, moduleRoot(t), 0)
	for _, facade := range []struct {
		pkg, name string
		most      int
	}{{"physics", "World", 60}, {"bones", "System", 25}} {
		if n := privateMethods(packages[facade.pkg], facade.name); n == 0 || n > facade.most {
			t.Errorf("%s.%s has %d private methods, want from 1 to %d", facade.pkg, facade.name, n, facade.most)
		}
	}
}

func TestPrivateMethodsAreCounted(t *testing.T) {
	source := `package p; func (t *T) a() {}; func (T) b() {}; func (t *T) C() {}; func (u *U) d() {}; func e() {}`
	if n := privateMethods(sourceFiles(t, fstest.MapFS{"p/p.go": {Data: []byte(source)}}, 0)["p"], "T"); n != 2 {
		t.Errorf("counted %d, want 2", n)
	}
}
