package cli_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"slipway.dev/slipway/test/fixture"
)

// A draft is a config repo in a form that is easy to change at random.
type draft struct {
	clusters []draftCluster
	// shared says which objects the hub folder has.
	shared                         map[string]bool
	destroy, release, hold, broken []string
	typo                           bool
}

type draftCluster struct {
	folder, kind, namespace, name string
	// pools are objects of their own, except in a Cluster's topology.
	pools    []string
	replicas int
	expires  bool
}

func (c draftCluster) entry() string { return c.kind + "/" + c.namespace + "/" + c.name }

func (c draftCluster) poolEntry(pool string) string {
	if c.kind == "Cluster" {
		return c.entry() + "/" + pool
	}
	kind := map[string]string{"HostedCluster": "NodePool", "ClusterDeployment": "MachinePool"}[c.kind]
	return kind + "/" + c.namespace + "/" + c.name + "-" + pool
}

func (c draftCluster) objects() []string {
	document := func(apiVersion, kind, name, more, spec string, args ...any) string {
		return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: %s, namespace: %s%s}\nspec: %s\n",
			apiVersion, kind, name, c.namespace, more, fmt.Sprintf(spec, args...))
	}
	var objects, groups []string
	if c.namespace == c.name {
		objects = append(objects, fixture.Namespace(c.name))
	}
	for _, pool := range c.pools {
		switch name := c.name + "-" + pool; c.kind {
		case "HostedCluster":
			objects = append(objects, document("hypershift.openshift.io/v1beta1", "NodePool", name, "", "{clusterName: %s, replicas: %d}", c.name, c.replicas))
		case "ClusterDeployment":
			objects = append(objects, document("hive.openshift.io/v1", "MachinePool", name, "",
				"{name: %s, clusterDeploymentRef: {name: %s}, replicas: %d, platform: {aws: {type: t, rootVolume: {type: gp3}}}}", pool, c.name, c.replicas))
		default:
			groups = append(groups, fmt.Sprintf("{class: small, name: %s, replicas: %d}", pool, c.replicas))
		}
	}
	switch c.kind {
	case "HostedCluster":
		return append(objects, document("hypershift.openshift.io/v1beta1", c.kind, c.name, "", "{platform: {type: None}}"))
	case "ClusterDeployment":
		expiry := map[bool]string{true: ", annotations: {hive.openshift.io/delete-after: 1h}"}[c.expires]
		return append(objects, document("hive.openshift.io/v1", c.kind, c.name, expiry,
			"{installed: true, clusterMetadata: {infraID: %s-%s}, platform: {aws: {region: r, credentialsSecretRef: {name: cloud}}}}", c.namespace, c.name))
	default:
		return append(objects, document("cluster.x-k8s.io/v1beta2", c.kind, c.name, "",
			"{topology: {classRef: {name: standard}, version: v1.33.2, workers: {machineDeployments: [%s]}}}", strings.Join(groups, ", ")))
	}
}

const (
	sharedCRD         = "CustomResourceDefinition/hostedclusters.hypershift.openshift.io"
	sharedCredentials = "ExternalSecret/shared/cloud"
)

func sharedObjects() map[string]string {
	return map[string]string{
		"Namespace/shared": fixture.Namespace("shared"),
		sharedCredentials:  "apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata: {name: cloud, namespace: shared}\n",
		sharedCRD: "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: hostedclusters.hypershift.openshift.io}\n" +
			"spec: {group: hypershift.openshift.io, scope: Namespaced, names: {kind: HostedCluster, plural: hostedclusters}}\n",
	}
}

func (d draft) files() fixture.Files {
	folders := map[string][]string{"hub/shared": {"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings, namespace: default}\n"}}
	for _, entry := range slices.Sorted(maps.Keys(d.shared)) {
		if d.shared[entry] {
			folders["hub/shared"] = append(folders["hub/shared"], sharedObjects()[entry])
		}
	}
	for _, c := range d.clusters {
		folders[c.folder] = append(folders[c.folder], c.objects()...)
	}
	list := func(items []string) string { return "[" + strings.Join(items, ", ") + "]" }
	release := slices.DeleteFunc(slices.Clone(d.release), func(entry string) bool { return slices.Contains(d.destroy, entry) })
	files := fixture.Config(fmt.Sprintf("hub: [hub/*]\ndestroy: %s\nrelease: %s\nhold: %s\n%s",
		list(d.destroy), list(release), list(d.hold), map[bool]string{true: "holt: []"}[d.typo]))
	for folder, objects := range folders {
		if slices.Contains(d.broken, folder) {
			objects = append(objects, "{{")
		}
		files = files.With(fixture.Folder(folder, objects...))
	}
	return files
}

func (d draft) clone() draft {
	d.clusters, d.shared = slices.Clone(d.clusters), maps.Clone(d.shared)
	d.destroy, d.release, d.hold, d.broken = slices.Clone(d.destroy), slices.Clone(d.release), slices.Clone(d.hold), slices.Clone(d.broken)
	return d
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func toggle(list []string, item string) []string {
	if i := slices.Index(list, item); i >= 0 {
		return slices.Delete(list, i, i+1)
	}
	return append(list, item)
}

// add adds a cluster, with a name from a small set, so that names come back and share namespaces and folders.
func (d *draft) add(r *rand.Rand) {
	name := pick(r, "red", "green", "blue", "cyan", "plum", "sand")
	c := draftCluster{
		folder: "clusters/" + pick(r, name, name, "red", "green"), namespace: pick(r, name, name, "shared", "shared", "red"), name: name,
		kind: pick(r, "HostedCluster", "ClusterDeployment", "Cluster"), pools: []string{"small", "large"}, replicas: 2,
	}
	if !slices.ContainsFunc(d.clusters, func(other draftCluster) bool { return other.name == name }) {
		d.clusters = append(d.clusters, c)
	}
}

// consent adds an entry two times out of three.
func (d *draft) consent(r *rand.Rand, entry string) {
	if r.IntN(3) > 0 && !slices.Contains(d.destroy, entry) {
		d.destroy = append(d.destroy, entry)
	}
}

// change makes one change, and returns its description. history are the earlier drafts.
func (d *draft) change(r *rand.Rand, history []draft) string {
	if len(d.clusters) == 0 {
		d.add(r)
	}
	i := r.IntN(len(d.clusters))
	c, past := &d.clusters[i], pick(r, history...).clone()
	remove := func() { d.clusters = slices.Delete(d.clusters, i, i+1) }
	changes := map[string]func(){
		"add":     func() { d.add(r) },
		"remove":  func() { d.consent(r, c.entry()); remove() },
		"replace": func() { d.consent(r, c.entry()); remove(); d.add(r) },
		"release": func() { d.release = append(d.release, c.entry()); remove() },
		"rename":  func() { d.consent(r, c.entry()); c.name += "x" },
		"move":    func() { c.folder = "clusters/" + pick(r, "red", "green", "moved", c.name) },
		"scale":   func() { c.replicas++ },
		"expire":  func() { d.consent(r, c.entry()); c.expires = true },
		"drop a pool": func() {
			d.consent(r, c.poolEntry("large"))
			c.pools = []string{"small"}
		},
		"toggle a shared object": func() {
			entry := pick(r, "Namespace/shared", sharedCredentials, sharedCRD)
			d.consent(r, entry)
			d.shared[entry] = !d.shared[entry]
		},
		"hold":               func() { d.hold = toggle(d.hold, c.folder) },
		"break":              func() { d.broken = toggle(d.broken, c.folder) },
		"typo":               func() { d.typo = true },
		"fix":                func() { d.hold, d.broken = nil, nil },
		"revert":             func() { *d = history[max(0, len(history)-2)].clone() },
		"restore the source": func() { d.clusters, d.shared = past.clusters, past.shared },
		"drop the entries":   func() { d.destroy, d.release = nil, nil },
		"consent late": func() {
			for _, gone := range past.clusters {
				d.consent(r, gone.entry())
			}
		},
	}
	name := pick(r, slices.Sorted(maps.Keys(changes))...)
	d.typo = false
	description := name + " " + c.entry()
	changes[name]()
	return description
}
