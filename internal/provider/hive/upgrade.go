package hive

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
)

// versionStatusAnnotation has Hive copy the status of a cluster's ClusterVersion to its ClusterDeployment.
const versionStatusAnnotation = Group + "/sync-clusterversion-status"

// FollowUpgrades has Hive report when a ClusterDeployment's upgrade ends, unless the source decides that itself.
func FollowUpgrades(cluster object.Object) {
	if _, set := cluster.Annotation(versionStatusAnnotation); !set {
		cluster.Set("true", "metadata", "annotations", versionStatusAnnotation)
	}
}

// requestedBySyncSet returns the last desiredUpdate of a SyncSet or SelectorSyncSet. Hive applies patches after resources.
func requestedBySyncSet(set, cluster object.Object) (r provider.Request) {
	if cluster != nil && !appliesTo(set, cluster) {
		return r
	}
	take := func(clusterVersion object.Object, templates string, path ...string) {
		update := clusterVersion.Map("spec", "desiredUpdate")
		version := expand(set, templates, update.String("version"), cluster)
		image := expand(set, templates, update.String("image"), cluster)
		if version == "" && image == "" {
			return
		}
		r = provider.Request{By: set.ID(), Path: path, Version: cmp.Or(provider.ReleaseIn(version), provider.ReleaseOfImage(image))}
		if r.Version == "" {
			r.Image = cmp.Or(image, version)
		}
	}
	for i, resource := range set.Maps("spec", "resources") {
		if isClusterVersion(resource) {
			take(resource, "enableResourceTemplates", "spec", "resources", strconv.Itoa(i))
		}
	}
	for i, p := range set.Maps("spec", "patches") {
		if isClusterVersion(p) {
			const templates = "enablePatchTemplates"
			take(patched(expand(set, templates, p.String("patch"), cluster)), templates, "spec", "patches", strconv.Itoa(i), "patch")
		}
	}
	if r.Release() == "" {
		return provider.Request{}
	}
	if set.Kind() == SelectorSyncSet {
		r.Selector = folderSelector(set)
	}
	return r
}

func isClusterVersion(o object.Object) bool {
	return o.Kind() == object.Kind{Group: "config.openshift.io", Name: "ClusterVersion"}
}

var fromLabel = regexp.MustCompile("{{-?\\s*fromCDLabel\\s+[\"`]([^\"`]+)[\"`]\\s*-?}}")

// expand fills in a cluster's labels, if the set has that switch on. A label that the source does not show stays as its name.
func expand(set object.Object, templates, text string, cluster object.Object) string {
	if set.Get("spec", templates) != true {
		return text
	}
	return fromLabel.ReplaceAllStringFunc(text, func(call string) string {
		key := fromLabel.FindStringSubmatch(call)[1]
		return cmp.Or(cluster.Labels()[key], "the label "+key)
	})
}

// patched returns the spec that a patch of any type sets. Hive reports a patch that does not parse.
func patched(text string) object.Object {
	var patch any
	_ = yaml.Unmarshal([]byte(text), &patch)
	if merge, isMap := patch.(map[string]any); isMap {
		return merge
	}
	result := object.Object{}
	for _, op := range (object.Object{"ops": patch}).Maps("ops") {
		if path := op.String("path"); (op["op"] == "add" || op["op"] == "replace") && strings.HasPrefix(path, "/spec") {
			result.Set(op["value"], object.Steps(path)...)
		}
	}
	return result
}

func appliesTo(set, cluster object.Object) bool {
	if set.Kind() == SelectorSyncSet {
		return selectorOf(set, func(string) bool { return true }).Matches(labels.Set(cluster.Labels()))
	}
	named := func(ref object.Object) bool { return ref.String("name") == cluster.Name() }
	return set.Namespace() == cluster.Namespace() && slices.ContainsFunc(set.Maps("spec", "clusterDeploymentRefs"), named)
}

// folderSelector leaves out the labels that Hive sets, which the source does not show.
func folderSelector(set object.Object) labels.Selector {
	kind, _ := labels.SelectorFromSet(labels.Set{v1alpha1.LabelKind: ClusterDeployment.Name}).Requirements()
	return selectorOf(set, func(key string) bool { return !strings.HasPrefix(key, Group+"/") }).Add(kind...)
}

// selectorOf returns a SelectorSyncSet's requirements on some keys. Hive skips a set whose selector is invalid.
func selectorOf(set object.Object, keep func(key string) bool) labels.Selector {
	var written metav1.LabelSelector
	if yaml.Unmarshal(set.Map("spec", "clusterDeploymentSelector").YAML(), &written) != nil {
		return labels.Nothing()
	}
	selector, err := metav1.LabelSelectorAsSelector(&written)
	if err != nil {
		return labels.Nothing()
	}
	all, _ := selector.Requirements()
	return labels.NewSelector().Add(slices.DeleteFunc(all, func(r labels.Requirement) bool { return !keep(r.Key()) })...)
}
