package step

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
)

// The names of the steps' results.
const (
	// ResultMessage is the report's summary, or why any other step failed.
	ResultMessage   = "message"
	ResultSource    = "source"
	ResultPublished = "published"
	ResultCounts    = "counts"
	// ResultFailed has the first folders with errors, one on each line.
	ResultFailed = "failed"
	// ResultForge is why the forge could not be told, or empty.
	ResultForge = "forge"
)

// Results are a step's results by name.
type Results map[string]string

// Tekton carries results in a container's termination message. The kubelet shares 12 KiB of those out evenly,
// so these bounds, in bytes of JSON, leave room for two steps of the user's own and the init containers that those can bring.
const (
	messageRoom = 400
	forgeRoom   = 60
	otherRoom   = 140
)

// WriteTo writes each of the files from the result of its name.
func (r Results) WriteTo(files []string) error {
	for _, file := range files {
		var text string
		switch name := filepath.Base(file); name {
		case ResultMessage:
			text = fit(r[name], messageRoom, "...")
		case ResultForge: // the log has all of it
			text = fit(r[name], forgeRoom, "...")
		case ResultFailed: // whole lines only
			text = fit(r[name]+"\n", otherRoom, "")
			text = text[:max(0, strings.LastIndex(text, "\n"))]
		default:
			text = fit(r[name], otherRoom, "...")
		}
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// fit cuts text to what takes up no more than room as a JSON string.
func fit(text string, room int, more string) string {
	for i, r := range text {
		encoded, _ := json.Marshal(string(r)) // a string always encodes
		room -= len(encoded) - len(`""`)
		if room < 0 {
			return text[:i] + more
		}
	}
	return text
}
