//go:build e2e

package e2e

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

// repo is a private repo at Gitea and a clone of it. Both last as long as the test.
type repo struct {
	*drive.Repo
	t               testing.TB
	name, url, path string
}

type fields = map[string]any

// gitea calls Gitea's API, and decodes the answer into result unless that is nil.
func gitea(t testing.TB, method, path string, body fields, result any) {
	t.Helper()
	encoded, err := json.Marshal(body)
	fixture.Must(t, err)
	request, err := http.NewRequest(method, setting(t, "E2E_GITEA_URL")+"/api/v1"+path, bytes.NewReader(encoded))
	fixture.Must(t, err)
	request.Header.Set("Authorization", "token "+setting(t, "E2E_GITEA_TOKEN"))
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	fixture.Must(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	fixture.Must(t, err)
	if response.StatusCode >= http.StatusMultipleChoices {
		t.Fatalf("%s %s: %s: %s", method, path, response.Status, answer)
	}
	if result != nil {
		fixture.Must(t, json.Unmarshal(answer, result))
	}
}

func newRepo(t testing.TB) *repo {
	t.Helper()
	r := &repo{Repo: drive.NewRepo(t), t: t, name: "e2e-" + strings.ToLower(rand.Text()[:8])}
	var made struct {
		FullName string `json:"full_name"`
	}
	gitea(t, http.MethodPost, "/user/repos", fields{"name": r.name, "private": true, "default_branch": "main"}, &made)
	r.path = "/repos/" + made.FullName
	r.url = setting(t, "E2E_GITEA_URL") + "/" + made.FullName + ".git"
	t.Cleanup(func() { gitea(t, http.MethodDelete, r.path, nil, nil) })
	r.Git("remote", "add", "origin", r.url)
	r.Git("config", "http.extraHeader", "Authorization: token "+setting(t, "E2E_GITEA_TOKEN"))
	return r
}

// push commits these files as the whole tree, pushes the current branch, and returns the commit's id.
func (r *repo) push(files fixture.Files) string {
	r.t.Helper()
	commit := r.Set(files)
	r.Git("push", "--quiet", "origin", "HEAD")
	return commit
}

// published returns the files of the rendered branch at Gitea.
func (r *repo) published() fixture.Files {
	r.t.Helper()
	r.Git("fetch", "--quiet", "origin", "rendered")
	return drive.Branch(r.t, r.Dir, "origin/rendered")
}

// tip returns the commit of a branch at Gitea, or nothing if there is no such branch.
func (r *repo) tip(branch string) string {
	r.t.Helper()
	commit, _, _ := strings.Cut(r.Git("ls-remote", "origin", "refs/heads/"+branch), "\t")
	return commit
}

func (r *repo) addWebhook(url, secret string) {
	r.t.Helper()
	gitea(r.t, http.MethodPost, r.path+"/hooks", fields{
		"type": "gitea", "active": true, "events": []string{"push", "pull_request"},
		"config": fields{"url": url, "secret": secret, "content_type": "json"},
	}, nil)
}

// awaitStatus waits for a commit's status to be other than pending, expects this state, and returns the description.
func (r *repo) awaitStatus(commit, state string) string {
	r.t.Helper()
	var combined struct {
		Statuses []struct{ Status, Description string }
	}
	eventually(r.t, func() error {
		gitea(r.t, http.MethodGet, r.path+"/commits/"+commit+"/status", nil, &combined)
		if len(combined.Statuses) == 0 || combined.Statuses[0].Status == "pending" {
			return fmt.Errorf("commit %s has no final status: %+v", commit, combined)
		}
		return nil
	})
	if len(combined.Statuses) != 1 || combined.Statuses[0].Status != state {
		r.t.Fatalf("commit %s: got %+v, want one status, %s", commit, combined.Statuses, state)
	}
	return combined.Statuses[0].Description
}

// awaitRolloutStatus waits until the status of a commit's rollout has a state.
func (r *repo) awaitRolloutStatus(commit, state string) {
	r.t.Helper()
	type status struct{ Context, Status string }
	eventually(r.t, func() error {
		var combined struct{ Statuses []status }
		gitea(r.t, http.MethodGet, r.path+"/commits/"+commit+"/status", nil, &combined)
		if !slices.Contains(combined.Statuses, status{"slipway/" + r.name + "/rollout", state}) {
			return fmt.Errorf("commit %s: want its rollout to be %s, got %+v", commit, state, combined)
		}
		return nil
	})
}

func (r *repo) openPullRequest(branch string) int {
	r.t.Helper()
	var opened struct{ Number int }
	gitea(r.t, http.MethodPost, r.path+"/pulls", fields{"title": branch, "head": branch, "base": "main"}, &opened)
	return opened.Number
}

type comment struct {
	ID   int
	Body string
}

// awaitComment waits until a pull request has one comment, which holds this text.
func (r *repo) awaitComment(number int, text string) comment {
	r.t.Helper()
	var comments []comment
	eventually(r.t, func() error {
		gitea(r.t, http.MethodGet, fmt.Sprintf("%s/issues/%d/comments", r.path, number), nil, &comments)
		if len(comments) != 1 || !strings.Contains(comments[0].Body, text) {
			return fmt.Errorf("want one comment with %q, got %+v", text, comments)
		}
		return nil
	})
	return comments[0]
}
