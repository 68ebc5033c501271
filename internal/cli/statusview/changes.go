package statusview

import (
	"reflect"
	"slices"
	"time"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/status"
)

// Change is a line of a watch.
type Change struct {
	Time time.Time `json:"time"`
	// Type is added, changed or removed. For the kind Hub it is lost, found or notChecked.
	Type string `json:"type"`
	// Kind is Fleet, Migration, FleetCluster, Deletion or Hub.
	Kind string `json:"kind"`
	Name string `json:"name,omitempty"`
	// Object is as in a Report.
	Object  any    `json:"object,omitempty"`
	Message string `json:"message,omitempty"`
	// Line is the change as text. It is empty where the text would be the same as before.
	Line string `json:"-"`
}

// Changes returns what happened between two snapshots.
func (v View) Changes(before, after status.Snapshot, now time.Time) []Change {
	fleets := differ[v1alpha1.Fleet, Fleet]{"Fleet", fleetName, fleetJSON, v.fleetLine}
	migrations := differ[v1alpha1.Migration, Migration]{"Migration", migrationName, migrationJSON, v.migrationLine}
	clusters := differ[v1alpha1.FleetCluster, Cluster]{"FleetCluster", clusterName, v.clusterJSON, v.clusterLine}
	deletions := differ[status.Deletion, Deletion]{"Deletion", deletionName, v.deletionJSON, v.deletionLine}
	changes := slices.Concat(
		v.hubChanges(before, after),
		fleets.compare(before.Fleets, after.Fleets),
		migrations.compare(before.Migrations, after.Migrations),
		clusters.compare(before.Clusters, after.Clusters),
		deletions.compare(before.Deletions, after.Deletions),
	)
	for i := range changes {
		c := &changes[i]
		c.Time = now.UTC().Truncate(time.Second)
		if c.Line != "" {
			c.Line = c.Time.Format(time.RFC3339) + "  " + c.Line
		}
	}
	return changes
}

func (v View) hubChanges(before, after status.Snapshot) []Change {
	var changes []Change
	add := func(kind, message string) {
		changes = append(changes, Change{Type: kind, Kind: "Hub", Message: message, Line: v.join(text(message))})
	}
	if before.Lost == nil && after.Lost != nil {
		add("lost", lostText(after.Lost))
	} else if before.Lost != nil && after.Lost == nil {
		add("found", "In touch with the hub again")
	}
	for _, what := range after.NotChecked {
		if !slices.Contains(before.NotChecked, what) {
			add("notChecked", "Not checked: "+what)
		}
	}
	return changes
}

// differ compares objects of one kind by their printed form.
type differ[T, JSON any] struct {
	kind string
	name func(*T) string
	json func(*T) JSON
	line func(*T) string
}

func (d differ[T, JSON]) compare(before, after []*T) []Change {
	gone := make(map[string]*T, len(before))
	for _, item := range before {
		gone[d.name(item)] = item
	}
	var changes []Change
	for _, item := range after {
		name := d.name(item)
		old := gone[name]
		delete(gone, name)
		if old == item || old != nil && reflect.DeepEqual(d.json(old), d.json(item)) {
			continue
		}
		c := Change{Type: "changed", Kind: d.kind, Name: name, Object: d.json(item), Line: d.line(item)}
		if old == nil {
			c.Type = "added"
		} else if d.line(old) == c.Line {
			c.Line = ""
		}
		changes = append(changes, c)
	}
	for _, item := range before {
		if name := d.name(item); gone[name] != nil {
			changes = append(changes, Change{Type: "removed", Kind: d.kind, Name: name, Line: d.kind + " " + name + "  gone"})
		}
	}
	return changes
}

func fleetName(f *v1alpha1.Fleet) string          { return f.Name }
func migrationName(m *v1alpha1.Migration) string  { return m.Name }
func clusterName(c *v1alpha1.FleetCluster) string { return c.Name }
func deletionName(d *status.Deletion) string      { return d.Namespace + "/" + d.Application }

func (v View) fleetLine(f *v1alpha1.Fleet) string {
	return v.join(append(fleetHead(f), fleetNotes(f)...)...)
}

func (v View) clusterLine(c *v1alpha1.FleetCluster) string {
	named := func(label string, value cell) cell {
		if value.text == none {
			return cell{}
		}
		return text(label + value.text)
	}
	return v.join(text("FleetCluster "+c.Name), named("", phase(c)), text(c.Status.Version),
		named("ring ", ring(c)), named("source ", source(c)),
		named("pools ", pools(c)), named("registered ", registered(c)), named("components ", components(c)),
		message(c), text(v.stepsLine(c)))
}

func (v View) deletionLine(d *status.Deletion) string {
	return v.join(text("Deletion "+deletionName(d)), text(d.Describe()), text(d.Command(v.Kubectl)))
}
