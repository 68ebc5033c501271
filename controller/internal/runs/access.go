package runs

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/git/forge"
	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/git/remote"
)

// SecretName returns a Secret's name as a param. For nil it returns the name of a Secret that does not exist, so that
// the pipeline's default credentials are not sent to whichever server the Fleet names.
func SecretName(ref *v1alpha1.SecretReference) string {
	if ref == nil {
		return "slipway-no-secret"
	}
	return ref.Name
}

// SecretData reads a Secret in a Fleet's namespace. It returns nil for a nil reference.
func SecretData(ctx context.Context, hub client.Reader, f *v1alpha1.Fleet, ref *v1alpha1.SecretReference) (map[string][]byte, error) {
	var secret corev1.Secret
	if ref == nil {
		return secret.Data, nil
	}
	if err := hub.Get(ctx, client.ObjectKey{Namespace: f.Namespace, Name: ref.Name}, &secret); err != nil {
		return nil, fmt.Errorf("reading the Secret %s: %w", ref.Name, err)
	}
	return secret.Data, nil
}

// Credentials returns the Git credentials in a Secret.
func (r *Runner) Credentials(ctx context.Context, f *v1alpha1.Fleet, ref *v1alpha1.SecretReference) (gitstore.Credentials, error) {
	data, err := SecretData(ctx, r, f, ref)
	return gitstore.CredentialsFromSecret(data, r.Getenv).WithTokens(&r.tokens), err
}

// Output opens the repo of a Fleet's rendered branch.
func (r *Runner) Output(ctx context.Context, f *v1alpha1.Fleet) (*gitstore.Repo, error) {
	return r.open(ctx, f, cmp.Or(f.Spec.Output.URL, f.Spec.Source.URL), cmp.Or(f.Spec.Output.SecretRef, f.Spec.Source.SecretRef))
}

func (r *Runner) open(ctx context.Context, f *v1alpha1.Fleet, url v1alpha1.GitURL, ref *v1alpha1.SecretReference) (*gitstore.Repo, error) {
	credentials, err := r.Credentials(ctx, f, ref)
	if err != nil {
		return nil, err
	}
	return gitstore.Open(string(url), credentials)
}

// SameRepo reports whether two URLs name one repo.
func SameRepo(a, b v1alpha1.GitURL) bool {
	// The CRD admits only servers, and opening one holds nothing that has to be closed.
	one, err := gitstore.Open(string(a), gitstore.Credentials{})
	other, otherErr := gitstore.Open(string(b), gitstore.Credentials{})
	return err == nil && otherErr == nil && one.Same(other)
}

// SourceTip returns the commit of a ref in a Fleet's config repo.
func (r *Runner) SourceTip(ctx context.Context, f *v1alpha1.Fleet, ref string) (string, error) {
	repo, err := r.open(ctx, f, f.Spec.Source.URL, f.Spec.Source.SecretRef)
	if err != nil {
		return "", err
	}
	defer repo.Close()
	tip, err := repo.Tip(ctx, ref)
	return tip.String(), err
}

// Forge opens the forge of a Fleet that has one.
func (r *Runner) Forge(ctx context.Context, f *v1alpha1.Fleet) (*forge.Client, error) {
	spec := f.Spec.Forge
	data, err := SecretData(ctx, r, f, &spec.SecretRef)
	if err != nil {
		return nil, err
	}
	token := strings.TrimSpace(string(data["token"]))
	var app *remote.App
	if token == "" {
		if app, err = gitstore.CredentialsFromSecret(data, r.Getenv).App(); err != nil {
			return nil, err
		} else if app == nil {
			return nil, fmt.Errorf("the Secret %s has no key token, and no GitHub App", spec.SecretRef.Name)
		}
	}
	credentials, err := r.Credentials(ctx, f, f.Spec.Source.SecretRef)
	if err != nil {
		return nil, err
	}
	return forge.Open(forge.Config{
		Kind: spec.Kind, API: spec.API, Repo: string(f.Spec.Source.URL), Token: token, App: app,
		Credentials: credentials, Limits: &r.limits,
	})
}

// StatusOf returns the commit status for a run that has ended.
func StatusOf(run v1alpha1.Run, name string) forge.Status {
	status := forge.Status{State: forge.Failure, Context: name, Description: run.Message}
	switch run.Result {
	case v1alpha1.RunSucceeded:
		status.State = forge.Success
	case v1alpha1.RunEnvironmentFailed, v1alpha1.RunCancelled:
		status.State = forge.Error
	}
	return status
}
