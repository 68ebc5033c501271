package pullsecret

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
)

// labelCopy marks a Secret as ours.
const labelCopy = v1alpha1.Group + "/pull-secret-copy"

// secret keeps no data, but a hash of it.
type secret struct {
	Metadata struct {
		view.Ours   `json:",inline"`
		Labels      map[string]string `json:"labels"`
		Annotations annotations       `json:"annotations"`
	} `json:"metadata"`
	Type corev1.SecretType `json:"type"`
	Data digest            `json:"data"`
}

func (s secret) Keys() []string { return []string{s.Metadata.Key()} }

// annotations are kept so that an update loses none, but for kubectl's, which can hold the data.
type annotations map[string]string

func (a *annotations) UnmarshalJSON(data []byte) error {
	err := json.Unmarshal(data, (*map[string]string)(a))
	delete(*a, corev1.LastAppliedConfigAnnotation)
	return err
}

type digest [sha256.Size]byte

func (d *digest) UnmarshalJSON(text []byte) error {
	var data map[string][]byte
	err := json.Unmarshal(text, &data)
	*d = digestOf(data)
	return err
}

func digestOf(data map[string][]byte) digest {
	if len(data) == 0 {
		return digest{}
	}
	text, _ := json.Marshal(data) // bytes always encode
	return sha256.Sum256(text)
}

func copyOf(original *corev1.Secret, namespace string) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: v1alpha1.PullSecretName, Labels: map[string]string{labelCopy: "true"}},
		Type:       original.Type, Data: maps.Clone(original.Data),
	}
}

// refresh, like remove, acts only on the version of the Secret that was seen to be ours.
func (r *reconciler) refresh(ctx context.Context, s *secret, original *corev1.Secret) error {
	if s.Type != original.Type { // which cannot be changed, so it is made again
		return r.remove(ctx, s)
	} else if s.Data == digestOf(original.Data) {
		return nil
	}
	fresh := copyOf(original, s.Metadata.Namespace)
	fresh.ResourceVersion = s.Metadata.ResourceVersion
	fresh.Labels, fresh.Annotations = maps.Clone(s.Metadata.Labels), maps.Clone(s.Metadata.Annotations)
	return ignoreStale(r.Update(ctx, fresh))
}

func (r *reconciler) remove(ctx context.Context, s *secret) error {
	unchanged := client.Preconditions{ResourceVersion: new(s.Metadata.ResourceVersion)}
	return ignoreStale(r.Delete(ctx, copyOf(&corev1.Secret{}, s.Metadata.Namespace), unchanged))
}

// ignoreStale drops the errors after which a newer view arrives anyway.
func ignoreStale(err error) error {
	if apierrors.IsConflict(err) {
		return nil
	}
	return client.IgnoreNotFound(err)
}

// needed reports whether a cluster in the namespace names the copy, or the clusters cannot be read.
func (r *reconciler) needed(namespace string) bool {
	for _, kind := range pullSecretUsers() {
		clusters, err := r.hub.Platforms[kind.Kind].Find(view.Of(namespace, ""))
		if err != nil || slices.ContainsFunc(clusters, func(c *view.View) bool { return kind.PullSecret(*c) == v1alpha1.PullSecretName }) {
			return true
		}
	}
	return false
}

// pullSecretUsers returns the kinds of cluster that name a pull Secret.
func pullSecretUsers() []provider.ClusterHealth {
	return slices.DeleteFunc(providers.ClusterHealth(), func(kind provider.ClusterHealth) bool { return kind.PullSecret == nil })
}
