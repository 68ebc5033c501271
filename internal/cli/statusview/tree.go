package statusview

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/status"
)

type node struct {
	cells    []cell
	children []node
}

func leaf(cells ...cell) node { return node{cells: cells} }

func (v View) tree(c *v1alpha1.FleetCluster) []string {
	var top []node
	if s := status.SourceOf(c); s != (status.Source{}) {
		top = append(top, leaf(text("Source"), source(c), cell{labeled("in ring ", s.Ring), faint}))
	}
	poolsLeft := status.Pools(c)
	for _, declared := range c.Spec.Clusters {
		n := clusterNode(c, declared)
		poolsLeft = slices.DeleteFunc(poolsLeft, func(p v1alpha1.PoolStatus) bool {
			belongs := p.Cluster == declared.Name && p.Namespace == declared.Namespace
			if belongs {
				n.children = append(n.children, poolNode(p))
			}
			return belongs
		})
		top = append(top, n)
	}
	for _, p := range poolsLeft {
		top = append(top, poolNode(p))
	}
	if n := componentsNode(c); len(n.children) > 0 {
		top = append(top, n)
	}
	return append([]string{v.join(cell{c.Name, heading}, phase(c), text(c.Status.Version))}, v.branches(top, "")...)
}

func (v View) branches(nodes []node, indent string) []string {
	var lines []string
	for i, n := range nodes {
		branch, below := "├─ ", "│  "
		if i == len(nodes)-1 {
			branch, below = "└─ ", "   "
		}
		lines = append(lines, v.paint(faint, indent+branch)+v.join(n.cells...))
		lines = append(lines, v.branches(n.children, indent+below)...)
	}
	return lines
}

func clusterNode(c *v1alpha1.FleetCluster, d v1alpha1.DeclaredCluster) node {
	name := text(d.Kind + " " + path.Join(d.Namespace, d.Name))
	n := leaf(name, cell{status.NoStatus, busy})
	var s v1alpha1.ClusterStatus
	for _, each := range c.Status.Clusters {
		if each.Kind == d.Kind && each.Namespace == d.Namespace && each.Name == d.Name {
			s = each
			n = leaf(name, cell{string(s.Phase), phaseColor(s.Phase)}, text(s.Version), text(s.Message))
		}
	}
	if s.ControlPlane != nil {
		n.children = append(n.children, controlPlaneNode(s.ControlPlane))
	}
	if s.ClusterPool != nil {
		n.children = append(n.children, standbyNode(s.ClusterPool))
	}
	if s.Registration != "" || d.ManagedCluster != "" {
		n.children = append(n.children, registrationNode(c, d.ManagedCluster, s.Registration))
	}
	if d.CredentialsMode != "" || d.CredentialsSource != "" {
		mode := text(cmp.Or(d.CredentialsMode, "the operator decides"))
		n.children = append(n.children, leaf(text("Credentials"), mode, cell{labeled("from ", d.CredentialsSource), faint}))
	}
	return n
}

func controlPlaneNode(s *v1alpha1.ControlPlaneStatus) node {
	n := leaf(text("Control plane"), text(fmt.Sprintf("%d/%d components", s.Done, s.Total)), cell{labeled("blocked by ", s.Blocking), busy})
	for _, pending := range s.Pending {
		n.children = append(n.children, componentNode(pending, "waits for "))
	}
	return n
}

func standbyNode(s *v1alpha1.ClusterPoolStatus) node {
	n := leaf(text("Clusters"), text(fmt.Sprintf("%d ready and %d on standby, of %d", s.Ready, s.Standby, s.Size)))
	if s.Free+s.Reserved+s.Broken > 0 {
		n.cells = append(n.cells, text(fmt.Sprintf("inventory: %d free, %d reserved, %d broken", s.Free, s.Reserved, s.Broken)))
	}
	return n
}

func registrationNode(c *v1alpha1.FleetCluster, managedCluster, state string) node {
	shown := cell{cmp.Or(state, status.NoStatus), busy}
	if state == "Available" {
		shown.color = good
	} else if status.Failing(c, v1alpha1.ConditionRegistered) {
		shown.color = bad
	}
	return leaf(text("Registration"), shown, cell{labeled("as ManagedCluster ", managedCluster), faint})
}

func poolNode(p v1alpha1.PoolStatus) node {
	name := text(p.Kind + " " + p.Name)
	if p.State == "" {
		return leaf(name, cell{status.NoStatus, busy})
	}
	progress := fmt.Sprintf("%d/%d machines", p.Updated, p.Desired)
	if p.Old > 0 {
		progress += fmt.Sprintf(", %d old", p.Old)
	}
	version := p.Version
	if p.TargetVersion != "" && p.TargetVersion != p.Version {
		version = strings.TrimSpace(p.Version + " → " + p.TargetVersion)
	}
	why := p.Message
	if p.State == v1alpha1.PoolRollingOut {
		why = cmp.Or(p.Cause, why) // the message would repeat the counts
	}
	return leaf(name, cell{string(p.State), poolColor(p.State)}, text(progress), text(version), text(why))
}

func componentsNode(c *v1alpha1.FleetCluster) node {
	n := leaf(text("Components"), components(c))
	for _, s := range status.Components(c) {
		n.children = append(n.children, componentNode(s, "after "))
	}
	return n
}

func componentNode(s v1alpha1.ComponentSummary, dependencies string) node {
	state := cell{cmp.Or(s.Reason, "NotReady"), busy}
	if s.Ready {
		state = cell{"Ready", good}
	} else if status.Stuck(s) {
		state.color = bad
	}
	return leaf(text(s.Name), state, cell{labeled(dependencies, strings.Join(s.DependsOn, ", ")), faint}, text(s.Message))
}

// explanation returns why a cluster is not ready, and what blocks its upgrades.
func (v View) explanation(c *v1alpha1.FleetCluster) []string {
	title := "Not ready"
	if status.Settled(c) {
		title = "Note"
	}
	var lines []string
	for _, reason := range status.Explain(c) {
		lines = append(lines, v.paint(heading, title+":")+" "+v.join(text(reason)))
	}
	if u := meta.FindStatusCondition(c.Status.Conditions, v1alpha1.ConditionUpgradeable); u != nil && u.Status == metav1.ConditionFalse {
		lines = append(lines, v.paint(heading, "Not upgradeable:")+" "+v.join(text(cmp.Or(u.Message, u.Reason))))
	}
	return lines
}

// labeled returns label+value, or "" if value is empty.
func labeled(label, value string) string {
	if value == "" {
		return ""
	}
	return label + value
}
