package argocd

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"

	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// HydratorFile says, in the format of Argo CD's hydrator, which source commit a branch was rendered from.
const HydratorFile = "hydrator.metadata"

// Hydrated is the content of that file. It leaves out repoURL, which differs between two publishers of one commit.
type Hydrated struct {
	DrySHA  string    `json:"drySha"`
	Author  string    `json:"author,omitempty"`
	Date    time.Time `json:"date,omitzero"`
	Subject string    `json:"subject,omitempty"`
	Body    string    `json:"body,omitempty"`
}

// HydratedFrom describes a source commit.
func HydratedFrom(c fleet.Commit) Hydrated {
	subject, body, _ := strings.Cut(strings.TrimSpace(c.Message), "\n")
	return Hydrated{DrySHA: c.SHA, Author: c.Author, Date: c.Date.UTC(), Subject: strings.TrimSpace(subject), Body: strings.TrimSpace(body)}
}

// Text returns the file's bytes.
func (h Hydrated) Text() []byte {
	var out bytes.Buffer
	_ = json.Indent(&out, yamltext.ToJSON(h), "", "  ") // the input is JSON
	return append(out.Bytes(), '\n')
}

// ReadHydrated reads the file from a branch. It returns the zero value where there is none that can be read.
func ReadHydrated(branch tree.Tree) (Hydrated, error) {
	var h Hydrated
	if kind, err := branch.Kind(HydratorFile); kind != tree.File {
		return h, err
	}
	data, err := branch.Read(HydratorFile, 1<<20)
	if err != nil && !tree.IsContentError(err) {
		return h, err
	}
	_ = json.Unmarshal(data, &h) // the next publish repairs a damaged file
	return h, nil
}
