package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/status"
)

// graph is a set of components, laid out in columns so that each is to the right of its dependencies.
type graph struct {
	Title string  `json:"title"`
	Nodes []*node `json:"nodes"`
}

type node struct {
	v1alpha1.ComponentSummary

	Column int `json:"column"`
	// Blocking is set if it is not ready and no other node is the cause.
	Blocking bool `json:"blocking,omitempty"`
	Stuck    bool `json:"stuck,omitempty"`
	// later is set if it waits for an earlier wave that its FleetCluster does not list in dependsOn.
	later bool
}

func graphsOf(c *v1alpha1.FleetCluster) []graph {
	var graphs []graph
	for _, cluster := range c.Status.Clusters {
		if plane := cluster.ControlPlane; plane != nil && len(plane.Pending) > 0 {
			graphs = append(graphs, controlPlaneGraph(cluster.Name, plane))
		}
	}
	if g := componentGraph(c); len(g.Nodes) > 0 {
		graphs = append(graphs, g)
	}
	return graphs
}

func controlPlaneGraph(cluster string, plane *v1alpha1.ControlPlaneStatus) graph {
	g := graph{Title: fmt.Sprintf("Control plane of %s: %d of %d components done", cluster, plane.Done, plane.Total)}
	for _, s := range plane.Pending {
		g.Nodes = append(g.Nodes, &node{ComponentSummary: s, Stuck: status.Stuck(s)})
	}
	g.addDependencies(func(name string) v1alpha1.ComponentSummary {
		return v1alpha1.ComponentSummary{Name: name, Reason: "Missing"}
	})
	if blocking := g.find(plane.Blocking); blocking != nil {
		blocking.Blocking = true
	}
	g.layOut()
	return g
}

func componentGraph(c *v1alpha1.FleetCluster) graph {
	g := graph{Title: "Components"}
	for _, s := range status.Components(c) {
		g.Nodes = append(g.Nodes, &node{ComponentSummary: s, Stuck: status.Stuck(s)})
	}
	for _, d := range c.Spec.Components {
		n := g.find(d.Name)
		n.later = d.After != "" && len(n.DependsOn) == 0
	}
	own := len(g.Nodes)
	g.addDependencies(func(name string) v1alpha1.ComponentSummary { return externalDependency(c, name) })
	g.markExternalNotReady(g.Nodes[own:])
	g.markBlocking()
	g.layOut()
	return g
}

// externalDependency returns the state of a dependency that is not one of the folder's components.
func externalDependency(c *v1alpha1.FleetCluster, name string) v1alpha1.ComponentSummary {
	s := v1alpha1.ComponentSummary{Name: name, Reason: string(c.Status.Phase), Message: c.Status.Message}
	part, ofControlPlane := strings.CutPrefix(name, v1alpha1.DependencyControlPlane)
	if !ofControlPlane {
		s.Ready = meta.IsStatusConditionTrue(c.Status.Conditions, v1alpha1.ConditionAvailable)
		return s
	}
	for _, cluster := range c.Status.Clusters {
		if cluster.ControlPlane == nil {
			continue
		}
		for _, pending := range cluster.ControlPlane.Pending {
			if pending.Name == part {
				return v1alpha1.ComponentSummary{Name: name, Reason: pending.Reason, Message: pending.Message}
			}
		}
		s.Ready = true
	}
	return s
}

func (g *graph) find(name string) *node {
	if i := slices.IndexFunc(g.Nodes, func(n *node) bool { return n.Name == name }); i >= 0 {
		return g.Nodes[i]
	}
	return nil
}

func (g *graph) addDependencies(describe func(name string) v1alpha1.ComponentSummary) {
	for _, n := range slices.Clone(g.Nodes) {
		for _, name := range n.DependsOn {
			if g.find(name) == nil {
				g.Nodes = append(g.Nodes, &node{ComponentSummary: describe(name)})
			}
		}
	}
}

// hasUnreadyDependency reports whether a node depends on one that is not ready.
func (g *graph) hasUnreadyDependency(n *node) bool {
	return slices.ContainsFunc(n.DependsOn, func(name string) bool { return !g.find(name).Ready })
}

// markExternalNotReady handles a cluster that is available but not yet at its version: a component waits although all
// its dependencies look ready.
func (g *graph) markExternalNotReady(external []*node) {
	for _, n := range g.Nodes {
		if n.Reason != v1alpha1.ReasonWaitingForDependencies || g.hasUnreadyDependency(n) {
			continue
		}
		for _, o := range external {
			o.Ready = o.Ready && !slices.Contains(n.DependsOn, o.Name)
		}
	}
}

// markBlocking marks the nodes that wait for nothing and that others wait for. If none is waited for, it marks all that are left.
func (g *graph) markBlocking() {
	roots := slices.DeleteFunc(slices.Clone(g.Nodes), func(n *node) bool { return n.Ready || n.later || g.hasUnreadyDependency(n) })
	awaited := slices.DeleteFunc(slices.Clone(roots), func(root *node) bool {
		return !slices.ContainsFunc(g.Nodes, func(n *node) bool { return !n.Ready && slices.Contains(n.DependsOn, root.Name) })
	})
	for _, n := range roots {
		n.Blocking = slices.Contains(awaited, n) || len(awaited) == 0 && inFolder(n)
	}
}

// inFolder reports whether a node is a component. The cluster and its control plane block only what waits for them.
func inFolder(n *node) bool {
	return n.Name != v1alpha1.DependencyCluster && !strings.HasPrefix(n.Name, v1alpha1.DependencyControlPlane)
}

func (g *graph) layOut() {
	placed := map[*node]bool{}
	var place func(n *node) int
	place = func(n *node) int {
		if !placed[n] { // marked first, so that a cycle ends
			placed[n] = true
			for _, name := range n.DependsOn {
				n.Column = max(n.Column, place(g.find(name))+1)
			}
		}
		return n.Column
	}
	for _, n := range g.Nodes {
		place(n)
	}
	slices.SortFunc(g.Nodes, func(a, b *node) int { return cmp.Or(cmp.Compare(a.Column, b.Column), cmp.Compare(a.Name, b.Name)) })
}
