package watch

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metainternal "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"

	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// reader lists and watches for a Kind's informer, and turns each object into its view on arrival.
type reader[T view.View] struct{ *Kind[T] }

const (
	pageSize = 250
	// recheck is how often to look for a kind that is absent or forbidden.
	recheck = 3 * time.Second
)

// IsWatchListSemanticsUnSupported makes the informer list, which is where the version is chosen.
func (r reader[T]) IsWatchListSemanticsUnSupported() bool { return true }

func (r reader[T]) List(options metav1.ListOptions) (runtime.Object, error) {
	return r.ListWithContext(context.Background(), options)
}

func (r reader[T]) Watch(options metav1.ListOptions) (watch.Interface, error) {
	return r.WatchWithContext(context.Background(), options)
}

func (r reader[T]) at(version string) dynamic.ResourceInterface {
	return r.client.Resource(schema.GroupVersionResource{Group: r.Group, Version: version, Resource: r.Plural})
}

// ListWithContext waits for a kind that is absent or forbidden, where the informer would back off for a minute.
func (r reader[T]) ListWithContext(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
	for {
		version, list, err := r.listAny(ctx)
		if err == nil {
			// Not yet sound if it was the watch that failed.
			if _, before := r.State(); !errors.Is(before, errWatch) {
				r.setState(version, nil)
			} else {
				r.setState(version, before)
			}
			return list, nil
		}
		if apierrors.IsNotFound(err) {
			r.setState("", nil)
		} else if refused(err) {
			r.setState("", fmt.Errorf("listing %s: %w", r.Resource, err))
		}
		if !apierrors.IsNotFound(err) && !apierrors.IsForbidden(err) {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(recheck):
		}
	}
}

// refused tells an answer that will stand from a hub that is away or busy, during which the views stay as they are.
func refused(err error) bool {
	var answer apierrors.APIStatus
	return errors.As(err, &answer) && !apierrors.IsTooManyRequests(err) && !apierrors.IsServiceUnavailable(err) && !apierrors.IsResourceExpired(err)
}

func (r reader[T]) listAny(ctx context.Context) (version string, list runtime.Object, err error) {
	for _, version = range r.Versions {
		if list, err = r.list(ctx, version); !apierrors.IsNotFound(err) {
			break
		}
	}
	return version, list, err
}

func (r reader[T]) list(ctx context.Context, version string) (runtime.Object, error) {
	all := &metainternal.List{}
	for options := (metav1.ListOptions{LabelSelector: r.Labels, FieldSelector: r.Fields, Limit: pageSize}); ; {
		page, err := r.at(version).List(ctx, options)
		if err != nil {
			return nil, err
		}
		for i := range page.Items {
			all.Items = append(all.Items, r.entryOf(&page.Items[i]))
		}
		if all.ResourceVersion, options.Continue = page.GetResourceVersion(), page.GetContinue(); options.Continue == "" {
			return all, nil
		}
	}
}

var errWatch = errors.New("watching")

func (r reader[T]) WatchWithContext(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	r.mutex.Lock()
	version := r.served
	r.mutex.Unlock()
	options.LabelSelector, options.FieldSelector = r.Labels, r.Fields
	events, err := r.at(version).Watch(ctx, options)
	if apierrors.IsForbidden(err) {
		r.setState(version, fmt.Errorf("%w %s: %w", errWatch, r.Resource, err))
	}
	if err != nil {
		return nil, err
	}
	r.setState(version, nil)
	return watch.Filter(events, func(e watch.Event) (watch.Event, bool) {
		if u, ok := e.Object.(*unstructured.Unstructured); ok && e.Type != watch.Error {
			e.Object = r.entryOf(u)
		}
		return e, true
	}), nil
}

func (r reader[T]) entryOf(u *unstructured.Unstructured) *entry[T] {
	return &entry[T]{metav1.ObjectMeta{Namespace: u.GetNamespace(), Name: u.GetName(), ResourceVersion: u.GetResourceVersion()}, r.Decode(yamltext.ToJSON(u.Object))}
}
