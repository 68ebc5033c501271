// Package controller_test runs the controller on a real API server under its shipped RBAC, with real Git servers.
// There is no node here, so the tests write how a run ended. test/e2e has Tekton do that.
package controller_test

import (
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	tekton "github.com/tektoncd/pipeline/pkg/apis/pipeline/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/yaml/yamltext"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gitserver"
	"slipway.dev/slipway/test/gittest"
	"slipway.dev/slipway/test/hub"
)

// fleet is a Fleet and its repo.
type fleet struct {
	t              *testing.T
	hub            *hub.Hub
	name, url      string
	work, rendered *gittest.Repo
	git            *git
}

// git is a server whose password can change, and which can hang.
type git struct {
	*gitserver.Server
	password atomic.Value
	hangs    atomic.Bool
}

func (g *git) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch _, password, _ := r.BasicAuth(); {
		case g.hangs.Load():
			_, _ = io.Copy(io.Discard, r.Body) // only then does net/http notice the client leave
			<-r.Context().Done()
		case password != g.password.Load():
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			http.Error(w, "Invalid username or password.", http.StatusUnauthorized)
		default:
			http.StripPrefix("/owner", next).ServeHTTP(w, r)
		}
	})
}

func newFleet(t *testing.T, h *hub.Hub, name, spec string, content ...fixture.Files) (f *fleet, commit string) {
	t.Helper()
	bare := gittest.NewBare(t)
	f = &fleet{t: t, hub: h, name: name, work: gittest.New(t), git: &git{}}
	f.git.password.Store("right")
	server, err := gitserver.HTTP(bare.Dir, gitserver.HTTPOptions{Wrap: f.git.guard})
	fixture.Must(t, err)
	t.Cleanup(server.Close)
	f.git.Server, f.url = server, strings.Replace(server.URL, "/"+path.Base(server.URL), "/owner/"+path.Base(server.URL), 1)
	for _, files := range content {
		f.work.Commit("Add clusters", files)
	}
	f.work.Git("remote", "add", "origin", bare.Dir)
	commit = f.push("main")
	f.setPassword("right")
	h.Applyf(t, "{apiVersion: slipway.dev/v1alpha1, kind: Fleet, metadata: {name: %s, namespace: slipway}, spec: {source: {url: %q, secretRef: {name: %[1]s}}, %[3]s}}", name, f.url, spec)
	return f, commit
}

func (f *fleet) setPassword(password string) { f.setSecret(password, "t", "hush\n") }

func (f *fleet) setSecret(password, token, webhook string) {
	f.hub.Applyf(f.t, `{apiVersion: v1, kind: Secret, metadata: {name: %s, namespace: slipway}, stringData: {username: u, password: %s, token: %s, secret: %q}}`,
		f.name, password, token, webhook)
}

func (f *fleet) push(branch string) string {
	commit := f.work.Commit("Change", nil)
	f.work.Git("push", "--quiet", "origin", "HEAD:refs/heads/"+branch)
	return commit
}

func (f *fleet) get() *v1alpha1.Fleet {
	var got v1alpha1.Fleet
	fixture.Must(f.t, f.hub.Client.Get(f.t.Context(), client.ObjectKey{Namespace: hub.Namespace, Name: f.name}, &got))
	return &got
}

func (f *fleet) patch(yaml string, subresource ...string) {
	f.t.Helper()
	patch := client.RawPatch(types.MergePatchType, yamltext.ToJSON(object.Parse([]byte(yaml))))
	if len(subresource) > 0 {
		fixture.Must(f.t, f.hub.Client.Status().Patch(f.t.Context(), f.get(), patch))
	} else {
		fixture.Must(f.t, f.hub.Client.Patch(f.t.Context(), f.get(), patch))
	}
}

// look makes the controller look, and waits until it has.
func (f *fleet) look() {
	f.t.Helper()
	f.patch(fmt.Sprintf("spec: {timeout: %dm}", 100+f.get().Generation))
	f.await("")
}

// await waits until the conditions that are true, the reason and the message of Ready, as one text, hold want.
func (f *fleet) await(want string) v1alpha1.FleetStatus {
	f.t.Helper()
	var got *v1alpha1.Fleet
	hub.Eventually(f.t, func() error {
		got = f.get()
		var text strings.Builder
		for _, kind := range []string{v1alpha1.ConditionReady, v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled} {
			if meta.IsStatusConditionTrue(got.Status.Conditions, kind) {
				text.WriteString(kind + " ")
			}
		}
		if ready := meta.FindStatusCondition(got.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
			text.WriteString(ready.Reason + ": " + ready.Message)
		}
		if got.Status.ObservedGeneration != got.Generation || !strings.Contains(text.String(), want) {
			return fmt.Errorf("want %q, got %q at generation %d of %d", want, text.String(), got.Status.ObservedGeneration, got.Generation)
		}
		return nil
	})
	return got.Status
}

// running waits for the run of a number, which has to be for a commit.
func (f *fleet) running(sequence int, commit string) *tekton.PipelineRun {
	f.t.Helper()
	name := f.await(fmt.Sprintf("-%d renders %.7s", sequence, commit)).Run.Name
	all := f.runs("slipway-render")
	return &all[slices.IndexFunc(all, func(run tekton.PipelineRun) bool { return run.Name == name })]
}

func (f *fleet) runs(pipeline string) []tekton.PipelineRun {
	var list tekton.PipelineRunList
	fixture.Must(f.t, f.hub.Client.List(f.t.Context(), &list, client.MatchingLabels{v1alpha1.LabelFleet: f.name, "tekton.dev/pipeline": pipeline}))
	return list.Items
}

func param(run *tekton.PipelineRun, name string) string {
	value := run.Spec.Params[slices.IndexFunc(run.Spec.Params, func(p tekton.Param) bool { return p.Name == name })].Value
	return value.StringVal + strings.Join(value.ArrayVal, " ")
}

// end ends a run with a step that exited with a code and left these results.
func (f *fleet) end(run, step string, code int, results ...string) {
	f.t.Helper()
	status, reason, stepReason := "True", "Succeeded", "Completed"
	if code != 0 {
		status, reason, stepReason = "False", "Failed", "Error"
	}
	var list []string
	for _, result := range results {
		name, value, _ := strings.Cut(result, "=")
		list = append(list, fmt.Sprintf("{name: %s, type: string, value: %q}", name, value))
	}
	ended := fmt.Sprintf("conditions: [{type: Succeeded, status: %q, reason: %s, message: as Tekton says}]", status, reason)
	f.hub.Applyf(f.t, `{apiVersion: tekton.dev/v1, kind: TaskRun, metadata: {name: %s, namespace: slipway}, spec: {},
  status: {podName: p, %s, steps: [{name: %s, terminationReason: %s, terminated: {exitCode: %d}, results: [%s]}]}}
---
{apiVersion: tekton.dev/v1, kind: PipelineRun, metadata: {name: %[1]s, namespace: slipway}, status: {%[2]s, childReferences: [{name: %[1]s}]}}`,
		run, ended, step, stepReason, code, strings.Join(list, ", "))
}

func (f *fleet) succeed(run *tekton.PipelineRun) {
	f.end(run.Name, "report", 0, `counts={"folders":2,"changed":1}`, "message=Published.", "published="+f.publish(run.Annotations["slipway.dev/revision"]))
}

// publish moves the rendered branch as a run of a source commit would.
func (f *fleet) publish(source string) string {
	if f.rendered == nil {
		f.rendered = gittest.New(f.t)
	}
	commit := f.rendered.Commit("Render", fixture.Files{"hydrator.metadata": fmt.Sprintf(`{"drySha": %q}`, source)})
	f.rendered.Git("push", "--quiet", f.work.Git("remote", "get-url", "origin"), "HEAD:refs/heads/rendered")
	return commit
}
