package controller_test

import (
	"path/filepath"
	"slices"

	tekton "github.com/tektoncd/pipeline/pkg/apis/pipeline/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

// pod does a run with the real steps, in process, and with the Fleet's Secret and the hub's CRDs as they were at its start.
type pod struct {
	*fleet
	run          *tekton.PipelineRun
	work, secret string
	crds         string
}

func (f *fleet) pod(run *tekton.PipelineRun) pod {
	var secret corev1.Secret
	fixture.Must(f.t, client.IgnoreNotFound(f.hub.Client.Get(f.t.Context(), client.ObjectKey{Namespace: hub.Namespace, Name: f.name}, &secret)))
	files := fixture.Files{}
	for name, data := range secret.Data {
		files[name] = string(data)
	}
	var copied corev1.ConfigMap
	key := client.ObjectKey{Namespace: hub.Namespace, Name: "slipway-hub-crds"}
	fixture.Must(f.t, client.IgnoreNotFound(f.hub.Client.Get(f.t.Context(), key, &copied)))
	crds := fixture.Files{}
	for name, data := range copied.BinaryData { // as the kubelet lays them out
		crds["..data/"+name], crds[name] = string(data), "-> ..data/"+name
	}
	return pod{f, run, f.t.TempDir(), files.Dir(f.t), crds.Dir(f.t)}
}

// steps runs some, of which only the last may fail, and ends the run if that does or is the report.
func (p pod) steps(code int, names ...string) {
	p.t.Helper()
	url := "--url=" + param(p.run, "url")
	flags := map[string][]string{
		"fetch":   {url, "--ref=" + param(p.run, "revision"), "--hub-crds=" + p.crds, "--rollout=" + param(p.run, "rollout")},
		"publish": {url},
		"report": {url, "--forge=" + param(p.run, "forge"), "--forge-api=" + param(p.run, "forge-api"),
			"--status-name=" + param(p.run, "status-name"), "--token-file=" + filepath.Join(p.secret, "token")},
	}
	for i, name := range names {
		dir := p.t.TempDir()
		args := slices.Concat([]string{"step", name, "--work=" + p.work}, flags[name])
		for _, result := range []string{"source", "published", "counts", "forge", "message"} {
			args = append(args, "--result="+filepath.Join(dir, result))
		}
		out := drive.RunWith(p.t, []string{"SLIPWAY_GIT_CREDENTIALS=" + p.secret, "SLIPWAY_GIT_TIMEOUT=" + gitTimeout}, "", args...)
		if i < len(names)-1 {
			out.Expect(p.t, 0)
		} else if out.Expect(p.t, code); code != 0 || name == "report" {
			var results []string
			for result, value := range fixture.Read(p.t, dir) {
				results = append(results, result+"="+value)
			}
			p.end(p.run.Name, name, code, results...)
		}
	}
}

func (p pod) render()  { p.t.Helper(); p.steps(0, "fetch", "kustomize", "json-patch", "check") }
func (p pod) succeed() { p.t.Helper(); p.render(); p.steps(0, "publish", "report") }
