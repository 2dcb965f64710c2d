// Command typecheck checks that a module and its tests are valid Go on other targets, which is many times quicker than
// compiling them. Run it in the module's folder:
//
//	typecheck linux/386 windows/arm64
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// listed is a package as go list describes it.
type listed struct {
	ImportPath, Name, Dir string
	GoFiles               []string
	ImportMap             map[string]string
	DepOnly               bool
	Module                *struct{ GoVersion string }
}

// A checker keeps the files that it has parsed, which most targets share.
type checker struct {
	positions *token.FileSet
	files     map[string]*ast.File
}

type importer func(path string) (*types.Package, error)

func (f importer) Import(path string) (*types.Package, error) { return f(path) }

func main() {
	c := newChecker()
	for _, target := range os.Args[1:] {
		if err := c.check(".", target); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", target, err)
			os.Exit(1)
		}
		fmt.Println(target)
	}
}

func newChecker() *checker { return &checker{token.NewFileSet(), map[string]*ast.File{}} }

// check returns the first error in the module in dir, for a target such as linux/386.
func (c *checker) check(dir, target string) error {
	system, arch, _ := strings.Cut(target, "/")
	list := exec.Command("go", "list", "-deps", "-test", "-json=ImportPath,Name,Dir,GoFiles,ImportMap,DepOnly,Module", "./...")
	list.Dir, list.Env, list.Stderr = dir, append(os.Environ(), "GOOS="+system, "GOARCH="+arch, "CGO_ENABLED=0"), os.Stderr
	out, err := list.Output()
	if err != nil {
		return fmt.Errorf("go list: %w", err)
	}
	checked := map[string]*types.Package{"unsafe": types.Unsafe}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			return err
		}
		if p.ImportPath == "unsafe" || p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test") {
			continue
		}
		if checked[p.ImportPath], err = c.checkPackage(&p, arch, checked); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) checkPackage(p *listed, arch string, checked map[string]*types.Package) (*types.Package, error) {
	var files []*ast.File
	for _, name := range p.GoFiles {
		path := filepath.Join(p.Dir, name)
		if c.files[path] == nil {
			file, err := parser.ParseFile(c.positions, path, nil, parser.SkipObjectResolution)
			if err != nil {
				return nil, err
			}
			c.files[path] = file
		}
		files = append(files, c.files[path])
	}
	config := types.Config{
		Sizes: types.SizesFor("gc", arch), IgnoreFuncBodies: p.DepOnly,
		Importer: importer(func(path string) (*types.Package, error) {
			if imported := checked[cmp.Or(p.ImportMap[path], path)]; imported != nil {
				return imported, nil
			}
			return nil, errors.New("go list leaves it out")
		}),
	}
	if p.Module != nil && p.Module.GoVersion != "" {
		config.GoVersion = "go" + p.Module.GoVersion
	}
	path, _, _ := strings.Cut(p.ImportPath, " ") // from the name of the test that it is rebuilt for
	return config.Check(path, c.positions, files, nil)
}
