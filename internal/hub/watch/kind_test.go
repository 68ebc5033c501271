package watch_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"

	"slipway.dev/slipway/internal/hub/watch"
)

type widget struct {
	Metadata struct {
		Name string `json:"name"`
	} `json:"metadata"`
}

func (w widget) Keys() []string { return []string{w.Metadata.Name} }

// server serves two pages of widgets at v1 only, or fails with the status codes that it is given.
type server struct{ listCode, watchCode atomic.Int32 }

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	const object = `{"apiVersion":"a.example/v1","kind":"Widget","metadata":{"name":%q,"resourceVersion":"2"}}`
	w.Header().Set("Content-Type", "application/json")
	query, code := r.URL.Query(), s.listCode.Load()
	if query.Has("watch") {
		code = s.watchCode.Load()
	}
	switch {
	case r.URL.Path != "/apis/a.example/v1/widgets" || query.Get("labelSelector") != "x=y":
		w.WriteHeader(http.StatusNotFound)
	case code != 0:
		w.WriteHeader(int(code))
	case query.Has("watch"):
		fmt.Fprintf(w, `{"type":"DELETED","object":`+object+"}\n", "a")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	case query.Has("continue"):
		fmt.Fprintf(w, `{"metadata":{"resourceVersion":"1"},"items":[`+object+`]}`, "b")
	default:
		fmt.Fprintf(w, `{"metadata":{"continue":"more"},"items":[`+object+`]}`, "a")
	}
}

func newKind(t *testing.T) (*server, *watch.Kind[widget]) {
	t.Helper()
	s := &server{}
	web := httptest.NewServer(s)
	t.Cleanup(web.Close)
	client, err := watch.NewClient(&rest.Config{Host: web.URL, QPS: -1})
	if err != nil {
		t.Fatal(err)
	}
	return s, watch.New[widget](client, watch.Resource{Group: "a.example", Plural: "widgets", Versions: []string{"v2", "v1"}, Labels: "x=y"})
}

func describe(k *watch.Kind[widget]) string {
	all, err := k.All()
	seen, lastErr := k.LastSeen()
	refused, _, _ := strings.Cut(fmt.Sprint(err), " ")
	return fmt.Sprintf("all=%d refused=%s seen=%d failed=%t outage=%t", len(all), refused, len(seen), lastErr != nil, watch.Transient(lastErr))
}

func TestLoadDistinguishesOutageRefusalAndAbsence(t *testing.T) {
	s, k := newKind(t)
	for _, step := range []struct {
		code int32
		want string
	}{
		{0, "all=2 refused=<nil> seen=2 failed=false outage=false"},
		{http.StatusServiceUnavailable, "all=2 refused=<nil> seen=2 failed=true outage=true"},
		{http.StatusForbidden, "all=0 refused=listing seen=2 failed=true outage=false"},
		{http.StatusNotFound, "all=0 refused=<nil> seen=0 failed=true outage=false"},
		{0, "all=2 refused=<nil> seen=2 failed=false outage=false"},
	} {
		s.listCode.Store(step.code)
		k.Load(t.Context())
		if got := describe(k); got != step.want {
			t.Errorf("after %d: want %s, got %s", step.code, step.want, got)
		}
	}
}

func TestStartRecoversFromAForbiddenWatch(t *testing.T) {
	s, k := newKind(t)
	await := func(want string) {
		t.Helper()
		matches := func(context.Context) (bool, error) { return describe(k) == want, nil }
		if wait.PollUntilContextTimeout(t.Context(), 10*time.Millisecond, time.Minute, true, matches) != nil {
			t.Fatalf("want %s, got %s", want, describe(k))
		}
	}
	s.watchCode.Store(http.StatusForbidden)
	go func() { _ = k.Start(logr.NewContext(t.Context(), logr.Discard())) }()
	await("all=0 refused=watching seen=2 failed=false outage=false")
	s.watchCode.Store(0)
	await("all=1 refused=<nil> seen=1 failed=false outage=false")
}
