package check

import (
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/fleet"
)

// projectedHub is what the hub would have if the run ended with the folders that are kept so far.
type projectedHub struct {
	// stays has every hub object and Application.
	stays map[object.ID]bool
	// leaving has what a kept folder would give up if it could be published, and arriving what it would gain.
	leaving, arriving map[object.ID]*fleet.Folder
	// residents are the vital objects in each namespace.
	residents map[string][]resident
	// unbuilt is a new folder, broken or held, whose content is not known, so that anything may have moved there.
	unbuilt *fleet.Folder
	// brokenHub is a published hub folder of which the same is true.
	brokenHub *fleet.Folder
}

type resident struct {
	folder *fleet.Folder
	id     object.ID
}

func project(folders []*fleet.Folder) *projectedHub {
	o := &projectedHub{stays: map[object.ID]bool{}, leaving: map[object.ID]*fleet.Folder{},
		arriving: map[object.ID]*fleet.Folder{}, residents: map[string][]resident{}}
	for _, f := range folders {
		final := f.Final()
		o.stays[application(final.App)] = true
		for _, item := range final.OnHub() {
			o.stays[item.ID] = true
			if item.Vital {
				o.residents[item.ID.Namespace] = append(o.residents[item.ID.Namespace], resident{f, item.ID})
			}
		}
		if !f.Kept() {
			continue
		}
		for _, id := range missingFrom(f.Desired(), &f.Before) {
			o.leaving[id] = f
		}
		for _, id := range missingFrom(&f.Before, f.Desired()) {
			o.arriving[id] = f
		}
		if f.Plan != fleet.Ignore && len(f.Before.Objects) == 0 && len(f.After.OnHub()) == 0 && (o.unbuilt == nil || f.Hub) {
			o.unbuilt = f
		}
		if f.Hub && f.State == fleet.Failed && len(f.After.Objects) == 0 {
			o.brokenHub = f
		}
	}
	return o
}

// missingFrom returns the hub objects of b, and its Application, that a does not have.
func missingFrom(a, b *fleet.Record) []object.ID {
	has := map[object.ID]bool{}
	for _, item := range a.OnHub() {
		has[item.ID] = true
	}
	var missing []object.ID
	for _, item := range b.OnHub() {
		if !has[item.ID] {
			missing = append(missing, item.ID)
		}
	}
	if b.App != "" && b.App != a.App {
		missing = append(missing, application(b.App))
	}
	return missing
}

// lost returns what would leave the hub with the folder's last output.
func (o *projectedHub) lost(f *fleet.Folder) []fleet.Item {
	var lost []fleet.Item
	for _, item := range f.Before.OnHub() {
		if !o.stays[item.ID] {
			lost = append(lost, item)
		}
	}
	return lost
}

// waitsFor says why a folder must not be published without another, which is kept: a move publishes both ends or neither.
func (o *projectedHub) waitsFor(f *fleet.Folder) string {
	for _, item := range o.lost(f) {
		if to := o.arriving[item.ID]; to != nil {
			return item.ID.String() + " moves to " + to.Path + ", which cannot be published"
		}
	}
	if len(o.leaving) == 0 {
		return ""
	}
	for _, id := range missingFrom(&f.Before, &f.After) {
		if from := o.leaving[id]; from != nil {
			return id.String() + " moves here from " + from.Path + ", which cannot be published"
		}
	}
	return ""
}
