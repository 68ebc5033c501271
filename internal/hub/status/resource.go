package status

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
)

// resource lists and watches one kind. It needs no discovery, and decodes only the fields that T has.
type resource[T any] struct {
	client rest.Interface
	// timeout is for a page of a list.
	timeout                       time.Duration
	apiVersion, namespace, plural string
	labels, name                  string
}

func (r resource[T]) request() *rest.Request {
	request := r.client.Get().AbsPath("/apis", r.apiVersion).NamespaceIfScoped(r.namespace, r.namespace != "").Resource(r.plural)
	if r.labels != "" {
		request.Param("labelSelector", r.labels)
	}
	if r.name != "" {
		request.Param("fieldSelector", "metadata.name="+r.name)
	}
	return request
}

// list hands over every object, and returns the version to watch from.
func (r resource[T]) list(ctx context.Context, each func(*T)) (version string, err error) {
	for next := ""; ; {
		result := r.request().Param("limit", "500").Param("continue", next).Timeout(r.timeout).Do(ctx)
		if err := result.Error(); err != nil {
			return "", err
		}
		var page struct {
			Metadata metav1.ListMeta
			Items    []*T
		}
		body, _ := result.Raw() // its error is the one above
		if err := json.Unmarshal(body, &page); err != nil {
			return "", err
		}
		for _, item := range page.Items {
			each(item)
		}
		if next = page.Metadata.Continue; next == "" {
			return page.Metadata.ResourceVersion, nil
		}
	}
}

// watch hands over each change after a version until the server ends the watch, and returns the version to go on from.
func (r resource[T]) watch(ctx context.Context, version string, each func(item *T, deleted bool)) (string, error) {
	stream, err := r.request().Param("watch", "true").Param("resourceVersion", version).Param("allowWatchBookmarks", "true").Stream(ctx)
	if err != nil {
		return "", err
	}
	defer stream.Close()
	for decoder := json.NewDecoder(stream); ; {
		var event struct {
			Type   watch.EventType
			Object json.RawMessage
		}
		if err := decoder.Decode(&event); errors.Is(err, io.EOF) {
			return version, nil
		} else if err != nil {
			return "", err
		}
		if event.Type == watch.Error {
			var failure apierrors.StatusError
			return "", errors.Join(json.Unmarshal(event.Object, &failure.ErrStatus), &failure)
		}
		var item T
		if err := json.Unmarshal(event.Object, &item); err != nil {
			return "", err
		}
		version = metadata(&item).GetResourceVersion()
		if event.Type != watch.Bookmark {
			each(&item, event.Type == watch.Deleted)
		}
	}
}

// metadata is for the kinds here, which all embed ObjectMeta.
func metadata[T any](item *T) metav1.Object { return any(item).(metav1.Object) }
