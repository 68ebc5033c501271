package finding

import (
	"regexp"
	"strconv"

	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// FromYAML reports a fault in a file's text under a rule, or under limit-exceeded where the text is only too large.
func FromYAML(rule RuleID, file string, err *yamltext.Error) Finding {
	if err.TooLarge {
		rule = LimitExceeded
	}
	return New(rule, "%s", err.Message).At(file, err.Line).WithHint("%s", err.Hint)
}

// TooManyOperations reports a patch list that is over the limit.
func TooManyOperations(count int) Finding {
	return New(LimitExceeded, "the patch list has %d operations, over the limit of %d", count, limit.PatchOperations)
}

// Waiver returns the line of slipway.yaml that waives a finding.
func Waiver(rule RuleID, cluster, field string) string {
	text := "{rule: " + string(rule) + ", cluster: " + flowScalar(cluster)
	if field != "" {
		text += ", field: " + flowScalar(field)
	}
	return text + "}"
}

var plainPath = regexp.MustCompile(`^[\w.-]*/[\w./~-]+$`)

func flowScalar(text string) string {
	if plainPath.MatchString(text) {
		return text
	}
	return strconv.Quote(text) // YAML has all of Go's escapes, and refuses some characters that JSON leaves bare
}
