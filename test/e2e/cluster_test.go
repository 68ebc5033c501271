//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"slipway.dev/slipway/test/fixture"
)

const (
	namespace = "slipway"
	// patience is long, as nothing here asserts speed.
	patience = 4 * time.Minute
)

// setting returns a variable that the tests cannot do without.
func setting(t testing.TB, name string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		t.Fatalf("%s is not set: run `make e2e`, or see test/e2e/README.md", name)
	}
	return value
}

// execute runs a program and returns its standard output. An error holds all that it printed.
func execute(stdin, program string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	command := exec.Command(program, args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := command.Run(); err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s%s", program, strings.Join(args, " "), err, &stdout, &stderr)
	}
	return stdout.String(), nil
}

// tryKubectl runs kubectl in slipway's namespace, on the cluster that the tests were given and no other.
func tryKubectl(t testing.TB, stdin string, args ...string) (string, error) {
	t.Helper()
	return execute(stdin, "kubectl", append([]string{"--kubeconfig", setting(t, "E2E_KUBECONFIG"), "--namespace", namespace}, args...)...)
}

func kubectl(t testing.TB, args ...string) string {
	t.Helper()
	out, err := tryKubectl(t, "", args...)
	fixture.Must(t, err)
	return out
}

// create makes objects that last as long as the test, and returns the first as kind/name.
func create(t testing.TB, manifests string) string {
	t.Helper()
	out, err := tryKubectl(t, manifests, "create", "--filename", "-", "--output", "name")
	fixture.Must(t, err)
	names := strings.Fields(out)
	t.Cleanup(func() { kubectl(t, append([]string{"delete", "--ignore-not-found", "--wait=false"}, names...)...) })
	return names[0]
}

// get decodes what `kubectl get` prints.
func get[T any](t testing.TB, args ...string) T {
	t.Helper()
	var value T
	fixture.Must(t, json.Unmarshal([]byte(kubectl(t, append([]string{"get", "--output", "json"}, args...)...)), &value))
	return value
}

// eventually waits until check has no complaint.
func eventually(t testing.TB, check func() error) {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(500 * time.Millisecond) {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("after %s: %v", patience, err)
		}
	}
}

func expectText(t testing.TB, what, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%s lacks %q:\n%s", what, want, text)
		}
	}
}
