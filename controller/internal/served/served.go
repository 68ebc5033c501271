// Package served starts work on a kind once the hub serves it, so that a CRD may be absent or arrive later.
package served

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Kinds finds served kinds through discovery, which needs no permission.
type Kinds struct {
	mgr       manager.Manager
	discovery discovery.DiscoveryInterface
}

// New returns a Kinds for a manager.
func New(mgr manager.Manager) (*Kinds, error) {
	client, err := discovery.NewDiscoveryClientForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	return &Kinds{mgr, client}, err
}

// When calls start in the leader, once the kind is served.
func (k *Kinds) When(kind schema.GroupVersionKind, start func() error) error {
	return k.mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
		if wait.PollUntilContextCancel(ctx, 2*time.Second, true, func(context.Context) (bool, error) { return k.has(kind), nil }) != nil {
			return nil // the manager is stopping
		}
		return start()
	}))
}

func (k *Kinds) has(kind schema.GroupVersionKind) bool {
	list, err := k.discovery.ServerResourcesForGroupVersion(kind.GroupVersion().String())
	return err == nil && slices.ContainsFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Kind == kind.Kind })
}
