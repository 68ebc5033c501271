package forge

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSetStatus(t *testing.T) {
	eachForge(t, func(t *testing.T, f *fake, c *Client) {
		for _, state := range []State{Pending, Success, Success, Failure, Error} {
			must(t, c.SetStatus(t.Context(), testSHA, Status{state, "slipway/prod", " two\r\n\tlines\n"}))
		}
		states := []State{"pending", "success", "success", "failure", "error"}
		if f.kind == gitLab {
			states = []State{"pending", "success", "success", "failed", "failed"}
		}
		var want []Status
		for _, state := range states {
			want = append(want, Status{state, "slipway/prod", "two lines"})
		}
		if diff := cmp.Diff(want, f.statuses); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func TestSetStatusFitsTheDescription(t *testing.T) {
	eachForge(t, func(t *testing.T, f *fake, c *Client) {
		must(t, c.SetStatus(t.Context(), testSHA, Status{Failure, "slipway", "🐛" + strings.Repeat("é", 300)}))
		want := "🐛" + strings.Repeat("é", 253) + "…"
		if f.kind == gitHub {
			want = "\uFFFD" + strings.Repeat("é", 138) + "…"
		}
		if got := f.statuses[0].Description; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestSetStatusChecksItsArguments(t *testing.T) {
	eachForge(t, func(t *testing.T, _ *fake, c *Client) {
		wantError(t, c.SetStatus(t.Context(), "main", Status{State: Success}), "not a full commit id")
		wantError(t, c.SetStatus(t.Context(), testSHA, Status{}), "not a state")
	})
}

func TestGitLabMayBePendingAlready(t *testing.T) {
	c := serve(t, gitLab, func(w http.ResponseWriter, _ *http.Request) {
		refuse(w, http.StatusBadRequest, "Cannot transition status via :enqueue from :pending")
	})
	must(t, c.SetStatus(t.Context(), testSHA, Status{State: Pending}))
	wantError(t, c.SetStatus(t.Context(), testSHA, Status{State: Success}), "Cannot transition")
}

func TestGitLabConflictIsTriedAgain(t *testing.T) {
	calls := 0
	c := serve(t, gitLab, func(w http.ResponseWriter, _ *http.Request) {
		if calls++; calls == 1 {
			refuse(w, http.StatusConflict, "Another update to this commit status is in progress")
			return
		}
		reply(w, http.StatusCreated, object{})
	})
	must(t, c.SetStatus(t.Context(), testSHA, Status{State: Success}))
}

func TestACommitFromAForkGetsItsStatus(t *testing.T) {
	eachForge(t, func(t *testing.T, f *fake, c *Client) {
		f.branchless = true
		must(t, c.SetStatus(t.Context(), testSHA, Status{Success, "slipway", "fine"}))
		if diff := cmp.Diff([]Status{{Success, "slipway", "fine"}}, f.statuses); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func TestGitLabRefusesADeveloperOnAProtectedBranch(t *testing.T) {
	c := serve(t, gitLab, func(w http.ResponseWriter, _ *http.Request) { refuse(w, http.StatusForbidden, "403 Forbidden") })
	err := c.SetStatus(t.Context(), testSHA, Status{State: Success})
	wantError(t, err, "on a protected branch, only a role that may push or merge to it may set a status")
	if !Lasting(err) {
		t.Errorf("%v is not lasting", err)
	}
}
