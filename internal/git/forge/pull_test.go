package forge

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestPullRequest(t *testing.T) {
	eachForge(t, func(t *testing.T, f *fake, c *Client) {
		f.addPull("main", true, 1)
		f.addPull("release/1", false, 2)
		f.addPull("main", true, nil)
		ref := "refs/pull/%d/head"
		if f.kind == gitLab {
			ref = "refs/merge-requests/%d/head"
		}
		for _, want := range []PullRequest{
			{Number: 1, Open: true, Base: "main"},
			{Number: 2, Base: "release/1", Fork: true},
			{Number: 3, Open: true, Base: "main", Fork: true},
		} {
			want.Head, want.Ref = testSHA, fmt.Sprintf(ref, want.Number)
			if got, err := c.PullRequest(t.Context(), want.Number); err != nil || got != want {
				t.Errorf("got %+v, %v; want %+v", got, err, want)
			}
		}
		_, err := c.PullRequest(t.Context(), 4)
		wantError(t, err, "not found")
	})
}

func TestGiteaPullRequestWithoutABranchIsAFork(t *testing.T) {
	f := &fake{kind: gitea}
	f.addPull("main", true, 1)
	f.pulls[0]["head"].(object)["ref"] = "refs/pull/1/head"
	if got, err := serve(t, gitea, f.handler()).PullRequest(t.Context(), 1); err != nil || !got.Fork {
		t.Errorf("got %+v, %v; want a fork", got, err)
	}
}

func TestOpenPullRequestsReadsAllPages(t *testing.T) {
	eachForge(t, func(t *testing.T, f *fake, c *Client) {
		var want, got []int
		for range 120 {
			f.addPull("main", false, 1)
			f.addPull("other", true, 1)
			f.addPull("main", true, 1)
			want = append(want, len(f.pulls))
		}
		f.pulls = append(f.pulls, f.pulls[2]) // as when the list shifts between two pages
		pulls, err := c.OpenPullRequests(t.Context(), "main")
		must(t, err)
		for _, pull := range pulls {
			got = append(got, pull.Number)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func TestPagesInACircleEnd(t *testing.T) {
	c := serve(t, gitHub, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Link", `</?page=2>; rel="next"`)
		reply(w, http.StatusOK, []object{})
	})
	_, err := c.OpenPullRequests(t.Context(), "main")
	wantError(t, err, "circle")
}
