package installer

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"slipway.dev/slipway/internal/secret"
	"slipway.dev/slipway/internal/yaml/yamledit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Diff shows the changes to the patched documents, as YAML with secret values hidden.
func (p *Plan) Diff() string {
	var out strings.Builder
	for _, name := range p.Changed() {
		f, known := p.files[name], secret.Known{}
		text, _ := f.parsed.Text()
		const hidden = "(hidden)"
		before := secret.Hide(f.before, func(value any) string { known.Add(value); return hidden })
		mask := func(value any) string {
			if known.Has(value) {
				return hidden
			}
			return "(hidden, changed)"
		}
		before, after := known.Hide(before, mask), known.Hide(secret.Hide(f.after, mask), mask)
		show := func(value any) string {
			return string(yamltext.Encode(yamledit.StripComments(yamledit.Rewrite(text.Docs[0], value))))
		}
		out.WriteString(udiff.Unified("a/"+name, "b/"+name, show(before), show(after)))
	}
	return out.String()
}
