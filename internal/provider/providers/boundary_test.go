package providers_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"slipway.dev/slipway/internal/provider/ocm"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/test/fixture"
)

// exempt are the folders and files that may name a platform's kinds, or that are not slipway's source.
var exempt = []string{"internal/provider", "tasks/migrate", "controller/internal/migration", "test", "bin", "dist", ".git"}

// allowed has the one kind that each of these files may name, in lower case.
var allowed = map[string]string{
	"apis/v1alpha1/fleetclusterstatus.go": "clusterpool",       // declares the API's field clusterPool
	"internal/cli/statusview/tree.go":     "clusterpool",       // prints that field
	"internal/repo/config/config.go":      "clusterdeployment", // has an example of an entry of destroy, as help
}

func TestOnlyProvidersNameAPlatformsKinds(t *testing.T) {
	names, root, checked := kindNames(t), os.DirFS(fixture.Root(t, ".")), 0
	fixture.Must(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains(exempt, name) && entry.IsDir():
			return fs.SkipDir
		case slices.Contains(exempt, name) || !isSource(name):
			return nil
		}
		checked++
		text, err := fs.ReadFile(root, name)
		for _, found := range names.find(t, name, string(text)) {
			t.Errorf("%s names a platform's kind: ask package providers instead", found)
		}
		return err
	}))
	if checked < 100 {
		t.Errorf("only %d source files were found", checked)
	}
}

func TestKindsAreToldFromCommonWords(t *testing.T) {
	names := kindNames(t)
	for code, want := range map[string]bool{
		`nodePools`:                               true,
		`x.isHostedCluster()`:                     true,
		`"the ClusterDeployment %s"`:              true,
		`"machinedeployments/status"`:             true,
		`capi.Cluster`:                            true,
		`hive.CustomizationKind`:                  true,
		`Kind{Name: "Cluster"}`:                   true,
		`o.Kind().Name == "Cluster"`:              true,
		`x /* a NodePool */`:                      false,
		`provider.Cluster`:                        false,
		`FleetCluster{Machines: 1}`:               false,
		`row("Cluster", "node pool")`:             false,
		`crd.Scope == "Cluster"`:                  false,
		`"a ManagedCluster"`:                      false,
		`Command{Long: "a NodePool"}`:             false,
		`f.BoolVar(&b, "b", false, "a NodePool")`: false,
		`Command{Other: "a NodePool"}`:            true,
	} {
		found := names.find(t, "p.go", "package p\nvar _ = "+code)
		fixture.Same(t, "whether "+code+" names a kind", want, len(found) > 0)
	}
}

func isSource(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !strings.HasPrefix(path.Base(name), "zz_generated")
}

// kindSet has the ways to name a kind of Hive, HyperShift or Cluster API.
type kindSet struct {
	// compound are the names of several words, in lower case. They mean the kind wherever they appear.
	compound []string
	// common are the names of one word, such as Cluster, in quotes. They count only where a kind's name is expected.
	common []string
	// variables are the providers' variables of type object.Kind, such as capi.Cluster.
	variables []string
}

var kindVariable = regexp.MustCompile(`(?m)^(?:\t|var )([A-Z]\w*) += object\.Kind\{.*Name: "(\w+)"`)

// kindNames returns the kinds in the providers' tables, and any others that their packages export.
func kindNames(t *testing.T) kindSet {
	t.Helper()
	var set kindSet
	for _, p := range providers.All() {
		if _, isOCM := p.(ocm.Provider); isOCM {
			continue
		}
		for _, kind := range p.Kinds() {
			set.add(kind.Name)
		}
		pkg, _, _ := strings.Cut(strings.TrimPrefix(fmt.Sprintf("%T", p), "*"), ".")
		for name, text := range fixture.Read(t, "../"+pkg) {
			for _, match := range kindVariable.FindAllStringSubmatch(text, -1) {
				if isSource(name) {
					set.variables = append(set.variables, pkg+"."+match[1])
					set.add(match[2])
				}
			}
		}
	}
	return set
}

func (s *kindSet) add(name string) {
	switch {
	case strings.HasPrefix(name, "*"): // a pattern, not a kind
	case name[1:] == strings.ToLower(name[1:]):
		s.common = append(s.common, `"`+name+`"`)
	default:
		s.compound = append(s.compound, strings.ToLower(name))
	}
}

// find returns the places where a Go file names a kind, outside comments and help text.
func (s *kindSet) find(t *testing.T, name, text string) []string {
	t.Helper()
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, text, parser.SkipObjectResolution)
	fixture.Must(t, err)
	var found []string
	ast.Inspect(file, func(node ast.Node) bool {
		if isHelp(node) {
			return false
		}
		kind := s.namedBy(node)
		if kind != "" && kind != allowed[name] {
			found = append(found, fmt.Sprintf("%s: %s", positions.Position(node.Pos()), kind))
		}
		return kind == ""
	})
	return found
}

// isHelp reports whether a node is a command's help text, or the definition of a flag with its usage.
func isHelp(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.KeyValueExpr:
		return slices.Contains([]string{"Short", "Long", "Example"}, lastName(n.Key))
	case *ast.CallExpr:
		return len(n.Args) >= 4 && strings.HasSuffix(strings.TrimSuffix(lastName(n.Fun), "P"), "Var")
	}
	return false
}

// namedBy returns the kind that a node names, or "".
func (s *kindSet) namedBy(node ast.Node) string {
	switch n := node.(type) {
	case *ast.Ident:
		return s.compoundIn(n.Name)
	case *ast.BasicLit:
		return s.compoundIn(n.Value)
	case *ast.SelectorExpr:
		if name := lastName(n.X) + "." + n.Sel.Name; slices.Contains(s.variables, name) {
			return name
		}
	case *ast.KeyValueExpr:
		return s.commonAs(n.Key, n.Value)
	case *ast.BinaryExpr:
		return s.commonAs(n.X, n.Y)
	}
	return ""
}

func (s *kindSet) compoundIn(text string) string {
	text = strings.ToLower(text)
	for _, name := range s.compound {
		if strings.Contains(text, name) {
			return name
		}
	}
	return ""
}

// commonAs returns value if it is a kind's one-word name, and field is one that holds a kind's name.
func (s *kindSet) commonAs(field, value ast.Expr) string {
	literal, ok := value.(*ast.BasicLit)
	if ok && slices.Contains(s.common, literal.Value) && slices.Contains([]string{"Name", "Kind", "kind"}, lastName(field)) {
		return literal.Value
	}
	return ""
}

// lastName returns the identifier that an expression ends in, or "".
func lastName(e ast.Expr) string {
	switch n := e.(type) {
	case *ast.Ident:
		return n.Name
	case *ast.SelectorExpr:
		return n.Sel.Name
	}
	return ""
}
