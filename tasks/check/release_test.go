package check_test

import (
	"testing"

	"slipway.dev/slipway/test/fixture"
)

// withImageSet adds a hub folder with an image set.
func withImageSet(repo files, name, tag string) files {
	return repo.With(fixture.Config("hub: [hub/*]")).With(fixture.Folder("hub/images",
		"apiVersion: hive.openshift.io/v1\nkind: ClusterImageSet\nmetadata: {name: "+name+"}\nspec: {releaseImage: 'r/ocp:"+tag+"'}\n"))
}

func TestReleaseOfSharedImageSet(t *testing.T) {
	const invalid = "error install-config-invalid clusters/a clusters/a/install-config.yaml:"
	current := fixture.Hive("a").Edit(clusterFile, "ocp-4.19.3", "current")
	sdn := current.Edit(configFile, "networking:\n", "networking:\n  networkType: OpenShiftSDN\n")
	arm := current.Edit(configFile, "  name: master\n", "  name: master\n  architecture: arm64\n")
	join := current.Edit(configFile, "10.128.0.0/14", "100.64.0.0/14")
	table{
		"unknown release":     gives(sdn),
		"SDN on 4.14":         gives(withImageSet(sdn, "current", "4.14.1-x86_64")),
		"SDN on 4.15":         gives(withImageSet(sdn, "current", "4.15.1-x86_64"), invalid+"12 ...OpenShiftSDN"),
		"same architecture":   gives(withImageSet(arm, "current", "4.19.1-aarch64")),
		"multi":               gives(withImageSet(arm, "current", "4.19.1-multi")),
		"other architecture":  gives(withImageSet(arm, "current", "4.19.1-x86_64"), invalid+"7 ...is arm64"),
		"join subnet":         gives(withImageSet(join, "current", "4.19.1"), invalid+"13 ...100.64.0.0/16"),
		"join subnet on 4.16": gives(withImageSet(join, "current", "4.16.1"), "warning install-config-invalid...100.64.0.0/16"),
		"dangles":             gives(withImageSet(current, "other", "4.19.1"), "warning reference-missing clusters/a...current is not among"),
	}.run(t)
}

func TestHivesAdmission(t *testing.T) {
	adopted := fixture.Hive("a", "b").Append(clusterFile, "  installed: true\n  clusterMetadata: {clusterID: c, infraID: same}\n")
	table{
		"pool's name": gives(fixture.Hive("a").Edit(overlayFile, "a-worker", "workers"), "error admission-refused clusters/a...must be a-worker"),
		"one DNS name": gives(fixture.Hive("a", "b").Edit("clusters/b/install-config.yaml", "name: b", "name: a"),
			"error object-conflict clusters/a...DNS name a.example.com", "error object-conflict clusters/b"),
		"one infraID":        gives(adopted, "error object-conflict clusters/a...infraID same", "error object-conflict clusters/b"),
		"Hive names a clone": gives(poolOf("").Edit(configFile, "metadata:\n  name: a\nbaseDomain: example.com\n", "")),
	}.run(t)
}
