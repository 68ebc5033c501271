package forge

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/jenkins-x/go-scm/scm"
)

// Comment keeps one comment for each key on a pull request, and writes only if its text changes.
//
// The comment is known by a hidden first line and by its author, the token's account. Where the forge will not name
// that account, as for a GitHub App, it is the first with that line that the token may edit.
//
// markdown is sent as it is. GitHub takes 65,536 characters, the hidden line included, and GitLab takes a line that
// starts with "/" outside a code block for a command.
func (c *Client) Comment(ctx context.Context, number int, key, markdown string) error {
	return c.failed(fmt.Sprintf("commenting on pull request %d", number), c.keepComment(ctx, number, marker(key), markdown))
}

func (c *Client) keepComment(ctx context.Context, number int, marker, markdown string) error {
	body := normal(marker + "\n\n" + markdown)
	marked, err := c.markedComments(ctx, number, marker)
	if err != nil {
		return err
	}
	if len(marked) == 0 {
		return c.createComment(ctx, number, body)
	}
	account, err := c.account(ctx)
	if err != nil {
		return err
	}
	for _, comment := range marked {
		if account != "" && !strings.EqualFold(comment.Author.Login, account) {
			continue
		}
		if normal(comment.Body) == body {
			return nil
		}
		_, _, err := c.scm.PullRequests.EditComment(ctx, c.repo, number, comment.ID, &scm.CommentInput{Body: body})
		deleted, foreign := refused(err, http.StatusNotFound), account == "" && refused(err, http.StatusForbidden)
		if !deleted && !foreign {
			return err
		}
	}
	return c.createComment(ctx, number, body)
}

// marker escapes the key, so that none can end the HTML comment or the line.
func marker(key string) string { return "<!-- slipway:" + url.QueryEscape(key) + " -->" }

// normal removes what forges and their editors change in a text that they store.
func normal(body string) string { return strings.TrimSpace(strings.ReplaceAll(body, "\r", "")) }

// markedComments looks only at first lines, since a marker further down may be quoted, or come from a diff.
func (c *Client) markedComments(ctx context.Context, number int, marker string) ([]*scm.Comment, error) {
	return allPages(func(page int) ([]*scm.Comment, *scm.Response, error) {
		// Gitea returns all of them at once, whatever the parameters.
		comments, response, err := c.scm.PullRequests.ListComments(ctx, c.repo, number, &scm.ListOptions{Page: page, Size: pageSize})
		unmarked := func(comment *scm.Comment) bool { return !strings.HasPrefix(comment.Body, marker) }
		return slices.DeleteFunc(comments, unmarked), response, err
	})
}

// account returns the name of the token's account, or "" if the forge will not say.
func (c *Client) account(ctx context.Context) (string, error) {
	user, _, err := c.scm.Users.Find(ctx)
	switch {
	case refused(err, http.StatusForbidden, http.StatusNotFound):
		return "", nil
	case err != nil:
		return "", err
	default:
		return user.Login, nil
	}
}

func (c *Client) createComment(ctx context.Context, number int, body string) (err error) {
	if c.kind == gitLab { // The driver puts the text in the URL, where a diff does not fit.
		_, err = c.call(ctx, http.MethodPost, fmt.Sprintf("merge_requests/%d/notes", number), map[string]string{"body": body}, nil)
	} else {
		_, _, err = c.scm.PullRequests.CreateComment(ctx, c.repo, number, &scm.CommentInput{Body: body})
	}
	return err
}
