package schema

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	builtin "k8s.io/client-go/kubernetes/scheme"
	addonv1alpha1 "open-cluster-management.io/api/addon/v1alpha1"
	addonv1beta1 "open-cluster-management.io/api/addon/v1beta1"
	ocmv1 "open-cluster-management.io/api/cluster/v1"
	ocmv1alpha1 "open-cluster-management.io/api/cluster/v1alpha1"
	ocmv1beta1 "open-cluster-management.io/api/cluster/v1beta1"
	ocmv1beta2 "open-cluster-management.io/api/cluster/v1beta2"
	operatorv1 "open-cluster-management.io/api/operator/v1"
	workv1 "open-cluster-management.io/api/work/v1"
	workv1alpha1 "open-cluster-management.io/api/work/v1alpha1"
	addonsv1beta1 "sigs.k8s.io/cluster-api/api/addons/v1beta1"
	addonsv1beta2 "sigs.k8s.io/cluster-api/api/addons/v1beta2"
	bootstrapv1beta1 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta1"
	bootstrapv1beta2 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta2"
	controlplanev1beta1 "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta1"
	controlplanev1beta2 "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
	corev1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1"
	corev1beta2 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ipamv1beta1 "sigs.k8s.io/cluster-api/api/ipam/v1beta1"
	ipamv1beta2 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	runtimev1alpha1 "sigs.k8s.io/cluster-api/api/runtime/v1alpha1"
	runtimev1beta2 "sigs.k8s.io/cluster-api/api/runtime/v1beta2"
	kjson "sigs.k8s.io/json"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// goTypes validates by decoding strictly. That finds unknown fields and wrong types, but no missing field or bad value.
type goTypes struct{ scheme *runtime.Scheme }

func newGoTypes() *goTypes {
	scheme := runtime.NewScheme()
	adders := runtime.NewSchemeBuilder(builtin.AddToScheme, apiextensionsv1.AddToScheme, v1alpha1.AddToScheme,
		corev1beta1.AddToScheme, corev1beta2.AddToScheme, addonsv1beta1.AddToScheme, addonsv1beta2.AddToScheme,
		bootstrapv1beta1.AddToScheme, bootstrapv1beta2.AddToScheme, controlplanev1beta1.AddToScheme, controlplanev1beta2.AddToScheme,
		ipamv1beta1.AddToScheme, ipamv1beta2.AddToScheme, runtimev1alpha1.AddToScheme, runtimev1beta2.AddToScheme,
		ocmv1.Install, ocmv1alpha1.Install, ocmv1beta1.Install, ocmv1beta2.Install, operatorv1.Install,
		addonv1alpha1.Install, addonv1beta1.Install, workv1.Install, workv1alpha1.Install)
	utilruntime.Must(adders.AddToScheme(scheme))
	return &goTypes{scheme}
}

func gvkOf(o object.Object) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(o.APIVersion(), o.Kind().Name)
}

func (g *goTypes) validator(o object.Object) Validator {
	switch group := o.Kind().Group; {
	case g.scheme.Recognizes(gvkOf(o)):
		return g
	case !strings.Contains(group, "."): // no CRD can add to such a group
		return fixedFindings{finding.New(finding.SchemaInvalid, "there is no kind %s in the API version %q", o.Kind().Name, o.APIVersion())}
	default:
		return nil
	}
}

func (g *goTypes) Create(o object.Object) []finding.Finding {
	typed, _ := g.scheme.New(gvkOf(o)) // validator has found it
	body := maps.Clone(o)
	delete(body, "metadata")
	findings := decodeStrictly(o, body, typed, g.unknown)
	if len(findings) == 0 {
		findings = dataKeys(o)
	}
	return append(findings, metadata(o, !o.Kind().ClusterScoped(), nameRule(o.Kind()))...)
}

func (g *goTypes) Update(_, _ object.Object) []finding.Finding { return nil }

func nameRule(kind object.Kind) apivalidation.ValidateNameFunc {
	switch {
	case kind == object.Namespace || kind == object.Kind{Name: "Service"}:
		return apivalidation.NameIsDNSLabel
	case slices.Contains([]string{"rbac.authorization.k8s.io", "policy", "certificates.k8s.io", "networking.k8s.io"}, kind.Group):
		return func(name string, _ bool) []string { return content.IsPathSegmentName(name) }
	default:
		return apivalidation.NameIsDNSSubdomain
	}
}

// decodeStrictly decodes a part of o that keeps its paths.
func decodeStrictly(o, part object.Object, into any, unknown func(object.Object, []string) finding.Finding) []finding.Finding {
	strict, err := kjson.UnmarshalStrict(yamltext.ToJSON(part), into, kjson.DisallowUnknownFields)
	var findings []finding.Finding
	for _, fault := range strict {
		if known, ok := errors.AsType[kjson.FieldError](fault); ok {
			findings = append(findings, unknown(o, stepsOf(o, known.FieldPath())))
		}
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		is, _, _ := strings.Cut(mismatch.Value, " ") // a number's value follows
		steps := culprit(o, mismatch.Field, is)
		findings = append(findings, invalid(o, steps, "is of the wrong type: %s, not %s", is, mismatch.Type.Kind()))
	} else if _, ok := errors.AsType[base64.CorruptInputError](err); ok {
		findings = append(findings, invalid(o, []string{"data"}, "holds a value that is not base64").
			WithHint("plain text goes under stringData"))
	} else if err != nil {
		findings = append(findings, finding.New(finding.SchemaInvalid, "%s does not decode: %s",
			english.A(o.Kind().Name), quoted.ReplaceAllString(err.Error(), "…")).On(o.ID()))
	}
	return findings
}

func dataKeys(o object.Object) []finding.Finding {
	var findings []finding.Finding
	if o.Kind() == object.Secret || o.Kind() == object.ConfigMap {
		for _, key := range o.DataKeys() {
			if faults := validation.IsConfigMapKey(key); len(faults) > 0 {
				findings = append(findings, invalid(o, o.DataPath(key), "is not a valid key: %s", faults[0]))
			}
		}
	}
	return findings
}

// metadata checks what every kind has. A missing namespace has a rule of its own.
func metadata(o object.Object, namespaced bool, name apivalidation.ValidateNameFunc) []finding.Finding {
	var typed metav1.PartialObjectMetadata
	unknown := func(o object.Object, steps []string) finding.Finding { return unknownField(o, steps, nil) }
	if findings := decodeStrictly(o, object.Object{"metadata": o["metadata"]}, &typed, unknown); len(findings) > 0 {
		return findings
	}
	if typed.Namespace = cmp.Or(typed.Namespace, "default"); !namespaced {
		typed.Namespace = ""
	}
	var findings []finding.Finding
	for _, err := range apivalidation.ValidateObjectMeta(&typed.ObjectMeta, namespaced, name, field.NewPath("metadata")) {
		for _, keyed := range byKey(o, err) {
			findings = append(findings, describe(finding.SchemaInvalid, o, keyed))
		}
	}
	return findings
}

// byKey points an error on labels or annotations, which names only the bad key or value, at the entries that have it.
func byKey(o object.Object, err *field.Error) []*field.Error {
	pairs := o.Strings(strings.Split(err.Field, ".")...)
	ofValue := strings.HasPrefix(err.Detail, "a valid label must") || strings.HasPrefix(err.Detail, "must be no more")
	var errs []*field.Error
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		if ofValue && err.BadValue == pairs[key] || !ofValue && err.BadValue == key {
			keyed := *err
			keyed.Field += "." + key
			errs = append(errs, &keyed)
		}
	}
	if len(errs) == 0 {
		return []*field.Error{err}
	}
	return errs
}
