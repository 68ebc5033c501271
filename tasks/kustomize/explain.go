package kustomize

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/repo/kustomization"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

var (
	// wrapping matches the chain of folders in kustomize's errors, which the finding's file replaces.
	wrapping = regexp.MustCompile(`accumulating (resources|components): |accumulation err='accumulating resources from '.*?': not a file': |` +
		`(recursed (accumulation of|merging from)|couldn't make target for) path '.*?': |accumulateDirectory: "|accumulation err='|` +
		`': must build at directory: .*|(?s:merging from generator .*?\}: )(id )`)
	innerFolder = regexp.MustCompile(`(?:recursed accumulation of|couldn't make target for) path '` + mount + `/?(.*?)': `)
	innerFile   = regexp.MustCompile(`(?:accumulating|merging) resources from '([^']*)': (not a file)?`)
	patchPath   = regexp.MustCompile(`(?:missing path|missing key|nonexistent key|testing value):? "?(/?[^\s":]+)`)
	patchName   = regexp.MustCompile(`(?:no resource matches strategic merge patch|no matches for Id) \\*"?(\w+)\.\S*?/(\S+)\.[^.\s]+?[\\";:]`)
	resourceID  = regexp.MustCompile(`resid\.ResId\{.*?Kind:\\*"(\w*).*?Name:\\*"([^"\\]*).*?Namespace:\\*"([^"\\]*).*?\}`)
)

// explain turns an error of kustomize into a finding with the nearest file and line.
func (b *folderBuild) explain(err error) finding.Finding {
	if f, found := b.malformed(); found {
		return f
	}
	raw := err.Error()
	file, line := b.errorPosition(raw)
	for _, r := range b.Releases {
		if strings.Contains(raw, "'"+mount+"/"+r.Base+"'") {
			file, line = r.File, r.Line
			raw = strings.ReplaceAll(raw, "accumulating resources from '"+chartObjects+"': ", "")
		}
	}
	if strings.Contains(raw, "accumulated size increase of copy") {
		return finding.New(finding.LimitExceeded, "the copy operations of a patch add more than %d MB", limit.HubOutput/1_000_000).
			At(file, line)
	}
	if strings.Contains(raw, "number of previous names") { // kustomize keeps them in a list with commas
		return finding.New(finding.BuildFailed, "a name, namespace or kind has a comma, which kustomize cannot handle").At(file, line)
	}
	message := resourceID.ReplaceAllStringFunc(wrapping.ReplaceAllString(raw, ""), func(id string) string {
		m := resourceID.FindStringSubmatch(id)
		return path.Join(m[1], m[3], m[2])
	})
	if strings.Contains(raw, `accumulateDirectory: "`) { // the rest was quoted
		message = strings.NewReplacer(`\"`, `"`, `\n`, "\n").Replace(strings.TrimRight(message, `\"`))
	}
	message = strings.ReplaceAll(strings.ReplaceAll(message, mount+"/", ""), mount, ".")
	return finding.New(finding.BuildFailed, "%s", b.Redact(message)).At(file, line)
}

var yamlDirective = regexp.MustCompile(`(?m)^%YAML \S+`)

// malformed finds a document that kustomize rejects without naming its file.
func (b *folderBuild) malformed() (finding.Finding, bool) {
	for _, p := range b.Sources {
		if p.Role != kustomization.Resource && p.Role != kustomization.Plugin {
			continue
		}
		if directive := yamlDirective.Find(b.Content[p.File]); directive != nil && !p.Inline {
			return p.Finding(&yamltext.Error{Message: "kustomize cannot read the directive " + string(directive), Hint: "remove the line"}), true
		}
		for _, doc := range yamltext.Objects(p.Docs) {
			if err := checkDocument(doc); err != nil {
				return p.Finding(err), true
			}
		}
	}
	return finding.Finding{}, false
}

func checkDocument(doc *yaml.Node) *yamltext.Error {
	switch _, err := yamltext.Value(doc); {
	case err != nil:
		return err
	case doc.Kind != yaml.MappingNode:
		return &yamltext.Error{Line: doc.Line, Message: "the document is not a Kubernetes object"}
	case len(doc.Content) == 0:
		return nil
	case yamltext.StringAt(doc, "kind") == "":
		return &yamltext.Error{Line: doc.Line, Message: "the object has no kind"}
	case yamltext.StringAt(doc, "metadata", "name") == "" && !strings.HasSuffix(yamltext.StringAt(doc, "kind"), "List"):
		return &yamltext.Error{Line: doc.Line, Message: "the object has no metadata.name"}
	}
	return nil
}

// errorPosition returns the file that an error names, or the patch that it describes, or else the innermost kustomization.
func (b *folderBuild) errorPosition(message string) (string, int) {
	file, dir := b.RootFile, path.Dir(b.RootFile)
	if all := innerFolder.FindAllStringSubmatch(message, -1); all != nil {
		dir = cmp.Or(all[len(all)-1][1], ".")
		if names, _ := b.repo.Kustomizations(dir); len(names) > 0 {
			file = names[0]
		}
	}
	for _, m := range innerFile.FindAllStringSubmatch(message, -1) {
		if m[2] == "" {
			return path.Join(dir, m[1]), 0
		}
	}
	for _, p := range b.Sources {
		if p.Role == kustomization.Patch && p.Owner == file {
			if line := describedPatch(p.Docs, message); line > 0 {
				return p.File, p.Offset + line
			}
		}
	}
	return file, 0
}

func describedPatch(docs []*yaml.Node, message string) int {
	byPath, byName := patchPath.FindStringSubmatch(message), patchName.FindStringSubmatch(message)
	for _, doc := range docs {
		if byName != nil && yamltext.StringAt(doc, "kind") == byName[1] && yamltext.StringAt(doc, "metadata", "name") == byName[2] {
			return doc.Line
		}
		for _, op := range yamltext.Items(doc) {
			if written := yamltext.StringAt(op, "path"); byPath != nil && (written == byPath[1] || path.Base(written) == byPath[1]) {
				return op.Line
			}
		}
	}
	return 0
}
