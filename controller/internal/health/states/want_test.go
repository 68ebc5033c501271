package states_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
)

// What goes with the commonest phases. Each ends where more can follow.
const (
	running     = "phase=Running | Available=True | Progressing=False | Degraded=False | "
	installing  = "phase=Installing | Available=False | Progressing=True | Degraded=False | "
	updating    = "phase=Updating | Available=True | Progressing=True | Degraded=False | "
	blocked     = "phase=Blocked | Available=False | Degraded=True | "
	failed      = "phase=Failed | Available=False | Degraded=True | "
	degraded    = "phase=Degraded | Degraded=True | "
	hibernating = "phase=Hibernating | Available=False | Degraded=False | "
	removing    = "phase=Removing | Progressing=True | "
	missing     = "phase=Missing | Degraded=True | "
)

// complaints checks claims that are joined by "|": PATH=VALUE, PATH~PART or PATH!~PART. What is absent is empty.
func complaints(want string, got map[string]string) (wrong []string) {
	form := regexp.MustCompile(`^([\w.]+)(=|~|!~)(.*)$`)
	for claim := range strings.SplitSeq(strings.TrimRight(want, "| "), " | ") {
		m := form.FindStringSubmatch(claim)
		value := got[m[1]]
		if holds := map[string]bool{"=": value == m[3], "~": strings.Contains(value, m[3]), "!~": !strings.Contains(value, m[3])}; !holds[m[2]] {
			wrong = append(wrong, fmt.Sprintf("want %s, got %q", claim, value))
		}
	}
	return wrong
}

// facts returns the values of a status by path. A condition goes by its type, and "cluster" and "pool" are the first of each.
func facts(status v1alpha1.FleetClusterStatus) map[string]string {
	all := map[string]string{}
	var add func(path string, value any)
	add = func(path string, value any) {
		all[path] = fmt.Sprint(value)
		switch v := value.(type) {
		case map[string]any:
			for key, child := range v {
				add(path+"."+key, child)
			}
		case []any:
			for i, child := range v {
				add(path+"."+strconv.Itoa(i), child)
			}
		}
	}
	o := object.From(status)
	for key, value := range o {
		add(key, value)
	}
	for _, key := range []string{"cluster", "pool"} {
		if list := o.List(key + "s"); len(list) > 0 {
			add(key, list[0])
		}
	}
	for _, c := range status.Conditions {
		all[c.Type], all[c.Type+".reason"], all[c.Type+".message"] = string(c.Status), c.Reason, c.Message
	}
	return all
}

func compare(name, want string, status v1alpha1.FleetClusterStatus) error {
	wrong := complaints(strings.ReplaceAll(want, "NAME", name), facts(status))
	if err := checkSteps(status); err != nil {
		wrong = append(wrong, err.Error())
	}
	if len(wrong) > 0 {
		return fmt.Errorf("%s\n%s", strings.Join(wrong, "\n"), object.From(status).YAML())
	}
	return nil
}
