package step

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"slipway.dev/slipway/test/fixture"
)

func TestResultsFitATerminationMessage(t *testing.T) {
	// Six steps, two of the user's, and Tekton's init containers (prepare, and one each for scripts and working folders) share 12 KiB.
	const room = 12 << 10 / 11
	for _, filler := range []string{"a", "<", "\"", "é", "\x01"} {
		long, dir := strings.Repeat(filler, 2000), t.TempDir()
		results := Results{
			ResultMessage: long, ResultForge: long, ResultSource: strings.Repeat("0", 40), ResultPublished: strings.Repeat("0", 40),
			ResultFailed: strings.Repeat("clusters/"+filler+"\n", 500) + "last",
			ResultCounts: `{"folders":20000,"changed":20000,"removed":20000,"failed":20000,"held":20000,"errors":200000,"warnings":200000}`,
		}
		var files []string
		for name := range results {
			files = append(files, filepath.Join(dir, name))
		}
		fixture.Must(t, results.WriteTo(files))
		got := fixture.Read(t, dir)
		message := []map[string]any{{"key": "StartedAt", "value": "2006-01-02T15:04:05.000+07:00", "type": 3}}
		for name, value := range got {
			message = append(message, map[string]any{"key": name, "value": value, "type": 4})
		}
		encoded, err := json.Marshal(message)
		fixture.Must(t, err)
		if len(encoded) > room || got[ResultCounts] != results[ResultCounts] || !utf8.ValidString(got[ResultMessage]) || !strings.HasSuffix(got[ResultFailed], "\nclusters/"+filler) {
			t.Errorf("with %q: %d bytes of %d: %s", filler, len(encoded), room, encoded)
		}
	}
}
