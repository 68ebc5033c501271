// Package capi runs the real Cluster API controller against a test hub, with a stand-in for a provider.
package capi

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

const module = "sigs.k8s.io/cluster-api"

// Installation is Cluster API's CRDs and webhook configurations on a hub. They work only while its controller runs.
type Installation struct {
	hub      *hub.Hub
	webhooks envtest.WebhookInstallOptions
}

// Start installs Cluster API, and runs its controller with these extra flags until the test ends.
func Start(t testing.TB, h *hub.Hub, flags ...string) {
	t.Helper()
	Install(t, h).Run(t, flags...)
}

// Install installs the real CRDs, with conversion by webhook, and the admission webhooks. It updates CRDs that are there.
func Install(t testing.TB, h *hub.Hub) *Installation {
	t.Helper()
	config := hub.Module(t, module, "core/config")
	i := &Installation{h, envtest.WebhookInstallOptions{
		Paths:            []string{filepath.Join(config, "webhook/manifests.yaml")},
		LocalServingHost: "127.0.0.1",
		// The types that can convert are in the controller's process, not in this one.
		IgnoreSchemeConvertible: true,
	}}
	t.Cleanup(func() { fixture.Must(t, i.webhooks.Cleanup()) })
	fixture.Must(t, i.webhooks.Install(h.Config))
	_, err := envtest.InstallCRDs(h.Config, envtest.CRDInstallOptions{
		Paths: []string{filepath.Join(config, "crd/bases")}, ErrorIfPathMissing: true, WebhookOptions: i.webhooks,
	})
	fixture.Must(t, err)
	return i
}

// Run starts the controller and waits for its webhooks. After stop it can run again. Without the program the test fails.
func (i *Installation) Run(t testing.TB, flags ...string) (stop func()) {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	fixture.Must(t, err)
	defer log.Close()
	cmd := exec.Command(cmp.Or(os.Getenv("CLUSTER_API"), fixture.Root(t, "bin/tools/cluster-api")), append([]string{
		"--kubeconfig", i.hub.Kubeconfig(t), "--health-addr=0", "--diagnostics-address=0", "--insecure-diagnostics",
		"--webhook-port", strconv.Itoa(i.webhooks.LocalServingPort), "--webhook-cert-dir", i.webhooks.LocalServingCertDir,
	}, flags...)...)
	// With the variables of a pod, it would look for itself in each workload cluster.
	cmd.Env, cmd.Stdout, cmd.Stderr = []string{}, log, log
	if err := cmd.Start(); err != nil {
		t.Fatalf("starting Cluster API's controller, which `make bin/tools/cluster-api` builds: %v", err)
	}
	stop = sync.OnceFunc(func() {
		// Both errors are expected: the process is being killed.
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	t.Cleanup(func() {
		stop()
		if t.Failed() {
			t.Logf("Cluster API's log ends:\n%s", lastLines(log.Name(), 10))
		}
	})
	hub.Eventually(t, i.dialWebhooks)
	return stop
}

func (i *Installation) dialWebhooks() error {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(i.webhooks.LocalServingCAData)
	address := net.JoinHostPort(i.webhooks.LocalServingHost, strconv.Itoa(i.webhooks.LocalServingPort))
	conn, err := tls.Dial("tcp", address, &tls.Config{RootCAs: roots})
	if err != nil {
		return err
	}
	return conn.Close()
}

func lastLines(file string, n int) string {
	text, err := os.ReadFile(file)
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(string(text), "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}
