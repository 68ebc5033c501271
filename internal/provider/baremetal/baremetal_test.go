package baremetal_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/tasks/report"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

const (
	instance = `{apiVersion: siteconfig.open-cluster-management.io/v1alpha1, kind: ClusterInstance, metadata: {name: a, namespace: a},
  spec: {clusterName: a, baseDomain: example.com, clusterImageSetNameRef: ocp-4.19.3, nodes: [{hostName: one}]}}`
	install = `{apiVersion: extensions.hive.openshift.io/v1beta1, kind: AgentClusterInstall, metadata: {name: a, namespace: a},
  spec: {imageSetRef: {name: a}, provisionRequirements: {controlPlaneAgents: 1}}}`
	infraEnv = `{apiVersion: agent-install.openshift.io/v1beta1, kind: InfraEnv, metadata: {name: a, namespace: a}, spec: {clusterRef: {name: a}}}`
	network  = `{apiVersion: agent-install.openshift.io/v1beta1, kind: NMStateConfig, metadata: {name: a, namespace: a}, spec: {}}`
	host     = `{apiVersion: metal3.io/v1alpha1, kind: BareMetalHost, metadata: {name: a, namespace: a},
  spec: {online: true, bootMACAddress: "aa:00:00:00:00:01", bmc: {address: "ipmi://a"}}}`
)

func site(t *testing.T, object, spec string) fixture.Files {
	return fixture.Folder("clusters/a", fixture.Merged(t, object, "spec: {"+spec+"}")).With(fixture.Config("hub: [clusters/*]"))
}

// TestEdits gives for each edit the findings, without those on missing schemas, and the kinds of effect.
func TestEdits(t *testing.T) {
	const frozen, mayBeFrozen, refused = "error immutable-field, refused", "warning immutable-field", "error admission-refused, refused"
	for name, c := range map[string]struct{ object, before, after, want string }{
		"instance's domain":   {instance, "", "baseDomain: example.org", frozen},
		"instance's defaults": {instance, "", "nodes: [{hostName: one, role: master, bootMode: UEFI}]", ""},
		"instance's node":     {instance, "", "nodes: [{hostName: one, bmcAddress: b}]", frozen},
		"instance's images":   {instance, "", "clusterImageSetNameRef: ocp-4.20.0", "next-install"},
		"instance's labels":   {instance, "", "extraLabels: {ManagedCluster: {a: b}}", "unknown"},
		"a worker comes":      {instance, "", "nodes: [{hostName: two, role: worker}, {hostName: one}]", "scale"},
		"a worker goes":       {instance, "nodes: [{hostName: two, role: worker}, {hostName: one}]", "", "release"},
		"held too late":       {instance, "", "holdInstallation: true", frozen},
		"held and edited":     {instance, "holdInstallation: true", "nodes: [{hostName: one, bmcAddress: b}]", "create, next-install"},
		"two masters in SNO":  {instance, "clusterType: SNO", "clusterType: SNO, nodes: [{hostName: one}, {hostName: two}]", refused},
		"broken JSON":         {instance, "holdInstallation: true", "holdInstallation: true, installConfigOverrides: '{'", refused},
		"install's images":    {install, "", "imageSetRef: {name: b}", frozen},
		"install's workers":   {install, "", "provisionRequirements: {workerAgents: 1}", mayBeFrozen + ", next-install"},
		"install starts":      {install, "holdInstallation: true", "", "create"},
		"managed networking":  {install, "", "networking: {userManagedNetworking: false}", refused},
		"another cluster":     {infraEnv, "", "clusterRef: {name: b}", frozen},
		"discovery image":     {infraEnv, "", "cpuArchitecture: x86_64, sshAuthorizedKey: b", "new-machines"},
		"host network":        {network, "", "config: {a: b}", "new-machines"},
		"MAC's case":          {host, "", "bootMACAddress: 'AA:00:00:00:00:01'", ""},
		"MAC":                 {host, "", "bootMACAddress: 'aa:00:00:00:00:02'", frozen},
		"BMC":                 {host, "", "bmc: {address: 'ipmi://b'}", mayBeFrozen},
		"power":               {host, "", "online: false", "power"},
		"root device":         {host, "", "rootDeviceHints: {deviceName: b}", "next-install"},
		"first image":         {host, "", "image: {url: 'http://example.com/a'}", "create"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var r report.Reviewed
			repo := drive.Changed(t, site(t, c.object, c.before), site(t, c.object, c.after))
			fixture.Must(t, json.Unmarshal([]byte(drive.Run(t, "diff", repo.Dir, "--base", "main", "-o", "json").Stdout), &r))
			var got []string
			for _, f := range r.Findings {
				if f.Rule != "schema-missing" {
					got = append(got, fmt.Sprint(f.Severity, " ", f.Rule))
				}
			}
			for _, e := range r.Effects {
				got = append(got, string(e.Kind))
			}
			fixture.Same(t, "the findings and effects", c.want, strings.Join(got, ", "))
		})
	}
}

func TestAClusterInstanceIsAClusterThatRegistersItself(t *testing.T) {
	rendered := drive.Render(t, fixture.Folder("clusters/a", instance+"\n").With(fixture.Config("registration: {addons: [policyController]}")))
	declared := drive.Object(t, rendered, "clusters/a/fleetcluster-a.yaml").Maps("spec", "clusters")[0]
	fixture.Same(t, "the version", "4.19.3", declared.String("version"))
	fixture.Same(t, "the files", []string{"clusterinstance-a.yaml", "fleetcluster-a.yaml", argocd.MarkerFile}, rendered.Under("clusters/a").Names())
}

func TestADryRunNamesAFolderThatBeginsToSync(t *testing.T) {
	repo, before := drive.NewRepo(t), fixture.Folder("clusters/a", fixture.Namespace("a"))
	repo.Publish(before)
	repo.Set(fixture.Folder("clusters/a", fixture.Namespace("a"), instance+"\n"))
	drive.Run(t, "publish", repo.Dir, "--dry-run").Expect(t, 0, "clusters/a: begins to sync to the hub")
}
