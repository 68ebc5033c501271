package controller_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	coordination "k8s.io/api/coordination/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

// process is bin/slipway's controller, under its shipped RBAC.
type process struct {
	b    *testing.B
	pid  int
	stop func()
}

// start returns once the controller leads.
func (f *fleet) start() *process {
	log, err := os.Create(filepath.Join(f.b.TempDir(), "log"))
	fixture.Must(f.b, err)
	defer log.Close()
	cmd := exec.Command(fixture.Root(f.b, "bin/slipway"), "controller", "--kubeconfig", f.hub.Kubeconfig(f.b),
		"--as", f.hub.As("slipway-controller").Impersonate.UserName, "--webhook-address=0", "--probe-address=0", "--metrics-address=0")
	cmd.Stderr = log
	last := f.leader()
	fixture.Must(f.b, cmd.Start())
	p := &process{f.b, cmd.Process.Pid, sync.OnceFunc(func() {
		// It gives up its lease on this signal, so that the next one need not wait.
		_ = cmd.Process.Signal(syscall.SIGTERM)
		if err := cmd.Wait(); err != nil || f.b.Failed() {
			text, _ := os.ReadFile(log.Name())
			f.b.Errorf("the controller ended (%v), and so does its log:\n%s", err, text[max(0, len(text)-2000):])
		}
	})}
	f.b.Cleanup(p.stop)
	hub.Eventually(f.b, func() error {
		if leader := f.leader(); leader == "" || leader == last {
			return fmt.Errorf("the lease is held by %q", leader)
		}
		return nil
	})
	return p
}

func (f *fleet) leader() string {
	var lease coordination.Lease
	err := f.hub.Client.Get(f.b.Context(), client.ObjectKey{Namespace: hub.Namespace, Name: "slipway-controller"}, &lease)
	fixture.Must(f.b, client.IgnoreNotFound(err))
	if lease.Spec.HolderIdentity == nil {
		return ""
	}
	return *lease.Spec.HolderIdentity
}

// settle waits until the controller has had nothing to do for three seconds.
func (p *process) settle() {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		before := p.cpu()
		time.Sleep(3 * time.Second)
		if p.cpu()-before < 50*time.Millisecond {
			return
		}
	}
	p.b.Fatal("the controller does not come to rest")
}

// cpu is its user and system time, which proc(5) reports in hundredths of a second.
func (p *process) cpu() time.Duration {
	fields := p.proc("stat", ") ")
	return time.Duration(p.number(fields[11])+p.number(fields[12])) * 10 * time.Millisecond
}

// peak is its highest resident size so far, in MiB.
func (p *process) peak() float64 { return p.number(p.proc("status", "VmHWM:")[0]) / 1024 }

func (p *process) proc(file, after string) []string {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.pid, file))
	fixture.Must(p.b, err)
	_, rest, found := strings.Cut(string(text), after)
	if !found {
		p.b.Fatal("the controller has ended")
	}
	return strings.Fields(rest)
}

func (p *process) number(text string) float64 {
	n, err := strconv.ParseFloat(text, 64)
	fixture.Must(p.b, err)
	return n
}
