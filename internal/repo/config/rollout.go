package config

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/run/rollout"
)

// RingOf returns the name of the last ring that any of these clusters is in, given their labels. There must be rings.
func (c *Config) RingOf(clusters ...map[string]string) string {
	last := 0
	for _, set := range clusters {
		last = max(last, slices.IndexFunc(c.ringSelectors, func(s labels.Selector) bool { return s.Matches(labels.Set(set)) }))
	}
	return c.Rings[last].Name
}

func (c *Config) validateRollout(d *document) {
	if c.Rollout == nil {
		return
	}
	rings := field{"rollout", "rings"}
	if len(c.Rollout.Rings) == 0 {
		d.report(rings, invalid("rollout has no rings").WithHint("add one, or remove rollout to publish every change at once"))
	}
	for i, ring := range c.Rollout.Rings {
		at := rings.item(i)
		if len(validation.IsDNS1123Label(ring.Name)) > 0 {
			d.report(at.key("name"), invalid("a ring's name must be a DNS label, such as canary, and %q is not", ring.Name))
		} else if slices.ContainsFunc(c.Rings, func(r rollout.Ring) bool { return r.Name == ring.Name }) {
			d.report(at.key("name"), invalid("two rings are named %s", ring.Name))
		}
		selector := d.selector(at.key("clusterSelector"), ring.ClusterSelector)
		if last := i == len(c.Rollout.Rings)-1; last && !selector.Empty() {
			d.report(at.key("clusterSelector"), invalid("the last ring takes the remaining clusters, so it has no clusterSelector").
				WithHint("remove the selector, or add a ring after this one"))
		} else if !last && selector.Empty() {
			d.report(at, invalid("the ring %s selects every cluster, and leaves none for the later rings", ring.Name).
				WithHint("give it a clusterSelector"))
		}
		c.ringSelectors = append(c.ringSelectors, selector)
		c.Rings = append(c.Rings, rollout.Ring{
			Name: ring.Name, Soak: d.duration(at.key("soak"), ring.Soak), Approval: ring.Approval,
			MaxConcurrent: d.amount(at.key("maxConcurrent"), ring.MaxConcurrent, 1),
			MaxFailed:     d.amount(at.key("maxFailed"), ring.MaxFailed, 0),
			Window:        d.window(at.key("window"), ring.Window),
		})
	}
}

func (d *document) duration(at field, text v1alpha1.Duration) time.Duration {
	if text == "" {
		return 0
	}
	duration, err := time.ParseDuration(string(text))
	if err != nil || duration < 0 {
		d.report(at, invalid("%s is %q, which is not a duration", at, text).WithHint("write it with the units h, m or s, as in 30m or 48h"))
	}
	return duration
}

// amount validates a number or a percentage. It takes a number in quotes too.
func (d *document) amount(at field, amount *intstr.IntOrString, least int) *intstr.IntOrString {
	if amount == nil {
		return nil
	}
	digits, percent := strings.CutSuffix(amount.String(), "%")
	n, err := strconv.ParseInt(strings.TrimSpace(digits), 10, 32)
	switch {
	case err != nil || n < int64(least) || percent && n > 100:
		d.report(at, invalid("%s is %q, and must be a whole number from %d, or a percentage up to 100%%", at, amount, least))
		return nil
	case percent:
		return new(intstr.FromString(strconv.FormatInt(n, 10) + "%"))
	default:
		return new(intstr.FromInt32(int32(n)))
	}
}

func (d *document) window(at field, in *v1alpha1.Window) rollout.Window {
	if in == nil {
		return rollout.Window{}
	}
	faults := len(d.findings)
	w := rollout.Window{Schedule: in.Schedule, Duration: d.duration(at.key("duration"), in.Duration), TimeZone: in.TimeZone}
	if w.Duration == 0 && len(d.findings) == faults {
		d.report(at.key("duration"), invalid("a window needs a duration, such as 4h"))
	}
	if schedule, err := rollout.ParseSchedule(in.Schedule); err != nil {
		d.report(at.key("schedule"), invalid("%s is not a cron expression: %v", at.key("schedule"), err).
			WithHint(`it has the minute, hour, day, month and weekday (0 to 6), as in "0 2 * * 6"`))
	} else if schedule.Next(time.Unix(0, 0).UTC()).IsZero() {
		d.report(at.key("schedule"), invalid("the schedule %q names a day that does not exist", in.Schedule))
	}
	// Local would differ between two publishers.
	if _, err := time.LoadLocation(in.TimeZone); err != nil || in.TimeZone == "Local" {
		d.report(at.key("timeZone"), invalid("there is no time zone %q", in.TimeZone).WithHint("use a name such as Europe/Berlin or UTC"))
	}
	return w
}
