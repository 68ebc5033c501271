package forge

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/jenkins-x/go-scm/scm"
)

// Proposal asks for one branch of the repository to be merged into another.
type Proposal struct{ Branch, Base, Title, Body string }

// Propose opens a pull request, unless the branch has an open one into that base already, and returns its number.
func (c *Client) Propose(ctx context.Context, p Proposal) (int, error) {
	open, err := allPages(func(page int) (answers []pullAnswer, response *scm.Response, err error) {
		response, err = c.call(ctx, http.MethodGet, c.pullsPath()+"?"+openQuery(c.kind, p.Base, page), nil, &answers)
		return answers, response, err
	})
	if err != nil {
		return 0, c.failed("listing the pull requests", err)
	}
	for _, answer := range open {
		pull := answer.convert(c.kind)
		if pull.Open && !pull.Fork && pull.Base == p.Base && cmp.Or(answer.SourceBranch, answer.Head.Ref) == p.Branch {
			return pull.Number, nil
		}
	}
	request := map[string]string{"head": p.Branch, "base": p.Base, "title": p.Title, "body": p.Body}
	if c.kind == gitLab {
		request = map[string]string{"source_branch": p.Branch, "target_branch": p.Base, "title": p.Title, "description": p.Body}
	}
	var answer pullAnswer
	_, err = c.call(ctx, http.MethodPost, c.pullsPath(), request, &answer)
	number := answer.convert(c.kind).Number
	if err == nil && number == 0 {
		err = errors.New("the answer is no pull request: check the kind of forge and the URL of its API")
	}
	return number, c.failed("opening a pull request", err)
}
