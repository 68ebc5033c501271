package capi

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	gotemplate "text/template"
	"text/template/parse"

	"github.com/Masterminds/sprig/v3"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	hooks "sigs.k8s.io/cluster-api/api/runtime/hooks/v1alpha1"
	"sigs.k8s.io/cluster-api/exp/runtime/topologymutation"

	"slipway.dev/slipway/internal/repo/limit"
)

// Cluster API runs a patch's Go templates with no limit, and a running template cannot be stopped from outside. So each
// is first tried here against a budget. The budget counts bytes and not time, so that every run gives the same result.

// stepCost is the least that a value or a turn of a loop costs.
const stepCost = 16

var (
	errOverBudget = errors.New("the template does too much work")
	// slowFunction matches the functions that make keys and password hashes.
	slowFunction = regexp.MustCompile(`^(gen[A-Z].*|bcrypt|htpasswd|derivePassword)$`)
	// growingFunction matches those whose result may be as large as the product of their arguments.
	growingFunction = regexp.MustCompile(`^(until|untilStep|seq|repeat|n?indent|replace|join|wrapWith|(mustR|r)egexReplaceAll(Literal)?)$`)
	// growingVerb matches a verb of printf with a huge width, or that may repeat an argument.
	growingVerb = regexp.MustCompile(`%[^a-zA-Z%]*(\d{4}|[*\[])`)
)

// affordable reports whether the templates that a patch may run for a kind stay within the budget.
func affordable(patch *clusterv1.ClusterClassPatch, kind string, global, own []hooks.Variable) bool {
	var texts []string
	for _, definition := range patch.Definitions {
		if definition.Selector.Kind != kind {
			continue
		}
		texts = append(texts, patch.EnabledIf)
		for _, op := range definition.JSONPatches {
			if op.ValueFrom != nil {
				texts = append(texts, op.ValueFrom.Template)
			}
		}
	}
	if texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" }); len(texts) == 0 {
		return true
	}
	// The generator reports what fails here.
	merged, _ := topologymutation.MergeVariableMaps(topologymutation.ToMap(global), topologymutation.ToMap(own))
	values, _ := json.Marshal(merged)
	return !slices.ContainsFunc(texts, func(text string) bool { return overBudget(text, values) })
}

// overBudget runs a template on variables in JSON. Any other failure is left to the generator, which stops at the same place.
func overBudget(text string, values []byte) bool {
	left := budget(limit.PatchTemplate)
	functions := sprig.HermeticTxtFuncMap()
	maps.Copy(functions, gotemplate.FuncMap{
		"print": fmt.Sprint, "printf": fmt.Sprintf, "println": fmt.Sprintln,
		"html": gotemplate.HTMLEscaper, "js": gotemplate.JSEscaper, "urlquery": gotemplate.URLQueryEscaper,
	})
	used := gotemplate.FuncMap{}
	for name, function := range functions {
		if strings.Contains(text, name) {
			used[name] = left.metered(name, reflect.ValueOf(function))
		}
	}
	parsed, err := gotemplate.New("tpl").Funcs(used).Parse(text)
	if err != nil {
		return false
	}
	for _, defined := range parsed.Templates() {
		meterLoops(defined.Root, true)
	}
	var data map[string]any
	_ = json.Unmarshal(values, &data) // it has just been written
	return errors.Is(parsed.Execute(&left, data), errOverBudget)
}

// meterLoops makes each list that may repeat write its own source, so that a turn costs something even if it has no output.
func meterLoops(list *parse.ListNode, repeats bool) {
	if list == nil {
		return
	}
	var source []byte
	if repeats {
		source = fmt.Appendf(nil, "%*s", stepCost, list)
	}
	for _, node := range list.Nodes {
		var branch parse.BranchNode
		switch n := node.(type) {
		case *parse.IfNode:
			branch = n.BranchNode
		case *parse.WithNode:
			branch = n.BranchNode
		case *parse.RangeNode:
			branch = n.BranchNode
		}
		meterLoops(branch.List, branch.NodeType == parse.NodeRange)
		meterLoops(branch.ElseList, false)
	}
	list.Nodes = slices.Insert(list.Nodes, 0, parse.Node(&parse.TextNode{NodeType: parse.NodeText, Text: source}))
}

// budget is the number of bytes that a template may still write, or pass to and from functions.
type budget int

// Write implements io.Writer.
func (b *budget) Write(text []byte) (int, error) {
	if *b -= budget(len(text)); *b < 0 {
		return 0, errOverBudget
	}
	return len(text), nil
}

// metered returns a function that pays for its arguments and its result. A template turns a function's panic into its error.
func (b *budget) metered(name string, function reflect.Value) any {
	call := function.Call
	if function.Type().IsVariadic() {
		call = function.CallSlice
	}
	return reflect.MakeFunc(function.Type(), func(args []reflect.Value) []reflect.Value {
		b.pay(args...)
		if *b < 0 || slowFunction.MatchString(name) || name == "printf" && growingVerb.MatchString(args[0].String()) ||
			growingFunction.MatchString(name) && product(args...) > stepCost*limit.PatchTemplate {
			panic(errOverBudget)
		}
		results := call(args)
		if b.pay(results[0]); *b < 0 {
			panic(errOverBudget)
		}
		return results
	}).Interface()
}

// pay takes the size of values from the budget. It stops when nothing is left, since a map may contain itself.
func (b *budget) pay(values ...reflect.Value) {
	for _, v := range values {
		if *b -= stepCost; *b < 0 {
			return
		}
		switch v.Kind() {
		case reflect.String:
			*b -= budget(v.Len())
		case reflect.Interface:
			b.pay(v.Elem())
		case reflect.Slice, reflect.Map:
			for key, item := range v.Seq2() {
				if b.pay(key, item); *b < 0 {
					return
				}
			}
		default:
		}
	}
}

// product multiplies numbers, and the lengths of texts and lists.
func product(values ...reflect.Value) float64 {
	all := 1.0
	for _, v := range values {
		switch v.Kind() {
		case reflect.Int:
			all *= max(1, float64(v.Int()), -float64(v.Int()))
		case reflect.Interface:
			all *= product(v.Elem())
		case reflect.String, reflect.Slice:
			all *= max(1, float64(v.Len()))
		default:
		}
		if v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Int { // the bounds of seq
			for _, item := range v.Seq2() {
				all *= product(item)
			}
		}
	}
	return all
}
