package forge

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"
)

func TestALimitedTokenIsNotUsedUntilTheReset(t *testing.T) {
	for name, test := range map[string]struct {
		status        int
		header, value string
		pause         time.Duration
	}{
		"as long as asked":    {http.StatusForbidden, "Retry-After", "600", 10 * time.Minute},
		"with no time given":  {http.StatusTooManyRequests, "Server", "any", time.Minute},
		"with a wrong clock":  {http.StatusTooManyRequests, "Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT", time.Hour},
		"not for other cause": {http.StatusForbidden, "Server", "any", 0},
	} {
		t.Run(name, func(t *testing.T) {
			var calls atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				calls.Add(1)
				w.Header().Set(test.header, test.value)
				w.WriteHeader(test.status)
			}))
			defer server.Close()
			var limits Limits
			reaches := func(token string) bool {
				before := calls.Load()
				config := Config{Kind: "github", Repo: server.URL + repoOn(gitHub), Token: token, Limits: &limits}
				_, err := open(t, config).OpenPullRequests(t.Context(), "")
				if err == nil || Lasting(err) != (test.pause == 0) {
					t.Errorf("got %v, which lasts: %t", err, Lasting(err))
				}
				return calls.Load() > before
			}
			start := time.Now()
			if first, second, other := reaches(testToken), reaches(testToken), reaches("other"); !first || second != (test.pause == 0) || !other {
				t.Errorf("the forge got the first call: %t, the second: %t, that with another token: %t", first, second, other)
			}
			end := time.Now()
			for c := range limits.pauses {
				if limits.check(c, start.Add(test.pause-time.Second)) == nil || limits.check(c, end.Add(test.pause)) != nil {
					t.Errorf("the pause is not %s", test.pause)
				}
			}
		})
	}
}
