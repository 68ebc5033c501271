// Package hive knows what Hive does with a cluster's objects when it installs it.
package hive

import (
	"cmp"
	"iter"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Install is what the installer is given for a ClusterDeployment or ClusterPool, as far as its folder shows it.
type Install struct {
	Cluster object.Object
	// ConfigSecret is the Secret of the install-config, if the folder holds it in the clear.
	ConfigSecret object.Object
	// Config is nil if there is no such Secret, if it lacks the key, or if there is a ConfigFault.
	Config      object.Object
	ConfigFault *yamltext.Error

	// ManifestsRef names the user's own manifests, if the cluster has any.
	ManifestsRef object.Reference
	// ManifestsHolder is the Secret or ConfigMap of that name, or what produces it, if the folder has it.
	ManifestsHolder object.Object
	// Manifests are those that can be read, in order of key.
	Manifests []Manifest
}

// Manifest is one key of the user's manifests.
type Manifest struct {
	Key  string
	File *File
}

// Installs returns the Hive clusters of a folder that the installer makes, which leaves out adopted and agent-based ones.
func Installs(objects object.Set) []*Install {
	var installs []*Install
	for _, o := range objects {
		if o.Kind() == object.ClusterPool || o.Kind() == object.ClusterDeployment && o.Map("spec", "provisioning") != nil {
			in := &Install{Cluster: o}
			in.readConfig(objects)
			in.readManifests(objects)
			installs = append(installs, in)
		}
	}
	return installs
}

func (in *Install) readConfig(objects object.Set) {
	id, _ := in.Cluster.InstallConfigRef()
	in.ConfigSecret = objects.Find(id)
	if !slices.Contains(in.ConfigSecret.DataKeys(), object.InstallConfigKey) {
		return
	}
	data, ok := in.ConfigSecret.Data(object.InstallConfigKey)
	if !ok {
		in.ConfigFault = &yamltext.Error{Message: "it is not base64", Hint: "plain text goes under stringData"}
		return
	}
	docs, fault := NewFile(data).Docs()
	if fault == nil && len(docs) > 0 {
		in.Config, _ = docs[0].(map[string]any)
	}
	if in.ConfigFault = fault; fault == nil && in.Config == nil {
		in.ConfigFault = &yamltext.Error{Message: "it is empty, or not a map"}
	}
}

func (in *Install) readManifests(objects object.Set) {
	for _, ref := range ManifestsRefs(in.Cluster) {
		in.ManifestsRef, in.ManifestsHolder = ref, objects.Provider(ref.To)
	}
	if in.ManifestsHolder.Kind() != in.ManifestsRef.To.Kind {
		return
	}
	for _, key := range in.ManifestsHolder.DataKeys() {
		if data, ok := in.ManifestsHolder.Data(key); ok && Loaded(key) {
			in.Manifests = append(in.Manifests, Manifest{key, NewFile(data)})
		}
	}
}

// ManifestsRefs returns a ClusterDeployment's references to its own manifests. Hive allows one.
func ManifestsRefs(cluster object.Object) []object.Reference {
	var refs []object.Reference
	for _, kind := range []object.Kind{object.ConfigMap, object.Secret} {
		path := []string{"spec", "provisioning", "manifests" + kind.Name + "Ref", "name"}
		if name := cluster.String(path...); name != "" && cluster.Kind() == object.ClusterDeployment {
			refs = append(refs, object.Reference{To: object.ID{Kind: kind, Namespace: cluster.Namespace(), Name: name}, Path: path})
		}
	}
	return refs
}

// Loaded reports whether a key of the user's manifests takes effect: Hive copies no dot file, and the installer reads three endings.
func Loaded(key string) bool {
	return !strings.HasPrefix(key, ".") && slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(key))
}

// ManifestsKnown reports whether Manifests is all that there is.
func (in *Install) ManifestsKnown() bool { return in.ManifestsHolder.Kind() == in.ManifestsRef.To.Kind }

// InConfig returns the Secret of the install-config, and the path of a field inside it, for a finding.
func (in *Install) InConfig(field ...string) object.Reference {
	return object.Reference{To: in.ConfigSecret.ID(), Path: append(in.ConfigSecret.DataPath(object.InstallConfigKey), field...)}
}

// InManifest does the same for one of the user's manifests.
func (in *Install) InManifest(key string, field ...string) object.Reference {
	return object.Reference{To: in.ManifestsHolder.ID(), Path: append(in.ManifestsHolder.DataPath(key), field...)}
}

// InCluster does the same for the cluster object.
func (in *Install) InCluster(field ...string) object.Reference {
	return object.Reference{To: in.Cluster.ID(), Path: field}
}

// Platform returns the one key of a map of platforms, or the first of several.
func Platform(platforms object.Object) string {
	return append(slices.Sorted(maps.Keys(platforms)), "")[0]
}

// CustomizationRef returns the ClusterDeploymentCustomization whose manifest patches a cluster gets. Its name is empty if there is none.
func CustomizationRef(cluster object.Object) object.Reference {
	path := []string{"spec", "provisioning", "customizationRef", "name"}
	if cluster.Kind() == object.ClusterPool {
		path = []string{"spec", "customizationRef", "name"}
	}
	return object.Reference{To: object.ID{Kind: object.HiveCustomization, Namespace: cluster.Namespace(), Name: cluster.String(path...)}, Path: path}
}

// Inventory returns a pool's entries.
func Inventory(pool object.Object) []object.Reference {
	var refs []object.Reference
	for i, entry := range pool.Maps("spec", "inventory") {
		kind := object.Kind{Group: object.GroupHive, Name: cmp.Or(entry.String("kind"), object.HiveCustomization.Name)}
		refs = append(refs, object.Reference{
			To: object.ID{Kind: kind, Namespace: pool.Namespace(), Name: entry.String("name")}, Path: []string{"spec", "inventory", strconv.Itoa(i)},
		})
	}
	return refs
}

// ManifestObjects yields the objects in the user's manifests, each with its key.
func (in *Install) ManifestObjects() iter.Seq2[string, object.Object] {
	return func(yield func(string, object.Object) bool) {
		for _, m := range in.Manifests {
			docs, _ := m.File.Docs()
			for _, doc := range docs {
				if o, ok := doc.(map[string]any); ok && !yield(m.Key, o) {
					return
				}
			}
		}
	}
}
