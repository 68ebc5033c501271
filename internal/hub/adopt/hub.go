package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/pager"

	"slipway.dev/slipway/internal/object"
)

// hub reads objects, and records what it could not read.
type hub struct {
	discovery discovery.DiscoveryInterface
	objects   dynamic.Interface
	apis      map[object.Kind]*api
	// undiscovered are the API groups whose discovery failed.
	undiscovered map[string]error

	mutex  sync.Mutex
	unread map[string]bool
}

// api is how the hub serves a kind.
type api struct {
	plural     string
	namespaced bool
	// versions start with the preferred one.
	versions []string
}

func connect(config *rest.Config) (*hub, error) {
	config = rest.CopyConfig(config)
	config.Timeout = cmp.Or(config.Timeout, time.Minute)
	config.WarningHandler = rest.NoWarnings{}
	h := &hub{apis: map[object.Kind]*api{}, undiscovered: map[string]error{}, unread: map[string]bool{}}
	var err error
	if h.discovery, err = discovery.NewDiscoveryClientForConfig(config); err != nil {
		return nil, err
	}
	if h.objects, err = dynamic.NewForConfig(config); err != nil {
		return nil, err
	}
	_, lists, err := h.discovery.ServerGroupsAndResources()
	if partly, ok := errors.AsType[*discovery.ErrGroupDiscoveryFailed](err); ok {
		for version, cause := range partly.Groups {
			h.undiscovered[version.Group] = cause
		}
	} else if err != nil {
		return nil, err
	}
	for _, list := range lists {
		h.addResources(list)
	}
	return h, nil
}

func (h *hub) addResources(list *metav1.APIResourceList) {
	version, _ := schema.ParseGroupVersion(list.GroupVersion) // the API server returns only valid ones
	for _, r := range list.APIResources {
		if strings.Contains(r.Name, "/") {
			continue
		}
		kind := object.Kind{Group: version.Group, Name: r.Kind}
		if h.apis[kind] == nil {
			h.apis[kind] = &api{plural: r.Name, namespaced: r.Namespaced}
		}
		h.apis[kind].versions = append(h.apis[kind].versions, version.Version)
	}
}

func (h *hub) ping(ctx context.Context) error {
	return h.discovery.RESTClient().Get().AbsPath("/api").Do(ctx).Error()
}

func (h *hub) serves(kind object.Kind, version string) bool {
	return h.apis[kind] != nil && slices.Contains(h.apis[kind].versions, version)
}

// identify returns an object's ID, without the namespace that kustomize adds to cluster-scoped kinds that it does not
// know.
func (h *hub) identify(o object.Object) object.ID {
	id := o.ID()
	if a := h.apis[id.Kind]; a != nil && !a.namespaced {
		id.Namespace = ""
	}
	return id
}

func (h *hub) resource(kind object.Kind, version string) dynamic.NamespaceableResourceInterface {
	return h.objects.Resource(schema.GroupVersionResource{Group: kind.Group, Version: version, Resource: h.apis[kind].plural})
}

// forEach visits a kind's objects in all namespaces, a page at a time, and reports whether it saw them all. An empty
// version means the preferred one. A kind that is not served has no objects.
func (h *hub) forEach(ctx context.Context, kind object.Kind, version, selector string, visit func(object.Object)) bool {
	if h.apis[kind] == nil {
		if err := h.undiscovered[kind.Group]; err != nil {
			h.recordFailure("discover "+kind.Group, err)
			return false
		}
		return true
	}
	resource := h.resource(kind, cmp.Or(version, h.apis[kind].versions[0]))
	list := func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return resource.List(ctx, options)
	}
	err := pager.New(list).EachListItem(ctx, metav1.ListOptions{FieldSelector: selector}, func(item runtime.Object) error {
		visit(item.(*unstructured.Unstructured).Object)
		return nil
	})
	if err != nil {
		h.recordFailure("list "+h.plural(kind)+" in all namespaces", err)
	}
	return err == nil
}

// plural returns a kind's resource name in the form that RBAC and kubectl use.
func (h *hub) plural(kind object.Kind) string {
	return strings.TrimSuffix(h.apis[kind].plural+"."+kind.Group, ".")
}

// recordFailure records that an action failed, so the report may be incomplete.
func (h *hub) recordFailure(action string, err error) {
	text := fmt.Sprintf("could not %s: %.300v", action, err)
	if apierrors.IsForbidden(err) {
		text = "you may not " + action
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.unread[text] = true
}

func (h *hub) notChecked() []string {
	return append([]string{}, slices.Sorted(maps.Keys(h.unread))...)
}
