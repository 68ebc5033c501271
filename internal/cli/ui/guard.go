package ui

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// contentSecurityPolicy lets the page load nothing from other origins, and stops the browser from parsing strings as
// markup.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// checkHost refuses unknown host names. Otherwise any site could point its own name at this address and read the fleet.
func checkHost(hosts []string, next http.Handler) http.Handler {
	allowed := []string{"localhost", "127.0.0.1", "::1"}
	for _, host := range hosts {
		if host != "" {
			allowed = append(allowed, hostName(host))
		}
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !slices.Contains(allowed, hostName(r.Host)) {
			const message = "This page does not answer to that host name. Use localhost, or start slipway ui with --allow-host."
			http.Error(w, message, http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", contentSecurityPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

// hostName drops the port, which a tunnel may have changed.
func hostName(host string) string {
	if bareIPv6 := strings.Count(host, ":") > 1 && !strings.HasPrefix(host, "["); !bareIPv6 {
		host = (&url.URL{Host: host}).Hostname()
	}
	return strings.ToLower(host)
}
