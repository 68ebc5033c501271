package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/hub/adopt"
	"slipway.dev/slipway/internal/run/advice"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/secret"
)

const passRepo = "name the repo that has the rendered branch: slipway doctor --adopt REPO"

// Outputs reads each Fleet's rendered branch, with the Fleet's own Secret.
func Outputs(ctx context.Context, config *rest.Config, o Options) ([]adopt.Branch, error) {
	d, err := connect(config, o)
	if err != nil {
		return nil, fmt.Errorf("reaching the hub: %w", err)
	}
	fleets, err := d.fleets(ctx)
	if err != nil && !apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("%s; instead, %s", checkError("", "list the Fleets", err).Message, passRepo)
	} else if len(fleets) == 0 {
		return nil, exit.Usagef("there is no Fleet in the namespace %s, so %s", o.Namespace, passRepo)
	}
	var branches []adopt.Branch
	for _, f := range fleets {
		b, err := d.output(ctx, f)
		if err != nil {
			return nil, fmt.Errorf("reading the output of the Fleet %s: %w", f.Name, err)
		}
		branches = append(branches, b)
	}
	return branches, nil
}

func (d *doctor) output(ctx context.Context, f v1alpha1.Fleet) (adopt.Branch, error) {
	var data map[string][]byte
	if ref := cmp.Or(f.Spec.Output.SecretRef, f.Spec.Source.SecretRef); ref != nil {
		var problem *Check
		data, problem = d.secret(ctx, "", ref.Name)
		if problem != nil {
			return adopt.Branch{}, fmt.Errorf("%s; instead, %s", problem.Message, passRepo)
		}
	}
	at := outputOf(f)
	b, err := adopt.ReadBranch(ctx, at.url, at.name, gitstore.CredentialsFromSecret(data, d.Getenv))
	if err != nil && advice.ForFleet(err.Error()) != err.Error() {
		err = errors.New(advice.ForFleet(err.Error()))
	}
	return b, secret.ScrubError(err, secretValues(data)...)
}
