package cli_test

import (
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

const noHiveSchemas = "there is no schema for ClusterDeployment.hive.openshift.io, MachinePool.hive.openshift.io, so"

func TestMissingSchemasAreOneWarningInEveryOutput(t *testing.T) {
	t.Parallel()
	files := fixture.Hive("a", "b", "c")
	repo := drive.NewRepo(t)
	repo.Publish(files)
	fixture.Scaled(files, "b", "5").Write(t, repo.Dir)
	for _, command := range []string{
		"check", "check -o json", "check -o sarif", "check -o github", "check --base main", "publish --dry-run",
		"diff --base main", "diff --base main -o json", "diff --base main -o markdown",
	} {
		out := drive.Run(t, append(strings.Fields(command), repo.Dir)...)
		out.Expect(t, 0, "schema-missing", "run `slipway schemas pull` with access")
		fixture.Same(t, "the warnings of "+command, 1, strings.Count(out.Stdout, noHiveSchemas))
	}
}

func TestMissingSchemasFollowThePolicy(t *testing.T) {
	t.Parallel()
	files := fixture.Hive("a").With(fixture.Hosted("h"))
	expect := func(more fixture.Files, want string) {
		t.Helper()
		r, got := drive.Check(t, files.With(more)), ""
		r.ExpectFindings(t)
		for _, f := range r.SchemaMissing {
			kinds, _, _ := strings.Cut(strings.TrimPrefix(f.Message, "there is no schema for "), ", so")
			got += kinds
		}
		fixture.Same(t, "the kinds", want, strings.NewReplacer(".hive.openshift.io", "", ".hypershift.openshift.io", "").Replace(got))
	}
	expect(nil, "ClusterDeployment, HostedCluster, MachinePool, NodePool")
	expect(fixture.Config("rules: {schema-missing: off}"), "")
	expect(fixture.Config("waivers: [{rule: schema-missing, cluster: clusters/a}]"), "HostedCluster, NodePool")
	crd := hub.SmallCRD("hive.openshift.io/v1", "MachinePool")
	expect(fixture.Files{"schemas/pool.yaml": crd[crd.Names()[0]]}, "ClusterDeployment, HostedCluster, NodePool")

	strict := fixture.Config("rules: {schema-missing: error}\nwaivers: [{rule: schema-missing, cluster: clusters/h}]")
	r := drive.NewRepo(t).Publish(files.With(strict))
	r.ExpectFindings(t, "error schema-missing clusters/a ..."+noHiveSchemas)
	r.ExpectStates(t, "clusters/a failed", "clusters/h changed")
}
