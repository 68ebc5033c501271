package controller_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gitserver"
	"slipway.dev/slipway/test/gittest"
	"slipway.dev/slipway/test/hub"
)

func gitHubApp(t *testing.T, h *hub.Hub) {
	f := &fleet{t: t, hub: h, name: "app", work: gittest.New(t)}
	commit := f.work.Commit("Add a cluster", fixture.Hive("a"))
	server := gitserver.StartGitHub(t, f.work.Dir)
	keys, err := json.Marshal(server.Secret)
	fixture.Must(t, err)
	h.Applyf(t, "{apiVersion: v1, kind: Secret, metadata: {name: app, namespace: slipway}, stringData: %s}", keys)
	h.Applyf(t, `{apiVersion: slipway.dev/v1alpha1, kind: Fleet, metadata: {name: app, namespace: slipway}, spec: {interval: 1h,
		source: {url: %q, secretRef: {name: app}}, forge: {kind: github, secretRef: {name: app}, pullRequests: None}}}`, server.URL)
	run := f.running(1, commit)
	f.look()
	f.end(run.Name, "fetch", 3, "message=away")
	hub.Eventually(t, func() error {
		if log := server.Log(); !slices.Contains(log, "status") {
			return fmt.Errorf("no status is set: %q", log)
		}
		return nil
	})
	before := len(server.Log())
	f.look()
	if later := server.Log()[before:]; slices.Contains(later, "contents:read") {
		t.Errorf("a later look got another token: %q", later)
	}
	fixture.Same(t, "a token that may push", false, slices.Contains(server.Log(), "contents:write"))
}
