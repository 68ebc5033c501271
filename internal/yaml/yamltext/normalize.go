// Package yamltext reads YAML as people save it, without falling for alias bombs, and writes it the same way every time.
//
// A value here is what JSON can hold: nil, bool, string, int64, float64, []any and map[string]any.
// An integer beyond int64 is a json.Number.
package yamltext

import (
	"bytes"
	"encoding/json"
	"regexp"

	"slipway.dev/slipway/internal/text/charset"
)

// Normalize is like Decode, and also removes empty leading documents. Line numbers do not change.
func Normalize(data []byte) []byte {
	return joinSurrogates(dropLeadingDocuments(Decode(data)))
}

// Decode returns any text, YAML or not, as UTF-8 with Unix line ends and no byte order mark.
func Decode(data []byte) []byte {
	data = charset.Decode(data)
	// Concatenating files leaves byte order marks in the middle.
	for _, pair := range [][2]string{{"\r\n", "\n"}, {"\r", "\n"}, {"\n" + charset.BOM, "\n"}} {
		if bytes.Contains(data, []byte(pair[0])) {
			data = bytes.ReplaceAll(data, []byte(pair[0]), []byte(pair[1]))
		}
	}
	return data
}

// dropLeadingDocuments blanks all but the last `---` before the first content,
// because the readers of single-document files would stop at the empty document.
func dropLeadingDocuments(data []byte) []byte {
	var markers []int
	offset := 0
	for line := range bytes.Lines(data) {
		rest, marker := bytes.CutPrefix(line, []byte("---"))
		rest = bytes.TrimSpace(rest)
		if len(rest) > 0 && rest[0] != '#' {
			break
		}
		if marker {
			markers = append(markers, offset)
		}
		offset += len(line)
	}
	if len(markers) < 2 {
		return data
	}
	data = bytes.Clone(data)
	for _, at := range markers[:len(markers)-1] {
		copy(data[at:], "   ")
	}
	return data
}

var jsonEscape = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|\\.`)

// joinSurrogates spells out the surrogate pairs of a JSON file, the one thing in JSON that the YAML parser refuses.
func joinSurrogates(data []byte) []byte {
	if !bytes.Contains(data, []byte(`\ud`)) && !bytes.Contains(data, []byte(`\uD`)) || !json.Valid(data) {
		return data
	}
	return jsonEscape.ReplaceAllFunc(data, func(escape []byte) []byte {
		var char string
		if len(escape) < len(`\ud83d\ude00`) || json.Unmarshal([]byte(`"`+string(escape)+`"`), &char) != nil {
			return escape
		}
		return []byte(char)
	})
}
