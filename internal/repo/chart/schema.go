package chart

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	helm "helm.sh/helm/v4/pkg/chart/v2"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
)

const schemaFile = "values.schema.json"

// compiled is a chart's schema. Helm's own check would open the URLs and files that it refers to.
type compiled struct {
	schema *jsonschema.Schema
	// partial is set if references to other documents were left out.
	partial bool
	err     error
}

func compile(text []byte) (c compiled) {
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return compiled{err: err}
	}
	c.schema, c.err = compileAlone(doc)
	if _, c.partial = errors.AsType[*jsonschema.LoadURLError](c.err); c.partial {
		dropOuterRefs(doc)
		c.schema, c.err = compileAlone(doc)
	}
	return c
}

func compileAlone(doc any) (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if err := compiler.AddResource("file:///"+schemaFile, doc); err != nil {
		return nil, err
	}
	return compiler.Compile("file:///" + schemaFile)
}

func dropOuterRefs(value any) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			dropOuterRefs(item)
		}
	case map[string]any:
		if ref, ok := v["$ref"].(string); ok && !strings.HasPrefix(ref, "#") {
			delete(v, "$ref")
		}
		for _, child := range v {
			dropOuterRefs(child)
		}
	}
}

// checkSchemas checks the values against the schema of each chart that is switched on.
func (r *Release) checkSchemas() (faults []finding.Finding) {
	visit(r.enabled, nil, func(ch *helm.Chart, prefix []string) {
		values := object.At(r.values, prefix...)
		if ch.Schema == nil || values == nil {
			return
		}
		once, _ := r.chart.schemas.LoadOrStore(rawFile(ch, schemaFile), sync.OnceValue(func() compiled { return compile(ch.Schema) }))
		c := once.(func() compiled)()
		file, _ := r.chart.position(rawFile(ch, schemaFile), 0)
		if c.err != nil {
			faults = append(faults, finding.New(finding.BuildFailed, "the schema is invalid: %s",
				strings.Join(strings.Fields(c.err.Error()), " ")).At(file, 0))
			return
		}
		if c.partial {
			r.Warnings = append(r.Warnings, finding.Warn(finding.SchemaMissing,
				"some values are unchecked: their schema is in another document, and a run opens no connection").At(file, 0))
		}
		if invalid, ok := errors.AsType[*jsonschema.ValidationError](c.schema.Validate(values)); ok {
			faults = append(faults, r.refusals(invalid, prefix)...)
		}
	})
	return finding.Sorted(faults)
}

// refusals returns a finding for each value that a schema refuses. They quote the schema, and never a value.
func (r *Release) refusals(err *jsonschema.ValidationError, prefix []string) (faults []finding.Finding) {
	field := slices.Concat(prefix, err.InstanceLocation)
	where, why := field, "it fails "+path.Join(err.ErrorKind.KeywordPath()...)
	switch k := err.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range err.Causes {
			faults = append(faults, r.refusals(cause, prefix)...)
		}
		if faults != nil {
			return faults
		}
	case *kind.AdditionalProperties:
		slices.Sort(k.Properties)
		where, why = append(slices.Clip(field), k.Properties[0]), "it has no field "+strings.Join(k.Properties, " or ")
	case *kind.Pattern:
		why = fmt.Sprintf("it must match %s", k.Want)
	case *kind.Format:
		why = "it must have the format " + k.Want
	case *kind.FalseSchema:
		why = "it may not be set"
	case *kind.Type, *kind.Required, *kind.Enum, *kind.Const, *kind.Minimum, *kind.Maximum, *kind.MinLength, *kind.MaxLength, *kind.MinItems, *kind.MaxItems:
		why = k.LocalizedString(message.NewPrinter(language.English))
	}
	f := finding.New(finding.BuildFailed, "the chart's schema refuses %s: %s",
		strings.Join(slices.Concat([]string{".Values"}, field), "."), why)
	if file, line := r.writtenAt(where); file != "" {
		return []finding.Finding{f.At(file, line)}
	}
	return []finding.Finding{f}
}
