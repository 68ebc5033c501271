package chart

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"text/template"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/run/finding"
)

// budget stops the templates that run away by mistake. A template that is written to run for ever still can.
type budget struct {
	spent int
	// exceeded is the limit that stopped the render. Helm does not wrap errors.
	exceeded error
}

// spend counts items that a function is about to make, and returns n. text/template turns its panic into an error.
func (b *budget) spend(n int) int {
	if b.spent += min(max(n, 0), limit.ChartItems+1); b.spent > limit.ChartItems {
		b.exceeded = fmt.Errorf("the chart counts or repeats more than the limit of %d items", limit.ChartItems)
		panic(b.exceeded)
	}
	return n
}

// bounded returns the functions that make something large out of a number.
func (b *budget) bounded(sprigs template.FuncMap) template.FuncMap {
	span := func(from, to int) int { return max(to-from, from-to) }
	return template.FuncMap{
		"until": func(n int) []int {
			b.spend(span(0, n))
			return sprigs["until"].(func(int) []int)(n)
		},
		"untilStep": func(start, stop, step int) []int {
			b.spend(span(start, stop) / max(span(0, step), 1))
			return sprigs["untilStep"].(func(int, int, int) []int)(start, stop, step)
		},
		"seq": func(args ...int) string {
			switch len(args) {
			case 1:
				b.spend(span(0, args[0]))
			case 2:
				b.spend(span(args[0], args[1]))
			case 3:
				b.spend(span(args[0], args[2]) / max(span(0, args[1]), 1))
			}
			return sprigs["seq"].(func(...int) string)(args...)
		},
		"repeat": func(n int, text string) string {
			b.spend(min(n, limit.ChartItems+1) * len(text))
			return strings.Repeat(text, n)
		},
		depthCheck: b.checkDepth,
	}
}

const depthCheck = "slipwayCheckDepth"

func (b *budget) checkDepth() (string, error) {
	const frames = 2000 // about a hundred levels of tpl
	if runtime.Callers(frames, make([]uintptr, 1)) > 0 {
		b.exceeded = errors.New("a value passes itself to tpl without end")
	}
	return "", b.exceeded
}

var callsTpl = regexp.MustCompile(`(?s)\{\{.*\btpl\b`)

// checkRecursion renders the chart with a check in each value that calls tpl. Helm bounds include but not tpl, and a
// stack that overflows ends the process.
func (r *Release) checkRecursion() []finding.Finding {
	var guarded map[string]any
	for path, leaf := range leaves(r.values) {
		if text, _ := leaf.(string); callsTpl.MatchString(text) {
			if guarded == nil {
				guarded = object.Clone(r.values).(map[string]any)
			}
			setLeaf(guarded, path, "{{"+depthCheck+"}}"+text)
		}
	}
	if guarded == nil {
		return nil
	}
	w := newWorld(0)
	if _, faults := r.run(w, guarded); w.exceeded != nil {
		return faults
	}
	return nil
}
