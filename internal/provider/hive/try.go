package hive

import (
	"maps"
	"regexp"
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/patch"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Try applies entities to a document, named by what, and reports where Hive would fail or do the wrong thing.
// An operation that makes Hive fail is reported under the rule failed. Try applies the operations strictly, so it also
// reports what Hive allows against RFC 6902. It stops at the first error, with ok false.
func Try(doc any, entities []Entity, what string, failed finding.RuleID) (result any, findings []finding.Finding, ok bool) {
	budget := int64(limit.HubOutput)
	for i := range entities {
		e := &entities[i]
		if finding.HasError(e.Findings) {
			return doc, findings, false // it has been reported
		}
		old, absent := patch.Get(doc, e.Path)
		next, err := patch.Apply(doc, []patch.Op{e.Op}, budget)
		if err != nil {
			return doc, append(findings, e.failure(doc, err, what, failed)), false
		}
		if e.Op.Op == "copy" {
			copied, _ := patch.Get(doc, e.From)
			budget -= int64(len(yamltext.ToJSON(copied)))
		}
		if absent != nil || old == nil {
			findings = append(findings, e.CheckByPath()...)
		} else if f, found := e.overwrites(old); found {
			findings = append(findings, f)
		}
		doc = next
	}
	return doc, findings, !finding.HasError(findings)
}

func (e *Entity) failure(doc any, err *patch.Error, what string, failed finding.RuleID) finding.Finding {
	if err.TooLarge { // err names only what was left of the limit
		f := e.Invalid("in %s, the copies add more than %d MB", what, limit.HubOutput/1_000_000)
		f.Rule = finding.LimitExceeded
		return f
	}
	outcome, rule := "Hive would fail", failed
	lastKeyMissing := func(pointer string) bool {
		steps := object.Steps(pointer)
		parent, _ := patch.Get(doc, object.Pointer(steps[:max(len(steps)-1, 0)]...))
		_, isMap := parent.(map[string]any)
		_, absent := patch.Get(doc, pointer)
		return isMap && absent != nil
	}
	switch {
	case e.Op.Op == "replace" && lastKeyMissing(e.Path):
		outcome, rule = "Hive would add the key", RuleCustomizationInvalid
	case e.Op.Op == "copy" && lastKeyMissing(e.From):
		outcome, rule = "Hive would copy null", RuleCustomizationInvalid
	case e.Op.Op == "test" && e.Value == nil && lastKeyMissing(e.Path):
		outcome, rule = "Hive would let the test pass", RuleCustomizationInvalid
	}
	f := e.Invalid("in %s, %s; %s", what, err.Message, outcome).WithHint("%s", err.Hint)
	f.Rule = rule
	return f
}

// Lint returns warnings on operations that apply, but probably not as intended.
func Lint(doc any, ops []patch.Op) []finding.Finding {
	var findings []finding.Finding
	for _, op := range ops {
		old, _ := patch.Get(doc, op.Path)
		if f, found := (&Entity{Op: op}).overwrites(old); found {
			findings = append(findings, f.AsWarning().At(op.File, op.Line))
		}
	}
	return findings
}

// quotedValue returns the number, boolean, list or map that a string value spells out.
func (e *Entity) quotedValue() (any, bool) {
	text, isText := e.Value.(string)
	if !isText || e.Op.Op != "add" && e.Op.Op != "replace" {
		return nil, false
	}
	value, err := yamltext.FromJSON([]byte(text))
	_, stillText := value.(string)
	return value, err == nil && value != nil && !stillText
}

const typeHint = "in a slipway Customization, leave out the quotes; in Hive's own, where value is always a string, use valueJSON"

// overwrites compares an operation's value with the one that it replaces.
func (e *Entity) overwrites(old any) (finding.Finding, bool) {
	was, is := yamltext.TypeName(old), yamltext.TypeName(e.Value)
	if meant, ok := e.quotedValue(); ok && yamltext.TypeName(meant) == was {
		return e.Invalid("this turns %s into a string", was).WithHint(typeHint), true
	}
	if e.Op.Op == "replace" && was == "a string" && (is == "a number" || is == "a boolean") {
		return e.Invalid("this turns a string into %s", is).AsWarning().WithHint("quote the value"), true
	}
	before, _ := old.(map[string]any)
	after, isMap := e.Value.(map[string]any)
	lost := slices.DeleteFunc(slices.Sorted(maps.Keys(before)), func(key string) bool { _, kept := after[key]; return kept })
	if e.Op.Op == "add" && isMap && len(lost) > 0 && !listStep.MatchString(e.Path) {
		return e.Invalid("this overwrites a map, and loses %s", english.List(lost)).AsWarning().
			WithHint("add each key by its own path, or say replace"), true
	}
	return finding.Finding{}, false
}

var (
	listStep = regexp.MustCompile(`/[0-9]+$`)
	// typedField has the fields of install-configs and machine manifests that are never strings.
	typedField = regexp.MustCompile(`/(replicas|iops|throughput|volumeSize|diskSizeGB|sizeGb|hostPrefix|mtu|cpus|numCPUs|memoryMB|memoryMiB|` +
		`coresPerSocket|rootVolume/size|fips|encrypted|publicIP|publicIp|mastersSchedulable|zones|taints|labels|annotations|userTags)$`)
	textField = regexp.MustCompile(`(?i)/(\w*labels|annotations|\w*data|\w*tags|nodeSelector|zones)/[^/]+$|(name|id|version|value|zone)$`)
)

// CheckByPath checks an operation's value by its path alone, for when there is no old value to compare with.
func (e *Entity) CheckByPath() []finding.Finding {
	meant, ok := e.quotedValue()
	switch {
	case !ok || finding.HasError(e.Findings) || textField.MatchString(e.Path):
		return nil
	case typedField.MatchString(e.Path):
		return []finding.Finding{e.Invalid("this gives a string where %s belongs", yamltext.TypeName(meant)).WithHint(typeHint)}
	default:
		return []finding.Finding{e.Invalid("this gives a string that looks like %s", yamltext.TypeName(meant)).
			AsWarning().WithHint(typeHint)}
	}
}
