package provider

// IgnoredFields are fields that a platform's controllers write, or refuse to have changed. It has the form of an entry
// of Argo CD's ignoreDifferences. A test compares the ApplicationSet in kustomize/argocd with the providers' entries.
type IgnoredFields struct {
	Group string `json:"group"`
	// Kind is a glob.
	Kind              string   `json:"kind"`
	JSONPointers      []string `json:"jsonPointers,omitempty"`
	JQPathExpressions []string `json:"jqPathExpressions,omitempty"`
}
