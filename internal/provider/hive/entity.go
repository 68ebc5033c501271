package hive

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/patch"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Entity is one operation of a ClusterDeploymentCustomization.
type Entity struct {
	patch.Op
	// At is where it stands.
	At object.Reference
	// Findings are what is wrong with it whatever it is applied to.
	Findings []finding.Finding
}

// EntityFor writes an operation as Hive takes it. The value always goes in valueJSON, since value makes a string of
// anything. It is escaped as Hive escapes the document, because Hive's test compares the two as text.
func EntityFor(op patch.Op) map[string]any {
	entity := map[string]any{"op": op.Op, "path": op.Path}
	if op.TakesFrom() {
		entity["from"] = op.From
	}
	if op.TakesValue() {
		text, _ := json.Marshal(op.Value) // it is a JSON value
		entity["valueJSON"] = string(text)
	}
	return entity
}

// Invalid makes a finding on the operation.
func (e *Entity) Invalid(format string, args ...any) finding.Finding {
	f := finding.New(RuleCustomizationInvalid, format, args...).Of(e.At)
	f.Message = strings.TrimSpace(e.Op.Op+" "+e.Path) + ": " + f.Message
	return f
}

func (e *Entity) report(f finding.Finding) { e.Findings = append(e.Findings, f) }

func (e *Entity) ignored(format string, args ...any) {
	f := e.Invalid(format, args...).AsWarning()
	f.Rule = RuleCustomizationIgnored
	e.report(f)
}

func readEntity(in object.Object, at object.Reference) Entity {
	e := Entity{Op: patch.Op{Op: in.String("op"), Path: in.String("path"), From: in.String("from")}, At: at}
	if !slices.Contains(patch.Names(), e.Op.Op) {
		e.report(e.Invalid("op must be one of %s", strings.Join(patch.Names(), ", ")))
		return e
	}
	if _, set := in["path"].(string); !set {
		e.report(e.Invalid("there is no path"))
		return e
	}
	e.checkPointer("path", e.Path)
	switch {
	case e.TakesFrom() && e.From == "":
		e.report(e.Invalid("there is no from"))
	case e.TakesFrom():
		e.checkPointer("from", e.From)
	case e.From != "":
		e.ignored("Hive ignores from here")
	}
	if e.TakesValue() {
		e.readValue(in)
	} else if in["value"] != nil || in["valueJSON"] != nil {
		e.ignored("Hive ignores the value here")
	}
	if _, isMap := e.Value.(map[string]any); e.Path == "" && (e.Op.Op != "replace" && e.Op.Op != "test" || !isMap) {
		e.report(e.Invalid("on the whole document, Hive can only replace it with a map"))
	}
	return e
}

var oddIndex = regexp.MustCompile(`/(-[0-9]+|0[0-9])(/|$)`)

func (e *Entity) checkPointer(field, pointer string) {
	switch err := patch.CheckPointer(pointer); {
	case err != nil && pointer[0] != '/':
		e.report(e.Invalid("%s has no leading /, so Hive would drop its first step, or fail", field).WithHint("%s", err.Hint))
	case err != nil:
		e.report(e.Invalid("%s", err.Message).WithHint("%s", err.Hint))
	case patch.HasPicker(pointer):
		e.report(e.Invalid("Hive does not know [key=value]").WithHint("use the item's index, with a test on its key before"))
	case strings.HasSuffix(pointer, "/"):
		e.report(e.Invalid(`%s ends in /, which names a key ""`, field).WithHint("remove the last /"))
	case oddIndex.MatchString(pointer):
		e.report(e.Invalid("Hive would take %s for a list index, which RFC 6901 forbids", oddIndex.FindStringSubmatch(pointer)[1]).
			WithHint("count from 0 without leading zeros; - appends"))
	}
}

func (e *Entity) readValue(in object.Object) {
	text, isText := in["value"].(string)
	raw, rawIsText := in["valueJSON"].(string)
	switch {
	case in["value"] != nil && !isText:
		e.report(e.Invalid("value is %s, and Hive takes only a string", yamltext.TypeName(in["value"])).
			WithHint("write it as JSON text in valueJSON"))
	case in["valueJSON"] != nil && !rawIsText:
		e.report(e.Invalid("valueJSON is %s, and must be a string that holds JSON", yamltext.TypeName(in["valueJSON"])).
			WithHint("quote it"))
	case raw != "":
		var err error
		if e.Value, err = yamltext.FromJSON([]byte(raw)); err != nil {
			e.report(e.Invalid("valueJSON is not one JSON value").WithHint(`it is JSON, not YAML: a string needs inner quotes, as in '"text"'`))
			return
		}
		if text != "" {
			e.ignored("Hive ignores value beside valueJSON")
		}
		e.checkTest(raw)
	case !isText:
		e.Value = ""
		e.report(e.Invalid("there is no value, so Hive would use the empty string").WithHint(`for null write valueJSON: "null"`))
	case !json.Valid([]byte(strconv.Quote(text))): // which is how Hive quotes it
		e.report(e.Invalid("value holds a control character, which Hive cannot encode").WithHint(`write it as a \u escape in valueJSON`))
	default:
		e.Value = text
		e.checkTest(strconv.Quote(text))
	}
}

var jsonScalar = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?[0-9][0-9.eE+-]*`)

// checkTest finds a test that can never pass: Hive compares scalars as JSON text, with the document's side as Go writes it.
func (e *Entity) checkTest(raw string) {
	if e.Op.Op != "test" {
		return
	}
	for _, written := range jsonScalar.FindAllString(raw, -1) {
		value, _ := yamltext.FromJSON([]byte(written))
		if canonical, _ := json.Marshal(value); string(canonical) != written {
			e.report(e.Invalid("Hive compares JSON text, so this test fails even on an equal value").
				WithHint(`in valueJSON write 1 for 1.0, and \u0026, \u003c and \u003e for &, < and >`))
			return
		}
	}
}
