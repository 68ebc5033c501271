package capi

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
)

// refusal is one reason in a webhook's answer. field is in upstream's notation, such as spec.files[0].path.
type refusal struct{ field, reason string }

// refusals splits a webhook's answer into its reasons.
func refusals(o object.Object, answer error) []refusal {
	if answer == nil {
		return nil
	}
	var status *apierrors.StatusError
	if !errors.As(answer, &status) || status.ErrStatus.Details == nil {
		return []refusal{{reason: answer.Error()}}
	}
	var all []refusal
	for _, cause := range status.ErrStatus.Details.Causes {
		all = append(all, refusal{cause.Field, reasonOf(cause, o.Kind() == Cluster)})
	}
	return all
}

// reasonOf returns a cause's message without the refused value, which may be secret. The message has the form
// "type: value: reason", or "type: reason". A Cluster's variable is given as JSON in a string, and its reason may quote it.
func reasonOf(cause metav1.StatusCause, hasVariables bool) string {
	kind := field.ErrorType(cause.Type)
	reason := strings.TrimPrefix(strings.TrimPrefix(cause.Message, kind.String()), ": ")
	if slices.Contains([]field.ErrorType{field.ErrorTypeRequired, field.ErrorTypeForbidden, field.ErrorTypeInternal, field.ErrorTypeTooLong}, kind) {
		return cmp.Or(reason, kind.String())
	}
	var value any
	if quoted, err := strconv.QuotedPrefix(reason); err == nil {
		reason = reason[len(quoted):]
		text, _ := strconv.Unquote(quoted)
		_ = json.Unmarshal([]byte(text), &value) // other text is no variable
	} else if decoder := json.NewDecoder(strings.NewReader(reason)); decoder.Decode(new(any)) == nil {
		reason = reason[decoder.InputOffset():]
	} else {
		reason = ""
	}
	if hasVariables && kind != field.ErrorTypeNotSupported {
		reason = withoutValues(reason, value)
	}
	return cmp.Or(strings.TrimPrefix(reason, ": "), kind.String())
}

// withoutValues masks each string of a value where it stands in the text as a whole word.
func withoutValues(text string, value any) string {
	switch v := value.(type) {
	case map[string]any:
		for _, key := range object.KeysOf(v, nil) {
			text = withoutValues(text, v[key])
		}
	case []any:
		for _, item := range v {
			text = withoutValues(text, item)
		}
	case string:
		if text = strings.ReplaceAll(text, strconv.Quote(v), "***"); v != "" && strings.Contains(text, v) {
			text = regexp.MustCompile(`(^|\W)`+regexp.QuoteMeta(v)+`(\W|$)`).ReplaceAllString(text, "$1***$2")
		}
	}
	return text
}

func (r refusal) finding(rule finding.RuleID, o object.Object) finding.Finding {
	what := english.A(o.Kind().Name)
	if r.field != "" {
		what = r.field + " of " + what
	}
	f := finding.New(rule, "the hub would refuse %s: %s", what, r.reason).On(o.ID(), pathOf(o, r.field)...)
	if Old(o) {
		return f.WithHint("the field is named as in %s, to which the hub converts the object", Version)
	}
	return f
}

var fieldStep = regexp.MustCompile(`\[[^\]]*\]|[^.\[]+`)

// pathOf returns the steps of a field. Upstream names some list items by their name or class.
func pathOf(o object.Object, upstream string) []string {
	if key, isAnnotation := strings.CutPrefix(upstream, "metadata.annotations."); isAnnotation {
		return []string{"metadata", "annotations", key}
	}
	var path []string
	for _, step := range fieldStep.FindAllString(upstream, -1) {
		step = strings.Trim(step, "[]")
		list, _ := object.At(map[string]any(o), path...).([]any)
		if i := slices.IndexFunc(list, func(item any) bool { return nameOf(item) == step }); i >= 0 {
			step = strconv.Itoa(i)
		}
		path = append(path, step)
	}
	return path
}

func nameOf(item any) string {
	m, _ := item.(map[string]any)
	return cmp.Or(object.Object(m).String("name"), object.Object(m).String("class"))
}
