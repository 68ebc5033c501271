package kustomization

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/repo/vendored"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// follow walks the entries of a file, or of YAML that starts offset lines into it.
func (w *Walk) follow(refs []Reference, at place, offset int) extent {
	var total extent
	for _, ref := range refs {
		at.line, at.generators = 0, ref.generates
		if ref.node != nil {
			at.line = offset + ref.node.Line
		}
		switch {
		case ref.remote():
			total.add(w.remote(ref, at))
		case ref.Inline && w.mode == pathsOnly && ref.Role != Plugin:
		case ref.Inline:
			total.add(w.inline(ref, at))
		default:
			total.add(w.path(ref, at))
		}
	}
	return total
}

func (w *Walk) inline(ref Reference, at place) extent {
	s := Source{Reference: ref, File: at.file, Offset: max(at.line-1, 0)}
	if ref.node != nil && ref.node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		s.Offset++ // a block starts on the next line
	}
	w.distinct += int64(len(ref.Text))
	return w.read(newParsedFile([]byte(ref.Text)), s, at)
}

func (w *Walk) path(ref Reference, at place) extent {
	if path.IsAbs(ref.Text) {
		w.unreadable(at, ref.Text, tree.ErrOutside)
		return extent{}
	}
	return w.open(ref, path.Join(at.dir, ref.Text), vendored.RootOf(at.dir), at)
}

// open walks the file or folder that ref stands for. It has to be in root, if that is set.
func (w *Walk) open(ref Reference, name, root string, at place) extent {
	resolved, kind, err := w.Resolve(name)
	if err == nil && w.escapes(resolved, root, at) {
		return extent{}
	}
	if err == nil && kind == tree.Dir && ref.takesFolder() {
		if ref.Role == Plugin {
			at.pluginsOf = at.dir
		}
		at.folder.Bases = append(at.folder.Bases, resolved)
		total := w.folder(resolved, at)
		if base := w.visited[visit{resolved, at.pluginsOf}]; base != nil && base.hasCharts {
			at.folder.hasCharts = true
		}
		return total
	}
	if w.mode == pathsOnly && ref.Role != Plugin && at.pluginsOf == "" && (err == nil || !ref.takesFolder()) {
		return extent{}
	}
	var f *parsedFile
	if err == nil {
		f, err = w.file(resolved)
	}
	if err != nil {
		if ref.Secret && ref.Key != ref.Text && !strings.ContainsAny(ref.Text, "./") { // it may be a literal in the wrong list
			name = "the file for the key " + ref.Key
		}
		w.unreadable(at, name, err)
		return extent{}
	}
	if _, seen := w.Content[resolved]; !seen {
		w.distinct += int64(len(f.raw))
	}
	w.prepare(resolved, f, ref.Role)
	if ref.Secret {
		w.secretTexts = append(w.secretTexts, string(yamltext.Decode(f.raw)))
	}
	switch ref.Role {
	case Bytes:
		w.Sources = append(w.Sources, Source{Reference: ref, File: resolved})
		return extent{size: int64(len(f.raw))}
	case Text:
		return extent{}
	default:
		return w.read(f, Source{Reference: ref, File: resolved}, at)
	}
}

// prepare sets the bytes that kustomize gets for a file. If a generator embeds it, every use gets the raw bytes.
func (w *Walk) prepare(name string, f *parsedFile, as Role) {
	w.Embedded[name] = w.Embedded[name] || as == Bytes
	if w.Embedded[name] {
		w.Content[name] = f.raw
	} else {
		w.Content[name] = f.normalized()
	}
}

// read parses YAML, and follows the plugin configuration in it.
func (w *Walk) read(f *parsedFile, s Source, at place) extent {
	if s.Role == Resource && at.pluginsOf != "" {
		s.Role, at.dir, at.lenient = Plugin, at.pluginsOf, true
	}
	s.Owner, s.OwnerLine = at.file, at.line
	text, _ := w.parse(f, s, at)
	if s.Role == Resource {
		at.folder.Resources = append(at.folder.Resources, text.Docs)
	}
	total := extent{size: text.Size}
	docs, owner := yamltext.Objects(text.Docs), at.edits
	at.edits = &edits{}
	for _, doc := range docs {
		at.file, at.line = s.File, s.Offset+doc.Line
		if n := len(yamltext.Items(doc)); s.Role == Patch && n > limit.PatchOperations {
			w.report(at, finding.TooManyOperations(n))
		}
		if s.Role == Plugin {
			total.add(w.plugin(doc, at, s.Offset))
		}
	}
	switch {
	case at.edits.entries == nil && (s.Role != Plugin || !slices.ContainsFunc(docs, isChartGenerator)):
	case s.Inline:
		owner.replace(entry{text: s.Text}, string(at.edits.plugins(docs)))
	default:
		w.Rewritten[s.File] = at.edits.plugins(docs)
	}
	return total
}

func (w *Walk) parse(f *parsedFile, s Source, at place) (yamltext.Text, bool) {
	text, err := f.yaml()
	if err != nil {
		w.Findings = append(w.Findings, s.Finding(err))
		at.folder.Incomplete = true
		return text, false
	}
	s.Docs = text.Docs
	w.Sources = append(w.Sources, s)
	return text, true
}

func (w *Walk) plugin(doc *yaml.Node, at place, offset int) extent {
	switch kind := yamltext.StringAt(doc, "kind"); {
	case isChartGenerator(doc):
		return w.chartGenerator(doc, at, offset)
	case yamltext.StringAt(doc, "apiVersion") == "builtin":
		// kustomize reports malformed configuration itself.
		var config builtinConfig
		value, _ := yamltext.Value(doc)
		_ = json.Unmarshal(yamltext.ToJSON(value), &config)
		return w.follow(config.references(doc), at, offset)
	case providers.SuccessorOfPlugin(kind) != "":
		w.report(at, finding.New(finding.RemoteInput, "%s needs ZTP's kustomize plugin, and slipway runs no program", kind).
			WithHint("convert it to a %s, which replaces it, and list that under resources", providers.SuccessorOfPlugin(kind)))
	case kind != "" && (!at.lenient || yamltext.At(doc, "metadata", "annotations", "config.kubernetes.io/local-config") == nil):
		w.report(at, finding.New(finding.RemoteInput,
			"%s is a plugin that is not built into kustomize, and slipway runs no program", kind).
			WithHint("commit what it produces, or use a builtin transformer or a Customization"))
	}
	return extent{}
}
