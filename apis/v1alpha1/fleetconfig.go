package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// FleetConfig is the optional slipway.yaml at the root of a config repo. It is a file, not a resource on the hub.
type FleetConfig struct {
	metav1.TypeMeta `json:",inline"`

	// Clusters are globs for the folders to render; ** is allowed. The default is clusters/*.
	Clusters []string `json:"clusters,omitempty"`
	// Directories are globs for folders to render that have no kustomization. Each is read as Argo CD reads a directory.
	Directories []string `json:"directories,omitempty"`
	// Exclude are globs for folders to leave out, with all that is below them.
	Exclude []string `json:"exclude,omitempty"`
	// Hub are globs for folders that go to the hub although they hold no cluster.
	Hub []string `json:"hub,omitempty"`
	// Hold are folders, or globs for folders, that keep their last published output.
	Hold []string `json:"hold,omitempty"`
	// Customizations are globs for the files that hold Customizations. The default is customizations/**.
	Customizations []string `json:"customizations,omitempty"`
	// Schemas is the folder of the hub's CRDs, which `slipway schemas pull` fills. The default is schemas.
	Schemas string `json:"schemas,omitempty"`
	// InstallerSample is a folder as `openshift-install create manifests` leaves it, to try manifest patches on.
	InstallerSample string `json:"installerSample,omitempty"`
	// Registration generates the objects that register clusters with Open Cluster Management. Absent, none are.
	Registration *Registration `json:"registration,omitempty"`
	// Rollout publishes a change ring by ring. Absent, every change is published at once.
	Rollout *Rollout `json:"rollout,omitempty"`
	// Destroy gives consent to delete vital objects, each as Kind/namespace/name.
	Destroy []string `json:"destroy,omitempty"`
	// Release gives consent to stop managing clusters and leave them running, each as Kind/namespace/name.
	Release []string `json:"release,omitempty"`
	// Rules sets the severity of rules, by id: error, warning or off.
	Rules map[string]string `json:"rules,omitempty"`
	// Waivers silence single findings.
	Waivers []Waiver `json:"waivers,omitempty"`
}

// The ways to import a cluster.
const (
	// ImportAuto leaves the import to MCE or ACM.
	ImportAuto = "auto"
	// ImportHosted is for plain Open Cluster Management: the cluster's agents run on the hub.
	ImportHosted = "hosted"
)

// Registration says which clusters get a ManagedCluster, and what goes with it.
type Registration struct {
	// ClusterSelector picks clusters as in a Customization. Absent, it picks all.
	ClusterSelector *metav1.LabelSelector `json:"clusterSelector,omitempty"`
	// Import is auto, the default, or hosted, which also generates a hosted Klusterlet.
	Import string `json:"import,omitempty"`
	// ClusterSet is the ManagedClusterSet to join.
	ClusterSet string `json:"clusterSet,omitempty"`
	// HostingCluster is the ManagedCluster that hosts HyperShift control planes. The default is local-cluster.
	HostingCluster string `json:"hostingCluster,omitempty"`
	// SyncLabels copies the cluster object's labels.
	SyncLabels bool `json:"syncLabels,omitempty"`
	// Addons are switched on in a KlusterletAddonConfig, which is generated only if there are any.
	Addons []string `json:"addons,omitempty"`
}

// Waiver silences the findings of one rule in one folder.
type Waiver struct {
	// Rule is the rule's id.
	Rule string `json:"rule"`
	// Cluster is the folder's path, or a glob for folders. For a finding of no folder, it is the file's path.
	Cluster string `json:"cluster"`
	// Field narrows the waiver to findings at or below this JSON pointer.
	Field string `json:"field,omitempty"`
}
