package statusview

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/status"
	"slipway.dev/slipway/internal/text/english"
)

const none = "-"

func (v View) table(clusters []*v1alpha1.FleetCluster) []string {
	if len(clusters) == 0 {
		return nil
	}
	rows := [][]cell{titles("NAME", "KIND", "PHASE", "VERSION", "RING", "SOURCE", "POOLS", "REGISTERED", "COMPONENTS", "MESSAGE")}
	for _, c := range clusters {
		rows = append(rows, []cell{
			text(c.Name), text(kind(c)), phase(c), text(cmp.Or(c.Status.Version, none)),
			ring(c), source(c), pools(c), registered(c), components(c), message(c),
		})
	}
	return v.align(withoutUnused(withoutUnused(rows, "RING"), "SOURCE"))
}

func titles(names ...string) []cell {
	return each(names, func(name string) cell { return cell{name, heading} })
}

// withoutUnused removes a column if it has no value in any row.
func withoutUnused(rows [][]cell, title string) [][]cell {
	i := slices.Index(rows[0], cell{title, heading})
	if slices.ContainsFunc(rows[1:], func(row []cell) bool { return row[i].text != none }) {
		return rows
	}
	return each(rows, func(row []cell) []cell { return slices.Delete(row, i, i+1) })
}

func ring(c *v1alpha1.FleetCluster) cell { return text(cmp.Or(status.SourceOf(c).Ring, none)) }

func source(c *v1alpha1.FleetCluster) cell {
	s := status.SourceOf(c)
	if s.Note != "" {
		return cell{s.String(), busy}
	}
	return text(cmp.Or(s.String(), none))
}

func kind(c *v1alpha1.FleetCluster) string {
	switch all := c.Spec.Clusters; len(all) {
	case 0:
		return none
	case 1:
		return all[0].Kind
	default:
		return fmt.Sprintf("%s+%d", all[0].Kind, len(all)-1)
	}
}

func phase(c *v1alpha1.FleetCluster) cell {
	switch {
	case c.Status.Phase == "":
		return cell{none, busy}
	case status.Stale(c) != "":
		return cell{string(c.Status.Phase) + "?", max(busy, phaseColor(c.Status.Phase))}
	case meta.IsStatusConditionTrue(c.Status.Conditions, v1alpha1.ConditionDegraded): // such as a teardown that fails
		return cell{string(c.Status.Phase), bad}
	default:
		return cell{string(c.Status.Phase), phaseColor(c.Status.Phase)}
	}
}

func phaseColor(p v1alpha1.Phase) color {
	switch {
	case p.Troubled():
		return bad
	case p == v1alpha1.PhaseRunning:
		return good
	case p == v1alpha1.PhaseHibernating:
		return neutral
	default:
		return busy
	}
}

// pools counts machines over all pools. It shows old ones too, or 3/3 would look like the end of a rollout.
func pools(c *v1alpha1.FleetCluster) cell {
	if len(c.Status.Pools) == 0 {
		return text(none)
	}
	var updated, desired, old int32
	worst := neutral
	for _, p := range c.Status.Pools {
		updated, desired, old = updated+p.Updated, desired+p.Desired, old+p.Old
		if p.State != v1alpha1.PoolComplete {
			worst = max(worst, poolColor(p.State))
		}
	}
	progress := fmt.Sprintf("%d/%d", updated, desired)
	if old > 0 {
		progress += fmt.Sprintf(" +%d old", old)
	}
	return cell{progress, worst}
}

func poolColor(s v1alpha1.PoolState) color {
	switch s {
	case v1alpha1.PoolComplete:
		return good
	case v1alpha1.PoolWaiting:
		return neutral
	case v1alpha1.PoolRollingOut, v1alpha1.PoolPaused:
		return busy
	default:
		return bad
	}
}

func registered(c *v1alpha1.FleetCluster) cell {
	switch found := meta.FindStatusCondition(c.Status.Conditions, v1alpha1.ConditionRegistered); {
	case found == nil:
		return text(none)
	case found.Status == metav1.ConditionTrue:
		return text("Yes")
	case found.Status == metav1.ConditionUnknown:
		return cell{"Unknown", busy}
	case status.InProgress(found.Reason):
		return text(found.Reason)
	default:
		return cell{found.Reason, bad}
	}
}

func components(c *v1alpha1.FleetCluster) cell {
	total, ready := max(len(c.Spec.Components), len(c.Status.Components)), 0
	if total == 0 {
		return text(none)
	}
	for _, component := range c.Status.Components {
		if component.Ready {
			ready++
		}
	}
	out := text(fmt.Sprintf("%d/%d", ready, total))
	if status.Failing(c, v1alpha1.ConditionComponentsReady) {
		out.color = bad
	} else if ready < total {
		out.color = busy
	}
	return out
}

func message(c *v1alpha1.FleetCluster) cell { return text(strings.Join(status.Reasons(c), "; ")) }

func countPhases(clusters []*v1alpha1.FleetCluster) map[v1alpha1.Phase]int {
	counts := map[v1alpha1.Phase]int{}
	for _, c := range clusters {
		if c.Status.Phase != "" {
			counts[c.Status.Phase]++
		}
	}
	return counts
}

func (v View) totals(clusters []*v1alpha1.FleetCluster) string {
	if len(clusters) == 0 && v.Filter != "" {
		return v.join(text("No clusters match " + v.Filter + "."))
	} else if len(clusters) == 0 {
		doctor := "slipway doctor -n " + v.Namespace + strings.TrimPrefix(v.Kubectl, "kubectl")
		return v.join(text("No clusters. They appear once Argo CD has synced the rendered branch. If none does, run: " + doctor))
	}
	counts, rest := countPhases(clusters), len(clusters)
	var parts []string
	byRank := func(a, b v1alpha1.Phase) int { return cmp.Or(a.Rank()-b.Rank(), cmp.Compare(a, b)) }
	for _, p := range slices.SortedFunc(maps.Keys(counts), byRank) {
		parts = append(parts, v.join(cell{fmt.Sprintf("%d %s", counts[p], p), phaseColor(p)}))
		rest -= counts[p]
	}
	if rest > 0 {
		parts = append(parts, v.paint(busy, fmt.Sprintf("%d with %s", rest, status.NoStatus)))
	}
	return english.Count(len(clusters), "cluster") + ": " + strings.Join(parts, ", ")
}
