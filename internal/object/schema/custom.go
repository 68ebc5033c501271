package schema

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
)

// custom validates one version of a custom resource, in the API server's steps and order.
type custom struct {
	schema *structural.Structural
	values validation.SchemaValidator
	rules  *cel.Validator

	namespaced, hasStatus bool
	// replicas is the path of the scale subresource's count, if there is one.
	replicas string
}

// decode returns the object as the server would hold it, pruned and defaulted, and the paths of its unknown fields.
func (c *custom) decode(o object.Object) (decoded map[string]any, unknown []string, errs field.ErrorList) {
	decoded = object.Clone(map[string]any(o)).(map[string]any)
	unknown = pruning.PruneWithOptions(decoded, c.schema, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	defaulting.PruneNonNullableNullsWithoutDefaults(decoded, c.schema)
	fault, more := objectmeta.CoerceWithOptions(nil, decoded, c.schema, false, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	if fault != nil {
		errs = append(errs, fault)
	}
	if defaulting.Default(decoded, c.schema); c.hasStatus {
		delete(decoded, "status")
	}
	return decoded, append(unknown, more...), errs
}

func (c *custom) Create(o object.Object) []finding.Finding {
	decoded, unknown, errs := c.decode(o)
	errs = slices.Concat(errs, validation.ValidateCustomResource(nil, decoded, c.values), c.scale(decoded),
		objectmeta.Validate(nil, decoded, c.schema, false), listtype.ValidateListSetsAndMaps(nil, c.schema, decoded))
	if !slices.ContainsFunc(errs, blocksRules) {
		errs = append(errs, c.run(decoded, nil)...)
	}
	findings := metadata(o, c.namespaced, apivalidation.NameIsDNSSubdomain)
	for _, path := range unknown {
		steps := stepsOf(o, path)
		findings = append(findings, unknownField(o, steps, c.fieldsBeside(steps)))
	}
	for _, err := range errs {
		findings = append(findings, describe(finding.SchemaInvalid, o, err))
	}
	return findings
}

// Update returns the failures of the rules that compare with the old object: those that the new one alone does not have.
func (c *custom) Update(old, o object.Object) []finding.Finding {
	if c.rules == nil {
		return nil
	}
	before, _, _ := c.decode(old)
	after, _, _ := c.decode(o)
	if slices.ContainsFunc(validation.ValidateCustomResource(nil, after, c.values), blocksRules) {
		return nil
	}
	alone := c.run(after, nil)
	var findings []finding.Finding
	for _, err := range c.run(after, before) {
		same := func(other *field.Error) bool { return other.Field == err.Field && other.Detail == err.Detail }
		// A rule that cannot be evaluated has met an old object that the hub never took.
		if !slices.ContainsFunc(alone, same) && !strings.Contains(err.Detail, "evaluating rule") {
			findings = append(findings, describe(finding.ImmutableField, o, err))
		}
	}
	return findings
}

func (c *custom) run(o, old any) field.ErrorList {
	if c.rules == nil {
		return nil
	}
	errs, _ := c.rules.Validate(context.Background(), nil, c.schema, o, old, celconfig.RuntimeCELCostBudget)
	return errs
}

func blocksRules(err *field.Error) bool {
	return slices.Contains([]field.ErrorType{field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong,
		field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid}, err.Type)
}

func (c *custom) scale(o object.Object) field.ErrorList {
	path := strings.TrimPrefix(c.replicas, ".")
	if n, _ := o.Int(strings.Split(path, ".")...); n < 0 || n > math.MaxInt32 {
		return field.ErrorList{field.Invalid(field.NewPath(path), n, "must be from 0 to 2147483647")}
	}
	return nil
}

// fieldsBeside returns the fields that the schema has where a path ends.
func (c *custom) fieldsBeside(steps []string) []string {
	s := c.schema
	for _, step := range steps[:len(steps)-1] {
		property, known := s.Properties[step]
		switch {
		case known:
			s = &property
		case s.Items != nil:
			s = s.Items
		case s.AdditionalProperties != nil && s.AdditionalProperties.Structural != nil:
			s = s.AdditionalProperties.Structural
		default:
			return nil
		}
	}
	return slices.Sorted(maps.Keys(s.Properties))
}
