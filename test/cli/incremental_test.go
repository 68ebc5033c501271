package cli_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

// edits are the changes that people make to a repo, valid and invalid.
func edits(random *rand.Rand) []func(fixture.Files) fixture.Files {
	type files = fixture.Files
	name := func() string { return string(rune('a' + random.IntN(5))) }
	number := func() string { return fmt.Sprint(random.IntN(3) + 1) }
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	fresh := fixture.Hive()
	add := func(f files) files { return f.With(fixture.Hive(name()).Without("bases")) }
	return []func(files) files{
		add, add,
		func(f files) files {
			return f.With(fresh.Edit("bases/hive/pool.yaml", "replicas: 3", "replicas: "+number()))
		},
		func(f files) files {
			n := name()
			return f.With(fixture.Scaled(fixture.Hive(n), n, number()).Without("bases"))
		},
		func(f files) files {
			n := name()
			return f.With(fixture.Hive(n).Without("bases").Append("clusters/"+n+"/kustomization.yaml", "components: [../../component]\n"))
		},
		func(f files) files {
			return f.Without("component").With(files{"component/" + pick("kustomization.yaml", "Kustomization"): "kind: Component\ncommonAnnotations: {n: '" + number() + "'}\n"})
		},
		func(f files) files {
			return f.With(fixture.PoolPatch(name(), "  clusterSelector: {matchLabels: {slipway.dev/name: "+name()+"}}\n", pick(fixture.SetReplicas(number()), fixture.SetReplicas("7"), "{op: remove, path: /absent}")))
		},
		func(f files) files {
			return f.Without("customizations/"+name()+".yaml", "customizations/"+name()+".yaml")
		},
		func(f files) files {
			n := name()
			return f.With(fixture.Config("hub: [hub/*]\n" + pick("", "hold: [clusters/"+n+"]", "exclude: [clusters/"+n+"]", "rules: {object-conflict: warning}",
				"registration: {}", "# a comment\nregistration: {}", "registration: {clusterSet: "+n+", clusterSelector: {matchLabels: {slipway.dev/name: "+n+"}}}",
				"clusters: [clusters/*, hub/*]", "rules: {patch-unmatched: error}", "waivers: [{rule: patch-unmatched, cluster: customizations/*}]",
				"destroy: [ClusterDeployment/"+n+"/"+n+"]", "release: [ClusterDeployment/"+n+"/"+n+"]", "unknown: field")))
		},
		func(f files) files { return f.Without("slipway.yaml") },
		func(f files) files { return f.With(fixture.Config("clusters: [clusters/*, hub/*]")) },
		func(f files) files { // selectors see the labels that kustomize gave
			return f.With(fixture.Customization("label", "  priority: "+pick("-1", "1")+"\n  clusterSelector: {matchLabels: {slipway.dev/name: "+name()+"}}\n"+
				"  resourcePatches:\n  - target: {kind: ClusterDeployment}\n    patches: [{op: add, path: /metadata/labels/tier, value: prod}]"))
		},
		func(f files) files {
			return f.With(fixture.PoolPatch("tier", "  clusterSelector: {matchLabels: {tier: "+pick("dev", "prod")+"}}\n", fixture.SetReplicas(number())))
		},
		func(f files) files { // it moves the line of a finding, and changes no output
			return f.With(fixture.Customization("zone", pick("", "  # a comment\n")+"  clusterSelector: {matchLabels: {slipway.dev/name: a}}\n"+
				"  resourcePatches:\n  - target: {kind: ClusterDeployment}\n    patches: [{op: replace, path: /spec/pullSecretRef/name, value: absent}]"))
		},
		func(f files) files { return f.Without("clusters/" + name()) },
		func(f files) files { return f.Move("clusters/"+name(), "clusters/"+name()+"2") },
		func(f files) files { return f.Without("clusters/" + name() + "/install-config.yaml") },
		func(f files) files {
			return f.With(files{"clusters/" + name() + "/kustomization.yml": "resources: []\n"})
		},
		func(f files) files { return f.Without("clusters/" + name() + "/kustomization.yml") },
		func(f files) files {
			return f.With(fixture.Folder("hub/"+pick("x", "z"), fixture.ConfigMap("m", "v"+number())))
		},
		func(f files) files { return f.Without("hub/" + pick("x", "z")) },
		func(f files) files {
			pool := "pools/" + number() + ".yaml"
			return f.With(files{pool: strings.Replace(fresh["bases/hive/pool.yaml"], "replicas: 3", "replicas: 1"+number(), 1), "bases/hive/pool.yaml": "-> ../../" + pool})
		},
	}
}

func editByHand(random *rand.Rand, branch fixture.Files) fixture.Files {
	names := branch.Names()
	switch name := names[random.IntN(len(names))]; random.IntN(4) {
	case 0:
		return branch.Without(name)
	case 1:
		return branch.With(fixture.Files{name + ".orig": "left over"})
	case 2:
		return branch.Without("slipway.lock")
	default:
		return branch.Append(name, "# by hand\n")
	}
}

const threeRings = `rollout:
  rings:
  - {name: first, clusterSelector: {matchLabels: {slipway.dev/name: a}}}
  - {name: second, clusterSelector: {matchLabels: {slipway.dev/name: b}}}
  - {name: last, maxConcurrent: 1}
`

func TestIncrementalEqualsFull(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			changes := edits(random)
			repo, files := drive.NewRepo(t), fixture.Hive("a", "b", "c").With(fixture.Files{"component/kustomization.yaml": "kind: Component\nlabels: [{pairs: {a: b}}]\n"})
			repo.Publish(files)
			skipped := 0
			for step := range 40 {
				if random.IntN(5) == 0 {
					repo.EditBranch("rendered", editByHand(random, repo.Rendered()))
				} else {
					files = changes[random.IntN(len(changes))](files)
				}
				repo.Git("branch", "--force", "full", "rendered")
				source, flags := files, []string(nil)
				if seed%2 == 1 {
					source = fixture.Config("").With(files).Append("slipway.yaml", threeRings)
					flags = [][]string{nil, nil, {"--promote", "second"}, {"--promote", "last"}}[random.IntN(4)]
				}
				incremental := repo.Publish(source, flags...)
				full := drive.JSON(t, append([]string{"publish", repo.Dir, "--full", "--branch", "full"}, flags...)...)
				what := fmt.Sprint("step ", step)
				fixture.Same(t, what, drive.Branch(t, repo.Dir, "full"), repo.Rendered())
				fixture.Same(t, what, full.Findings, incremental.Findings)
				fixture.Same(t, what, full.SchemaMissing, incremental.SchemaMissing)
				skipped += len(rendered(full)) - len(rendered(incremental))
				for i := range full.Clusters {
					fixture.Same(t, what, full.Clusters[i].State, incremental.Clusters[i].State)
				}
				branch := repo.Rendered()
				if again := drive.JSON(t, "publish", repo.Dir); again.Published != "" {
					t.Errorf("%s: after %+v, a second run publishes %+v", what, incremental.Clusters, again.Clusters)
					fixture.Same(t, what+", run again", branch, repo.Rendered())
				}
			}
			if skipped < 10 {
				t.Errorf("only %d renders were skipped, which proves little", skipped)
			}
		})
	}
}

func TestAChangeToTheConfigurationRendersOnlyWhatItAppliesTo(t *testing.T) {
	t.Parallel()
	only := func(name, count string) fixture.Files {
		return fixture.PoolPatch("one", "  clusterSelector: {matchLabels: {slipway.dev/name: "+name+"}}\n", fixture.SetReplicas(count))
	}
	const registration = "registration: {clusterSelector: {matchLabels: {slipway.dev/name: c}}}"
	files := fixture.Hive("a", "b", "c", "d")
	repo, _ := published(t, files)
	for _, step := range []struct {
		more fixture.Files
		want []string
	}{
		{only("a", "4"), []string{"clusters/a"}},
		{only("a", "5"), []string{"clusters/a"}},
		{only("b", "5"), []string{"clusters/a", "clusters/b"}},
		{fixture.Config(registration), []string{"clusters/c"}},
		{fixture.Config("destroy: [ClusterDeployment/d/d]\nrules: {object-shared: error}\n" + registration), nil},
	} {
		files = files.With(step.more)
		fixture.Same(t, "the rendered folders", step.want, rendered(repo.Publish(files)))
	}
}
