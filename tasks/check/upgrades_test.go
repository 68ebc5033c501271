package check_test

import (
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

func TestUpgradesOfAHiveCluster(t *testing.T) {
	const skew, back = "error version-skew clusters/a ", "error version-downgrade clusters/a "
	hive := fixture.Hive("a")
	set := func(name, version string) files { return with(hive, fixture.UpgradeSyncSet(name, "a", version)) }
	curator := func(upgrade string) files { return with(hive, fixture.UpgradeCurator("a", upgrade)) }
	for name, c := range map[string]struct {
		before, after files
		want          []string
	}{
		"first":                {hive, set("u", "4.20.1"), nil},
		"first skips":          {hive, set("u", "4.21.0"), []string{skew + "clusters/a/extra.yaml...from 4.19.3 to 4.21.0...field: /spec/patches/0/patch}"}},
		"first goes back":      {hive, set("u", "4.19.2"), []string{back + "...from 4.19.3 back to 4.19.2"}},
		"next":                 {set("u", "4.20.1"), set("u", "4.21.0"), nil},
		"next goes back":       {set("u", "4.20.1"), set("u", "4.19.9"), []string{back + "...from 4.20.1 back to 4.19.9"}},
		"renamed":              {set("u", "4.20.1"), set("v", "4.21.0"), nil},
		"moved":                {set("u", "4.20.1"), set("u", "4.21.0").Move("clusters/a", "clusters/z"), nil},
		"an older one beside":  {set("u", "4.20.1"), with(set("u", "4.20.1"), fixture.UpgradeSyncSet("v", "a", "4.19.9")), []string{back}},
		"to a curator":         {set("u", "4.20.1"), curator("desiredUpdate: 4.20.0"), []string{back + "...field: /spec/upgrade/desiredUpdate}"}},
		"curator skips":        {hive, curator("desiredUpdate: 4.21.0"), []string{skew}},
		"curator in two steps": {hive, curator("desiredUpdate: 4.21.0, intermediateUpdate: 4.20.9"), nil},
		"with a new image set": {hive, set("u", "4.21.0").Edit(clusterFile, "4.19.3", "4.21.0"), []string{skew, "warning install-only"}},
		"adopted": {hive, fixture.Hive("a", "b").Edit("clusters/b/kustomization.yaml", "resources:\n", "resources:\n- u.yaml\n").
			With(files{"clusters/b/u.yaml": fixture.UpgradeSyncSet("u", "b", "4.22.0")}), []string{"warning version-skew clusters/b"}},
		"waived": {hive, set("u", "4.21.0").With(fixture.Config("waivers: [{rule: version-skew, cluster: clusters/a, field: /spec/patches/0/patch}]")), nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := drive.NewRepo(t)
			repo.Publish(c.before).ExpectFindings(t)
			repo.Publish(c.after).ExpectFindings(t, c.want...)
			drive.JSON(t, "diff", repo.Dir, "--base", "main~").ExpectFindings(t, c.want...)
		})
	}
}

func TestAnUpgradeIsDeclaredAndFollowed(t *testing.T) {
	const annotation = `hive.openshift.io/sync-clusterversion-status: "true"`
	repo := drive.NewRepo(t)
	repo.Publish(with(fixture.Hive("a", "b"), fixture.UpgradeSyncSet("u", "a", "4.20.1"))).ExpectFindings(t)
	for file, want := range map[string]string{
		"a/clusterdeployment-a": annotation, "a/fleetcluster-a": "upgradedBy: SyncSet u\n    version: 4.20.1", "b/fleetcluster-b": "version: 4.19.3",
	} {
		if got := repo.Git("show", "rendered:clusters/"+file+".yaml"); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%s", file, want, got)
		}
	}
	fixture.Same(t, "whether a cluster with no upgrade is annotated", false,
		strings.Contains(repo.Git("show", "rendered:clusters/b/clusterdeployment-b.yaml"), annotation))
}
