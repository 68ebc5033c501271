package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
	apps "k8s.io/api/apps/v1"
	core "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/hub/install"
	"slipway.dev/slipway/internal/hub/status"
	"slipway.dev/slipway/internal/run/advice"
	"slipway.dev/slipway/internal/secret"
)

func (d *doctor) fleets(ctx context.Context) ([]v1alpha1.Fleet, error) {
	list, err := d.objects.Resource(resourceOf(v1alpha1.APIVersion, "fleets")).Namespace(d.Namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	var fleets v1alpha1.FleetList
	err = runtime.DefaultUnstructuredConverter.FromUnstructured(list.UnstructuredContent(), &fleets)
	return fleets.Items, err
}

func (d *doctor) checkFleets(ctx context.Context, fleets []v1alpha1.Fleet, err error, controller *apps.Deployment) []Check {
	switch {
	case err != nil && !apierrors.IsNotFound(err):
		return section("Fleets", checkError("Secrets and repos", "list the Fleets", err))
	case len(fleets) == 0:
		return section("Fleets", warning("Fleets", "there is none in the namespace "+d.Namespace+", so nothing is rendered",
			`create one: see "A Fleet" in docs/hub.md`))
	}
	// A server that does not answer takes a while, so the Fleets do not wait for each other.
	checks := make([][]Check, len(fleets))
	var group errgroup.Group
	group.SetLimit(8)
	for i, f := range fleets {
		group.Go(func() error {
			checks[i] = section("Fleet "+f.Name, d.checkFleet(ctx, f, controller)...)
			return nil
		})
	}
	_ = group.Wait() // none fails
	return slices.Concat(checks...)
}

func (d *doctor) checkFleet(ctx context.Context, f v1alpha1.Fleet, controller *apps.Deployment) []Check {
	source, output := branch{string(f.Spec.Source.URL), string(cmp.Or(f.Spec.Source.Revision, f.Spec.Source.Branch))}, outputOf(f)
	sourceRef := cmp.Or(string(f.Spec.Source.Revision), "refs/heads/"+source.name)
	noOutput := warning("Output", "the repo can be read, but the branch "+output.String()+" is gone",
		"ask for a run, with the annotation "+v1alpha1.AnnotationRequestedAt)
	if f.Status.LastPublishedRevision == "" {
		noOutput = ok("Output", "the repo can be read, and the first publish will make the branch "+output.String())
	}
	checks := slices.Concat(
		d.checkRepo(ctx, source, sourceRef, f.Spec.Source.SecretRef,
			failed("Source", "there is no branch or revision "+source.String(), "push it, or correct spec.source")),
		d.checkRepo(ctx, output, "refs/heads/"+output.name, cmp.Or(f.Spec.Output.SecretRef, f.Spec.Source.SecretRef), noOutput),
	)
	if hook := f.Spec.Webhook; hook != nil {
		checks = append(checks, d.checkKey(ctx, "Webhook Secret", hook.SecretRef.Name, "secret"))
	}
	if forge := f.Spec.Forge; forge != nil {
		checks = append(checks, d.checkForgeKeys(ctx, "Forge Secret", forge.SecretRef.Name))
	}
	if ref := f.Spec.PullSecretRef; ref != nil {
		checks = append(checks, d.checkKey(ctx, "Pull Secret", ref.Name, core.DockerConfigJsonKey))
		if controller != nil && !copiesPullSecret(controller) {
			checks = append(checks, failed("Pull Secret copies", "the controller runs without --copy-pull-secret",
				"add kustomize/components/pull-secret to slipway's overlay"))
		}
	}
	if f.Spec.Migration != "" {
		checks = append(checks, d.checkMigrationAccount(ctx))
	}
	return append(checks, statusChecks(&f)...)
}

func (d *doctor) checkMigrationAccount(ctx context.Context) Check {
	const name = "Migration"
	_, err := d.kube.CoreV1().ServiceAccounts(d.Namespace).Get(ctx, install.MigrationAccount, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return failed(name, "there is no ServiceAccount "+install.MigrationAccount, "apply what `slipway install --with migration` prints")
	} else if err != nil {
		return checkError(name, "read ServiceAccounts", err)
	}
	return ok(name, "its ServiceAccount is there")
}

// statusChecks returns the problems that only the controller can see, such as a token that the forge rejects.
func statusChecks(f *v1alpha1.Fleet) []Check {
	problems := status.FleetProblems(f)
	if ready := meta.FindStatusCondition(f.Status.Conditions, v1alpha1.ConditionReady); ready != nil && ready.Status == metav1.ConditionFalse {
		problems = slices.Insert(problems, 0, ready.Reason+": "+ready.Message)
	}
	var checks []Check
	for _, problem := range problems {
		checks = append(checks, warning("Status", problem, `see "Conditions" in docs/status.md`))
	}
	if pause := status.FleetPause(f); pause != "" {
		checks = append(checks, Check{Name: "Status", Result: Info, Message: pause})
	}
	return checks
}

// checkRepo checks a Secret and reads a ref with it. absent is the result if the repo has no such ref, and supplies the
// check's name.
func (d *doctor) checkRepo(ctx context.Context, at branch, ref string, credentials *v1alpha1.SecretReference, absent Check) []Check {
	name := absent.Name
	var checks []Check
	var data map[string][]byte
	if credentials != nil {
		var problem *Check
		data, problem = d.secret(ctx, name+" Secret", credentials.Name)
		if problem != nil {
			return []Check{*problem, notChecked(name, "it takes the Secret "+credentials.Name)}
		}
		checks = append(checks, checkGitKeys(name+" Secret", credentials.Name, at.url, data))
	}
	repo, err := gitstore.Open(at.url, gitstore.CredentialsFromSecret(data, d.Getenv))
	if err == nil {
		defer repo.Close()
		_, err = repo.Tip(ctx, ref)
	}
	switch {
	case errors.Is(err, gitstore.ErrNoRef):
		return append(checks, absent)
	case err != nil:
		return append(checks, failed(name, secret.Scrub(advice.ForFleet(err.Error()), secretValues(data)...),
			"check the Fleet's URL and Secret: see docs/git-access.md. This was tried from here, and the hub's network may differ"))
	default:
		return append(checks, ok(name, fmt.Sprintf("%s can be read", at)))
	}
}
