package forge

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const heading = "<!-- slipway:diff -->\n\n"

func (f *fake) check(t *testing.T, writes int, notes ...note) {
	t.Helper()
	if diff := cmp.Diff(notes, f.notes); diff != "" || f.writes != writes {
		t.Errorf("got %d writes, want %d; comments (-want +got):\n%s", f.writes, writes, diff)
	}
}

func TestCommentIsUpdatedInPlace(t *testing.T) {
	eachForge(t, func(t *testing.T, f *fake, c *Client) {
		talk := slices.Repeat([]note{{"ann", "hello"}}, 230)
		f.notes = slices.Clone(talk)
		for _, text := range []string{strings.Repeat("a long diff\n", 4000), "new\n", "new\n"} {
			must(t, c.Comment(t.Context(), 7, "diff", text))
		}
		f.check(t, 2, append(talk, note{bot, heading + "new"})...)
	})
}

func TestEachKeyHasItsOwnComment(t *testing.T) {
	eachForge(t, func(t *testing.T, f *fake, c *Client) {
		must(t, c.Comment(t.Context(), 7, "diff -->\n", heading+"quoted"))
		must(t, c.Comment(t.Context(), 7, "diff", "text"))
		f.check(t, 2, note{bot, "<!-- slipway:diff+--%3E%0A -->\n\n" + heading + "quoted"}, note{bot, heading + "text"})
	})
}

func TestCommentLeavesOthersCopiesAlone(t *testing.T) {
	eachForge(t, func(t *testing.T, f *fake, c *Client) {
		f.admin, f.notes = true, []note{{"ann", heading + "one"}}
		must(t, c.Comment(t.Context(), 7, "diff", "one"))
		must(t, c.Comment(t.Context(), 7, "diff", "two"))
		f.check(t, 2, note{"ann", heading + "one"}, note{bot, heading + "two"})
	})
}

func TestCommentWithATokenOfNoKnownAccount(t *testing.T) {
	eachForge(t, func(t *testing.T, f *fake, c *Client) {
		f.anonymous, f.notes = true, []note{{"ann", heading + "copy"}}
		for _, text := range []string{"one", "two", "two"} {
			must(t, c.Comment(t.Context(), 7, "diff", text))
		}
		f.check(t, 2, note{"ann", heading + "copy"}, note{bot, heading + "two"})
	})
}

func TestCommentWhenOneRequestFails(t *testing.T) {
	for _, test := range []struct {
		name, suffix string
		status       int
		message      string
		wantError    string // or else a new comment
	}{
		{"deleted meanwhile", "/comments/1", 404, "Not Found", ""},
		{"own comment is locked", "/comments/1", 403, "locked", "permission denied"},
		{"edit breaks", "/comments/1", 502, "", "Bad Gateway"},
		{"account is rate limited", "/user", 403, "API rate limit exceeded", "rate limit"},
	} {
		t.Run(test.name, func(t *testing.T) {
			old := note{bot, heading + "old"}
			f := &fake{kind: gitHub, notes: []note{old}}
			err := serve(t, gitHub, func(w http.ResponseWriter, r *http.Request) {
				if strings.HasSuffix(r.URL.Path, test.suffix) {
					refuse(w, test.status, test.message)
					return
				}
				f.handler()(w, r)
			}).Comment(t.Context(), 7, "diff", "new")
			if test.wantError == "" {
				must(t, err)
				f.check(t, 1, old, note{bot, heading + "new"})
				return
			}
			wantError(t, err, test.wantError)
			f.check(t, 0, old)
		})
	}
}
