package kustomize

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// follow walks the entries of a file, or of YAML that starts offset lines into it.
func (s *survey) follow(refs []reference, at place, offset int) extent {
	var total extent
	for _, ref := range refs {
		if at.line = 0; ref.node != nil {
			at.line = offset + ref.node.Line
		}
		switch {
		case ref.remote():
			s.report(at, finding.New(finding.RemoteInput, "%s is remote, and slipway opens no connection", withoutCredentials(ref.text)).
				WithHint("commit a copy, for instance with `kustomize localize`, and refer to it by path"))
		case ref.inline && s.namesOnly && ref.role != asPlugin:
		case ref.inline:
			total.add(s.inline(ref, at))
		default:
			total.add(s.path(ref, at))
		}
	}
	return total
}

var urlSecrets = regexp.MustCompile(`(?s)(://).*@|[?\n].*`)

func withoutCredentials(url string) string { return urlSecrets.ReplaceAllString(url, "$1") }

func (s *survey) inline(ref reference, at place) extent {
	p := piece{reference: ref, file: at.file, offset: max(at.line-1, 0)}
	if ref.node != nil && ref.node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		p.offset++ // a block starts on the next line
	}
	s.distinct += int64(len(ref.text))
	return s.read(newParsedFile([]byte(ref.text)), p, at)
}

func (s *survey) path(ref reference, at place) extent {
	name := path.Join(at.dir, ref.text)
	if path.IsAbs(ref.text) {
		s.unreadable(at, ref.text, tree.ErrOutside)
		return extent{}
	}
	resolved, kind, err := s.resolve(name)
	if err == nil && kind == tree.Dir && (ref.role == asResource || ref.role == asPlugin) {
		if ref.role == asPlugin {
			at.pluginsOf = at.dir
		}
		return s.folder(resolved, at)
	}
	if s.namesOnly && ref.role != asPlugin && at.pluginsOf == "" {
		return extent{}
	}
	var f *parsedFile
	if err == nil {
		f, err = s.file(resolved)
	}
	if err != nil {
		s.unreadable(at, name, err)
		return extent{}
	}
	if _, seen := s.content[resolved]; !seen {
		s.distinct += int64(len(f.raw))
	}
	s.prepare(resolved, f, ref.role)
	if ref.secret {
		s.secretTexts = append(s.secretTexts, string(f.raw))
	}
	switch ref.role {
	case asBytes:
		s.pieces = append(s.pieces, piece{reference: ref, file: resolved})
		return extent{size: int64(len(f.raw))}
	case asText:
		return extent{}
	default:
		return s.read(f, piece{reference: ref, file: resolved}, at)
	}
}

// prepare decides which bytes kustomize gets for a file. If a generator embeds it, they are the raw ones for every use.
func (s *survey) prepare(name string, f *parsedFile, as role) {
	if s.embedded[name] = s.embedded[name] || as == asBytes; s.embedded[name] {
		s.content[name] = f.raw
	} else {
		s.content[name] = f.clean()
	}
}

// read parses YAML, and follows the plugin configuration in it.
func (s *survey) read(f *parsedFile, p piece, at place) extent {
	if p.role == asResource && at.pluginsOf != "" {
		p.role, at.dir, at.lenient = asPlugin, at.pluginsOf, true
	}
	p.owner, p.ownerLine = at.file, at.line
	text, _ := s.parse(f, p)
	total := extent{size: text.Size}
	for _, doc := range yamltext.Objects(text.Docs) {
		at.file, at.line = p.file, p.offset+doc.Line
		if n := len(yamltext.Items(doc)); p.role == asPatch && n > limit.PatchOperations {
			s.report(at, finding.TooManyOperations(n))
		}
		if p.role == asPlugin {
			total.add(s.plugin(doc, at, p.offset))
		}
	}
	return total
}

func (s *survey) parse(f *parsedFile, p piece) (yamltext.Text, bool) {
	text, fault := f.yaml()
	if fault != nil {
		s.findings = append(s.findings, p.fault(fault))
		return text, false
	}
	p.docs = text.Docs
	s.pieces = append(s.pieces, p)
	return text, true
}

func (p piece) fault(err *yamltext.Error) finding.Finding {
	f := finding.FromYAML(finding.BuildFailed, p.file, err)
	if p.inline {
		f.Line = p.offset + max(f.Line, 1)
	}
	return f
}

func (s *survey) plugin(doc *yaml.Node, at place, offset int) extent {
	switch kind := yamltext.StringAt(doc, "kind"); {
	case kind == "HelmChartInflationGenerator":
		s.report(at, helmFinding())
	case yamltext.StringAt(doc, "apiVersion") == "builtin":
		// Where the configuration is malformed, kustomize will say so.
		var config builtinConfig
		value, _ := yamltext.Value(doc)
		_ = json.Unmarshal(yamltext.ToJSON(value), &config)
		return s.follow(config.references(doc), at, offset)
	case kind != "" && (!at.lenient || yamltext.At(doc, "metadata", "annotations", "config.kubernetes.io/local-config") == nil):
		s.report(at, finding.New(finding.RemoteInput, "%s is a plugin that is not built into kustomize, and slipway runs no program", kind).
			WithHint("commit what it produces, or use a builtin transformer or a Customization"))
	}
	return extent{}
}

func kindOf(doc *yaml.Node) object.Kind {
	return object.Kind{Group: object.GroupOf(yamltext.StringAt(doc, "apiVersion")), Name: yamltext.StringAt(doc, "kind")}
}

func (s *survey) hasCluster() bool {
	return slices.ContainsFunc(s.pieces, func(p piece) bool {
		return p.role == asResource && slices.ContainsFunc(yamltext.Objects(p.docs), func(doc *yaml.Node) bool { return providers.IsCluster(kindOf(doc)) })
	})
}
