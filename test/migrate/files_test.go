package migrate_test

import (
	"path/filepath"
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

const untouched = "---   # a provider's\napiVersion:   infrastructure.cluster.x-k8s.io/v1beta1\nkind: DockerCluster\nmetadata: { name: a }\n\n\n"

func TestItEditsAsAPersonWould(t *testing.T) {
	t.Parallel()
	const old = `# The workers.
kind: MachineDeployment
apiVersion: "cluster.x-k8s.io/v1beta1"  # pinned
metadata:
    name: ${CLUSTER}-md
spec:
    replicas: ${COUNT:=3}
    clusterName: '${CLUSTER}'

    # Give pods time.
    minReadySeconds: ${READY}   # seconds
    revisionHistoryLimit: 2 # was enough
    strategy:
        type: RollingUpdate
        rollingUpdate: {maxSurge: 1, deletePolicy: Oldest}
    template:
        spec:
            nodeDrainTimeout: 10m # long
            infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DockerMachineTemplate, name: a}
` + untouched + `---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfig
metadata: {name: a}
spec:
  files:
    - path: /run.sh
      content: |
        echo ${HOME}
        # no comment

  initConfiguration:
    nodeRegistration:
      taints: []
      kubeletExtraArgs: &args
        # verbose
        v: "4"
        cloud-provider: external
  joinConfiguration:
    discovery: {}
    nodeRegistration:
      kubeletExtraArgs: *args
`
	const want = `# The workers.
kind: MachineDeployment
apiVersion: "cluster.x-k8s.io/v1beta2"  # pinned
metadata:
    name: ${CLUSTER}-md
spec:
    replicas: ${COUNT:=3}
    clusterName: '${CLUSTER}'
    # was enough
    deletion:
        order: Oldest
    rollout:
        strategy:
            type: RollingUpdate
            rollingUpdate: {maxSurge: 1}
    template:
        spec:
            deletion:
                nodeDrainTimeoutSeconds: 600 # long
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DockerMachineTemplate, name: a}

            # Give pods time.
            minReadySeconds: ${READY}   # seconds
` + untouched + `---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfig
metadata: {name: a}
spec:
  files:
    - path: /run.sh
      content: |
        echo ${HOME}
        # no comment

  initConfiguration:
    nodeRegistration:
      taints: []
      kubeletExtraArgs: &args
        - name: cloud-provider
          value: external
        # verbose
        - name: v
          value: "4"
  joinConfiguration:
    nodeRegistration:
      kubeletExtraArgs: *args
`
	for _, as := range []func(string) string{
		func(text string) string { return text },
		func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		func(text string) string { return strings.TrimSuffix(text, "\n") },
	} {
		out := drive.RunWith(t, nil, as(old), "migrate", "-")
		out.Expect(t, 0, "stdin.yaml:12: warning: revisionHistoryLimit is dropped")
		fixture.Same(t, "the text", as(want), out.Stdout)
	}
}

func machine(spec string) string {
	return "apiVersion: cluster.x-k8s.io/v1beta1\nkind: Machine\nmetadata: {name: a, namespace: ns}\nspec:\n  clusterName: a\n  " + spec + "\n"
}

func kubeadm(version, cluster string) string {
	return "apiVersion: bootstrap.cluster.x-k8s.io/" + version + "\nkind: KubeadmConfig\nmetadata: {name: a}\nspec:\n  format: ignition\n  clusterConfiguration:\n    " + cluster + "\n"
}

func TestNoEmptyParentIsLeft(t *testing.T) {
	t.Parallel()
	out := drive.RunWith(t, nil, kubeadm("v1beta1", "apiServer: {extraArgs: {}}"), "migrate", "-")
	fixture.Same(t, "the text", strings.Split(kubeadm("v1beta2", ""), "  clusterConfiguration")[0], out.Stdout)
}

func TestWhatIsLostOrCannotBeDoneIsSaid(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		text string
		code int
		want string
	}{
		{machine("nodeDrainTimeout: 500ms"), 0, ":6: warning: nodeDrainTimeout of 500ms becomes 0 s, which can mean no limit at all [capi-lossy]"},
		{machine("infrastructureRef: {apiVersion: a/v1, kind: A, name: a, namespace: other}"), 0, "namespace other is dropped"},
		{machine("version: v1\nstatus: {phase: Running}"), 0, "status is dropped"},
		{machine("nodeDrainTimeout: ${TIMEOUT}"), 1, ":6: error: nodeDrainTimeout is not a duration"},
		{machine("bootstrap: ${BOOTSTRAP}"), 1, "a variable stands for all of bootstrap"},
		{machine("nodeDrainTimeot: 1m"), 1, ":6: error: spec.nodeDrainTimeot is not what"},
		{kubeadm("v1beta1", "apiServer: {extraVolumes: [{name: a, hostPath: /a, mountPath: /a}, {name: b, hostPath: /a, mountPath: /b, readOnly: true}]}"), 0, "readOnly: true is dropped"},
		{kubeadm("v1beta2", "dns: {}"), 1, "refuses an empty dns"},
		{kubeadm("v1beta2", "apiServer: {extraArgs: [{name: a, value: b}, {name: a, value: c}]}"), 1, "refuses the argument a twice"},
		{machine("version: [a]"), 1, "it is no valid v1beta1 Machine"},
		{machine("{{- if .Values.x }}\n  version: v1"), 1, "it mentions v1beta1, and cannot be read"},
		{strings.Replace(machine("nodeDrainTimeout: 1m"), "v1beta1", "v1beta2", 1), 1, ":6: error: it says v1beta2, and still has spec.nodeDrainTimeout, which is spec.deletion.nodeDrainTimeoutSeconds there"},
		{strings.Replace(machine("nodeDrainTimeoutSeconds: 60"), "v1beta1", "v1beta2", 1), 1, "it says v1beta2, which has no spec.nodeDrainTimeoutSeconds"},
	} {
		out := drive.RunWith(t, nil, c.text, "migrate", "-")
		if out.Expect(t, c.code, c.want); (out.Stdout == "") != (c.code == 1) {
			t.Errorf("exit %d with the output %q", out.Code, out.Stdout)
		}
	}
}

func TestItWritesOnlyWhenAskedAndOnlyWhatItIsGiven(t *testing.T) {
	t.Parallel()
	secret := "---\napiVersion: v1\nkind: Secret\nstringData: {key: hunter2-hunter2}\n"
	files := fixture.Files{
		"a/one.yaml": secret + "---\n" + machine("nodeDrainTimeout: 1m"), "a/broken.yaml": machine("nodeDrainTimeout: soon"), "b/two.yaml": machine("version: v1"),
		"a/list.json": "{\n\t\"kind\": \"List\",\n\t\"items\": [{\"apiVersion\": \"cluster.x-k8s.io/v1beta1\", \"kind\": \"Machine\", \"spec\": {\"nodeDrainTimeout\": \"1s\"}}]\n}\n",
	}
	dir := files.Dir(t)
	out := drive.Run(t, "migrate", filepath.Join(dir, "a"))
	if out.Expect(t, 1, "+    nodeDrainTimeoutSeconds: 60", "broken.yaml", "Would migrate 2 files"); strings.Contains(out.Stdout, "hunter2") {
		t.Errorf("the diff shows a secret:\n%s", out.Stdout)
	}
	fixture.Same(t, "the files", files, fixture.Read(t, dir))
	drive.Run(t, "migrate", "--write", filepath.Join(dir, "a")).Expect(t, 1, "Migrated 2 files")
	got := fixture.Read(t, dir)
	fixture.Same(t, "the other files", files.Without("a/one.yaml", "a/list.json"), got.Without("a/one.yaml", "a/list.json"))
	if !strings.HasPrefix(got["a/one.yaml"], secret) || !strings.Contains(got["a/list.json"], "\t\"nodeDrainTimeoutSeconds\": 1\n") {
		t.Errorf("got %s", got)
	}
	drive.Run(t, "migrate", filepath.Join(dir, "absent")).Expect(t, 2, "no such file")
}
