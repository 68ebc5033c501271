package install

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"slipway.dev/slipway/internal/hub/application"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// DefaultBranch is the rendered branch whose ApplicationSet is named slipway.
const DefaultBranch = "rendered"

// Argo says where Argo CD is, and which branch it syncs.
type Argo struct {
	Namespace, Repo, Branch string
	// Name is the ApplicationSet's. If it is empty, it follows from the branch.
	Name string
	// otherRepos are those of the project's other ApplicationSets.
	otherRepos []string
}

// SetName returns the name of the ApplicationSet.
func (a Argo) SetName() string {
	if a.Branch == DefaultBranch {
		return cmp.Or(a.Name, "slipway")
	}
	return cmp.Or(a.Name, nameAfter(a.Branch))
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// nameAfter returns a name that no other branch gets.
func nameAfter(branch string) string {
	name := "slipway-" + branch
	if len(validation.IsDNS1123Label(name)) == 0 {
		return name
	}
	name = notInName.ReplaceAllString(strings.ToLower(name), "-")
	return fmt.Sprintf("%s-%.4x", strings.TrimRight(name[:min(len(name), 50)], "-"), sha256.Sum256([]byte(branch)))
}

// Installed returns the repo and branch of each of slipway's ApplicationSets in a namespace, by name.
func Installed(ctx context.Context, hub client.Reader, namespace string) (map[string]Argo, error) {
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(schema.GroupVersionKind{Group: "argoproj.io", Version: "v1alpha1", Kind: "ApplicationSetList"})
	if err := hub.List(ctx, &list, client.InNamespace(namespace)); err != nil && !meta.IsNoMatchError(err) {
		return nil, err
	}
	sets := map[string]Argo{}
	for _, item := range list.Items {
		if spec := object.Object(item.Object).Map("spec", "template", "spec"); spec.String("project") == application.Project {
			sets[item.GetName()] = Argo{Repo: spec.String("source", "repoURL"), Branch: spec.String("source", "targetRevision")}
		}
	}
	return sets, nil
}

// Among returns the settings with which an install updates the ApplicationSet that follows the branch, whatever its
// name, and disturbs no other.
func (a Argo) Among(installed map[string]Argo) (_ Argo, err error) {
	if a.Name == "" {
		a.Name, err = a.nameAmong(installed)
	}
	for name, set := range installed {
		if name != a.Name && set.Repo != "" {
			a.otherRepos = append(a.otherRepos, set.Repo)
		}
	}
	return a, err
}

func (a Argo) nameAmong(sets map[string]Argo) (string, error) {
	var err error
	for _, name := range slices.Sorted(maps.Keys(sets)) {
		if set := sets[name]; set.Branch == a.Branch && set.Repo == a.Repo {
			return name, nil
		} else if set.Branch == a.Branch {
			err = exit.Usagef("the ApplicationSet %s follows %s of another repo: to move it, pass --argocd-applicationset %[1]s; "+
				"to add one, pass a new name", name, a.Branch)
		}
	}
	name := a.SetName()
	for suffix := ""; sets[name].Branch != ""; suffix += "-2" {
		name = nameAfter(a.Branch + suffix)
	}
	return name, err
}

func (a Argo) overlay() types.Kustomization {
	k := types.Kustomization{Resources: []string{"../../kustomize/argocd"}, Namespace: a.Namespace}
	for _, field := range []struct {
		kind, path string
		value      any
	}{
		{"ApplicationSet", "/metadata/name", a.SetName()},
		{"ApplicationSet", "/spec/generators/0/git/repoURL", a.Repo},
		{"ApplicationSet", "/spec/generators/0/git/revision", a.Branch},
		{"ApplicationSet", "/spec/template/spec/source/repoURL", a.Repo},
		{"ApplicationSet", "/spec/template/spec/source/targetRevision", a.Branch},
		{"AppProject", "/spec/sourceRepos", slices.Compact(slices.Sorted(slices.Values(append([]string{a.Repo}, a.otherRepos...))))},
	} {
		k.Patches = append(k.Patches, types.Patch{
			Target: &types.Selector{ResId: resid.ResId{Gvk: resid.Gvk{Kind: field.kind}}},
			Patch:  string(yamltext.ToJSON([]map[string]any{{"op": "replace", "path": field.path, "value": field.value}})),
		})
	}
	return k
}
