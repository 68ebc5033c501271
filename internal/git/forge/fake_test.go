package forge

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"
)

const (
	testToken = "s3cr3t-t0ken"
	testSHA   = "0123456789abcdef0123456789abcdef01234567"
	bot       = "slipway-bot"
)

type object = map[string]any

type note struct{ Author, Body string }

// A fake is one repository on a forge, with that forge's paths, paging and errors.
type fake struct {
	kind kind
	// anonymous makes the token like a GitHub App's: the forge does not say whose it is.
	anonymous bool
	// admin lets the token edit anyone's comment.
	admin bool
	// branchless makes the commit one from a fork.
	branchless bool

	mu       sync.Mutex
	pulls    []object
	notes    []note
	statuses []Status
	writes   int
}

func eachForge(t *testing.T, test func(*testing.T, *fake, *Client)) {
	t.Helper()
	for _, k := range []kind{gitHub, gitLab, gitea} {
		t.Run(string(k), func(t *testing.T) {
			f := &fake{kind: k}
			test(t, f, serve(t, k, f.handler()))
		})
	}
}

func repoOn(k kind) string {
	if k == gitLab {
		return "/team/sub/fleet.git"
	}
	return "/team/fleet.git"
}

func serve(t *testing.T, k kind, handler http.HandlerFunc) *Client {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return open(t, Config{Kind: string(k), Repo: server.URL + repoOn(k), Token: testToken})
}

func open(t *testing.T, c Config) *Client {
	t.Helper()
	client, err := Open(c)
	must(t, err)
	return client
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), testToken[:6]) {
		t.Errorf("got error %v, want one with %q and nothing of the token", err, want)
	}
}

func reply(w http.ResponseWriter, status int, body any) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func refuse(w http.ResponseWriter, status int, message string) {
	reply(w, status, object{"message": message})
}

func fields(r *http.Request) (in map[string]string) {
	_ = json.NewDecoder(r.Body).Decode(&in)
	return in
}

func (f *fake) handler() http.HandlerFunc {
	api := map[kind]string{gitHub: "/api/v3", gitLab: "/api/v4", gitea: "/api/v1"}[f.kind]
	repo := api + "/repos/team/fleet"
	pulls, notes, edit := repo+"/pulls", repo+"/issues/7/comments", "PATCH "+repo+"/issues/comments/{id}"
	if f.kind == gitLab {
		repo = api + "/projects/team%2Fsub%2Ffleet"
		pulls, notes, edit = repo+"/merge_requests", repo+"/merge_requests/7/notes", "PUT "+repo+"/merge_requests/7/notes/{id}"
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+api+"/user", f.user)
	mux.HandleFunc("POST "+repo+"/statuses/"+testSHA, f.setStatus)
	mux.HandleFunc("GET "+pulls, f.listPulls)
	mux.HandleFunc("POST "+pulls, f.openPull)
	mux.HandleFunc("GET "+pulls+"/{number}", f.getPull)
	mux.HandleFunc("GET "+notes, f.listNotes)
	mux.HandleFunc("POST "+notes, f.addNote)
	mux.HandleFunc(edit, f.editNote)
	return func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		defer f.mu.Unlock()
		switch {
		case r.Header.Get("Authorization") != "Bearer "+testToken:
			refuse(w, http.StatusUnauthorized, "Bad credentials")
		case len(r.RequestURI) > 8192:
			w.WriteHeader(http.StatusRequestURITooLong)
		default:
			mux.ServeHTTP(w, r)
		}
	}
}

// page links to a host that does not answer, as a forge behind a proxy may.
func (f *fake) page(w http.ResponseWriter, r *http.Request, items []object) {
	parameter, most := "per_page", 100
	if f.kind == gitea {
		parameter, most = "limit", 50
	}
	size, err := strconv.Atoi(r.FormValue(parameter))
	if err != nil {
		size = 30
	}
	size = min(size, most)
	page, _ := strconv.Atoi(r.FormValue("page"))
	if page*size < len(items) {
		w.Header().Set("Link", fmt.Sprintf(`<http://127.0.0.1:0/?page=%d>; rel="next", <http://127.0.0.1:0/?page=1>; rel="first"`, page+1))
	}
	reply(w, http.StatusOK, items[min((page-1)*size, len(items)):min(page*size, len(items))])
}

func (f *fake) user(w http.ResponseWriter, _ *http.Request) {
	if f.anonymous {
		refuse(w, http.StatusForbidden, "Resource not accessible by integration")
		return
	}
	reply(w, http.StatusOK, f.account(bot))
}

func (f *fake) account(name string) object {
	if f.kind == gitLab {
		return object{"username": name}
	}
	return object{"login": name}
}

func (f *fake) setStatus(w http.ResponseWriter, r *http.Request) {
	in := fields(r)
	s := Status{State(in["state"]), in["context"], in["description"]}
	limit := 140
	if f.kind != gitHub {
		limit = 255
	}
	if f.kind == gitLab {
		s.Context = in["name"]
	}
	switch {
	case utf8.RuneCountInString(s.Description) > limit:
		refuse(w, http.StatusUnprocessableEntity, "description is too long")
	case f.kind == gitLab && f.branchless && in["ref"] == "":
		refuse(w, http.StatusNotFound, "404 References for commit Not Found")
	default:
		f.statuses = append(f.statuses, s)
		reply(w, http.StatusCreated, object{})
	}
}

// addPull takes the id of the head's repository: 1 for this one, and nil for a deleted fork.
func (f *fake) addPull(base string, open bool, home any) {
	number := len(f.pulls) + 1
	if f.kind == gitLab {
		f.pulls = append(f.pulls, object{
			"id": 9000 + number, "iid": number, "state": map[bool]string{true: "opened", false: "merged"}[open],
			"sha": testSHA, "target_branch": base, "source_project_id": home, "target_project_id": 1,
		})
		return
	}
	if home != nil {
		home = object{"id": home}
	}
	f.pulls = append(f.pulls, object{
		"id": 9000 + number, "number": number, "state": map[bool]string{true: "open", false: "closed"}[open],
		"head": object{"ref": "topic", "sha": testSHA, "repo": home},
		"base": object{"ref": base, "sha": "other", "repo": object{"id": 1}},
	})
}

// listPulls ignores the base branch, as an older Gitea does.
func (f *fake) listPulls(w http.ResponseWriter, r *http.Request) {
	var found []object
	for _, pull := range f.pulls {
		if pull["state"] == r.FormValue("state") {
			found = append(found, pull)
		}
	}
	f.page(w, r, found)
}

func (f *fake) getPull(w http.ResponseWriter, r *http.Request) {
	if number, _ := strconv.Atoi(r.PathValue("number")); number >= 1 && number <= len(f.pulls) {
		reply(w, http.StatusOK, f.pulls[number-1])
		return
	}
	refuse(w, http.StatusNotFound, "Not Found")
}

func (f *fake) listNotes(w http.ResponseWriter, r *http.Request) {
	author := "user"
	if f.kind == gitLab {
		author = "author"
	}
	var all []object
	for i, n := range f.notes {
		all = append(all, object{"id": i + 1, "body": n.Body, author: f.account(n.Author)})
	}
	if f.kind == gitea {
		reply(w, http.StatusOK, all)
		return
	}
	f.page(w, r, all)
}

func (f *fake) addNote(w http.ResponseWriter, r *http.Request) {
	f.writes++
	f.notes = append(f.notes, note{bot, strings.TrimSpace(fields(r)["body"])})
	reply(w, http.StatusCreated, object{"id": len(f.notes)})
}

func (f *fake) editNote(w http.ResponseWriter, r *http.Request) {
	id, _ := strconv.Atoi(r.PathValue("id"))
	if f.notes[id-1].Author != bot && !f.admin {
		refuse(w, http.StatusForbidden, "Forbidden")
		return
	}
	f.writes++
	f.notes[id-1].Body = strings.TrimSpace(fields(r)["body"])
	reply(w, http.StatusOK, object{"id": id})
}
