package status

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
)

// Source says which source commit a cluster runs, and whether that is the newest.
type Source struct {
	// Commit is that of the last output that the hub has applied, if that is known.
	Commit string `json:"commit,omitempty"`
	Ring   string `json:"ring,omitempty"`
	// Applied is set if the published output is known to be applied.
	Applied bool `json:"applied"`
	// Behind is set if a newer output waits to be published.
	Behind bool `json:"behind"`
	// Note is Applied and Behind in words. It is empty for a cluster that is up to date.
	Note string `json:"note,omitempty"`
}

// SourceOf returns the zero value for a cluster that no Fleet publishes.
func SourceOf(c *v1alpha1.FleetCluster) Source {
	from := c.Status.Source
	if from == nil {
		return Source{}
	}
	s := Source{Commit: from.Applied, Ring: from.Ring, Behind: from.Behind}
	var notes []string
	switch applied := meta.FindStatusCondition(c.Status.Conditions, v1alpha1.ConditionApplied); {
	case applied == nil || applied.Status == metav1.ConditionUnknown || applied.Status == metav1.ConditionTrue && Stale(c) != "":
		notes = append(notes, "sync unknown")
	case applied.Status == metav1.ConditionTrue:
		s.Applied = true
	case from.Published == from.Applied:
		notes = append(notes, "not applied")
	default:
		notes = append(notes, strings.TrimSpace(ShortCommit(from.Published)+" not applied"))
	}
	if s.Behind {
		notes = append(notes, "behind")
	}
	s.Note = strings.Join(notes, ", ")
	return s
}

// String returns the short commit and the note.
func (s Source) String() string {
	if s.Commit == "" || s.Note == "" {
		return ShortCommit(s.Commit) + s.Note
	}
	return ShortCommit(s.Commit) + " (" + s.Note + ")"
}

var commitID = regexp.MustCompile(`^[0-9a-f]{40,}$`)

// ShortCommit abbreviates a commit's id, and leaves any other revision as it is.
func ShortCommit(revision string) string {
	if commitID.MatchString(revision) {
		return revision[:7]
	}
	return revision
}

// InRing narrows a snapshot to the clusters of a ring, and their deletions.
func (s Snapshot) InRing(ring string) Snapshot {
	s.Clusters = filter(s.Clusters, func(c *v1alpha1.FleetCluster) bool { return c.Status.Source != nil && c.Status.Source.Ring == ring })
	kept := make(map[string]bool, len(s.Clusters))
	for _, c := range s.Clusters {
		kept[c.Name] = true
	}
	s.Deletions = filter(s.Deletions, func(d *Deletion) bool { return kept[d.Application] })
	return s
}
