package controller_test

import (
	"fmt"

	"slipway.dev/slipway/apis/v1alpha1"
)

// cluster is what a template in testdata, the one named like its shape, makes objects for.
type cluster struct {
	Name, Shape string
	Phase       v1alpha1.Phase
}

// MachineNamespace holds the cluster's MachineDeployment.
func (c cluster) MachineNamespace() string {
	if c.Shape == "hosted" {
		return c.Name + "-" + c.Name
	}
	return c.Name
}

// trouble returns a phase that a running cluster comes into by a change to the status of one object, and that object's kind.
func (c cluster) trouble() (v1alpha1.Phase, string) {
	switch c.Shape {
	case "hosted":
		return v1alpha1.PhaseDegraded, "HostedCluster"
	case "capi":
		return v1alpha1.PhaseUpdating, "MachineDeployment"
	}
	return v1alpha1.PhaseUnreachable, "ClusterDeployment"
}

// newCluster makes 4 in 35 hosted and 4 of Cluster API. One Hive cluster in four is not running.
func newCluster(i int) cluster {
	c := cluster{Shape: "hive", Phase: v1alpha1.PhaseRunning}
	others := []v1alpha1.Phase{v1alpha1.PhaseHibernating, v1alpha1.PhaseInstalling, v1alpha1.PhaseFailed, v1alpha1.PhaseUnreachable}
	switch {
	case i%35 < 4:
		c.Shape = "hosted"
	case i%35 < 8:
		c.Shape = "capi"
	case i%16 < len(others):
		c.Phase = others[i%16]
	}
	c.Name = fmt.Sprintf("%s-%04d", c.Shape, i)
	return c
}
