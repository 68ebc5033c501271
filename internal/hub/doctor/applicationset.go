package doctor

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/text/english"
)

// branch is a branch of a repo.
type branch struct{ url, name string }

func outputOf(f v1alpha1.Fleet) branch {
	return branch{string(cmp.Or(f.Spec.Output.URL, f.Spec.Source.URL)), string(f.Spec.Output.Branch)}
}

func (b branch) same(other branch) bool {
	return strings.TrimPrefix(b.name, "refs/heads/") == strings.TrimPrefix(other.name, "refs/heads/") && sameRepo(b.url, other.url)
}

// String leaves out any credentials in the URL.
func (b branch) String() string {
	repo, err := gitstore.Open(b.url, gitstore.Credentials{})
	if err != nil {
		return b.name + " of an invalid URL"
	}
	defer repo.Close()
	return b.name + " of " + repo.String()
}

func sameRepo(a, b string) bool {
	one, err := gitstore.Open(a, gitstore.Credentials{})
	if err != nil {
		return false
	}
	defer one.Close()
	other, err := gitstore.Open(b, gitstore.Credentials{})
	if err != nil {
		return false
	}
	defer other.Close()
	return one.Same(other)
}

func (d *doctor) checkApplicationSets(ctx context.Context, namespaces []string, project *unstructured.Unstructured, fleets []v1alpha1.Fleet) []Check {
	var sets []unstructured.Unstructured
	for _, namespace := range namespaces {
		list, err := d.objects.Resource(resourceOf(argoAPI, "applicationsets")).Namespace(namespace).List(ctx, metav1.ListOptions{})
		if err != nil {
			return []Check{unread("ApplicationSets", "list the ApplicationSets in "+namespace, err)}
		}
		sets = append(sets, list.Items...)
	}
	var checks []Check
	for _, f := range fleets {
		checks = append(checks, checkApplicationSet(f, sets, project))
	}
	return checks
}

func checkApplicationSet(f v1alpha1.Fleet, sets []unstructured.Unstructured, project *unstructured.Unstructured) Check {
	name, output := "ApplicationSet of the Fleet "+f.Name, outputOf(f)
	var others []string
	for _, set := range sets {
		template := func(path ...string) string {
			value, _, _ := unstructured.NestedString(set.Object, append([]string{"spec", "template", "spec"}, path...)...)
			return value
		}
		synced := branch{template("source", "repoURL"), template("source", "targetRevision")}
		generators, _, _ := unstructured.NestedFieldNoCopy(set.Object, "spec", "generators")
		for _, followed := range gitGenerators(generators) {
			switch {
			case !followed.same(output):
				if template("project") == projectName {
					others = append(others, fmt.Sprintf("%s follows %s", set.GetName(), followed))
				}
			case !synced.same(output) && !strings.Contains(synced.url+synced.name, "{{"):
				return failed(name, fmt.Sprintf("%s follows %s, but its Applications sync %s", set.GetName(), output, synced), "set spec.template.spec.source to the generator's repo and branch")
			case project != nil && template("project") == projectName && !permits(project, followed.url):
				return failed(name, fmt.Sprintf("%s follows %s, a repo that the AppProject does not allow", set.GetName(), output), "add the URL to the AppProject's spec.sourceRepos")
			case errorOf(set) != "":
				return failed(name, fmt.Sprintf("%s follows %s, and Argo CD says: %.300s", set.GetName(), output, errorOf(set)), `give Argo CD access to the repo: see "Repo credentials" in docs/argocd.md`)
			default:
				return ok(name, fmt.Sprintf("%s follows %s", set.GetName(), output))
			}
		}
	}
	if len(others) > 0 {
		// A second install would replace the ApplicationSet of another Fleet.
		return failed(name, fmt.Sprintf("none follows %s; %s", output, english.List(others)), `correct its repo and branch, or add another: see "Several Fleets" in docs/argocd.md`)
	}
	return failed(name, "none follows "+output.String(), installArgo)
}

// errorOf returns what keeps an ApplicationSet from making its Applications, if anything.
func errorOf(set unstructured.Unstructured) string {
	for _, c := range object.Object(set.Object).Maps("status", "conditions") {
		if c.String("type") == "ErrorOccurred" && c.String("status") == "True" {
			return cmp.Or(c.String("message"), c.String("reason"))
		}
	}
	return ""
}

// gitGenerators finds those inside a matrix or a merge too.
func gitGenerators(generators any) []branch {
	var found []branch
	list, _ := generators.([]any)
	for _, item := range list {
		generator, _ := item.(map[string]any)
		if url, has, _ := unstructured.NestedString(generator, "git", "repoURL"); has {
			revision, _, _ := unstructured.NestedString(generator, "git", "revision")
			found = append(found, branch{url, revision})
		}
		for _, kind := range []string{"matrix", "merge"} {
			inner, _, _ := unstructured.NestedFieldNoCopy(generator, kind, "generators")
			found = append(found, gitGenerators(inner)...)
		}
	}
	return found
}

// permits reads sourceRepos, which are globs, and deny where they start with "!". In Argo CD, ** crosses slashes wherever it stands.
func permits(project *unstructured.Unstructured, url string) bool {
	patterns, _, _ := unstructured.NestedStringSlice(project.Object, "spec", "sourceRepos")
	allowed := false
	for _, pattern := range patterns {
		pattern, denies := strings.CutPrefix(pattern, "!")
		matches, _ := doublestar.Match(strings.ReplaceAll(normalURL(pattern), "**", "{*,*/**/*}"), normalURL(url)) // a bad glob matches nothing
		matches = matches || pattern == "*"
		if matches && denies {
			return false
		}
		allowed = allowed || matches != denies
	}
	return allowed
}

// normalURL spells a repo's URL as Argo CD does to compare it, so that both forms of an SSH address are one.
func normalURL(url string) string {
	url = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(url)), ".git")
	if strings.Contains(url, "@") && !strings.Contains(url, "://") {
		return strings.Replace(url, ":", "/", 1)
	}
	return strings.TrimPrefix(url, "ssh://")
}
