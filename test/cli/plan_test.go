package cli_test

import (
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

// effectsOfCommit commits files, and returns the effects that diff shows for that commit. It then publishes it.
func effectsOfCommit(t *testing.T, repo *drive.Repo, files fixture.Files) (effects []string) {
	t.Helper()
	repo.Set(files)
	for _, e := range reviewOf(t, repo).Effects {
		effects = append(effects, string(e.Kind)+": "+e.Text)
	}
	drive.JSON(t, "publish", repo.Dir)
	return effects
}

func TestAReviewStartsFromWhatIsPublished(t *testing.T) {
	other, cluster := folderOf("Cluster", "z", "z"), folderOf("HostedCluster", "a", "a")
	destroy, release := fixture.Config("destroy: [HostedCluster/a/a]"), fixture.Config("release: [HostedCluster/a/a]")
	scaled := fixture.Folder("clusters/a", draftCluster{kind: "HostedCluster", namespace: "a", name: "a", pools: []string{"small"}, replicas: 3}.objects()...)
	for name, c := range map[string]struct {
		first, second fixture.Files
		want          []string
	}{
		"late consent": {nil, destroy, []string{"destroy: destroys the HostedCluster a"}},
		"an entry removed": {destroy, nil,
			[]string{"release: ends the teardown of HostedCluster/a/a: what is not yet deleted stays on the hub, unmanaged"}},
		"a typo fixed": {cluster.With(fixture.Config("holt: []")), cluster, nil},
		"a teardown reverted": {destroy, cluster,
			[]string{"restore: calls off the teardown of the HostedCluster a or, if that is over, installs it again"}},
		"a released cluster back": {release, cluster, []string{"restore: manages the released HostedCluster a again"}},
		"release, then destroy":   {release, destroy, []string{"destroy: destroys the released HostedCluster a"}},
		"a hold lifted": {scaled.With(fixture.Config("hold: [clusters/a]")), scaled,
			[]string{"destroy: destroys the NodePool a-large", "scale: scales the NodePool a-small from 2 to 3"}},
		"a change behind a refused one": {scaled, scaled.Edit("clusters/a/objects.yaml", "replicas: 3", "replicas: 4"), nil},
		"a pool lost beside a new cluster": {cluster,
			scaled.Append("clusters/a/objects.yaml", "---\n"+strings.Join(clusterOf("Cluster", "b", "b"), "---\n")),
			[]string{"destroy: destroys the NodePool a-large", "scale: scales the NodePool a-small from 2 to 3", "create: creates the Cluster b at v1.33.2"}},
	} {
		t.Run(name, func(t *testing.T) {
			repo, _ := published(t, other.With(cluster))
			repo.Publish(other.With(c.first))
			fixture.Same(t, "the effects", c.want, effectsOfCommit(t, repo, other.With(c.second)))
		})
	}
}

func TestDiffFindsAClashWithAFolderThatItDoesNotReach(t *testing.T) {
	files := folderOf("HostedCluster", "a", "a")
	copied := files.With(files.Move("clusters/a", "clusters/copy"))
	drive.Run(t, "diff", drive.Changed(t, files, copied).Dir, "--base", "main").Expect(t, 1, "object-conflict", "the base's render stands in")
	repo, _ := published(t, files)
	repo.Set(copied)
	drive.Run(t, "diff", repo.Dir, "--base", "HEAD~1").Expect(t, 1, "object-conflict")
}

func TestAReviewIgnoresWhatWasPublishedAfterItsBase(t *testing.T) {
	files := fixture.Hive("a")
	repo, _ := published(t, files)
	repo.Git("branch", "topic")
	repo.Publish(fixture.Scaled(fixture.Hive("a", "b"), "a", "9"))
	repo.Git("branch", "--move", "rendered", "output")
	repo.Git("checkout", "--quiet", "topic")
	repo.Set(fixture.Scaled(files, "a", "5"))
	reviewed := reviewOf(t, repo, "--published", "output")
	drive.ResultOf(reviewed.Result).ExpectFindings(t)
	fixture.Same(t, "whether the base stands in", false, reviewed.Assumed)
	drive.Run(t, "diff", repo.Dir, "--base", "main", "--published", "output").Expect(t, 0, "from 3 to 5")
	drive.Run(t, "diff", repo.Dir, "--base", "main", "--published", "main").Expect(t, 2, "not a rendered branch")
}
