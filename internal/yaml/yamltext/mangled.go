package yamltext

import (
	"regexp"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"
)

var (
	// deliberate matches numbers that nobody means as text: a file mode, hexadecimal, 1_000, +1, 1.0.
	deliberate = regexp.MustCompile(`^(0[0-7]{3,4}|0[xob][0-9a-fA-F_]+|[0-9]{1,3}(_[0-9]{3})+|\+[1-9][0-9]*|-?[0-9]\.0)$`)
	booleans   = []string{"y", "Y", "yes", "Yes", "YES", "n", "N", "no", "No", "NO", "on", "On", "ON", "off", "Off", "OFF"}
)

// Mangled returns what an unquoted scalar turns into by being read and written back, if that is not what was
// written: 4.20 becomes 4.2, and 012345670123 becomes 1402433619. Else it returns "".
func Mangled(n *yaml.Node) string {
	if n.Style != 0 || n.Tag != "!!int" && n.Tag != "!!float" && n.Tag != "!!timestamp" || deliberate.MatchString(n.Value) {
		return ""
	}
	var when time.Time
	if n.Tag == "!!timestamp" && n.Decode(&when) == nil {
		return differing(n.Value, when.Format(time.RFC3339Nano))
	}
	value, err := Value(n)
	if err != nil {
		return ""
	}
	return differing(n.Value, string(ToJSON(value)))
}

func differing(written, becomes string) string {
	if written == becomes {
		return ""
	}
	return becomes
}

// OldBoolean reports whether a scalar is text in YAML 1.2, and true or false to a reader of YAML 1.1.
func OldBoolean(n *yaml.Node) bool { return n.Style == 0 && slices.Contains(booleans, n.Value) }
