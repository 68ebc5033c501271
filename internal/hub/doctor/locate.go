package doctor

import (
	"context"

	core "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// candidates returns the namespace that the user named, or else the usual ones.
func candidates(named string, usual ...string) []string {
	if named != "" {
		return []string{named}
	}
	return usual
}

// firstIn returns the object from the first namespace that has it. The error is NotFound only if every namespace could
// be read.
func firstIn[T any](namespaces []string, get func(namespace string) (*T, error)) (*T, error) {
	var failure error
	for _, namespace := range namespaces {
		found, err := get(namespace)
		if err == nil {
			return found, nil
		}
		if failure == nil || apierrors.IsNotFound(failure) {
			failure = err
		}
	}
	return nil, failure
}

func (d *doctor) configMap(ctx context.Context, name string) func(namespace string) (*core.ConfigMap, error) {
	return func(namespace string) (*core.ConfigMap, error) {
		return d.kube.CoreV1().ConfigMaps(namespace).Get(ctx, name, metav1.GetOptions{})
	}
}
