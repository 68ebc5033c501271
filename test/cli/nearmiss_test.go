package cli_test

import (
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

func TestANearMissOfANameIsAnError(t *testing.T) {
	config, patch := fixture.Config("hold: [clusters/one]")["slipway.yaml"], fixture.PoolPatch("c", "", fixture.SetReplicas("1"))
	shared := fixture.Folder("hub/shared", fixture.Namespace("x"))
	for want, files := range map[string]fixture.Files{
		"slipway.yaml, not Slipway.yaml":     {"Slipway.yaml": config},
		"slipway.yaml, not .slipway.yaml":    {".slipway.yaml": config},
		"slipway.yaml, not slipway.yaml.txt": {"slipway.yaml.txt": config},
		"slipway.yaml, not slipwya.yaml":     {"slipwya.yaml": config},
		"slipway.yaml, not slipway.yml":      fixture.Config("").With(fixture.Files{"slipway.yml": config}),
		"Customizations/c.yaml is not read":  patch.Move("customizations", "Customizations"),
		"customisation/c.yaml is not read":   patch.Move("customizations", "customisation"),
		"Schemas/c.yaml is not read":         {"Schemas/c.yaml": "kind: CustomResourceDefinition"},
		"narrowly misses Clusters/b":         fixture.Hive("b").Move("clusters", "Clusters"),
		"slipway.yaml:3 one under exclude":   fixture.Config("exclude: [one]"),
		"cluster/o* under exclude":           fixture.Config("exclude: [cluster/o*]"),
		"hub under hub...misses hub/shared":  shared.With(fixture.Config("hub: [hub]")),
		"shared under hub...hub/shared":      shared.With(fixture.Config("hub: [shared]")),
		"hubs/* under hub...hub/shared":      shared.With(fixture.Config("hub: [hubs/*]")),
		"hub/Shared under hub...hub/shared":  shared.With(fixture.Config("hub: [hub/Shared]")),
	} {
		drive.Check(t, fixture.Hive("one").With(files)).ExpectFindings(t, "error config-invalid ..."+want)
	}
}

func TestOtherNamesAreNoNearMiss(t *testing.T) {
	drive.Check(t, fixture.Hive("one", "prod-1", "prod-2").With(
		fixture.Config("hold: [clusters/gone, clusters/prod-3]\nexclude: [clusters/prod-2, bases, '**/old']\nhub: [hub/*, hub/hive]"),
		fixture.Files{"slipway.json": "{}", "slipway.yaml.orig": "kind: FleetConfig", ".slipway.yaml": "kind: Fleet"},
		fixture.Folder("kustomizations", fixture.Namespace("x")),
		fixture.Files{"clusters/flux/Kustomization.yaml": "kind: Kustomization\nspec: {path: .}\n"},
	)).ExpectFindings(t, "warning config-invalid ...clusters/gone", "warning config-invalid ...clusters/prod-3")
}

func TestAHoldThatNarrowlyMissesPublishesNothing(t *testing.T) {
	repo, files := drive.NewRepo(t), fixture.Hive("one")
	repo.Publish(files)
	before := repo.Rendered().Under("clusters")
	for _, entry := range []string{"one", "o*", "clusters/One", "clusters/oen", "fleet/one", `clusters\one`, "clusters/one/kustomization.yaml"} {
		repo.Publish(fixture.Scaled(files, "one", "9").With(fixture.Config("hold: ['"+entry+"']"))).
			ExpectFindings(t, "error config-invalid ...slipway.yaml:3 "+entry+" under hold...misses clusters/one")
		fixture.Same(t, "the output with "+entry, before, repo.Rendered().Under("clusters"))
	}
}

func TestAMisnamedKustomizationFailsItsFolder(t *testing.T) {
	files := fixture.Hive("a", "b")
	for _, name := range []string{"Kustomization.yaml", "kustomisation.yml", "kustomization.yaml.txt", "kustomize.yaml"} {
		renamed := files.Without("clusters/a/kustomization.yaml").With(fixture.Files{"clusters/a/" + name: files["clusters/a/kustomization.yaml"]})
		r := drive.Check(t, renamed)
		r.ExpectFindings(t, "error build-failed clusters/a clusters/a/"+name+":0 ...must be named kustomization.yaml, not "+name)
		r.ExpectStates(t, "clusters/a failed", "clusters/b changed")
	}
}

func TestKindMisspelled(t *testing.T) {
	const file, group = "clusters/a/cluster.yaml", "hypershift.openshift.io"
	for _, slip := range [][2]string{
		{"HostedCluster", "Hostedcluster"}, {"HostedCluster", "HostedClusters"}, {"HostedCluster", "HostedClsuter"},
		{"HostedCluster", "ＨｏｓｔｅｄCluster"},
		{group, "hypershift.openshift.com"}, {group, "hypershift.io"}, {group, "hypershift"}, {group, "Hypershfit.openshift.io"},
		{group, "hive.openshift.io"}, {group + "/", ""}, {"/v1beta1", ""},
	} {
		drive.Check(t, fixture.Hosted("a").Edit(file, slip[0], slip[1])).
			ExpectFindings(t, "error kind-misspelled clusters/a "+file+"...did you mean HostedCluster in "+group)
	}
	var others []string
	for _, kind := range []string{
		"karpenter.sh/v1, kind: NodePool", "postgresql.cnpg.io/v1, kind: Cluster", "cluster.karmada.io/v1, kind: Cluster",
		"cluster.open-cluster-management.io/v1, kind: ClusterClaim", "cluster.x-k8s.io/v1beta2, kind: MachineSet",
		"infrastructure.cluster.x-k8s.io/v1alpha1, kind: VCluster",
	} {
		others = append(others, "{apiVersion: "+kind+", metadata: {name: x}}\n")
	}
	drive.Check(t, fixture.Folder("clusters/x", others...)).ExpectFindings(t)
}

func TestAnyObjectOnTheHubNeedsItsNamespace(t *testing.T) {
	crd := func(scope string) string {
		return "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: things.example.com}, spec: {" +
			"group: example.com, names: {kind: Thing}, scope: " + scope + ", versions: [{name: v1, served: true, " +
			"schema: {openAPIV3Schema: {type: object}}}]}}\n"
	}
	check := func(kind, schemas string) drive.Result {
		return drive.Check(t, fixture.Folder("hub/x", "{apiVersion: "+kind+", metadata: {name: x}}\n").
			With(fixture.Config("hub: [hub/*]"), fixture.Files{"schemas/c.yaml": schemas}))
	}
	const missing, thing = "error namespace-missing hub/x hub/x/objects.yaml:1", "example.com/v1, kind: Thing"
	check("v1, kind: ConfigMap", "").ExpectFindings(t, missing)
	check("external-secrets.io/v1, kind: ExternalSecret", "").ExpectFindings(t, missing)
	check("hive.openshift.io/v1, kind: SyncSet", "").ExpectFindings(t, missing)
	check(thing, crd("Namespaced")).ExpectFindings(t, missing)
	check(thing, "").ExpectFindings(t, "warning namespace-missing")
	check(thing, crd("Cluster")).ExpectFindings(t)
	check("rbac.authorization.k8s.io/v1, kind: ClusterRole", "").ExpectFindings(t)
	check("hive.openshift.io/v1, kind: ClusterImageSet, spec: {releaseImage: r}", "").ExpectFindings(t)
	drive.Check(t, fixture.Folder("clusters/x", "{apiVersion: v1, kind: ConfigMap, metadata: {name: x}}\n")).ExpectFindings(t)
}
