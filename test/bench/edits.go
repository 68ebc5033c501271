package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"slipway.dev/slipway/test/fleetgen"
)

// edit is a kind of change to one cluster.
type edit struct {
	// write makes the next such change in the remote's clone, and returns the number of the cluster.
	write func(*remote) (int, error)
	work  work
	// effect is the kind of effect that diff reports.
	effect string
}

// scaling edits the folder of a different cluster each time.
func scaling() edit {
	return edit{work: work{changed: 1}, effect: "scale", write: func(r *remote) (int, error) {
		i := r.edits % r.folders
		return i, fleetgen.WriteCluster(r.clone, i, fleetgen.Workers+r.edits)
	}}
}

const customization = `apiVersion: slipway.dev/v1alpha1
kind: Customization
metadata: {name: one}
spec:
  clusterSelector: {matchLabels: {slipway.dev/name: %s}}
  resourcePatches:
  - target: {group: hive.openshift.io, kind: MachinePool}
    patches:
    - {op: replace, path: /spec/replicas, value: %d}
`

// customizing edits a Customization that selects the first cluster, which scaling leaves alone until it has gone round.
func customizing() edit {
	return edit{work: work{changed: 1}, effect: "scale", write: func(r *remote) (int, error) {
		text := fmt.Appendf(nil, customization, fleetgen.Name(0), fleetgen.Workers+r.edits)
		return 0, os.WriteFile(filepath.Join(r.clone, "customizations", "one.yaml"), text, 0o644)
	}}
}

// destroying removes the last cluster's folder, and adds its line to slipway.yaml.
func destroying() edit {
	return edit{work: work{removed: 1}, effect: "destroy", write: func(r *remote) (int, error) {
		r.folders--
		r.destroyed++
		text := []byte("apiVersion: slipway.dev/v1alpha1\nkind: FleetConfig\ndestroy:\n")
		for i := range r.destroyed {
			text = fmt.Appendf(text, "- ClusterDeployment/%s/%[1]s\n", fleetgen.Name(r.folders+i))
		}
		return r.folders, errors.Join(os.RemoveAll(filepath.Join(r.clone, fleetgen.Folder(r.folders))),
			os.WriteFile(filepath.Join(r.clone, "slipway.yaml"), text, 0o644))
	}}
}

// push commits a change to main, and returns the number of the cluster.
func (r *remote) push(ctx context.Context, write func(*remote) (int, error)) (int, error) {
	if r.clone == "" {
		r.clone = r.dir + ".clone"
		if _, err := git(ctx, r.dir, "clone", "--quiet", ".", r.clone); err != nil {
			return 0, err
		}
	}
	r.edits++
	cluster, err := write(r)
	if err != nil {
		return 0, err
	}
	return cluster, gitSteps(ctx, r.clone,
		[]string{"add", "--all"}, []string{"commit", "--quiet", "--message=Change the fleet"}, []string{"push", "origin", "main"})
}

// publishChange scales one cluster, and publishes that. Only the publish is measured.
func (r *remote) publishChange(ctx context.Context) (sample, error) {
	if _, err := r.push(ctx, scaling().write); err != nil {
		return sample{}, err
	}
	return r.publish(ctx, scaling().work)
}
