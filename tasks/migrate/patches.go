package migrate

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/yaml/yamledit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// patchUse is one patch: a file, text in a kustomization, or a Customization's list.
type patchUse struct {
	file *file
	// text is nil for a Customization's. inline is the field that holds it in a kustomization.
	text   *yamledit.File
	inline *yamledit.Entry
	// doc and at say where it is in the file, unless it is all of that.
	doc int
	at  []string
	// ops is set for a JSON patch.
	ops     *yamledit.Node
	entries []patchEntry

	// seen holds, for each object that it is applied to, its states: before each operation and after the last, or after each merge.
	seen []map[int]object.Object
}

// patchEntry is an entry that refers to a patch.
type patchEntry struct {
	file   *file
	at     []string
	target *yamledit.Node
}

const probePrefix = "slipwayProbe"

func probe(patch, step int) map[string]any {
	return map[string]any{"op": "copy", "from": "/spec", "path": fmt.Sprintf("/%s-%d-%d", probePrefix, patch, step)}
}

// observe finds out what each patch is applied to, which only kustomize knows. It renders once more, with operations
// added that copy each object's spec aside before and after the patch's own.
func (m *migration) observe(ctx context.Context, patches []*patchUse) error {
	copies := map[string]*yamledit.File{}
	copyOf := func(f *file) *yamledit.File {
		if copies[f.name] == nil {
			copies[f.name], _ = yamledit.Parse([]byte(f.text)) // as it was before
		}
		return copies[f.name]
	}
	var later []func()
	for id, p := range patches {
		if p.ops != nil && p.mayReachOld() && m.usesOld(p.file) {
			p.probeOps(id, copyOf(p.file))
		} else if p.ops == nil {
			later = append(later, p.probeMerges(id, copyOf)...)
		}
	}
	for _, insert := range later { // not before every place has been found by its index
		insert()
	}
	texts := map[string][]byte{}
	for name, f := range copies {
		var docs []string
		for _, doc := range f.Docs {
			docs = append(docs, string(yamltext.Marshal(doc.Root.Value())))
		}
		texts[name] = []byte(strings.Join(docs, "---\n"))
	}
	probed, err := m.render(ctx, m.masked(texts), m.foldersReading(slices.Collect(maps.Keys(texts))))
	known := map[string]object.Object{}
	for _, folder := range slices.Sorted(maps.Keys(probed)) {
		for _, o := range probed[folder].Objects {
			collect(o, patches, known)
		}
	}
	return err
}

func (p *patchUse) mayReachOld() bool {
	return slices.ContainsFunc(p.entries, func(e patchEntry) bool {
		kind := e.target.At("kind").Text()
		return kind == "" || regexp.QuoteMeta(kind) != kind || oldKind(e.target) != ""
	})
}

func (p *patchUse) probeOps(id int, in *yamledit.File) {
	ops := []any{probe(id, 0)}
	for i, item := range p.ops.Entries() {
		ops = append(ops, item.Value.Value(), probe(id, i+1))
	}
	switch root := in.Docs[p.doc].Root; {
	case p.inline != nil:
		root.Entry(p.at...).Set(yamledit.New(string(yamltext.ToJSON(ops))))
	case p.at != nil:
		root.Entry(p.at...).Set(yamledit.New(ops))
	default:
		in.Docs[0].Root = yamledit.New(ops)
	}
}

// probeMerges returns the edits that add a probe after each merge patch that sets arguments.
func (p *patchUse) probeMerges(id int, copyOf func(*file) *yamledit.File) (inserts []func()) {
	for i, doc := range p.text.Docs {
		for _, entry := range p.entries {
			if !strings.Contains(string(yamltext.ToJSON(doc.Root.Value())), "xtraArgs") {
				continue
			}
			target := entry.target.Value()
			if target == nil {
				target = map[string]any{"kind": doc.Root.At("kind").Text(),
					"name": regexp.QuoteMeta(doc.Root.At("metadata", "name").Text())}
			}
			root := copyOf(entry.file).Docs[0].Root
			root.Put(yamledit.Field("", yamledit.New([]any{})), "patches")
			var after *yamledit.Entry // the older list comes before all of patches
			if entry.at[0] == "patches" {
				after = root.Entry(entry.at...)
			}
			item := yamledit.Field("",
				yamledit.New(map[string]any{"target": target, "patch": string(yamltext.ToJSON([]any{probe(id, i)}))}))
			inserts = append(inserts, func() { root.At("patches").InsertAfter(after, item) })
		}
	}
	return inserts
}

// collect adds the states that probes copied into an object to their patches, converted to v1beta2. known caches the
// conversions.
func collect(o object.Object, patches []*patchUse, known map[string]object.Object) {
	states := map[int]map[int]object.Object{}
	for key, spec := range o {
		var id, step int
		if _, err := fmt.Sscanf(key, probePrefix+"-%d-%d", &id, &step); err != nil {
			continue
		}
		state := object.Object{"apiVersion": o.APIVersion(), "kind": o.Kind().Name, "spec": spec}
		hash := fleet.ShortHash(yamltext.ToJSON(state))
		if known[hash] == nil {
			known[hash] = rewritten(state)
			if !capi.Old(state) {
				delete(known[hash], "kind") // the sign that it has not been migrated
			}
		}
		if states[id] == nil {
			states[id] = map[int]object.Object{}
		}
		states[id][step] = known[hash]
	}
	for id, seen := range states {
		patches[id].seen = append(patches[id].seen, seen)
	}
}

func (p *patchUse) migrate() {
	var findings []finding.Finding
	if p.file.editable && p.ops != nil {
		findings = p.migrateOps()
	} else if p.file.editable {
		findings = p.migrateMerges()
	}
	if p.inline != nil {
		for i := range findings {
			findings[i].Line += p.inline.Line
		}
		if text, err := p.text.Bytes(); err != nil {
			findings = append(findings, unprintable(err).At("", p.inline.Line))
		} else {
			p.inline.SetText(string(text))
		}
	}
	p.file.report(findings...)
	for _, entry := range p.entries {
		if entry.file.editable {
			migrateSelector(entry.target)
		}
	}
}

func (p *patchUse) migrateOps() (findings []finding.Finding) {
	for i, item := range p.ops.Entries() {
		if op := opOf(item.Value); !strings.HasPrefix(op.Path+"/", "/spec/") {
			from, stays := mapPath(oldKind(p.entries[0].target), object.Steps(op.From), true)
			if op.From != "" && stays && len(p.seen) > 0 {
				item.Value.Entry("from").SetText(object.Pointer(from...))
			}
			continue
		}
		if kind := oldKind(p.entries[0].target); kind != "" && len(p.seen) == 0 {
			findings = append(findings, refuseUnused(item, kind)...)
		}
		var effects []effect
		for _, states := range p.seen {
			effects = append(effects, effect{states[i].String("kind"), states[i], states[i+1]})
		}
		findings = append(findings, migrateOp(p.ops, item, effects)...)
	}
	return findings
}

// refuseUnused reports an old operation that no render applies: what it has to become depends on what it is applied to.
func refuseUnused(item *yamledit.Entry, kind string) []finding.Finding {
	op := opOf(item.Value)
	path, value := object.Steps(op.Path), yamledit.Field("", yamledit.New(op.Value))
	to := place(kind, path, value, true)
	if to.arg != "" && isIndex(to.arg) ||
		slices.ContainsFunc(path[:max(0, len(path)-2)], func(step string) bool { return strings.HasSuffix(step, "xtraArgs") }) ||
		to.arg == "" && slices.Equal(to.path, path) && reflect.DeepEqual(value.Value.Value(), op.Value) {
		return nil // it is v1beta2's already, or the same in both
	}
	return []finding.Finding{finding.New(capi.RuleManual,
		"%s is another field in v1beta2, and no kustomization applies this patch to a v1beta1 object to prove it on", op.Path).
		At("", item.Line).WithHint("use it in an overlay while you migrate, or rewrite or remove it")}
}

func (p *patchUse) migrateMerges() (findings []finding.Finding) {
	for i, doc := range p.text.Docs {
		if !isOld(doc.Root) {
			findings = append(findings, halfMigrated(doc.Root)...)
			continue
		}
		var results []object.Object
		for _, states := range p.seen {
			if states[i] != nil {
				results = append(results, states[i])
			}
		}
		findings = slices.Concat(findings, migrateObject(doc.Root, true), restoreArgs(doc.Root, results))
	}
	return findings
}
