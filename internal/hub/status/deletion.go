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

// Deletion is an Argo CD sync that waits for a person to confirm it.
type Deletion struct {
	// Application is also the FleetCluster's name, if that is still there.
	Application string `json:"application"`
	// Namespace is the Application's.
	Namespace string         `json:"namespace"`
	Objects   []PrunedObject `json:"objects,omitempty"`
	// Reverted is set if Git has the objects again, while the old sync would still delete them.
	Reverted bool `json:"reverted,omitempty"`
}

// PrunedObject is an object that a confirmation deletes.
type PrunedObject struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// Describe returns the sentence that introduces Command.
func (d *Deletion) Describe() string {
	if d.Reverted {
		return "a deletion was reverted in Git, but its sync still waits and holds later commits back. To end that sync:"
	}
	// List every object, because the user is about to confirm their deletion.
	var objects []string
	for _, o := range d.Objects {
		objects = append(objects, o.Kind+" "+path.Join(o.Namespace, o.Name))
	}
	return "a deletion waits for confirmation. To delete " + strings.Join(objects, ", ") + ":"
}

// Command returns the command that confirms the deletion, or that ends the sync of a reverted one. kubectl is that
// program with its flags.
func (d *Deletion) Command(kubectl string) string {
	// In full, because ACM brings another kind named Application.
	const resource = "applications.argoproj.io"
	if d.Reverted {
		const patch = `{"status":{"operationState":{"phase":"Terminating"}}}`
		return fmt.Sprintf("%s -n %s patch %s %s --type merge -p '%s'", kubectl, d.Namespace, resource, d.Application, patch)
	}
	const now = `"$(date -u +%Y-%m-%dT%H:%M:%SZ)"`
	return fmt.Sprintf("%s -n %s annotate --overwrite %s %s %s=%s", kubectl, d.Namespace, resource, d.Application, annotationApproved, now)
}

// application has the few fields of an Argo CD Application that are read.
type application struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec   struct{ Project string }
	Status struct {
		Resources []struct {
			PrunedObject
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
			d.Objects = append(d.Objects, r.PrunedObject)
		}
	}
	d.Reverted = len(d.Objects) == 0
	// Argo CD reports this wait only in the message. It has no reason field.
	if d.Reverted && (!running || !strings.Contains(sync.Message, "waiting for pruning confirmation")) {
		return nil
	}
	return d
}
