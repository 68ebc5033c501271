package migration_test

import (
	"context"
	"errors"
	"path/filepath"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	bootstrapv1beta1 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta1"
	bootstrapv1beta2 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta2"
	controlplanev1beta1 "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta1"
	controlplanev1beta2 "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
	bootstrap "sigs.k8s.io/cluster-api/bootstrap/kubeadm/webhooks/admission"
	controlplane "sigs.k8s.io/cluster-api/controlplane/kubeadm/webhooks/admission"
	"sigs.k8s.io/cluster-api/controlplane/kubeadm/webhooks/conversion"
	"sigs.k8s.io/cluster-api/feature"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"slipway.dev/slipway/test/capi"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gittest"
	"slipway.dev/slipway/test/hub"
	"slipway.dev/slipway/test/migration"
)

const controlPlane = `apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata: {name: a, namespace: a}
spec:
  replicas: 3
  version: v1.33.0
  machineTemplate:
    nodeDrainTimeout: 5m
    infrastructureRef:
      apiVersion: ` + capi.ProviderGroup + `/v1
      kind: StandInMachineTemplate
      name: small
  kubeadmConfigSpec:
    clusterConfiguration:
      apiServer:
        extraArgs:
          profiling: "false"
          audit-log-maxage: "30"
    initConfiguration:
      nodeRegistration:
        kubeletExtraArgs:
          cloud-provider: external
`

// startKubeadm installs the kubeadm providers' CRDs, and serves their own conversion and admission webhooks.
func startKubeadm(t *testing.T, h *hub.Hub) {
	hooks := envtest.WebhookInstallOptions{LocalServingHost: "127.0.0.1", IgnoreSchemeConvertible: true}
	var crds []string
	for _, provider := range []string{"bootstrap", "controlplane"} {
		config := hub.Module(t, "sigs.k8s.io/cluster-api", provider+"/kubeadm/config")
		crds = append(crds, filepath.Join(config, "crd/bases"))
		// Both providers give their webhook configurations the same names.
		files := fixture.Files{"hooks.yaml": fixture.Read(t, filepath.Join(config, "webhook"))["manifests.yaml"]}
		for _, kind := range []string{"mutating", "validating"} {
			files = files.Edit("hooks.yaml", "name: "+kind+"-webhook", "name: "+provider+"-"+kind+"-webhook")
		}
		hooks.Paths = append(hooks.Paths, files.Dir(t))
	}
	t.Cleanup(func() { fixture.Must(t, hooks.Cleanup()) })
	fixture.Must(t, hooks.Install(h.Config))
	_, err := envtest.InstallCRDs(h.Config, envtest.CRDInstallOptions{Paths: crds, ErrorIfPathMissing: true, WebhookOptions: hooks})
	fixture.Must(t, err)

	fixture.Must(t, feature.MutableGates.Set("ClusterTopology=true")) // or a control plane's template is refused
	scheme := runtime.NewScheme()
	fixture.Must(t, errors.Join(bootstrapv1beta1.AddToScheme(scheme), bootstrapv1beta2.AddToScheme(scheme),
		controlplanev1beta1.AddToScheme(scheme), controlplanev1beta2.AddToScheme(scheme)))
	mgr, err := manager.New(h.Config, manager.Options{
		Scheme: scheme, Metrics: metrics.Options{BindAddress: "0"},
		WebhookServer: webhook.NewServer(webhook.Options{
			Host: hooks.LocalServingHost, Port: hooks.LocalServingPort, CertDir: hooks.LocalServingCertDir,
		}),
	})
	fixture.Must(t, err)
	conversion.SetAPIVersionGetter(func(_ context.Context, kind schema.GroupKind) (string, error) { return kind.Group + "/v1", nil })
	fixture.Must(t, errors.Join(
		(&bootstrap.KubeadmConfig{}).SetupWebhookWithManager(mgr), (&bootstrap.KubeadmConfigTemplate{}).SetupWebhookWithManager(mgr),
		(&controlplane.KubeadmControlPlane{}).SetupWebhookWithManager(mgr),
		(&controlplane.KubeadmControlPlaneTemplate{}).SetupWebhookWithManager(mgr),
	))
	ended := make(chan error)
	go func() { ended <- mgr.Start(t.Context()) }()
	t.Cleanup(func() { fixture.Must(t, <-ended) })
}

func TestVerifyOnTheKubeadmKinds(t *testing.T) {
	h := server.Use(t)
	h.Install(t, "migration")
	startKubeadm(t, h)
	const config = `apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfig
metadata: {name: one, namespace: a}
spec:
  joinConfiguration:
    discovery:
      timeout: 5m
`
	const template = `apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlaneTemplate
metadata: {name: plane, namespace: a}
spec:
  template:
    spec:
      kubeadmConfigSpec:
        clusterConfiguration:
          apiServer:
            extraArgs:
              profiling: "false"
              audit-log-maxage: "30"
`
	objects := fixture.Namespace("a") + "\n---\n" + controlPlane + "---\n" + migration.BootstrapTemplate("a") + "---\n" + config + "---\n" + template
	migration.Sync(t, h, objects)
	files := fixture.Files{"clusters/a/kustomization.yaml": "resources: [kubeadm.yaml]\n", "clusters/a/kubeadm.yaml": objects}
	bare, work := gittest.NewBare(t), drive.NewRepo(t)
	verify := func(files fixture.Files) drive.Output {
		work.Set(files)
		work.Git("push", "--quiet", bare.Dir, "HEAD:refs/heads/main")
		return pod{hub: h, url: bare.Dir}.run(t, "Verify", "Plan")
	}
	verify(files).Expect(t, 0, "a dry run of 4 objects changes no spec; 0 more")
	verify(files.Edit("clusters/a/kubeadm.yaml", "nodeDrainTimeout: 5m", "nodeDrainTimeout: 6m")).
		Expect(t, 1, "1 of 4 objects", "/spec/machineTemplate/spec/deletion/nodeDrainTimeoutSeconds would change")
}
