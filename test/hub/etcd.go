package hub

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"testing"

	"slipway.dev/slipway/test/fixture"
)

// keyRange is a request for one key of etcd or, with End, for a range of them.
type keyRange struct {
	Key          []byte `json:"key"`
	End          []byte `json:"range_end,omitempty"`
	KeysOnly     bool   `json:"keys_only,omitempty"`
	CreatedSince int64  `json:"min_create_revision,omitempty"`
}

type etcdResponse struct {
	Header struct {
		Revision int64 `json:",string"`
	}
	KVs []struct{ Key, Value []byte }
}

// below returns the range of the keys that start with folder and a slash.
func below(folder string) keyRange {
	return keyRange{Key: []byte(folder + "/"), End: []byte(folder + "0")}
}

// Stored returns the objects of an API group as the etcd at a URL holds them, at their storage version.
func Stored(t testing.TB, etcd, group string) [][]byte {
	t.Helper()
	var values [][]byte
	for _, kv := range callEtcd(t, etcd, "range", below("/registry/"+group)).KVs {
		values = append(values, kv.Value)
	}
	return values
}

// Etcd returns the URL of the hub's etcd.
func (h *Hub) Etcd() string { return h.Env.ControlPlane.Etcd.URL.String() }

func (h *Hub) etcdRevision(t testing.TB) int64 {
	t.Helper()
	return callEtcd(t, h.Etcd(), "range", keyRange{Key: []byte("/")}).Header.Revision
}

// deleteKeysAfter deletes the objects that were created after a revision. Through the API server, Namespaces and
// objects with finalizers would stay, since no controller runs.
func (h *Hub) deleteKeysAfter(t testing.TB, revision int64) {
	t.Helper()
	created := below("/registry")
	created.KeysOnly, created.CreatedSince = true, revision+1
	var deletions []map[string]keyRange
	for _, kv := range callEtcd(t, h.Etcd(), "range", created).KVs {
		deletions = append(deletions, map[string]keyRange{"request_delete_range": {Key: kv.Key}})
	}
	const maxOperations = 128 // etcd's limit for one transaction
	for batch := range slices.Chunk(deletions, maxOperations) {
		callEtcd(t, h.Etcd(), "txn", map[string]any{"success": batch})
	}
}

// callEtcd calls a method of the etcd at a URL through its JSON gateway.
func callEtcd(t testing.TB, etcd, method string, request any) etcdResponse {
	t.Helper()
	body, err := json.Marshal(request)
	fixture.Must(t, err)
	response, err := http.Post(etcd+"/v3/kv/"+method, "application/json", bytes.NewReader(body))
	fixture.Must(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Fatalf("etcd's %s: %s", method, response.Status)
	}
	var decoded etcdResponse
	fixture.Must(t, json.NewDecoder(response.Body).Decode(&decoded))
	return decoded
}
