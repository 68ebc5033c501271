package status

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/hub/application"
	"slipway.dev/slipway/internal/hub/watch"
	"slipway.dev/slipway/internal/object"
)

// Deletion is an Argo CD sync that waits for a person to confirm it.
type Deletion struct {
	// Application is also the FleetCluster's name, if that is still there.
	Application string `json:"application"`
	// Namespace is the Application's.
	Namespace string         `json:"namespace"`
	Objects   []PrunedObject `json:"objects,omitempty"`
	// Reverted is set if the branch has changed since the sync began. What the sync would delete is then not known.
	Reverted bool `json:"reverted,omitempty"`
	// started is when the sync began.
	started time.Time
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
		return "a deletion cannot go ahead, as the branch has changed since its sync began. To end that sync, if the controller does not:"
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
	// Unlike the present time, the start of this sync confirms no later one, whenever the command is run.
	confirmation := application.Approved + "=" + d.started.UTC().Format(time.RFC3339)
	return fmt.Sprintf("%s -n %s annotate --overwrite %s %s %s", kubectl, d.Namespace, resource, d.Application, confirmation)
}

// deletionOf returns what an Application waits for, or nil.
func deletionOf(ctx context.Context, client *watch.Client, a *application.Application) *Deletion {
	sync := a.Status.OperationState
	if a.Spec.Project != application.Project || !sync.Running() || !a.Compared() || a.Confirmed() || !sync.Waits() && !a.Destroys() {
		return nil
	}
	d := &Deletion{Application: a.Name, Namespace: a.Namespace, Reverted: a.Outdated() || !a.Destroys(), started: sync.StartedAt.Time}
	if d.Reverted {
		return d
	}
	guarded := false
	for _, r := range a.Pruned() {
		if !stays(ctx, client, r) {
			d.Objects, guarded = append(d.Objects, PrunedObject{r.Kind, r.Namespace, r.Name}), guarded || r.RequiresDeletionConfirmation
		}
	}
	if !guarded {
		return nil
	}
	return d
}

// stays reports whether an object has Prune=false, which its Application does not show. One that cannot be read is
// taken to have only the guard that slipway adds.
func stays(ctx context.Context, client *watch.Client, r application.Resource) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	resource, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Group: r.Group, Version: r.Version, Kind: r.Kind})
	live, err := client.Resource(resource).Namespace(r.Namespace).Get(ctx, r.Name, metav1.GetOptions{})
	if err != nil {
		return object.Kind{Group: r.Group, Name: r.Kind} == object.Namespace && !r.RequiresDeletionConfirmation
	}
	return slices.Contains(argocd.Options(live.Object), "Prune=false")
}
