package diff

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/review"
	"slipway.dev/slipway/internal/run/rollout"
	"slipway.dev/slipway/internal/text/english"
)

// Rollout describes how a change goes through the rings, given a paced publish without it and one with it.
func Rollout(base, head *fleet.Run) *review.Plan {
	if head.Halted || base.Rollout.Rings == nil && head.Rollout.Rings == nil {
		return nil
	}
	p := &planner{base: base, head: head, Plan: review.Plan{Rings: []review.Step{}, Unpaced: []review.Step{}}}
	inRing := map[string][]*fleet.Folder{}
	for _, f := range head.Folders {
		twin := cmp.Or(base.Folder(f.Path), &fleet.Folder{})
		switch {
		case f.Kept() && f.State != fleet.Waiting:
		case twin.State == fleet.Waiting && twin.After.Output == f.After.Output:
			p.stillWanted(twin, f)
		case twin.Final().Output == f.After.Output && twin.State != fleet.Waiting:
		case f.Progress.Ring != "" && (f.State == fleet.Waiting || f.Progress.Sent == head.Rollout.Serial && f.Progress.Sent > 0 &&
			f.Before.Digest != f.After.Digest):
			inRing[f.Progress.Ring] = append(inRing[f.Progress.Ring], f)
		case f.State != fleet.Waiting:
			p.atOnce(twin, f)
		}
	}
	var empty []string
	for i, ring := range head.Rollout.Rings {
		if folders := inRing[ring.Name]; len(folders) > 0 {
			p.addRing(ring, folders, empty, i < len(head.Rollout.Rings)-1)
			empty = nil
		} else if p.size(ring) == 0 {
			empty = append(empty, ring.Name)
		}
	}
	return &p.Plan
}

type planner struct {
	base, head *fleet.Run
	review.Plan
}

func (p *planner) unpaced(text, path string) {
	i := slices.IndexFunc(p.Unpaced, func(s review.Step) bool { return s.Text == text })
	if i < 0 {
		i, p.Unpaced = len(p.Unpaced), append(p.Unpaced, review.Step{Text: text})
	}
	p.Unpaced[i].Clusters = append(p.Unpaced[i].Clusters, path)
}

// stillWanted describes a folder that waits without the change, for an output that the change leaves as it is.
func (p *planner) stillWanted(twin, f *fleet.Folder) {
	switch {
	case f.State != fleet.Waiting:
		p.unpaced("lets waiting clusters go", f.Path)
	case twin.Progress.Ring != f.Progress.Ring:
		p.unpaced(fmt.Sprintf("moves waiting clusters from ring %s to %s", twin.Progress.Ring, f.Progress.Ring), f.Path)
	case !reflect.DeepEqual(p.base.Rollout.Rings, p.head.Rollout.Rings):
		p.unpaced("edits the rings, which may let waiting clusters go sooner", f.Path)
	}
}

// atOnce describes a folder whose change no ring paces.
func (p *planner) atOnce(twin, f *fleet.Folder) {
	switch {
	case f.After.App == "" && f.Before.App == "":
	case twin.State == fleet.Waiting && f.Before.Output == f.After.Output:
		p.unpaced("ends the wait of clusters that never got the earlier change", f.Path)
	case !f.After.HasCluster() && !f.Before.HasCluster():
		p.unpaced("changes "+english.List(changedObjects(twin.Final(), &f.After))+", outside any cluster's folder", f.Path)
	case f.Plan == fleet.Gone:
		p.unpaced("removes a folder", f.Path)
	case f.Before.App != f.After.App:
		p.unpaced("adds a folder", f.Path)
	case f.Before.Digest != f.After.Digest:
		p.unpaced("changes clusters with no rings", f.Path)
	}
}

func changedObjects(was, is *fleet.Record) []string {
	digests := map[object.ID]string{}
	for _, item := range was.Objects {
		digests[item.ID] = item.Digest
	}
	var names []string
	for _, item := range is.Objects {
		if digests[item.ID] != item.Digest || item.Retained {
			names = append(names, item.ID.Kind.Name+" "+item.ID.Name)
		}
		delete(digests, item.ID)
	}
	for _, item := range was.Objects {
		if _, removed := digests[item.ID]; removed {
			names = append(names, item.ID.Kind.Name+" "+item.ID.Name)
		}
	}
	return names
}

func (p *planner) size(ring rollout.Ring) (size int) {
	for _, f := range p.head.Folders {
		if f.Progress.Ring == ring.Name {
			size++
		}
	}
	return size
}

// addRing describes a ring that the change reaches. It names the empty rings before it, whose selectors may be mistyped.
func (p *planner) addRing(ring rollout.Ring, folders []*fleet.Folder, empty []string, soaks bool) {
	step, terms := review.Step{Ring: ring.Name}, []string{"goes first"}
	for _, f := range folders {
		step.Clusters = append(step.Clusters, f.Path)
	}
	if n := len(p.Rings); n > 0 {
		terms = []string{"goes after " + p.Rings[n-1].Ring}
	} else if !ring.Approval && ring.Window == (rollout.Window{}) && folders[0].State == fleet.Waiting {
		terms = []string{"goes after the rollout that is under way"}
	}
	if len(empty) > 0 {
		terms[0] += " (no cluster is in " + english.List(empty) + ")"
	}
	if places := ring.Places(p.size(ring)); places < len(folders) {
		terms = append(terms, fmt.Sprintf("%d at a time", places))
	}
	if ring.Approval {
		terms = append(terms, "with an approval")
	}
	if w := ring.Window; w != (rollout.Window{}) {
		terms = append(terms, fmt.Sprintf("within %s of %q %s", short(w.Duration), w.Schedule, cmp.Or(w.TimeZone, "UTC")))
	}
	if soaks && ring.Soak > 0 {
		terms = append(terms, "then soaks for "+short(ring.Soak))
	}
	step.Text = strings.Join(terms, ", ")
	p.Rings = append(p.Rings, step)
}

// short returns 1h for 1h0m0s.
func short(d time.Duration) string {
	return strings.Replace(strings.Replace(d.String(), "m0s", "m", 1), "h0m", "h", 1)
}
