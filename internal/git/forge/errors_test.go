package forge

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestErrorsNameTheCause(t *testing.T) {
	type header = map[string]string
	for _, test := range []struct {
		status     int
		header     header
		body, want string
	}{
		{401, nil, `{"message":"Bad credentials"}`, "refused the token"},
		{401, nil, `{"message":"` + strings.Repeat("x", maxQuote-8) + testToken + `"}`, "x***"},
		{403, header{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1800000000"}, "", "resets at 2027-01-15T08:00:00Z"},
		{429, header{"RateLimit-Remaining": "0", "RateLimit-Reset": "1800000000"}, "Retry later", "resets at 2027-01-15T08:00:00Z"},
		{429, header{"Retry-After": "Fri, 15 Jan 2027 08:00:00 GMT"}, "", "resets at 2027-01-15T08:00:00Z"},
		{403, header{"Retry-After": "60"}, "", "rate limit is reached, and resets at"},
		{403, header{"X-RateLimit-Remaining": "9", "X-RateLimit-Reset": "1800000000"}, `{"message":"secondary rate limit"}`,
			"is reached (HTTP 403)"},
		{403, header{"X-RateLimit-Remaining": "9"}, `{"error":"insufficient_scope"}`,
			"a right for this (HTTP 403); the forge said: insufficient_scope"},
		{404, nil, `{"errors":null,"message":"not\n\u001bfound"}`, "lacks the right to see it (HTTP 404); the forge said: not found"},
		{400, nil, `{"message":{"note":["is too long"]}}`, "is too long"},
		{422, nil, `{"message":"Validation Failed","errors":[{"message":"No commit found"}]}`, "No commit found"},
		{502, nil, "<html>", "Bad Gateway (HTTP 502)"},
		{302, nil, "", "(HTTP 302)"},
	} {
		for _, k := range []kind{gitHub, gitLab, gitea} {
			c := serve(t, k, func(w http.ResponseWriter, _ *http.Request) {
				for name, value := range test.header {
					w.Header().Set(name, value)
				}
				w.WriteHeader(test.status)
				_, _ = io.WriteString(w, test.body)
			})
			_, one := c.PullRequest(t.Context(), 7)
			_, all := c.OpenPullRequests(t.Context(), "main")
			commentErr := c.Comment(t.Context(), 7, "k", "text")
			for _, err := range []error{one, all, commentErr, c.SetStatus(t.Context(), testSHA, Status{State: Success})} {
				wantError(t, err, test.want)
				lasting := test.status == 400 || test.status == 404 || test.status == 422 || strings.Contains(test.want, "a right for")
				if got := Lasting(err); got != lasting {
					t.Errorf("%v: lasts: %t", err, got)
				}
			}
		}
	}
}

func TestAnAnswerFromSomethingElseIsAnError(t *testing.T) {
	for _, body := range []string{"<html>Sign in</html>", "", "{}"} {
		for _, k := range []kind{gitHub, gitLab, gitea} {
			c := serve(t, k, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
			_, err := c.PullRequest(t.Context(), 7)
			wantError(t, err, "check the kind of forge")
			if body != "{}" {
				wantError(t, c.SetStatus(t.Context(), testSHA, Status{State: Success}), "check the kind of forge")
			}
		}
	}
}
