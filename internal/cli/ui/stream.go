package ui

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"

	"slipway.dev/slipway/internal/hub/status"
)

// events is one browser's stream of server-sent events.
type events struct {
	to http.ResponseWriter
	// last is the last data sent for each kind of event.
	last map[string][]byte
	err  error
}

func (e *events) send(kind string, value any) {
	data, err := json.Marshal(value)
	if err == nil && !bytes.Equal(data, e.last[kind]) {
		e.last[kind] = data
		_, err = fmt.Fprintf(e.to, "event: %s\ndata: %s\n\n", kind, data)
	}
	if err != nil {
		e.err = err
	}
}

// stream calls sendEvents for each snapshot until the browser disconnects. Repeated events are skipped.
func (s server) stream(w http.ResponseWriter, r *http.Request, sendEvents func(*events, status.Snapshot)) {
	w.Header().Set("Content-Type", "text/event-stream")
	if r.Method == http.MethodHead {
		return
	}
	fmt.Fprint(w, "retry: 1000\n\n")
	for e := (&events{to: w, last: map[string][]byte{}}); ; {
		snapshot, outdated := s.feed.latest()
		e.send("hub", s.hubOf(snapshot))
		sendEvents(e, snapshot)
		if e.err != nil || http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-outdated:
		case <-r.Context().Done():
			return
		}
	}
}

// streamFleet sends every tile once, and from then on those that change.
func (s server) streamFleet(w http.ResponseWriter, r *http.Request) {
	selector, err := status.ParseSelector(r.URL.Query().Get("labels"))
	var shown grid
	s.stream(w, r, func(e *events, snapshot status.Snapshot) {
		e.send("overview", s.overviewOf(snapshot))
		if err != nil {
			e.send("refused", err.Error())
		} else if change := shown.update(snapshot.Clusters, selector); change != nil {
			e.send("tiles", change)
		}
	})
}

func (s server) streamCluster(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Query().Get("name")
	s.stream(w, r, func(e *events, snapshot status.Snapshot) { e.send("cluster", s.detailOf(snapshot, name)) })
}
