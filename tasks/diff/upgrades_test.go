package diff_test

import (
	"slices"
	"strings"
	"testing"

	"slipway.dev/slipway/internal/run/review"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

func TestUpgradesOfHiveClusters(t *testing.T) {
	const merge, upgraded = `{"spec": {"desiredUpdate": {"version": "4.20.1"}}}`, "upgrades the ClusterDeployment a from 4.19.3 to 4.20.1"
	hive, set := fixture.Hive("a", "b"), fixture.UpgradeSyncSet("u", "a", "4.20.1")
	with := func(object string) fixture.Files {
		return hive.Edit("clusters/a/kustomization.yaml", "resources:\n", "resources:\n- u.yaml\n").With(fixture.Files{"clusters/a/u.yaml": object})
	}
	edited := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(set) }
	curator := func(version string) fixture.Files {
		return with(fixture.UpgradeCurator("a", "desiredUpdate: "+version))
	}
	labelled := func(repo fixture.Files) fixture.Files {
		return repo.Append("clusters/a/kustomization.yaml", "labels: [{pairs: {wanted: 4.20.1}}]\n")
	}
	head, _, _ := strings.Cut(set, "  patches:")
	selecting := edited("kind: SyncSet", "kind: SelectorSyncSet", "clusterDeploymentRefs: [{name: a}]",
		"clusterDeploymentSelector: {matchLabels: {wanted: 4.20.1, hive.openshift.io/cluster-platform: aws}}")
	hub := func(objects ...string) fixture.Files {
		return labelled(hive).With(fixture.Config("hub: [hub/*]"), fixture.Folder("hub/sets", append(objects, fixture.Namespace("n"))...))
	}
	for name, c := range map[string]struct {
		before, after fixture.Files
		want          []string
	}{
		"merge patch": {hive, with(set), []string{upgraded}},
		"JSON patch": {hive, with(edited("merge", "json", merge, `[{"op": "add", "path": "/spec/desiredUpdate/version", "value": "4.20.1"}]`)),
			[]string{upgraded}},
		"resource": {hive, with(head + "  resources: [{apiVersion: config.openshift.io/v1, kind: ClusterVersion, metadata: {name: version}, " +
			"spec: {desiredUpdate: {image: 'r/ocp:4.20.1-x86_64'}}}]\n"), []string{upgraded}},
		"template": {labelled(hive), labelled(with(edited("4.20.1", `{{ fromCDLabel "wanted" }}`) + "  enablePatchTemplates: true\n")), []string{upgraded}},
		"digest": {hive, with(edited(`"version": "4.20.1"`, `"image": "r@sha256:abc"`)),
			[]string{"upgrades the ClusterDeployment a from 4.19.3 to r@sha256:abc"}},
		"channel alone": {hive, with(edited(merge, `{"spec": {"channel": "fast-4.20"}}`)), nil},
		"broken patch":  {hive, with(edited(merge, `{"spec`)), nil},
		"renamed":       {with(set), with(edited("name: u", "name: v")), nil},
		"removed":       {with(set), hive, nil},
		"curator":       {curator("4.19.10"), curator("4.20.1"), []string{"upgrades the ClusterDeployment a from 4.19.10 to 4.20.1"}},
		"idle curator":  {hive, curator("4.20.1").Edit("clusters/a/u.yaml", "desiredCuration: upgrade, ", ""), nil},
		"selector": {hub(), hub(selecting), []string{
			"upgrades the clusters of the SelectorSyncSet u to 4.20.1", "upgrades to 4.20.1 if the SelectorSyncSet u selects it, which no ring paces",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var got []string
			for _, e := range diffOf(t, drive.Changed(t, c.before, c.after)).Effects {
				if e.Kind == review.Upgrade {
					got = append(got, e.Text)
				}
			}
			slices.Sort(got)
			fixture.Same(t, "the upgrades", c.want, got)
		})
	}
}
