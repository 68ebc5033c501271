// Package controller runs the reconcilers. They watch, start PipelineRuns and write status, and never render.
package controller

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/go-logr/logr"
	tekton "github.com/tektoncd/pipeline/pkg/apis/pipeline/v1"
	authorization "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/authorized"
	"slipway.dev/slipway/controller/internal/component"
	"slipway.dev/slipway/controller/internal/fleet"
	"slipway.dev/slipway/controller/internal/fleetcluster"
	"slipway.dev/slipway/controller/internal/health"
	"slipway.dev/slipway/controller/internal/hub"
	"slipway.dev/slipway/controller/internal/hubcrds"
	"slipway.dev/slipway/controller/internal/metrics"
	"slipway.dev/slipway/controller/internal/migration"
	"slipway.dev/slipway/controller/internal/preview"
	"slipway.dev/slipway/controller/internal/pullsecret"
	"slipway.dev/slipway/controller/internal/rollouts"
	"slipway.dev/slipway/controller/internal/runs"
	"slipway.dev/slipway/controller/internal/served"
	"slipway.dev/slipway/controller/internal/summary"
	"slipway.dev/slipway/controller/internal/teardown"
	"slipway.dev/slipway/controller/internal/webhook"
	"slipway.dev/slipway/internal/hub/install"
)

const name = "slipway-controller"

// Options configure the controller. An address of "0" disables its server.
type Options struct {
	Namespace                                    string
	WebhookAddress, ProbeAddress, MetricsAddress string
	LeaderElection, CopyPullSecret               bool
	Logger                                       logr.Logger
	// Getenv returns the proxy for Git and the forges.
	Getenv func(string) string
}

// Run runs the controller until ctx ends, or the lease is lost: another replica may lead by then, so the process has to end.
// It waits for an API server that is down, so that a long outage does not cause a crash loop.
func Run(ctx context.Context, access *rest.Config, o Options) error {
	mgr, err := newManager(access, o)
	if err != nil {
		return fmt.Errorf("connecting to the hub: %w", err)
	}
	kinds, err := served.New(mgr)
	if err != nil {
		return err
	}
	h, err := hub.New(mgr, o.Namespace)
	if err != nil {
		return err
	}
	var components []string
	if o.CopyPullSecret {
		components = []string{"pull-secret"}
	}
	needed, err := install.ControllerPermissions(o.Namespace, components...)
	if err != nil {
		return err
	}
	runner := &runs.Runner{Client: mgr.GetClient(), Live: mgr.GetAPIReader(), Events: mgr.GetEventRecorder(name), Getenv: o.Getenv}
	runner.CRDs = hubcrds.New(mgr, o.Namespace)
	members := runs.NewMembers(runner)
	observer := rollouts.NewObserver(h, members)
	if err := errors.Join(
		mgr.Add(runner.CRDs),
		fleet.Setup(mgr, kinds, runner, observer),
		rollouts.Setup(mgr, observer, runner),
		preview.Setup(mgr, kinds, runner),
		fleetcluster.Setup(mgr, h, health.Handlers(), members),
		component.Setup(mgr, h),
		summary.Setup(mgr, h, members),
		migration.Setup(mgr, h, members),
		teardown.Setup(mgr, h),
		authorized.Setup(mgr, h, needed),
		pullsecret.Setup(mgr, h, o.CopyPullSecret),
		metrics.Setup(mgr, h, o.MetricsAddress),
		webhook.Setup(mgr, o.Namespace, o.WebhookAddress),
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("ping", healthz.Ping),
	); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func newManager(access *rest.Config, o Options) (manager.Manager, error) {
	scheme := runtime.NewScheme()
	kinds := runtime.NewSchemeBuilder(v1alpha1.AddToScheme, tekton.AddToScheme, corev1.AddToScheme, authorization.AddToScheme)
	if err := kinds.AddToScheme(scheme); err != nil {
		return nil, err
	}
	return manager.New(access, manager.Options{
		Scheme: scheme, Logger: o.Logger,
		Cache: cache.Options{DefaultNamespaces: map[string]cache.Config{o.Namespace: {}}, DefaultTransform: strip},
		// A Secret is read when it is needed: a rotation counts at once, and none is listed or kept.
		Client:                 client.Options{Cache: &client.CacheOptions{DisableFor: []client.Object{&corev1.Secret{}, &tekton.TaskRun{}}}},
		Metrics:                server.Options{BindAddress: "0"}, // metrics.Setup serves them, with ours
		HealthProbeBindAddress: o.ProbeAddress,
		LeaderElection:         o.LeaderElection, LeaderElectionID: name, LeaderElectionNamespace: o.Namespace,
		LeaderElectionReleaseOnCancel: true,
		Controller: config.Controller{
			SkipNameValidation:      new(true), // the check spans the process, and tests run several managers in one
			MaxConcurrentReconciles: 4, ReconciliationTimeout: 5 * time.Minute,
			CacheSyncTimeout: math.MaxInt64, // a missing permission is reported, and must not crash the controller
		},
	})
}

// strip drops the bulk of a PipelineRun, which is a copy of its Pipeline.
func strip(o any) (any, error) {
	if run, ok := o.(*tekton.PipelineRun); ok {
		run.Spec, run.Status.PipelineRunStatusFields = tekton.PipelineRunSpec{}, tekton.PipelineRunStatusFields{}
	}
	return cache.TransformStripManagedFields()(o)
}
