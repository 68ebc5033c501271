package ocm

import (
	"fmt"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/finding"
)

// destroyCuration returns the loss of the cluster that a ClusterCurator is named after, or of its whole Namespace.
func destroyCuration(_ *object.Index, old, o object.Object) []provider.Loss {
	path := []string{"spec", "desiredCuration"}
	switch {
	case o.String(path...) == "delete-cluster-namespace" && old.String(path...) != o.String(path...):
		text := fmt.Sprintf("has the %s delete the Namespace %s, with every cluster in it", provider.Named(o), o.Namespace())
		return []provider.Loss{{Part: "namespace", Text: text, Path: path}}
	case destroysCluster(o) && !destroysCluster(old):
		return []provider.Loss{{Part: "cluster", Text: fmt.Sprintf("has the %s destroy the cluster %s",
			provider.Named(o), o.Name()), Path: path}}
	default:
		return nil
	}
}

// destroysCluster reports whether a curator's job has the step that destroys. An overrideJob replaces the job of any curation.
func destroysCluster(curator object.Object) bool {
	curation, pod := curator.String("spec", "desiredCuration"), curator.Map("spec", "install", "overrideJob", "spec", "template", "spec")
	destroys := func(container object.Object) bool {
		return slices.Contains(slices.Concat(container.List("command"), container.List("args")), "destroy-cluster")
	}
	steps := slices.Concat(pod.Maps("initContainers"), pod.Maps("containers"))
	return curation == "destroy" || curation != "" && slices.ContainsFunc(steps, destroys)
}

// repeatedCuration warns of a curation that would run again at every sync. Only an upgrade stays in the spec.
func repeatedCuration(_ *provider.Folder, o object.Object) []finding.Finding {
	if curation := o.String("spec", "desiredCuration"); curation != "install" && curation != "destroy" {
		return nil
	}
	return provider.Overwritten(o, "the curator clears desiredCuration when its job ends",
		"set the field by hand, or remove it from Git once the job has started, or the job runs again", "spec", "desiredCuration")
}

// workSpec returns the path of a ManifestWork's spec, or of the template for one.
func workSpec(work object.Object) []string {
	if strings.HasSuffix(work.Kind().Name, "ReplicaSet") {
		return []string{"spec", "manifestWorkTemplate"}
	}
	return []string{"spec"}
}

// delivered returns the manifests that the work agent deletes once they are no longer delivered.
func delivered(work object.Object) []object.Object {
	spec := work.Map(workSpec(work)...)
	if spec.String("deleteOption", "propagationPolicy") == "Orphan" {
		return nil
	}
	return spec.Maps("workload", "manifests")
}

func undelivered(_ *object.Index, old, o object.Object) []provider.Loss {
	return provider.Dropped(delivered(old), o, append(workSpec(o), "workload", "manifests")...)
}

// recipient returns the cluster in whose Namespace a ManifestWork is.
func recipient(work object.Object) object.ID {
	return object.ID{Kind: ManagedCluster, Name: work.Namespace()}
}
