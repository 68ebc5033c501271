package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	core "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/adopt"
	"slipway.dev/slipway/internal/hub/application"
	"slipway.dev/slipway/internal/hub/install"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/ocm"
)

const (
	argoAPI     = "argoproj.io/v1alpha1"
	projectName = application.Project
	installArgo = "apply what `slipway install` prints with --argocd-repo, --argocd-branch and --argocd-namespace; " +
		"if Argo CD syncs your clusters already, follow docs/adoption.md first"
)

func (d *doctor) checkArgo(ctx context.Context, fleets []v1alpha1.Fleet, fleetsErr error) []Check {
	crds := d.checkServed("install Argo CD "+oldestArgo+" or later, with its ApplicationSet controller, to sync the rendered branch",
		resourceOf(argoAPI, "applications"), resourceOf(argoAPI, "applicationsets"), resourceOf(argoAPI, "appprojects"))
	if crds.Result == Failed {
		return []Check{crds}
	}
	checks, namespaces := []Check{crds}, candidates(d.ArgoNamespace, "argocd", "openshift-gitops")
	project, err := d.project(ctx, namespaces)
	switch {
	case apierrors.IsNotFound(err):
		checks = append(checks, failed("AppProject", "there is none named slipway in "+strings.Join(namespaces, " or "), installArgo))
	case err != nil:
		checks = append(checks, checkError("AppProject", "read AppProjects", err))
	default:
		namespaces = []string{project.Namespace()}
		checks = append(checks, ok("AppProject", project.Namespace()+"/"+projectName))
	}
	guessed := d.ArgoNamespace == "" && err != nil && !apierrors.IsNotFound(err)
	checks = append(checks, d.checkArgoWorkloads(ctx, namespaces, guessed)...)
	if fleetsErr != nil && !apierrors.IsNotFound(fleetsErr) {
		checks = append(checks, checkError("ApplicationSets", "list the Fleets", fleetsErr))
	} else if len(fleets) > 0 {
		checks = append(checks, d.checkApplicationSets(ctx, namespaces, project, fleets)...)
	}
	settings, err := firstIn(namespaces, d.configMap(ctx, "argocd-cm"))
	checks = append(checks, d.checkHealth(namespaces, settings, err))
	if err == nil && settings.Data["application.resourceTrackingMethod"] == "label" {
		checks = append(checks, warning("Tracking",
			"Argo CD tracks objects by a label, so it prunes what a controller copies that label to, "+
				"and cannot sync an Application whose name is over 63 characters",
			"set application.resourceTrackingMethod to annotation in argocd-cm, or spec.resourceTrackingMethod in the operator's ArgoCD"))
	}
	if len(d.groups[ocm.Group]) > 0 {
		checks = append(checks, d.checkAccept(ctx, namespaces))
	}
	return append(checks, d.checkOrphans(ctx)...)
}

// checkOrphans names each cluster object whose Application is gone. That is no failure, since a released cluster has none.
func (d *doctor) checkOrphans(ctx context.Context) []Check {
	const name = "Applications"
	orphans, unread, err := adopt.Orphans(ctx, d.config)
	if err != nil {
		return []Check{checkError(name, "discover the hub's kinds", err)}
	}
	var checks []Check
	for _, o := range orphans {
		message := fmt.Sprintf("%s/%s/%s is on the hub, but its Application %s is gone",
			o.ID.Kind.Name, o.ID.Namespace, o.ID.Name, o.Application)
		fix := `unless you released it, see "A teardown that was cut short" in docs/teardown.md`
		if o.Deleting {
			message += ", and it is being deleted"
		}
		checks = append(checks, warning(name, message, fix))
	}
	for _, why := range unread {
		checks = append(checks, notChecked(name, why))
	}
	if len(checks) == 0 {
		return []Check{ok(name, "no cluster object has lost its Application")}
	}
	return checks
}

// project returns slipway's AppProject, whose namespace is Argo CD's.
func (d *doctor) project(ctx context.Context, namespaces []string) (object.Object, error) {
	projects := d.objects.Resource(resourceOf(argoAPI, "appprojects"))
	project, err := firstIn(namespaces, func(namespace string) (*unstructured.Unstructured, error) {
		return projects.Namespace(namespace).Get(ctx, projectName, metav1.GetOptions{})
	})
	if err == nil {
		return project.Object, nil
	}
	if d.ArgoNamespace != "" {
		return nil, err
	}
	anywhere, listErr := projects.List(ctx, metav1.ListOptions{FieldSelector: "metadata.name=" + projectName})
	if listErr != nil || len(anywhere.Items) == 0 {
		return nil, cmp.Or(listErr, err)
	}
	return anywhere.Items[0].Object, nil
}

func (d *doctor) checkHealth(namespaces []string, settings *core.ConfigMap, err error) Check {
	const name = "Health checks"
	if apierrors.IsNotFound(err) {
		return failed(name, "there is no ConfigMap argocd-cm in "+strings.Join(namespaces, " or "),
			"pass Argo CD's namespace with --argocd-namespace, and put the AppProject there")
	} else if err != nil {
		return checkError(name, "read the ConfigMap argocd-cm", err)
	}
	missing := slices.DeleteFunc([]string{"FleetCluster", "Component"}, func(kind string) bool {
		return strings.TrimSpace(settings.Data["resource.customizations.health."+v1alpha1.Group+"_"+kind]) != ""
	})
	if len(missing) == 0 {
		return ok(name, "argocd-cm has those for FleetCluster and Component")
	}
	fix := fmt.Sprintf("slipway install argocd-health | %s -n %s patch configmap argocd-cm --patch-file /dev/stdin",
		d.Kubectl, settings.Namespace)
	// The operator would undo a patch.
	if owner := metav1.GetControllerOf(settings); owner != nil && owner.Kind == "ArgoCD" {
		fix = fmt.Sprintf("add the checks that `slipway install argocd-health --openshift` prints "+
			"to spec.resourceHealthChecks of the ArgoCD %s/%s", settings.Namespace, owner.Name)
	}
	effects := map[string]string{"FleetCluster": "a failed install shows as Healthy", "Component": "no component waits for its dependencies"}
	for i, kind := range missing {
		missing[i] = fmt.Sprintf("none for %s_%s, so %s", v1alpha1.Group, kind, effects[kind])
	}
	return failed(name, "argocd-cm has "+strings.Join(missing, "; "), fix)
}

// checkAccept checks the permission that Open Cluster Management's webhook requires to set hubAcceptsClient.
func (d *doctor) checkAccept(ctx context.Context, namespaces []string) Check {
	const name = "Accepting ManagedClusters"
	accept := []install.Permission{
		{Verb: "update", Group: "register.open-cluster-management.io", Resource: "managedclusters", Subresource: "accept"},
	}
	for _, namespace := range namespaces {
		accounts, err := d.kube.CoreV1().ServiceAccounts(namespace).List(ctx, metav1.ListOptions{})
		if err != nil {
			return checkError(name, "list the ServiceAccounts in "+namespace, err)
		}
		for _, account := range accounts.Items {
			// The operator prefixes the name with that of the instance.
			if !strings.HasSuffix(account.Name, "-application-controller") {
				continue
			}
			missing, err := d.denied(ctx, namespace, account.Name, accept)
			if err != nil {
				return checkError(name, "create SubjectAccessReviews", err)
			}
			if len(missing) > 0 {
				return failed(name, fmt.Sprintf("the ServiceAccount %s may not %s", account.Name, describePermissions(missing)),
					fmt.Sprintf("bind the ClusterRole slipway-argocd of kustomize/argocd/rbac.yaml to the ServiceAccount %s/%s",
						namespace, account.Name))
			}
			return ok(name, "the ServiceAccount "+account.Name+" may")
		}
	}
	return notChecked(name, "there is no ServiceAccount of an application controller in "+strings.Join(namespaces, " or "))
}
