package chart

import (
	"regexp"
	"strconv"
	"strings"

	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"k8s.io/apimachinery/pkg/util/sets"

	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/secret"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Helm's errors are text, in which it gives positions as text/template does.
var (
	templateLine = regexp.MustCompile(`([^\s("]+/templates/[^:\n"]+):(\d+)(?::\d+)?`)
	framing      = regexp.MustCompile(`^\)?:?\s*(executing "[^"]*" at )?`)
	// prose matches the words of Go's and Helm's own messages, with the names of types and small numbers.
	prose = regexp.MustCompile(`^([A-Z]?[a-z]+(32|64)?|\d\d?|JSON|YAML)$`)
	// escapes are what may touch a word in a template's format string.
	escapes = regexp.MustCompile(`\\[nt]|%[a-z]`)
	// ownMessage starts the error of a template that calls fail or required.
	ownMessage = regexp.MustCompile(`execution error at \(`)
	word       = regexp.MustCompile(`[\pL\pN]+`)
	quotedTpl  = regexp.MustCompile(`(execution for|cannot parse template) "(\\.|[^"\\])*"`)
)

// explain turns an error of Helm's engine into a finding at the innermost template that it names.
func (r *Release) explain(err error, w *world) finding.Finding {
	message, name, line := quotedTpl.ReplaceAllString(err.Error(), "$1 a value"), "", 0
	if all := templateLine.FindAllStringSubmatchIndex(message, -1); all != nil {
		m := all[len(all)-1]
		name = message[m[2]:m[3]]
		line, _ = strconv.Atoi(message[m[4]:m[5]])
		message = framing.ReplaceAllString(message[m[1]:], "")
	}
	if w.exceeded != nil {
		return finding.New(finding.LimitExceeded, "%v", w.exceeded).At(r.position(name, line))
	}
	const longest = 500 // a template that includes itself gives its name a thousand times
	message = strings.Join(strings.Fields(r.scrub(message, ownMessage.MatchString(err.Error()))), " ")
	if len(message) > longest {
		message = "…" + strings.ToValidUTF8(message[len(message)-longest:], "")
	}
	return finding.New(finding.BuildFailed, "%s", message).At(r.position(name, line))
}

// scrub removes the values from a message. Nothing says which are secret, and a template may give one any form. So a
// word stays only if the chart spells it out or, unless the message is the template's own, if it looks like prose.
func (r *Release) scrub(message string, own bool) string {
	var values []string
	names := []string{r.spec.Name, r.spec.ReleaseName, r.spec.Namespace}
	for path, leaf := range leaves(r.values) {
		names = append(names, strings.Join(path, "."))
		if _, isBool := leaf.(bool); !isBool {
			text := textOf(leaf)
			values = append(values, text, encoded(text), strings.Trim(strconv.Quote(text), `"`))
		}
	}
	for name, f := range r.files {
		if strings.HasPrefix(f.Name, "templates/") {
			names = append(names, name, string(f.Data))
		}
	}
	spelled := sets.New(word.FindAllString(escapes.ReplaceAllString(strings.Join(names, " "), " "), -1)...)
	return word.ReplaceAllStringFunc(secret.ScrubParts(message, values, names), func(w string) string {
		if spelled.Has(w) || !own && prose.MatchString(w) {
			return w
		}
		return "…"
	})
}

// malformed finds the template whose output Helm cannot read.
func (r *Release) malformed(texts map[string]string) finding.Finding {
	for _, name := range sortedKeys(texts) {
		if _, _, err := releaseutil.SortManifests(map[string]string{name: texts[name]}, nil, nil); err == nil {
			continue
		}
		file, _ := r.position(name, 0)
		if _, err := yamltext.Parse(yamltext.Normalize([]byte(texts[name])), limit.OtherOutput); err != nil {
			return notYAML(file, err)
		}
		return finding.New(finding.BuildFailed, "the template gives a document that is not a Kubernetes object").At(file, 0).
			WithHint("an object is a map, and its kind, name and annotations are strings")
	}
	return finding.New(finding.BuildFailed, "Helm cannot read the output of the chart")
}

func notYAML(file string, err *yamltext.Error) finding.Finding {
	f := finding.FromYAML(finding.BuildFailed, file, err)
	f.Message, f.Line = "in the output of the template: "+err.Error(), 0
	return f
}
