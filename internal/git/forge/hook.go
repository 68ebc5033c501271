package forge

import (
	"bytes"
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// MaxHook is the most bytes that a webhook's body may have, which is the most that GitHub sends.
const MaxHook = 25 << 20

var (
	// ErrUnverified means that a webhook does not prove that its sender knows the secret.
	ErrUnverified = errors.New("the webhook's signature or token is missing or wrong")
	// ErrTooLarge means that a webhook's body is over MaxHook.
	ErrTooLarge = errors.New("the webhook's body is over 25 MB")
)

// Hook is the only data taken from a webhook: which ref to check.
type Hook struct {
	// PullRequest is 0 for a push or any other event, which means to check the repository.
	PullRequest int
}

// ReadHook verifies a webhook from any of the forges. An empty secret rejects all. An error other than ErrUnverified
// and ErrTooLarge means that the body broke off, or that a verified pull request event has no number.
func ReadHook(r *http.Request, secret []byte) (Hook, error) {
	if len(secret) == 0 {
		return Hook{}, ErrUnverified
	}
	if r.ContentLength > MaxHook {
		return Hook{}, ErrTooLarge
	}
	verify := verifySigned
	if r.Header.Get("X-Gitlab-Token") != "" {
		verify = verifyToken
	}
	payload, err := verify(r, secret)
	if err != nil || !aboutPullRequest(r.Header) {
		return Hook{}, err
	}
	return parsePullRequestEvent(payload)
}

func verifyToken(r *http.Request, secret []byte) (payload []byte, err error) {
	// Compare digests, so that timing does not reveal the secret's length.
	got, want := sha256.Sum256([]byte(r.Header.Get("X-Gitlab-Token"))), sha256.Sum256(secret)
	if !hmac.Equal(got[:], want[:]) {
		return nil, ErrUnverified
	}
	return readBody(r)
}

func verifySigned(r *http.Request, secret []byte) (payload []byte, err error) {
	signature, err := hex.DecodeString(cmp.Or(
		r.Header.Get("X-Gitea-Signature"), strings.TrimPrefix(r.Header.Get("X-Hub-Signature-256"), "sha256=")))
	if err != nil || len(signature) != sha256.Size {
		return nil, ErrUnverified
	}
	body, err := readBody(r)
	if err != nil {
		return nil, err
	}
	payload, isForm := formPayload(body)
	// Of a form, GitHub signs the whole body and Gitea the payload in it.
	if signs(signature, secret, body) || isForm && signs(signature, secret, payload) {
		return payload, nil
	}
	return nil, ErrUnverified
}

func signs(signature, secret, message []byte) bool {
	mac := hmac.New(sha256.New, secret)
	mac.Write(message)
	return hmac.Equal(signature, mac.Sum(nil))
}

func readBody(r *http.Request) ([]byte, error) {
	if r.Body == nil {
		return nil, nil
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, MaxHook+1))
	if _, capped := errors.AsType[*http.MaxBytesError](err); capped || len(body) > MaxHook {
		return nil, ErrTooLarge
	}
	if err != nil {
		return nil, fmt.Errorf("reading the webhook: %w", err)
	}
	return body, nil
}

// formPayload returns the one field of the forges' forms, or else the body as it is.
func formPayload(body []byte) (payload []byte, isForm bool) {
	if field, ok := bytes.CutPrefix(body, []byte("payload=")); ok {
		if text, err := url.QueryUnescape(string(field)); err == nil {
			return []byte(text), true
		}
	}
	return body, false
}

// aboutPullRequest leaves out comments and reviews, whose payloads name one too: slipway's own comment must not start a run.
func aboutPullRequest(header http.Header) bool {
	event := cmp.Or(header.Get("X-Gitlab-Event"), header.Get("X-Gitea-Event"), header.Get("X-GitHub-Event"))
	return event == "pull_request" || event == "Merge Request Hook"
}

func parsePullRequestEvent(payload []byte) (Hook, error) {
	var event struct {
		Number      int `json:"number"`
		PullRequest struct {
			Number int `json:"number"`
		} `json:"pull_request"`
		MergeRequest struct {
			IID int `json:"iid"`
		} `json:"object_attributes"`
	}
	err := json.Unmarshal(payload, &event)
	number := cmp.Or(event.PullRequest.Number, event.Number, event.MergeRequest.IID)
	if err != nil || number <= 0 {
		return Hook{}, errors.New("the webhook is about a pull request, and its payload does not give the number")
	}
	return Hook{PullRequest: number}, nil
}
