package rollout

import (
	"errors"
	"strings"
	"time"
	_ "time/tzdata" // the image has no zone files

	"github.com/robfig/cron/v3"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Ring is a validated v1alpha1.Ring, without its selector.
type Ring struct {
	Name          string              `json:"name"`
	Soak          time.Duration       `json:"soak,omitempty"`
	MaxConcurrent *intstr.IntOrString `json:"maxConcurrent,omitempty"`
	MaxFailed     *intstr.IntOrString `json:"maxFailed,omitempty"`
	Approval      bool                `json:"approval,omitempty"`
	Window        Window              `json:"window,omitzero"`
}

// Places returns how many of the ring's clusters may change at one time.
func (r Ring) Places(size int) int {
	if r.MaxConcurrent == nil {
		return size
	}
	return max(1, scaled(r.MaxConcurrent, size))
}

// Tolerates returns how many of the ring's clusters may fail.
func (r Ring) Tolerates(size int) int { return scaled(r.MaxFailed, size) }

func scaled(amount *intstr.IntOrString, size int) int {
	n, _ := intstr.GetScaledValueFromIntOrPercent(amount, size, false) // 0 for nil
	return n
}

// Window is a recurring period. The zero value is always open.
type Window struct {
	Schedule string        `json:"schedule"`
	Duration time.Duration `json:"duration"`
	TimeZone string        `json:"timeZone,omitempty"`
}

// ParseSchedule parses a cron expression of five fields, as Argo CD does.
func ParseSchedule(text string) (cron.Schedule, error) {
	if strings.Contains(text, "=") { // the parser panics on a zone with nothing after it
		return nil, errors.New("the time zone goes in timeZone")
	}
	return cron.NewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow).Parse(text)
}

// Opens reports whether the window is open and, if it is not, when it opens. One that does not parse stays closed.
func (w Window) Opens(now time.Time) (open bool, next time.Time) {
	if w == (Window{}) {
		return true, time.Time{}
	}
	schedule, err := ParseSchedule(w.Schedule)
	zone, zoneErr := time.LoadLocation(w.TimeZone)
	if err != nil || zoneErr != nil {
		return false, time.Time{}
	}
	start := schedule.Next(now.In(zone).Add(-w.Duration))
	if !start.IsZero() && !start.After(now) {
		return true, time.Time{}
	}
	return false, start
}
