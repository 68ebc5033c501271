package doctor

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	core "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/text/english"
)

const (
	flagSecurityContext = "set-security-context"
	flagSidecars        = "running-in-environment-with-injected-sidecars"
	// openShiftPipelines is where the operator puts Tekton. There, OpenShift itself sets security contexts.
	openShiftPipelines = "openshift-pipelines"
)

func (d *doctor) checkTekton(ctx context.Context) []Check {
	crds := d.checkServed("install Tekton Pipelines 1.0 or later",
		resourceOf("tekton.dev/v1", "pipelines"), resourceOf("tekton.dev/v1", "pipelineruns"),
		resourceOf("tekton.dev/v1", "tasks"), resourceOf("tekton.dev/v1beta1", "stepactions"))
	if crds.Result == Failed {
		return []Check{crds}
	}
	return append([]Check{crds, d.checkPipelines(ctx)}, d.checkFeatureFlags(ctx)...)
}

// checkPipelines checks that the hub has the Tekton objects that `slipway install` prints.
func (d *doctor) checkPipelines(ctx context.Context) Check {
	const name = "Pipelines"
	objects := d.shipped.Where(func(kind object.Kind) bool { return kind.Group == "tekton.dev" })
	var missing []string
	var unreadable error
	for _, o := range objects {
		resource := resourceOf(o.APIVersion(), strings.ToLower(o.Kind().Name)+"s")
		_, err := d.objects.Resource(resource).Namespace(d.Namespace).Get(ctx, o.Name(), metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			missing = append(missing, o.Kind().Name+" "+o.Name())
		} else if err != nil {
			unreadable = err
		}
	}
	switch {
	case len(missing) > 0:
		return failed(name, fmt.Sprintf("the namespace %s lacks %s", d.Namespace, english.List(missing)), d.reinstall())
	case unreadable != nil:
		return checkError(name, "read the Pipelines, Tasks and StepActions", unreadable)
	default:
		return ok(name, fmt.Sprintf("all %d Pipelines, Tasks and StepActions are there", len(objects)))
	}
}

func (d *doctor) checkFeatureFlags(ctx context.Context) []Check {
	const name = "Feature flags"
	namespaces := candidates(d.TektonNamespace, "tekton-pipelines", openShiftPipelines)
	flags, err := firstIn(namespaces, d.configMap(ctx, "feature-flags"))
	if apierrors.IsNotFound(err) {
		c := notChecked(name, "there is no ConfigMap feature-flags in "+strings.Join(namespaces, " or "))
		c.Fix = "pass Tekton's namespace with --tekton-namespace"
		return []Check{c}
	} else if err != nil {
		return []Check{checkError(name, "read the ConfigMap feature-flags", err)}
	}
	own, err := d.kube.CoreV1().Namespaces().Get(ctx, d.Namespace, metav1.GetOptions{})
	restricted := err == nil && own.Labels["pod-security.kubernetes.io/enforce"] == "restricted"
	return []Check{d.checkSecurityContext(flags, restricted), d.checkSidecars(flags)}
}

func (d *doctor) checkSecurityContext(flags *core.ConfigMap, restricted bool) Check {
	fix := d.setFlag(flags, flagSecurityContext, true)
	switch on, _ := strconv.ParseBool(flags.Data[flagSecurityContext]); {
	case on:
		return ok(flagSecurityContext, "true")
	case restricted && flags.Namespace != openShiftPipelines:
		return failed(flagSecurityContext,
			"false, and slipway's namespace enforces the restricted Pod Security level, so no run can start", fix)
	default:
		return warning(flagSecurityContext, "false, so the containers that Tekton adds do not pass the restricted Pod Security level", fix)
	}
}

func (d *doctor) checkSidecars(flags *core.ConfigMap) Check {
	if on, err := strconv.ParseBool(flags.Data[flagSidecars]); err == nil && !on {
		return ok(flagSidecars, "false")
	}
	return warning(flagSidecars, "true, which adds seconds to every run",
		"unless the hub injects sidecars: "+d.setFlag(flags, flagSidecars, false))
}

func (d *doctor) setFlag(flags *core.ConfigMap, flag string, value bool) string {
	if flags.Namespace == openShiftPipelines {
		return fmt.Sprintf("set spec.pipeline.%s to %t in the TektonConfig", flag, value)
	}
	return fmt.Sprintf(`%s -n %s patch configmap feature-flags -p '{"data":{%q:"%t"}}'`, d.Kubectl, flags.Namespace, flag, value)
}
