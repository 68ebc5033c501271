// Package webhook turns a forge's call into a hint on the Fleet. Every replica serves it, and the leader sees the hint.
package webhook

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/runs"
	"slipway.dev/slipway/internal/git/forge"
)

var errPayload = errors.New("the payload is refused")

type handler struct {
	hub       client.Client
	namespace string
	log       logr.Logger
	// slots bound the memory that bodies take before they are verified.
	slots chan struct{}
}

// Setup serves /hooks/FLEET at an address, unless that is "0".
func Setup(mgr manager.Manager, namespace, address string) error {
	if address == "0" {
		return nil
	}
	routes := http.NewServeMux()
	routes.Handle("POST /hooks/{fleet}", &handler{mgr.GetClient(), namespace, mgr.GetLogger().WithName("webhook"), make(chan struct{}, 8)})
	return mgr.Add(&manager.Server{Name: "webhook", ShutdownTimeout: new(5 * time.Second), Server: &http.Server{
		Addr: address, Handler: routes, ReadHeaderTimeout: 5 * time.Second, ReadTimeout: 10 * time.Second, IdleTimeout: time.Minute,
	}})
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	select {
	case h.slots <- struct{}{}:
		defer func() { <-h.slots }()
	case <-r.Context().Done():
		return
	}
	err := h.hint(r)
	switch {
	case err == nil:
		w.WriteHeader(http.StatusAccepted)
		return
	case errors.Is(err, forge.ErrTooLarge):
		http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
	case errors.Is(err, forge.ErrUnverified):
		// The same for every cause, so that a stranger learns no Fleet's name.
		http.Error(w, "refused: the Fleet has no webhook secret, or the signature or token is not of that secret", http.StatusUnauthorized)
	case errors.Is(err, errPayload):
		http.Error(w, err.Error(), http.StatusBadRequest)
	default:
		http.Error(w, "the call could not be handled: see the controller's log", http.StatusServiceUnavailable)
	}
	h.log.Info("Refused a call", "fleet", fmt.Sprintf("%.63s", r.PathValue("fleet")), "cause", err.Error())
}

func (h *handler) hint(r *http.Request) error {
	var f v1alpha1.Fleet
	err := h.hub.Get(r.Context(), client.ObjectKey{Namespace: h.namespace, Name: r.PathValue("fleet")}, &f)
	if client.IgnoreNotFound(err) != nil {
		return err
	}
	if f.Spec.Webhook == nil {
		return fmt.Errorf("%w: there is no such Fleet with spec.webhook", forge.ErrUnverified)
	}
	data, err := runs.SecretData(r.Context(), h.hub, &f, &f.Spec.Webhook.SecretRef)
	if apierrors.IsNotFound(err) {
		return errors.Join(forge.ErrUnverified, err)
	} else if err != nil {
		return err // the API server is unavailable, which is not the caller's fault
	}
	hook, err := forge.ReadHook(r, bytes.TrimRight(data["secret"], "\r\n"))
	if err != nil {
		return fmt.Errorf("%w: %w", errPayload, err)
	}
	key := v1alpha1.AnnotationPushHint
	if hook.PullRequest > 0 {
		key = v1alpha1.AnnotationPullRequestHint
	}
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, key, time.Now().UTC().Format(time.RFC3339Nano))
	return h.hub.Patch(r.Context(), &f, client.RawPatch(types.MergePatchType, patch))
}
