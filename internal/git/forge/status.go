package forge

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/jenkins-x/go-scm/scm"

	"slipway.dev/slipway/internal/git/remote"
)

// State is the result that a commit status reports.
type State string

// The states. GitLab shows both Failure and Error as failed.
const (
	// Pending is the one state that is not final. On GitLab, it keeps its first description until the state changes.
	Pending State = "pending"
	Success State = "success"
	// Failure means that the input has errors.
	Failure State = "failure"
	// Error means that the environment failed.
	Error State = "error"
)

const (
	maxGitHubDescription = 140
	// GitLab's limit. Gitea takes more than it has room to show.
	maxDescription = 255

	conflictTries = 4
	conflictPause = 200 * time.Millisecond
)

var commitID = regexp.MustCompile(`^([0-9a-fA-F]{40}|[0-9a-fA-F]{64})$`)

// Status is a commit status. It replaces an earlier one with the same Context.
type Status struct {
	State State
	// Description is put on one line, and cut to the forge's limit.
	Context, Description string
}

// SetStatus marks the commit with the full id sha. Setting the state that it has already is no error.
func (c *Client) SetStatus(ctx context.Context, sha string, s Status) error {
	if !commitID.MatchString(sha) {
		return fmt.Errorf("cannot set a status on %q: it is not a full commit id", sha)
	}
	state, gitLabState, err := translate(s.State)
	if err != nil {
		return err
	}
	description := describe(c.kind, s.Description)
	if c.kind == gitLab {
		err = c.setGitLabStatus(ctx, sha, gitLabStatus{State: gitLabState, Name: s.Context, Description: description})
	} else {
		input := &scm.StatusInput{State: state, Label: s.Context, Desc: description}
		_, _, err = c.scm.Repositories.CreateStatus(ctx, c.repo, sha, input)
	}
	err = c.failed("setting the status of commit "+sha[:12], err)
	if c.kind == gitLab && refused(err, http.StatusForbidden) {
		return fmt.Errorf("%w; on a protected branch, only a role that may push or merge to it may set a status: "+
			"by default a Maintainer, and not a Developer", err)
	}
	return err
}

func translate(s State) (state scm.State, gitLabState string, err error) {
	switch s {
	case Pending:
		return scm.StatePending, "pending", nil
	case Success:
		return scm.StateSuccess, "success", nil
	case Failure:
		return scm.StateFailure, "failed", nil
	case Error:
		return scm.StateError, "failed", nil
	default:
		return scm.StateUnknown, "", fmt.Errorf("%q is not a state of a commit", s)
	}
}

func describe(k kind, text string) string {
	if k != gitHub {
		return cut(remote.OneLine(text), maxDescription)
	}
	// GitHub refuses a description with a character of four bytes.
	narrow := func(r rune) rune {
		if r > 0xFFFF {
			return unicode.ReplacementChar
		}
		return r
	}
	return cut(strings.Map(narrow, remote.OneLine(text)), maxGitHubDescription)
}

type gitLabStatus struct {
	State       string `json:"state"`
	Name        string `json:"name,omitempty"`
	Description string `json:"description"`
	Ref         string `json:"ref,omitempty"`
}

// setGitLabStatus avoids the driver's method, which looks the project up first and flattens that error to text.
func (c *Client) setGitLabStatus(ctx context.Context, sha string, s gitLabStatus) error {
	for try := 1; ; try++ {
		_, err := c.call(ctx, http.MethodPost, "statuses/"+sha, s, nil)
		// GitLab files a status under a branch that has the commit. One from a fork is on none, so it needs another
		// ref: no branch can be named like a commit.
		if s.Ref == "" && refused(err, http.StatusNotFound) && strings.Contains(err.Error(), "References for commit") {
			s.Ref = sha
			return c.setGitLabStatus(ctx, sha, s)
		}
		// GitLab refuses to go from pending to pending.
		if s.State == string(Pending) && refused(err, http.StatusBadRequest) && strings.Contains(err.Error(), "Cannot transition status") {
			return nil
		}
		// A conflict means that another status of this commit is being written.
		if !refused(err, http.StatusConflict) || try == conflictTries {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Duration(try) * conflictPause):
		}
	}
}
