package forge

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/iotest"
)

const (
	hookSecret = "hook secret"
	pullEvent  = `{"action":"opened","number":7,"pull_request":{"number":7,"title":"a & b + 100%"}}`
	mergeEvent = `{"object_kind":"merge_request","object_attributes":{"id":99,"iid":7}}`
)

func sign(secret, message string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(message))
	return hex.EncodeToString(mac.Sum(nil))
}

func pullForm() string { return url.Values{"payload": {pullEvent}}.Encode() }

func delivery(k kind, event, proof string, body io.Reader) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "/", body)
	switch k {
	case gitHub:
		r.Header.Set("X-GitHub-Event", event)
		r.Header.Set("X-Hub-Signature-256", "sha256="+proof)
	case gitea:
		r.Header.Set("X-Gitea-Event", event)
		r.Header.Set("X-Gitea-Signature", proof)
	case gitLab:
		r.Header.Set("X-Gitlab-Event", event)
		r.Header.Set("X-Gitlab-Token", proof)
	}
	return r
}

func TestReadHook(t *testing.T) {
	signed := func(message string) string { return sign(hookSecret, message) }
	for _, test := range []struct {
		name               string
		kind               kind
		event, proof, body string
		want               int
		wantErr            error
	}{
		{"GitHub", gitHub, "pull_request", signed(pullEvent), pullEvent, 7, nil},
		{"GitHub signs the form", gitHub, "pull_request", signed(pullForm()), pullForm(), 7, nil},
		{"Gitea", gitea, "pull_request", signed(pullEvent), pullEvent, 7, nil},
		{"Gitea signs the payload", gitea, "pull_request", signed(pullEvent), pullForm(), 7, nil},
		{"GitLab", gitLab, "Merge Request Hook", hookSecret, mergeEvent, 7, nil},
		{"push", gitHub, "push", signed("{}"), "{}", 0, nil},
		{"comment", gitea, "issue_comment", signed(pullEvent), pullEvent, 0, nil},
		{"GitLab issue", gitLab, "Issue Hook", hookSecret, mergeEvent, 0, nil},
		{"other secret", gitHub, "push", sign("other", "{}"), "{}", 0, ErrUnverified},
		{"other body", gitea, "pull_request", signed("{}"), pullEvent, 0, ErrUnverified},
		{"other form", gitea, "pull_request", signed("{}"), pullForm(), 0, ErrUnverified},
		{"start of the token", gitLab, "Push Hook", hookSecret[:4], "{}", 0, ErrUnverified},
	} {
		got, err := ReadHook(delivery(test.kind, test.event, test.proof, strings.NewReader(test.body)), []byte(hookSecret))
		if got.PullRequest != test.want || !errors.Is(err, test.wantErr) {
			t.Errorf("%s: got %+v, %v; want %d, %v", test.name, got, err, test.want, test.wantErr)
		}
	}
}

func TestReadHookWantsANumber(t *testing.T) {
	for _, body := range []string{"", "{}", `{"number":-1}`, `{"number":"7"}`, `{"number":1e99}`} {
		_, err := ReadHook(delivery(gitHub, "pull_request", sign(hookSecret, body), strings.NewReader(body)), []byte(hookSecret))
		wantError(t, err, "does not give the number")
	}
}

func TestReadHookRefusesWithoutReading(t *testing.T) {
	for _, test := range []struct {
		name          string
		kind          kind
		proof, secret string
		length        int64
		want          error
	}{
		{"no secret, no token", gitLab, "", "", 2, ErrUnverified},
		{"signed with no secret", gitHub, sign("", "{}"), "", 2, ErrUnverified},
		{"wrong token", gitLab, "wrong", hookSecret, 2, ErrUnverified},
		{"no headers", "", "", hookSecret, 2, ErrUnverified},
		{"empty signature", gitea, "", hookSecret, 2, ErrUnverified},
		{"short signature", gitHub, "abcd", hookSecret, 2, ErrUnverified},
		{"too long", gitLab, hookSecret, hookSecret, MaxHook + 1, ErrTooLarge},
	} {
		r := delivery(test.kind, "push", test.proof, iotest.ErrReader(errors.New("the body was read")))
		r.ContentLength = test.length
		if _, err := ReadHook(r, []byte(test.secret)); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, err, test.want)
		}
	}
}

func TestReadHookBoundsABodyOfUnknownLength(t *testing.T) {
	for size, want := range map[int]error{MaxHook: nil, MaxHook + 100: ErrTooLarge} {
		body := bytes.NewReader(make([]byte, size))
		r := delivery(gitLab, "Push Hook", hookSecret, body)
		r.ContentLength = -1
		if _, err := ReadHook(r, []byte(hookSecret)); !errors.Is(err, want) || size-body.Len() > MaxHook+1 {
			t.Errorf("%d bytes: got %v with %d unread, want %v", size, err, body.Len(), want)
		}
	}
}

func FuzzReadHook(f *testing.F) {
	for _, body := range []string{pullEvent, pullForm(), mergeEvent, "", "null", "payload=%zz", `{"number":-1}`} {
		f.Add("pull_request", sign("other", body), body)
		f.Add("Merge Request Hook", "", body)
		f.Add("push", "sha256=", body)
	}
	f.Fuzz(func(t *testing.T, event, proof, body string) {
		// The secret depends on the proof, so that the fuzzer cannot learn it from the code.
		secret := sign(hookSecret, proof)
		for k, right := range map[kind]string{gitHub: sign(secret, body), gitea: sign(secret, body), gitLab: secret} {
			hook, err := ReadHook(delivery(k, event, proof, strings.NewReader(body)), []byte(secret))
			if hook != (Hook{}) || !errors.Is(err, ErrUnverified) {
				t.Errorf("%s with a wrong proof: got %+v, %v", k, hook, err)
			}
			hook, err = ReadHook(delivery(k, event, right, strings.NewReader(body)), []byte(secret))
			if errors.Is(err, ErrUnverified) || hook.PullRequest < 0 || err != nil && hook != (Hook{}) {
				t.Errorf("%s with the right proof: got %+v, %v", k, hook, err)
			}
		}
	})
}
