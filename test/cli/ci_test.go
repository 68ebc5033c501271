package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gittest"
)

// pullRequest is a change of cluster a, whose target has meanwhile changed cluster b.
type pullRequest struct {
	forge                     *drive.Repo
	fork, target, head, merge string
}

func newPullRequest(t *testing.T, old, replacement string) pullRequest {
	t.Helper()
	files, p := fixture.Hosted("a", "b"), pullRequest{forge: drive.NewRepo(t)}
	p.fork = p.forge.Set(files)
	drive.Run(t, "publish", p.forge.Dir).Expect(t, 0)
	p.target = p.forge.Publish(files.Edit("clusters/b/pool.yaml", "replicas: 2", "replicas: 9")).Source
	p.forge.Git("checkout", "--quiet", "--detach", p.fork)
	p.forge.Set(files.Edit("clusters/a/pool.yaml", old, replacement))
	p.head = p.forge.Commit("A second commit, so that the fork is out of a shallow clone's reach", nil)
	p.forge.Git("checkout", "--quiet", "--detach", p.target)
	p.forge.Git("merge", "--quiet", "--no-edit", p.head)
	p.merge = p.forge.Git("rev-parse", "HEAD")
	return p
}

// checkout fetches one commit as the runners of both forges do. A depth of 0 is the whole history, and every branch.
func (p pullRequest) checkout(t *testing.T, commit, depth string) string {
	t.Helper()
	p.forge.Git("update-ref", "refs/ci/job", commit)
	runner, fetch := gittest.New(t), []string{"fetch", "--quiet", "file://" + p.forge.Dir, "refs/ci/job"}
	if depth != "0" {
		fetch = append(fetch, "--depth="+depth)
	} else {
		fetch = append(fetch, "+refs/heads/*:refs/remotes/origin/*")
	}
	runner.Git(fetch...)
	runner.Git("checkout", "--quiet", "--detach", commit)
	return runner.Dir
}

// runScript runs a job's script in a shell that has only slipway on its path.
func runScript(t *testing.T, dir, script string, environ ...string) drive.Output {
	t.Helper()
	bin := t.TempDir()
	slipway := drive.Command(t, append(environ, "PATH="+bin))
	fixture.Must(t, os.Symlink(slipway.Path, filepath.Join(bin, "slipway")))
	shell := exec.CommandContext(t.Context(), "sh", "-ec", script)
	shell.Dir, shell.Env = dir, slipway.Env
	out, _ := shell.CombinedOutput() // the exit code is checked instead
	return drive.Output{Code: shell.ProcessState.ExitCode(), Stdout: string(out)}
}

func readJobs[T any](t *testing.T, name string) (jobs T) {
	t.Helper()
	fixture.Must(t, yaml.Unmarshal([]byte(fixture.Read(t, fixture.Root(t, "examples/ci"))[name]), &jobs))
	return jobs
}

func expectSummary(t *testing.T, text, want string) {
	t.Helper()
	if strings.Contains(text, "rendered branch") {
		t.Errorf("the job did not find the rendered branch:\n%s", text)
	}
	if !strings.HasPrefix(text, "### slipway") || !strings.Contains(text, want) || strings.Contains(text, "clusters/b") {
		t.Errorf("want a summary with %q, and without the target's own change to clusters/b; got\n%s", want, text)
	}
}

// eachChange returns a valid pull request and a broken one, each with its exit code and a text of its summary.
func eachChange(t *testing.T, test func(p pullRequest, code int, summary string)) {
	t.Helper()
	test(newPullRequest(t, "replicas: 2", "replicas: 5"), 0, "**scale**")
	test(newPullRequest(t, "name: a-workers", "name: renamed"), 1, "cluster-destroyed")
}

func TestGitHubExample(t *testing.T) {
	type step struct {
		Run, If string
		With    map[string]string
	}
	steps := readJobs[struct {
		Jobs map[string]struct{ Steps []step }
	}](t, "github.yaml").Jobs["review"].Steps
	fixture.Same(t, "the number of steps", 4, len(steps))
	for _, s := range steps {
		if strings.Contains(s.Run, "${{") {
			t.Errorf("GitHub would paste text into this script: %s", s.Run)
		}
	}
	checkout, check, diff := steps[0], steps[2], steps[3]
	if !strings.Contains(diff.If, "!cancelled()") {
		t.Error("a failed check would leave no summary")
	}
	eachChange(t, func(p pullRequest, code int, summary string) {
		dir, temp := p.checkout(t, p.merge, checkout.With["fetch-depth"]), t.TempDir()
		checked := runScript(t, dir, check.Run)
		checked.Expect(t, code)
		fixture.Same(t, "whether there is an annotation", code == 1, strings.Contains(checked.Stdout, "::error title=cluster-destroyed"))
		runScript(t, dir, diff.Run, "GITHUB_STEP_SUMMARY="+filepath.Join(temp, "the summary")).Expect(t, code)
		expectSummary(t, fixture.Read(t, temp)["the summary"], summary)
	})
}

func TestGitLabExample(t *testing.T) {
	jobs := readJobs[map[string]struct {
		Variables map[string]string
		Script    []string
		Artifacts struct{ Paths []string }
	}](t, "gitlab.yaml")
	check, diff := jobs["slipway-check"], jobs["slipway-diff"]
	eachChange(t, func(p pullRequest, code int, summary string) {
		// A plain merge request pipeline, and one for merged results.
		for commit, target := range map[string]string{p.head: "", p.merge: p.target} {
			dir := p.checkout(t, commit, jobs[".slipway"].Variables["GIT_DEPTH"])
			environ := []string{"CI_MERGE_REQUEST_DIFF_BASE_SHA=" + p.fork, "CI_MERGE_REQUEST_TARGET_BRANCH_SHA=" + target}
			runScript(t, dir, strings.Join(check.Script, "\n"), environ...).Expect(t, code, "Checked")
			runScript(t, dir, strings.Join(diff.Script, "\n"), environ...).Expect(t, code)
			expectSummary(t, fixture.Read(t, dir)[diff.Artifacts.Paths[0]], summary)
		}
	})
}
