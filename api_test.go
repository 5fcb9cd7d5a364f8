package probe_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/jevprobe/probe/"

// list gives the words that go list prints.
func list(t *testing.T, args ...string) []string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(string(out))
}

// exported lists a file's exported constants, variables, types and functions, and the methods of those types.
func exported(file *ast.File) (names []string) {
	ast.FileExports(file)
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.TypeSpec:
			names = append(names, n.Name.Name)
		case *ast.ValueSpec:
			for _, name := range n.Names {
				names = append(names, name.Name)
			}
		case *ast.FuncDecl:
			if n.Recv == nil {
				names = append(names, n.Name.Name)
				break
			}
			receiver := typeName(n.Recv.List[0].Type)
			if token.IsExported(receiver) {
				names = append(names, receiver+"."+n.Name.Name)
			}
		}
		return false
	})
	return names
}

// typeName is T, of T, *T or T[P].
func typeName(receiver ast.Expr) string {
	for node := range ast.Preorder(receiver) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}

func TestThePublicAPIStaysSmall(t *testing.T) {
	const files = `{{if ne .Name "main"}}{{range .GoFiles}}{{$.ImportPath}}/{{.}} {{end}}{{end}}`
	var all []string
	for _, path := range list(t, "-f", files, "./...") {
		if strings.Contains(path, "/internal/") {
			continue
		}
		path = strings.TrimPrefix(path, module)
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range exported(file) {
			all = append(all, file.Name.Name+"."+name)
		}
	}
	t.Logf("%d exported names and methods: %v", len(all), all)
	if len(all) > 300 || !slices.Contains(all, "harness.Plan.Run") {
		t.Error("want at most 300, the documented ones among them")
	}
}

func TestHarnessCompilesFewOutsidePackages(t *testing.T) {
	outside := list(t, "-deps", "-f", `{{if and .Module (not .Module.Main)}}{{.ImportPath}}{{end}}`, "./harness")
	t.Logf("%d outside packages", len(outside))
	if len(outside) == 0 || len(outside) > 240 {
		t.Errorf("want from 1 to 240: %v", outside)
	}
}
