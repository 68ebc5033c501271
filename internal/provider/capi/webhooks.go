package capi

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	bootstrap "sigs.k8s.io/cluster-api/bootstrap/kubeadm/webhooks/admission"
	controlplane "sigs.k8s.io/cluster-api/controlplane/kubeadm/webhooks/admission"
	core "sigs.k8s.io/cluster-api/core/webhooks/admission"
	"sigs.k8s.io/cluster-api/feature"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/finding"
)

// enableFeatures turns on the gates without which the webhooks refuse a field. Git does not say which a hub has.
// Cluster API keeps them in a global.
var enableFeatures = sync.OnceFunc(func() {
	utilruntime.Must(feature.MutableGates.SetFromMap(map[string]bool{
		string(feature.ClusterTopology): true, string(feature.MachinePool): true, string(feature.RuntimeSDK): true,
		string(feature.KubeadmBootstrapFormatIgnition): true, string(feature.MachineTaintPropagation): true,
	}))
})

// request returns a context for Cluster API's code. Defaults are always those of a create: an update changes only
// the default for replicas, which no check reads.
func request() context.Context {
	enableFeatures()
	return admission.NewContextWithRequest(logr.NewContext(context.Background(), logr.Discard()), admission.Request{})
}

// admit returns the answer of Cluster API's webhooks to an update, or to a create if old is nil.
func admit(f *provider.Folder, old, o object.Object) (err error) {
	defer func() {
		// On a hub the webhooks see only objects that match the schema, and a panic refuses the request.
		if recover() != nil {
			err = errors.New("its webhook cannot read it")
		}
	}()
	if Type(sourceOf(o)) == nil {
		return nil
	}
	switch o.Kind().Name {
	case "Cluster":
		return admitCluster(f, old, o)
	case "ClusterClass":
		return call(&core.ClusterClass{Client: settledHub{}}, old, o)
	case "Machine":
		return call(&core.Machine{}, old, o)
	case "MachineSet":
		return call(&core.MachineSet{}, old, o)
	case "MachineDeployment":
		return call(&core.MachineDeployment{}, old, o)
	case "MachinePool":
		return call(&core.MachinePool{}, old, o)
	case "MachineHealthCheck":
		return call(&core.MachineHealthCheck{}, old, o)
	case "MachineDrainRule":
		return call(&core.MachineDrainRule{}, old, o)
	case "ClusterResourceSet":
		return call(&core.ClusterResourceSet{}, old, o)
	case "ExtensionConfig":
		return call(&core.ExtensionConfig{}, old, o)
	case "KubeadmControlPlane":
		return call(&controlplane.KubeadmControlPlane{}, old, o)
	case "KubeadmControlPlaneTemplate":
		return call(&controlplane.KubeadmControlPlaneTemplate{}, old, o)
	case "KubeadmConfig":
		return call(&bootstrap.KubeadmConfig{}, old, o)
	case "KubeadmConfigTemplate":
		return call(&bootstrap.KubeadmConfigTemplate{}, old, o)
	}
	return nil
}

// call passes an object through a webhook. One that cannot be decoded is left to the schema's check.
func call[T any, P interface {
	*T
	runtime.Object
}](hook admission.Validator[P], old, o object.Object) error {
	ctx, before, after := request(), P(decode[T](old)), P(decode[T](o))
	if after == nil {
		return nil
	}
	if defaulter, has := hook.(admission.Defaulter[P]); has {
		if before != nil {
			_ = defaulter.Default(ctx, before) // only the new object is judged
		}
		if err := defaulter.Default(ctx, after); err != nil {
			return err
		}
	}
	if before == nil {
		_, err := hook.ValidateCreate(ctx, after)
		return err
	}
	_, err := hook.ValidateUpdate(ctx, before, after)
	return err
}

// isPartial reports whether a Cluster says nothing of what it is made of. Argo CD merges it with the hub's object, whose
// other fields may have another owner.
func isPartial(o object.Object) bool {
	spec := o.Map("spec")
	return o.Kind() == Cluster && spec["topology"] == nil && spec["controlPlaneRef"] == nil && spec["infrastructureRef"] == nil
}

// validate is the Validate of every kind.
func validate(f *provider.Folder, o object.Object) []finding.Finding {
	var findings []finding.Finding
	for _, r := range refusals(o, admit(f, nil, o)) {
		found := r.finding(finding.AdmissionRefused, o)
		if r.field == "spec" && isPartial(o) {
			found = found.AsWarning().WithHint("this manifest can only add fields to a Cluster that the hub has already")
		}
		findings = append(findings, found)
	}
	findings = append(findings, overwritten(f, o)...)
	if o.Kind() == Cluster {
		return append(findings, checkTopology(f, o)...)
	}
	return append(findings, versionSkew(f, o)...)
}

// validateUpdate is the Frozen of every kind. It leaves out what validate reports.
func validateUpdate(f *provider.Folder, old, o object.Object) []finding.Finding {
	if Type(sourceOf(o)) == nil {
		return frozenFields(old, o)
	}
	refused := refusals(o, admit(f, old, o))
	if len(refused) == 0 {
		return nil
	}
	var findings []finding.Finding
	onCreate := refusals(o, admit(f, nil, o))
	for _, r := range refused {
		switch {
		case slices.Contains(onCreate, r):
		case r.field == "spec.topology.version" &&
			provider.Older(o.String("spec", "topology", "version"), old.String("spec", "topology", "version")):
			// The rule version-downgrade reports it.
		case r.field == "spec.template.spec": // upstream's text quotes all that differs, which may be secret
			findings = append(findings, frozenTemplate(old, o)...)
		default:
			findings = append(findings, r.finding(finding.ImmutableField, o))
		}
	}
	return findings
}
