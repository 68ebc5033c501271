package forge

import (
	"cmp"
	"net/http"
	"testing"
)

func (f *fake) openPull(w http.ResponseWriter, r *http.Request) {
	in := fields(r)
	head, base, body := in["head"], in["base"], in["body"]
	if f.kind == gitLab {
		head, base, body = in["source_branch"], in["target_branch"], in["description"]
	}
	if head == "" || base == "" || body == "" || in["title"] == "" {
		refuse(w, http.StatusUnprocessableEntity, "a field is missing")
		return
	}
	f.addPull(base, true, 1)
	pull := f.pulls[len(f.pulls)-1]
	if f.kind == gitLab {
		pull["source_branch"] = head
	} else {
		pull["head"].(object)["ref"] = head
	}
	reply(w, http.StatusCreated, pull)
}

func TestProposeOpensOnePullRequest(t *testing.T) {
	eachForge(t, func(t *testing.T, f *fake, c *Client) {
		f.addPull("main", true, 2) // a fork's branch of the same name
		p := Proposal{Branch: "topic", Base: "main", Title: "Title", Body: "Body"}
		first, err := c.Propose(t.Context(), p)
		second, again := c.Propose(t.Context(), p)
		if must(t, cmp.Or(err, again)); first != 2 || second != 2 || len(f.pulls) != 2 {
			t.Errorf("got the numbers %d and %d, of %d", first, second, len(f.pulls))
		}
		_, err = c.Propose(t.Context(), Proposal{Branch: "other", Base: "main"})
		wantError(t, err, "a field is missing")
	})
}
