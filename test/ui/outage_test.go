package ui_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"sync/atomic"

	"k8s.io/client-go/rest"

	"slipway.dev/slipway/test/fixture"
)

// testSilentHub puts a proxy before the hub. The messages are those of a ping: the watches would notice much later.
func testSilentHub(w world, b browser, _ string) {
	target, err := url.Parse(w.Config.Host)
	fixture.Must(w.t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, err = rest.TransportFor(w.Config)
	fixture.Must(w.t, err)
	var cut, hangs atomic.Bool
	front := httptest.NewServer(http.HandlerFunc(func(to http.ResponseWriter, r *http.Request) {
		switch {
		case cut.Load():
			panic(http.ErrAbortHandler)
		case hangs.Load():
			<-r.Context().Done()
		default:
			proxy.ServeHTTP(to, r)
		}
	}))
	w.t.Cleanup(front.Close)
	dir := fixture.Files{"config": `{apiVersion: v1, kind: Config, current-context: a, contexts: [{name: a, context: {cluster: a}}],
  clusters: [{name: a, cluster: {server: "` + front.URL + `"}}]}`}.Dir(w.t)
	address, _ := serve(w.t, w.Hub, "--kubeconfig", filepath.Join(dir, "config"))
	b.open(address)
	b.says("#link", "● Live")

	hangs.Store(true)
	b.says("#notices", "has not answered for 5s", "as it was last seen")
	cut.Store(true)
	front.CloseClientConnections()
	b.says("#notices", "the API server does not answer")
	b.says("#link", "Not live")
	b.hasTiles("west lab east web")

	w.remove("lab")
	hangs.Store(false)
	cut.Store(false)
	b.hasTiles("west east web")
	b.says("#link", "● Live")
}
