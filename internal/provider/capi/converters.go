package capi

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	bootstrap "sigs.k8s.io/cluster-api/bootstrap/kubeadm/webhooks/conversion"
	controlplane "sigs.k8s.io/cluster-api/controlplane/kubeadm/webhooks/conversion"
	core "sigs.k8s.io/cluster-api/core/webhooks/conversion"

	"slipway.dev/slipway/internal/object"
)

// Version is the one to migrate to.
const Version = "v1beta2"

type converter struct {
	from, to reflect.Type
	convert  func(from, to any) error
}

func converterOf[From, To any](convert func(context.Context, *From, *To) error) converter {
	return converter{reflect.TypeFor[From](), reflect.TypeFor[To](), func(from, to any) error {
		return convert(context.Background(), from.(*From), to.(*To)) // going up asks no server
	}}
}

// Source is a kind at a version that can be converted.
type Source struct {
	object.Kind
	Version string
}

// converters never changes. The kinds and versions are read off the types.
var converters = func() map[Source]converter {
	all := map[Source]converter{}
	for group, list := range map[string][]converter{
		Group: {
			converterOf(core.ConvertClusterV1Beta1ToHub), converterOf(core.ConvertClusterClassV1Beta1ToHub), converterOf(core.ConvertMachineV1Beta1ToHub),
			converterOf(core.ConvertMachineSetV1Beta1ToHub), converterOf(core.ConvertMachineDeploymentV1Beta1ToHub), converterOf(core.ConvertMachinePoolV1Beta1ToHub),
			converterOf(core.ConvertMachineHealthCheckV1Beta1ToHub), converterOf(core.ConvertMachineDrainRuleV1Beta1ToHub),
		},
		groupAddons: {converterOf(core.ConvertClusterResourceSetV1Beta1ToHub), converterOf(core.ConvertClusterResourceSetBindingV1Beta1ToHub)},
		groupIPAM: {
			converterOf(core.ConvertIPAddressV1Beta1ToHub), converterOf(core.ConvertIPAddressV1Alpha1ToHub),
			converterOf(core.ConvertIPAddressClaimV1Beta1ToHub), converterOf(core.ConvertIPAddressClaimV1Alpha1ToHub),
		},
		groupRuntime:      {converterOf(core.ConvertExtensionConfigV1Alpha1ToHub)},
		GroupBootstrap:    {converterOf(bootstrap.ConvertKubeadmConfigV1Beta1ToHub), converterOf(bootstrap.ConvertKubeadmConfigTemplateV1Beta1ToHub)},
		GroupControlPlane: {converterOf(controlplane.ConvertKubeadmControlPlaneV1Beta1ToHub), converterOf(controlplane.ConvertKubeadmControlPlaneTemplateV1Beta1ToHub)},
	} {
		for _, c := range list {
			all[Source{object.Kind{Group: group, Name: c.from.Name()}, c.from.PkgPath()[strings.LastIndex(c.from.PkgPath(), "/")+1:]}] = c
		}
	}
	return all
}()

// Sources returns all that can be converted, in order.
func Sources() []Source {
	return slices.SortedFunc(maps.Keys(converters), func(a, b Source) int { return strings.Compare(a.String()+a.Version, b.String()+b.Version) })
}

// Kinds returns the kinds that Cluster API converts, in order. Providers' kinds are not among them, whatever their group.
func Kinds() (kinds []object.Kind) {
	for _, s := range Sources() {
		kinds = append(kinds, s.Kind)
	}
	return slices.Compact(kinds)
}

// IsOld reports whether an apiVersion and kind are ones to migrate from.
func IsOld(apiVersion, kind string) bool {
	_, ok := converters[sourceOf(object.Object{"apiVersion": apiVersion, "kind": kind})]
	return ok
}

// Old reports whether an object is one to migrate.
func Old(o object.Object) bool { return IsOld(o.APIVersion(), o.String("kind")) }

func sourceOf(o object.Object) Source { return Source{o.Kind(), o.Version()} }

// Type returns the Go type of a kind at an old version or at v1beta2, or nil.
func Type(s Source) reflect.Type {
	if s.Version != Version {
		return converters[s].from
	}
	if c, ok := converters[Source{s.Kind, "v1beta1"}]; ok {
		return c.to
	}
	return converters[Source{s.Kind, "v1alpha1"}].to
}
