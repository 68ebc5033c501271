// Package doctor checks that a hub has what slipway needs. It changes nothing.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"slipway.dev/slipway/internal/hub/install"
	"slipway.dev/slipway/internal/object"
)

// Options configure Run.
type Options struct {
	// Namespace is slipway's. The other two are detected if they are empty.
	Namespace, ArgoNamespace, TektonNamespace string
	// Kubectl is that program with the flags for this hub, so that a pasted fix goes to no other.
	Kubectl string
	// Getenv returns the proxy and the timeout for Git.
	Getenv func(string) string
}

type doctor struct {
	Options

	config  *rest.Config
	kube    kubernetes.Interface
	objects dynamic.Interface
	// groups are the API groups that the hub serves, with their versions.
	groups map[string][]string
	// shipped are the objects that `slipway install` prints.
	shipped object.Set
}

// Run runs every check. It returns an error only if the hub cannot be reached.
func Run(ctx context.Context, config *rest.Config, o Options) (Report, error) {
	d, err := connect(config, o)
	if err != nil {
		return Report{}, fmt.Errorf("reaching the hub: %w", err)
	}
	if d.shipped, err = install.Objects(install.Options{Image: "slipway", Namespace: d.Namespace}); err != nil {
		return Report{}, err
	}
	fleets, fleetsErr := d.fleets(ctx)
	controller, controllerErr := d.controller(ctx)
	checks := slices.Concat(
		section("slipway", d.checkCRDs(ctx)...),
		section("slipway", d.checkController(controller, controllerErr),
			d.checkPermissions(ctx, controller, controllerErr), d.checkPolicies(ctx)),
		section("Cluster APIs", d.checkProviders()...),
		section("Tekton", d.checkTekton(ctx)...),
		section("Argo CD", d.checkArgo(ctx, fleets, fleetsErr)...),
		d.checkFleets(ctx, fleets, fleetsErr, controller),
	)
	// If the hub became unreachable, the remaining checks are "not checked" and would not fail the report.
	if err := d.kube.Discovery().RESTClient().Get().AbsPath("/api").Do(ctx).Error(); err != nil {
		return Report{}, fmt.Errorf("reaching the hub: %w", err)
	}
	return Report{Checks: checks}, nil
}

func connect(config *rest.Config, o Options) (*doctor, error) {
	config = rest.CopyConfig(config)
	config.Timeout = cmp.Or(config.Timeout, 30*time.Second)
	config.WarningHandler = rest.NoWarnings{}
	d := &doctor{Options: o, config: config}
	var err error
	if d.kube, err = kubernetes.NewForConfig(config); err != nil {
		return nil, err
	}
	if d.objects, err = dynamic.NewForConfig(config); err != nil {
		return nil, err
	}
	d.groups, err = servedGroups(d.kube.Discovery())
	return d, err
}

func servedGroups(hub discovery.DiscoveryInterface) (map[string][]string, error) {
	list, err := hub.ServerGroups()
	if err != nil {
		return nil, err
	}
	groups := map[string][]string{}
	for _, group := range list.Groups {
		for _, version := range group.Versions {
			groups[group.Name] = append(groups[group.Name], version.Version)
		}
	}
	return groups, nil
}
