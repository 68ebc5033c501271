package doctor

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"slipway.dev/slipway/internal/object"
)

// oldestArgo is the first release with retry.refresh, which slipway's ApplicationSet sets.
const oldestArgo = "3.2"

// argoImage matches only the project's own image, because the tags of other builds need not be Argo CD's versions.
var argoImage = regexp.MustCompile(`\bargoproj/argocd:(v\d+\.\d+\.\d+)`)

// checkArgoWorkloads checks that Argo CD runs, and is new enough. guessed is set if its namespace could not be looked up.
func (d *doctor) checkArgoWorkloads(ctx context.Context, namespaces []string, guessed bool) []Check {
	var all object.Set
	for _, namespace := range namespaces {
		for _, plural := range []string{"statefulsets", "deployments"} {
			list, err := d.objects.Resource(resourceOf("apps/v1", plural)).Namespace(namespace).List(ctx, metav1.ListOptions{})
			if err != nil {
				return []Check{checkError("Controllers", "list the "+plural+" in "+namespace, err), d.checkArgoVersion(ctx, nil)}
			}
			for _, item := range list.Items {
				all = append(all, item.Object)
			}
		}
	}
	controllers := component(all, "application-controller")
	if guessed && len(controllers) == 0 {
		return []Check{notChecked("Controllers", "Argo CD's namespace is not known: pass --argocd-namespace"), d.checkArgoVersion(ctx, nil)}
	}
	checks := []Check{
		d.checkRunning("Application controller", "nothing is synced", controllers, namespaces),
		d.checkRunning("ApplicationSet controller", "no folder gets an Application",
			component(all, "applicationset-controller"), namespaces),
	}
	// Argo CD can use a repo server elsewhere.
	if servers := component(all, "repo-server"); len(servers) > 0 {
		checks = append(checks, d.checkRunning("Repo server", "Argo CD cannot read the rendered branch", servers, namespaces))
	}
	return append(checks, d.checkArgoVersion(ctx, controllers))
}

// component returns the workloads of a part of Argo CD. The operator and the Helm chart prefix their names.
func component(workloads object.Set, name string) object.Set {
	return slices.DeleteFunc(slices.Clone(workloads), func(o object.Object) bool {
		return !strings.HasSuffix(o.Name(), "-"+name) && o.Labels()["app.kubernetes.io/component"] != name
	})
}

func (d *doctor) checkRunning(name, effect string, workloads object.Set, namespaces []string) Check {
	if len(workloads) == 0 {
		return failed(name, fmt.Sprintf("there is none in %s, so %s", strings.Join(namespaces, " or "), effect),
			"install it, or enable it in the operator's ArgoCD; if Argo CD is in another namespace, pass that with --argocd-namespace")
	}
	var check Check
	// Upstream's manifests can leave a StatefulSet of no replicas beside the Deployment that replaces it.
	for _, o := range workloads {
		ready, _ := o.Get("status", "readyReplicas").(int64)
		wanted, _ := o.Get("spec", "replicas").(int64)
		message := fmt.Sprintf("%d of %d replicas of %s are ready", ready, wanted, o.Name())
		inspect := fmt.Sprintf("%s -n %s describe %s %s", d.Kubectl, o.Namespace(), strings.ToLower(o.Kind().Name), o.Name())
		switch {
		case ready == 0:
			check = failed(name, message+", so "+effect, inspect)
		case ready < wanted:
			return warning(name, message, inspect)
		default:
			return ok(name, message)
		}
	}
	return check
}

// checkArgoVersion reads the version from the CRD, since an image may have only a digest, and from the image if it can.
func (d *doctor) checkArgoVersion(ctx context.Context, controllers object.Set) Check {
	const name, fix = "Version", "upgrade Argo CD, with its CRDs, to " + oldestArgo + " or later"
	for _, o := range controllers {
		for _, container := range o.Maps("spec", "template", "spec", "containers") {
			tag := argoImage.FindStringSubmatch(container.String("image"))
			if tag == nil {
				continue
			}
			if v, err := version.ParseGeneric(tag[1]); err == nil && v.LessThan(version.MustParseGeneric(oldestArgo)) {
				return failed(name, fmt.Sprintf("%s runs %s, and slipway's ApplicationSet needs %s", o.Name(), tag[1], oldestArgo), fix)
			}
		}
	}
	schema, err := d.schema(ctx, "applicationsets.argoproj.io", "v1alpha1")
	if err != nil {
		return checkError(name, "read CustomResourceDefinitions", err)
	}
	if !keeps(schema, "spec.template.spec.syncPolicy.retry.refresh") {
		return failed(name, "the CRD of ApplicationSets has no retry.refresh, so it is older than "+oldestArgo, fix)
	}
	return ok(name, "its CRDs are of "+oldestArgo+" or later")
}
