package hive

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive/credentials"
	"slipway.dev/slipway/internal/provider/hive/workdir"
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
	// written is Config with its keys in the case that the source has, which is how patches see it.
	written object.Object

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
	File *workdir.File
}

// RunsInstaller reports whether Hive runs the installer for an object. It does not for adopted and agent-based clusters.
func RunsInstaller(o object.Object) bool {
	return o.Kind() == ClusterPool || o.Kind() == ClusterDeployment && o.Map("spec", "provisioning") != nil
}

// Installs returns the installs of a folder.
func Installs(objects *object.Index) []*Install {
	var installs []*Install
	for _, o := range objects.All {
		if RunsInstaller(o) {
			installs = append(installs, readInstall(objects, o))
		}
	}
	return installs
}

func readInstall(objects *object.Index, cluster object.Object) *Install {
	in := &Install{Cluster: cluster}
	in.readConfig(objects)
	in.readManifests(objects)
	return in
}

// InstallConfigRef returns the Secret that holds a cluster's install-config, or a pool's template, if it names one.
func InstallConfigRef(o object.Object) (object.ID, bool) {
	var name string
	switch o.Kind() {
	case ClusterDeployment:
		name = o.String("spec", "provisioning", "installConfigSecretRef", "name")
	case ClusterPool:
		name = o.String("spec", "installConfigSecretTemplateRef", "name")
	}
	return object.ID{Kind: object.Secret, Namespace: o.Namespace(), Name: name}, name != ""
}

func (in *Install) readConfig(objects *object.Index) {
	id, _ := InstallConfigRef(in.Cluster)
	in.ConfigSecret = objects.Find(id)
	if !slices.Contains(in.ConfigSecret.DataKeys(), object.InstallConfigKey) {
		return
	}
	data, ok := in.ConfigSecret.Data(object.InstallConfigKey)
	if !ok {
		in.ConfigFault = &yamltext.Error{Message: "it is not base64", Hint: "plain text goes under stringData"}
		return
	}
	docs, fault := workdir.NewFile(data).Docs()
	if fault == nil && len(docs) > 0 {
		in.setConfig(docs[0])
	}
	if in.ConfigFault = fault; fault == nil && in.Config == nil {
		in.ConfigFault = &yamltext.Error{Message: "it is empty, or not a map"}
	}
}

func (in *Install) readManifests(objects *object.Index) {
	for _, ref := range ManifestsRefs(in.Cluster) {
		in.ManifestsRef, in.ManifestsHolder = ref, objects.Provider(ref.To)
	}
	if in.ManifestsHolder.Kind() != in.ManifestsRef.To.Kind {
		return
	}
	for _, key := range in.ManifestsHolder.DataKeys() {
		if data, ok := in.ManifestsHolder.Data(key); ok && Loaded(key) {
			in.Manifests = append(in.Manifests, Manifest{key, workdir.NewFile(data)})
		}
	}
}

// ManifestsRefs returns a ClusterDeployment's references to its own manifests. Hive allows one.
func ManifestsRefs(cluster object.Object) []object.Reference {
	var refs []object.Reference
	for _, kind := range []object.Kind{object.ConfigMap, object.Secret} {
		path := []string{"spec", "provisioning", "manifests" + kind.Name + "Ref", "name"}
		if name := cluster.String(path...); name != "" && cluster.Kind() == ClusterDeployment {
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

// Platform returns the name of the platform in a map of platforms.
func Platform(platforms object.Object) string { return credentials.NameOf(platforms) }

// CustomizationRef returns the ClusterDeploymentCustomization whose manifest patches a cluster gets. Its name is empty if there is none.
func CustomizationRef(cluster object.Object) object.Reference {
	path := []string{"spec", "provisioning", "customizationRef", "name"}
	if cluster.Kind() == ClusterPool {
		path = []string{"spec", "customizationRef", "name"}
	}
	return object.Reference{To: object.ID{Kind: CustomizationKind, Namespace: cluster.Namespace(), Name: cluster.String(path...)}, Path: path}
}

// Inventory returns a pool's entries.
func Inventory(pool object.Object) []object.Reference {
	var refs []object.Reference
	for i, entry := range pool.Maps("spec", "inventory") {
		kind := object.Kind{Group: Group, Name: cmp.Or(entry.String("kind"), CustomizationKind.Name)}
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
