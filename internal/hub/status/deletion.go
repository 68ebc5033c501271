package status

import (
	"fmt"
	"path"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	project            = "slipway"
	annotationApproved = "argocd.argoproj.io/deletion-approved"
)

// Deletion is a sync of Argo CD's that waits for a person to confirm it.
type Deletion struct {
	// Application is also the FleetCluster's name, if that is still there.
	Application string `json:"application"`
	// Namespace is the Application's.
	Namespace string   `json:"namespace"`
	Objects   []Doomed `json:"objects,omitempty"`
	// Reverted says that Git has the objects again, while the old sync would still delete them.
	Reverted bool `json:"reverted,omitempty"`
}

// Doomed is an object that a confirmation deletes.
type Doomed struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// Describe leads up to the Command.
func (d *Deletion) Describe() string {
	if d.Reverted {
		return "a deletion was reverted in Git, but its sync still waits and holds later commits back. To end that sync:"
	}
	// All are named: this is what a person is about to consent to.
	var objects []string
	for _, o := range d.Objects {
		objects = append(objects, o.Kind+" "+path.Join(o.Namespace, o.Name))
	}
	return "a deletion waits for confirmation. To delete " + strings.Join(objects, ", ") + ":"
}

// Command confirms the deletion, or ends the sync of one that was reverted. kubectl is that program with its flags.
func (d *Deletion) Command(kubectl string) string {
	// In full, because ACM brings another kind named Application.
	const resource = "applications.argoproj.io"
	if d.Reverted {
		return fmt.Sprintf(`%s -n %s patch %s %s --type merge -p '{"status":{"operationState":{"phase":"Terminating"}}}'`, kubectl, d.Namespace, resource, d.Application)
	}
	const now = `"$(date -u +%Y-%m-%dT%H:%M:%SZ)"`
	return fmt.Sprintf("%s -n %s annotate --overwrite %s %s %s=%s", kubectl, d.Namespace, resource, d.Application, annotationApproved, now)
}

// application is the little that is read of Argo CD's. Thousands of whole ones would take seconds to decode.
type application struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec   struct{ Project string }
	Status struct {
		Resources []struct {
			Doomed
			RequiresPruning, RequiresDeletionConfirmation bool
		}
		OperationState struct {
			Phase, Message string
			StartedAt      metav1.Time
		}
	}
}

// deletion returns what the Application waits for, or nil.
func (a *application) deletion() *Deletion {
	sync := a.Status.OperationState
	running := sync.Phase == "Running"
	// Argo CD takes only a confirmation from the start of the sync or later.
	approved, err := time.Parse(time.RFC3339, a.Annotations[annotationApproved])
	if a.Spec.Project != project || running && err == nil && !approved.Before(sync.StartedAt.Time) {
		return nil
	}
	d := &Deletion{Application: a.Name, Namespace: a.Namespace}
	for _, r := range a.Status.Resources {
		if r.RequiresPruning && r.RequiresDeletionConfirmation {
			d.Objects = append(d.Objects, r.Doomed)
		}
	}
	d.Reverted = len(d.Objects) == 0
	if d.Reverted && (!running || !strings.Contains(sync.Message, "waiting for pruning confirmation")) {
		return nil
	}
	return d
}
