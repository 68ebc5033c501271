package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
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

// String returns the branch and its repo, without any credentials in the URL.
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

func (d *doctor) checkApplicationSets(ctx context.Context, namespaces []string, project object.Object, fleets []v1alpha1.Fleet) []Check {
	var sets object.Set
	for _, namespace := range namespaces {
		list, err := d.objects.Resource(resourceOf(argoAPI, "applicationsets")).Namespace(namespace).List(ctx, metav1.ListOptions{})
		if err != nil {
			return []Check{checkError("ApplicationSets", "list the ApplicationSets in "+namespace, err)}
		}
		for _, item := range list.Items {
			sets = append(sets, item.Object)
		}
	}
	var checks []Check
	for _, f := range fleets {
		checks = append(checks, checkApplicationSet(f, sets, project))
	}
	return checks
}

func checkApplicationSet(f v1alpha1.Fleet, sets object.Set, project object.Object) Check {
	name, output := "ApplicationSet of the Fleet "+f.Name, outputOf(f)
	var others []string
	for _, set := range sets {
		template := set.Map("spec", "template", "spec")
		synced := branch{template.String("source", "repoURL"), template.String("source", "targetRevision")}
		for _, followed := range gitGenerators(set.Map("spec")) {
			follows := fmt.Sprintf("%s follows %s", set.Name(), output)
			switch {
			case !followed.same(output):
				if template.String("project") == projectName {
					others = append(others, fmt.Sprintf("%s follows %s", set.Name(), followed))
				}
			case !synced.same(output) && !strings.Contains(synced.url+synced.name, "{{"):
				return failed(name, follows+", but its Applications sync "+synced.String(),
					"set spec.template.spec.source to the generator's repo and branch")
			case project != nil && template.String("project") == projectName && !permits(project, followed.url):
				return failed(name, follows+", a repo that the AppProject does not allow",
					"add the URL to the AppProject's spec.sourceRepos")
			case errorOf(set) != "":
				return failed(name, fmt.Sprintf("%s, and Argo CD says: %.300s", follows, errorOf(set)),
					`give Argo CD access to the repo: see "Repo credentials" in docs/argocd.md`)
			case template.Get("syncPolicy", "retry", "refresh") == true:
				return failed(name, follows+", but a sync that is retried takes a newer commit, and keeps its confirmation",
					"set spec.template.spec.syncPolicy.retry.refresh to false, as `slipway install --argocd-repo` does")
			default:
				return ok(name, follows)
			}
		}
	}
	if len(others) > 0 {
		return failed(name, fmt.Sprintf("none follows %s; %s", output, english.List(others)),
			`correct its repo and branch, or add another: see "Several Fleets" in docs/argocd.md`)
	}
	return failed(name, "none follows "+output.String(), installArgo)
}

// errorOf returns the error that keeps an ApplicationSet from generating its Applications, or "".
func errorOf(set object.Object) string {
	for _, c := range set.Maps("status", "conditions") {
		if c.String("type") == "ErrorOccurred" && c.String("status") == "True" {
			return cmp.Or(c.String("message"), c.String("reason"))
		}
	}
	return ""
}

// gitGenerators returns the branches that the generators under parent follow, including those in a matrix or a merge.
func gitGenerators(parent object.Object) []branch {
	var found []branch
	for _, generator := range parent.Maps("generators") {
		if git := generator.Map("git"); git["repoURL"] != nil {
			found = append(found, branch{git.String("repoURL"), git.String("revision")})
		}
		found = slices.Concat(found, gitGenerators(generator.Map("matrix")), gitGenerators(generator.Map("merge")))
	}
	return found
}

// permits reports whether an AppProject's sourceRepos allow a URL. They are globs, and those that start with "!" deny.
// In Argo CD, ** matches slashes in any position.
func permits(project object.Object, url string) bool {
	patterns, _, _ := unstructured.NestedStringSlice(project, "spec", "sourceRepos")
	allowed := false
	for _, pattern := range patterns {
		pattern, denies := strings.CutPrefix(pattern, "!")
		glob := strings.ReplaceAll(normalURL(pattern), "**", "{*,*/**/*}")
		matches, _ := doublestar.Match(glob, normalURL(url)) // a bad glob matches nothing
		matches = matches || pattern == "*"
		if matches && denies {
			return false
		}
		allowed = allowed || matches != denies
	}
	return allowed
}

// normalURL normalizes a repo's URL as Argo CD does, so that both forms of an SSH address are equal.
func normalURL(url string) string {
	url = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(url)), ".git")
	if strings.Contains(url, "@") && !strings.Contains(url, "://") {
		return strings.Replace(url, ":", "/", 1)
	}
	return strings.TrimPrefix(url, "ssh://")
}
