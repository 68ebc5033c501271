package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	apps "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/internal/hub/install"
)

const controllerName = "slipway-controller"

func (d *doctor) reinstall() string {
	return fmt.Sprintf("slipway install -n %s --image IMAGE | %s apply --server-side -f -", d.Namespace, d.Kubectl)
}

// controller returns the controller's Deployment, or nil and an error.
func (d *doctor) controller(ctx context.Context) (*apps.Deployment, error) {
	deployment, err := d.kube.AppsV1().Deployments(d.Namespace).Get(ctx, controllerName, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	return deployment, nil
}

func (d *doctor) checkController(deployment *apps.Deployment, err error) Check {
	const name = "Controller"
	if apierrors.IsNotFound(err) {
		return failed(name, fmt.Sprintf("there is no Deployment %s/%s", d.Namespace, controllerName),
			"pass slipway's namespace with -n, or: "+d.reinstall())
	} else if err != nil {
		return checkError(name, "read the Deployment "+controllerName, err)
	}
	wanted, s := *deployment.Spec.Replicas, deployment.Status
	message := fmt.Sprintf("%d of %d replicas available", s.AvailableReplicas, wanted)
	inspect := fmt.Sprintf("%s -n %s describe pods -l app.kubernetes.io/name=%s", d.Kubectl, d.Namespace, controllerName)
	switch {
	case wanted == 0:
		return failed(name, "it is scaled to 0",
			fmt.Sprintf("%s -n %s scale deployment %s --replicas 1", d.Kubectl, d.Namespace, controllerName))
	case s.AvailableReplicas == 0:
		return failed(name, message, inspect)
	case s.AvailableReplicas < wanted:
		return warning(name, message, inspect)
	case s.ObservedGeneration < deployment.Generation || s.UpdatedReplicas < s.Replicas:
		return warning(name, message+", but a rollout has not ended", inspect)
	default:
		return ok(name, message)
	}
}

func copiesPullSecret(deployment *apps.Deployment) bool {
	on := false
	for _, c := range deployment.Spec.Template.Spec.Containers {
		for _, arg := range slices.Concat(c.Command, c.Args) {
			if flag, value, _ := strings.Cut(arg, "="); flag == "--copy-pull-secret" {
				on, _ = strconv.ParseBool(cmp.Or(value, "true")) // the controller would not start with anything else
			}
		}
	}
	return on
}

func (d *doctor) checkPermissions(ctx context.Context, deployment *apps.Deployment, err error) Check {
	const name = "Permissions"
	if apierrors.IsNotFound(err) {
		return notChecked(name, "there is no controller")
	} else if err != nil {
		return checkError(name, "read the Deployment, which names the ServiceAccount", err)
	}
	account, fix := cmp.Or(deployment.Spec.Template.Spec.ServiceAccountName, "default"), "apply slipway's roles again: "+d.reinstall()
	var components []string
	if copiesPullSecret(deployment) {
		components, fix = []string{"pull-secret"}, "apply slipway's roles again, with those of kustomize/components/pull-secret"
	}
	needed, err := install.ControllerPermissions(d.Namespace, components...)
	if err != nil {
		return checkError(name, "tell what the controller needs", err)
	}
	missing, err := d.denied(ctx, d.Namespace, account, needed)
	if err != nil {
		return checkError(name, "create SubjectAccessReviews", err)
	}
	if len(missing) > 0 {
		return failed(name, fmt.Sprintf("the ServiceAccount %s may not %s", account, describePermissions(missing)), fix)
	}
	return ok(name, fmt.Sprintf("the ServiceAccount %s has all %d", account, len(needed)))
}

// checkPolicies checks for the admission policies that limit the controller and guard confirmations.
func (d *doctor) checkPolicies(ctx context.Context) Check {
	const name = "Admission policies"
	api, policies := d.kube.AdmissionregistrationV1(), []string{"slipway-controller-applications", "slipway-confirmation"}
	for _, policy := range policies {
		_, err := api.ValidatingAdmissionPolicies().Get(ctx, policy, metav1.GetOptions{})
		if err == nil {
			_, err = api.ValidatingAdmissionPolicyBindings().Get(ctx, policy, metav1.GetOptions{})
		}
		if apierrors.IsNotFound(err) {
			return failed(name, "the ValidatingAdmissionPolicy "+policy+" or its binding is missing",
				"on Kubernetes 1.30 or later: "+d.reinstall())
		} else if err != nil {
			return checkError(name, "read ValidatingAdmissionPolicies and their bindings", err)
		}
	}
	return ok(name, strings.Join(policies, " and "))
}
