package statusview

import (
	"fmt"
	"strings"
	"testing"

	"charm.land/lipgloss/v2"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/status"
	"slipway.dev/slipway/internal/text/style"
)

func failing(n int) status.Snapshot {
	var s status.Snapshot
	for i := range n {
		c := &v1alpha1.FleetCluster{Status: v1alpha1.FleetClusterStatus{Phase: v1alpha1.PhaseFailed, Message: strings.Repeat("配額 quota ", 30), Actions: []string{"Raise it."}}}
		c.Name = fmt.Sprint("cluster-", i)
		s.Clusters = append(s.Clusters, c)
	}
	return s
}

func TestTheTableIsCutToTheTerminal(t *testing.T) {
	for width := 1; width < 130; width++ {
		for _, line := range (View{Style: style.Style{Colour: true}, Width: width}).table(failing(2).Clusters) {
			if lipgloss.Width(line) > width {
				t.Fatalf("%q is wider than %d", line, width)
			}
		}
	}
	if got := truncate("配額 quota", 4); got != "配…" {
		t.Errorf("got %q", got)
	}
}

func TestAFrameFitsAndKeepsWhatIsBelowTheTable(t *testing.T) {
	v := View{Width: 60}
	for height := 3; height < 50; height++ {
		frame := strings.TrimPrefix(v.Frame(failing(3500), height), "\x1b[H\x1b[J")
		if rows := v.rows(strings.Split(frame, "\n")...); rows > height {
			t.Fatalf("%d rows on a terminal of %d:\n%s", rows, height, frame)
		}
		if height >= 20 && (!strings.Contains(frame, "3500 Failed") || !strings.Contains(frame, "3497 more: Raise it.")) {
			t.Fatalf("the sum or the action is missing:\n%s", frame)
		}
	}
}
