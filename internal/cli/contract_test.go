package cli

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/planboard-dev/planboard/web/webtest"
)

var update = flag.Bool("update", false, "record additions in the contract folder")

const root = "../.."

// TestContract compares what programs can rely on with what the contract folder has recorded.
func TestContract(t *testing.T) {
	admin := webtest.Start(t).Admin
	tools, err := admin.MCP(t).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for name, part := range map[string]struct {
		now   []byte
		facts func(*testing.T, []byte) facts
	}{
		"openapi.json":   {indented(t, json.RawMessage(admin.Do("GET /openapi.json", nil).Body)), apiFacts},
		"mcp-tools.json": {indented(t, tools.Tools), toolFacts},
		"cli.txt":        {sortedLines(append(commandLines(rootCommand()), variables(t)...)), lineFacts},
		"go-api.txt":     {sortedLines(append(exported(t, "client"), exported(t, "wire")...)), lineFacts},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(root, "contract", name)
			recorded, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			for _, broken := range part.facts(t, recorded).brokenBy(part.facts(t, part.now)) {
				t.Errorf("this breaks programs: %s", broken)
			}
			switch {
			case t.Failed() || bytes.Equal(recorded, part.now):
			case !*update:
				t.Errorf("contract/%s is out of date; run: go test ./internal/cli -run Contract -update", name)
			default:
				if err := os.WriteFile(path, part.now, 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func indented(t *testing.T, value any) []byte {
	t.Helper()
	data, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return append(data, '\n')
}

func sortedLines(lines []string) []byte {
	slices.Sort(lines)
	return []byte(strings.Join(slices.Compact(lines), "\n") + "\n")
}

func commandLines(cmd *cobra.Command) (lines []string) {
	if cmd.Hidden {
		return nil
	}
	lines = append(lines, cmd.CommandPath())
	for _, alias := range cmd.Aliases {
		lines = append(lines, cmd.Parent().CommandPath()+" "+alias)
	}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		lines = append(lines, fmt.Sprintf("%s --%s %s", cmd.CommandPath(), f.Name, f.Value.Type()))
		if f.Shorthand != "" {
			lines = append(lines, fmt.Sprintf("%s -%s", cmd.CommandPath(), f.Shorthand))
		}
	})
	for _, child := range cmd.Commands() {
		lines = append(lines, commandLines(child)...)
	}
	return lines
}

// variables returns those that the source names. The others follow from the flags of serve.
func variables(t *testing.T) (names []string) {
	t.Helper()
	variable := regexp.MustCompile(`"(PLANBOARD_[A-Z_]+)["=]`)
	for _, dir := range []string{"cmd", "internal"} {
		err := filepath.WalkDir(filepath.Join(root, dir), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			source, err := os.ReadFile(path)
			for _, match := range variable.FindAllSubmatch(source, -1) {
				names = append(names, "$"+string(match[1]))
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return names
}

// exported returns a line for each exported name of a package, with its type.
func exported(t *testing.T, pkg string) (lines []string) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(root, pkg, "*.go"))
	add := func(owner string, name *ast.Ident, kind ast.Expr) {
		if name.IsExported() && (owner == "" || token.IsExported(strings.TrimPrefix(owner, "*"))) {
			lines = append(lines, strings.TrimSpace(strings.ReplaceAll(pkg+"."+owner+"."+name.Name, "..", ".")+" "+typeOf(kind)))
		}
	}
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				owner := ""
				if node.Recv != nil {
					owner = typeOf(node.Recv.List[0].Type)
				}
				add(owner, node.Name, node.Type)
				return false
			case *ast.ValueSpec:
				for _, name := range node.Names {
					add("", name, node.Type)
				}
				return false
			case *ast.TypeSpec:
				fields, isStruct := node.Type.(*ast.StructType)
				if !isStruct {
					add("", node.Name, node.Type)
					return false
				}
				add("", node.Name, nil)
				for _, field := range fields.Fields.List {
					for _, name := range field.Names {
						add(node.Name.Name, name, field.Type)
					}
					if len(field.Names) == 0 {
						add(node.Name.Name, ast.NewIdent(typeOf(field.Type)), nil)
					}
				}
				return false
			}
			return true
		})
	}
	return lines
}

// typeOf leaves out the names of parameters, which no caller depends on.
func typeOf(kind ast.Expr) string {
	fn, isFunc := kind.(*ast.FuncType)
	switch {
	case kind == nil:
		return ""
	case !isFunc:
		return types.ExprString(kind)
	}
	list := func(fields *ast.FieldList) string {
		var kinds []string
		for i := 0; fields != nil && i < len(fields.List); i++ {
			kinds = append(kinds, slices.Repeat([]string{typeOf(fields.List[i].Type)}, max(1, len(fields.List[i].Names)))...)
		}
		return "(" + strings.Join(kinds, ", ") + ")"
	}
	return "func" + list(fn.Params) + " " + list(fn.Results)
}
