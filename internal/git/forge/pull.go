package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/jenkins-x/go-scm/scm"
)

// PullRequest is a pull request, or a merge request on GitLab.
type PullRequest struct {
	Number int
	Open   bool
	// Head is the id of the newest commit.
	Head string
	// Ref is where the repository itself serves Head: refs/pull/N/head or refs/merge-requests/N/head.
	Ref string
	// Base is the branch to merge into.
	Base string
	// Fork reports whether Head is not on a branch of this repository, so its author may have no right to push here.
	Fork bool
}

// PullRequest returns the pull request with the given number, open or closed.
func (c *Client) PullRequest(ctx context.Context, number int) (PullRequest, error) {
	var answer pullAnswer
	_, err := c.call(ctx, http.MethodGet, c.pullsPath()+"/"+strconv.Itoa(number), nil, &answer)
	pull := answer.convert(c.kind)
	if err == nil && pull.Number != number {
		err = errors.New("the answer is not that pull request: check the kind of forge and the URL of its API")
	}
	if err != nil {
		return PullRequest{}, c.failed(fmt.Sprintf("reading pull request %d", number), err)
	}
	return pull, nil
}

// OpenPullRequests returns the open pull requests against the branch base, or against any branch if base is empty.
func (c *Client) OpenPullRequests(ctx context.Context, base string) ([]PullRequest, error) {
	answers, err := allPages(func(page int) (answers []pullAnswer, response *scm.Response, err error) {
		response, err = c.call(ctx, http.MethodGet, c.pullsPath()+"?"+openQuery(c.kind, base, page), nil, &answers)
		return answers, response, err
	})
	if err != nil {
		return nil, c.failed("listing the pull requests", err)
	}
	var pulls []PullRequest
	seen := map[int]bool{} // One that is opened meanwhile pushes another on to the next page.
	for _, answer := range answers {
		if pull := answer.convert(c.kind); pull.Open && (base == "" || pull.Base == base) && !seen[pull.Number] {
			seen[pull.Number] = true
			pulls = append(pulls, pull)
		}
	}
	return pulls, nil
}

func (c *Client) pullsPath() string {
	if c.kind == gitLab {
		return "merge_requests"
	}
	return "pulls"
}

func openQuery(k kind, base string, page int) string {
	state, size, branch := "open", "per_page", "base"
	switch k {
	case gitLab:
		state, branch = "opened", "target_branch"
	case gitea:
		size, branch = "limit", "base_branch" // Older versions ignore the branch.
	}
	query := url.Values{"state": {state}, size: {strconv.Itoa(pageSize)}, "page": {strconv.Itoa(page)}}
	if base != "" {
		query.Set(branch, base)
	}
	return query.Encode()
}

// A pullAnswer is read without the drivers. GitHub's cannot send Gitea's parameters. GitLab's makes two or three more
// requests for each merge request, and fails the whole list if one comes from a fork that is private or deleted.
type pullAnswer struct {
	State string `json:"state"`

	// GitHub and Gitea
	Number int     `json:"number"`
	Head   pullEnd `json:"head"`
	Base   pullEnd `json:"base"`

	// GitLab
	IID           int    `json:"iid"`
	SHA           string `json:"sha"`
	SourceBranch  string `json:"source_branch"`
	TargetBranch  string `json:"target_branch"`
	SourceProject int64  `json:"source_project_id"`
	TargetProject int64  `json:"target_project_id"`
}

type pullEnd struct {
	Ref  string `json:"ref"`
	SHA  string `json:"sha"`
	Repo struct {
		ID int64 `json:"id"`
	} `json:"repo"` // null for a deleted fork
}

func (a pullAnswer) convert(k kind) PullRequest {
	if k == gitLab {
		return PullRequest{
			Number: a.IID,
			Open:   a.State == "opened",
			Head:   a.SHA,
			Ref:    fmt.Sprintf("refs/merge-requests/%d/head", a.IID),
			Base:   a.TargetBranch,
			Fork:   a.SourceProject != a.TargetProject,
		}
	}
	// Gitea lets any reader open a pull request by pushing to refs/for/BRANCH, and names this repository as its home.
	branchless := k == gitea && strings.HasPrefix(a.Head.Ref, "refs/pull/")
	return PullRequest{
		Number: a.Number,
		Open:   a.State == "open",
		Head:   a.Head.SHA,
		Ref:    fmt.Sprintf("refs/pull/%d/head", a.Number),
		Base:   a.Base.Ref,
		Fork:   a.Head.Repo.ID != a.Base.Repo.ID || branchless,
	}
}
