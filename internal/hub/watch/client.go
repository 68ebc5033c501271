package watch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

// Resource selects the objects to watch.
type Resource struct {
	Group, Plural string
	// Versions are tried in order.
	Versions []string
	// Namespace is empty for all namespaces.
	Namespace      string
	Labels, Fields string
}

func (r Resource) String() string { return strings.TrimSuffix(r.Plural+"."+r.Group, ".") }

// Client is a dynamic client that can also list objects as raw JSON.
// Decoding thousands of whole objects, only to drop most of their fields, would take seconds.
type Client struct {
	dynamic.Interface
	rest rest.Interface
	// timeout applies to each page of a list.
	timeout time.Duration
}

// NewClient returns a client for a hub. It needs no discovery.
func NewClient(config *rest.Config) (*Client, error) {
	untimed := dynamic.ConfigFor(config)
	untimed.Timeout = 0 // it would end every watch
	client, err := rest.UnversionedRESTClientFor(untimed)
	if err != nil {
		return nil, err
	}
	return &Client{Interface: dynamic.New(client), rest: client, timeout: config.Timeout}, nil
}

func (c *Client) request(r Resource, version string, options metav1.ListOptions) *rest.Request {
	prefix := "/apis"
	if r.Group == "" {
		prefix = "/api"
	}
	options.LabelSelector, options.FieldSelector = r.Labels, r.Fields
	return c.rest.Get().AbsPath(prefix, r.Group, version).SetHeader("Accept", "application/json").
		NamespaceIfScoped(r.Namespace, r.Namespace != "").Resource(r.Plural).
		SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
}

// list calls add with each object, and returns the resource version to watch from.
func (c *Client) list(ctx context.Context, r Resource, version string, add func(data []byte)) (string, error) {
	options := metav1.ListOptions{Limit: 500}
	for {
		result := c.request(r, version, options).Timeout(c.timeout).Do(ctx)
		if err := result.Error(); err != nil {
			return "", err
		}
		var page struct {
			Metadata metav1.ListMeta
			Items    []json.RawMessage
		}
		body, _ := result.Raw() // its error was checked above
		if err := json.Unmarshal(body, &page); err != nil {
			return "", err
		}
		for _, item := range page.Items {
			add(item)
		}
		if page.Metadata.Continue == "" {
			return page.Metadata.ResourceVersion, nil
		}
		options.Continue = page.Metadata.Continue
	}
}

// Ping returns an error if the API server does not answer in time. A refusal is an answer.
func (c *Client) Ping(ctx context.Context) error {
	timeout := cmp.Or(c.timeout, 5*time.Second)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var code int
	err := c.rest.Get().AbsPath("/version").MaxRetries(0).Do(ctx).StatusCode(&code).Error()
	switch {
	case err == nil || code > 0 && code < http.StatusInternalServerError:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("the API server has not answered for %s", timeout)
	default:
		return fmt.Errorf("the API server does not answer: %w", err)
	}
}

// Transient reports whether an error means that the hub is unreachable or busy, rather than that it refused a request.
func Transient(err error) bool {
	_, answered := errors.AsType[*apierrors.StatusError](err)
	return err != nil &&
		(!answered || apierrors.IsTooManyRequests(err) || apierrors.IsServiceUnavailable(err) || apierrors.IsResourceExpired(err))
}
