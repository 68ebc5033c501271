package main

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/provider/ocm"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/patch"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/rules"
)

// constraints returns what internal/repo/config requires of a file beyond its types. A test keeps the two in step.
func constraints() map[string]schema {
	severities, waivable := ruleSettings()
	nonEmpty := schema{"minLength": 1}
	consent := schema{"items": schema{"type": "string", "pattern": `^[A-Z][A-Za-z0-9]*(/[^/\s]*)?/[^/\s]+$`}}
	withPart := schema{"items": schema{"type": "string", "pattern": `^[A-Z][A-Za-z0-9]*(/[^/\s]*)?/[^/\s]+(/[^/\s]+)?$`}}
	operations := schema{"maxItems": limit.PatchOperations}
	withValues := []metav1.LabelSelectorOperator{metav1.LabelSelectorOpIn, metav1.LabelSelectorOpNotIn}
	return map[string]schema{
		"FleetConfig.Destroy":                    withPart,
		"Rollout.Rings":                          {"minItems": 1},
		"Ring.Name":                              {"pattern": "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$"},
		"Ring.MaxConcurrent":                     {"minimum": 1},
		"FleetConfig.Release":                    consent,
		"FleetConfig.Rules":                      {"properties": severities, "additionalProperties": false},
		"Registration.Import":                    {"enum": []any{v1alpha1.ImportAuto, v1alpha1.ImportHosted, nil}},
		"Registration.Addons":                    {"items": schema{"enum": ocm.Addons()}},
		"Waiver.Rule":                            {"enum": waivable},
		"Waiver.Cluster":                         nonEmpty,
		"Waiver.Field":                           {"pattern": "^(/|$)"},
		"CustomizationMeta.Name":                 nonEmpty,
		"CustomizationSpec.InstallConfigPatches": operations,
		"ResourcePatch.Patches":                  operations,
		"InstallerManifestPatch.Patches":         operations,
		"ManifestSelector.Glob":                  nonEmpty,
		"PatchTarget":                            {"minProperties": 1},
		"PatchTarget.LabelSelector":              {"type": []string{"string", "object", "null"}},
		"PatchOperation.Op":                      {"enum": patch.Names()},
		"PatchOperation": {"allOf": []schema{
			when("op", opsThat(patch.Op.TakesFrom), schema{"required": []string{"from"}}),
			when("op", opsThat(patch.Op.TakesValue),
				schema{"oneOf": []schema{{"required": []string{"value"}}, {"required": []string{"valueJSON"}}}}),
		}},
		"LabelSelectorRequirement.Operator": {
			"enum": append(slices.Clone(withValues), metav1.LabelSelectorOpExists, metav1.LabelSelectorOpDoesNotExist),
		},
		"LabelSelectorRequirement": when("operator", withValues, schema{"required": []string{"values"}}),
	}
}

func ruleSettings() (severities schema, waivable []finding.RuleID) {
	severities = schema{}
	for _, rule := range rules.All() {
		allowed := []finding.Severity{finding.Error}
		if !rule.Fixed {
			allowed, waivable = append(allowed, finding.Warning, finding.Off), append(waivable, rule.ID)
		}
		severities[string(rule.ID)] = schema{"description": "Fires when " + rule.Summary + ". Default: " + rule.Level() + ".", "enum": allowed}
	}
	return severities, waivable
}

func opsThat(holds func(patch.Op) bool) []string {
	return slices.DeleteFunc(patch.Names(), func(name string) bool { return !holds(patch.Op{Op: name}) })
}

func when[T ~string](key string, among []T, then schema) schema {
	return schema{"if": schema{"properties": schema{key: schema{"enum": among}}, "required": []string{key}}, "then": then}
}
