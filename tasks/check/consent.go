package check

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/suggest"
)

// consent is what slipway.yaml allows.
type consent struct {
	config *config.Config
	spent  []string
}

// destroys reports whether an entry is listed under destroy, and is not spent.
func (c *consent) destroys(entry string) bool {
	return slices.Contains(c.config.Destroy, entry) && !slices.Contains(c.spent, entry)
}

func (c *consent) releases(id object.ID) bool {
	return len(c.config.Release) > 0 && slices.Contains(c.config.Release, id.String())
}

// listsAll reports whether destroy still has all the entries, spent or not.
func (c *consent) listsAll(entries ...string) bool {
	return !slices.ContainsFunc(entries, func(entry string) bool { return !slices.Contains(c.config.Destroy, entry) })
}

// howToAdd returns the advice on adding an entry to destroy.
func (c *consent) howToAdd(purpose, entry string) string {
	if slices.Contains(c.spent, entry) && slices.Contains(c.config.Destroy, entry) {
		return "the entry " + entry + " is spent: it was used before, or is older than this object\n" +
			purpose + ", remove the entry from " + config.File + ", publish, and add it again"
	}
	return purpose + ", add to " + config.File + ":\n  destroy: [" + entry + "]"
}

func (c *consent) nearMiss(entry string) string {
	if near := suggest.Nearest(entry, slices.Values(c.config.Consent())); near != "" && near != entry {
		return "\nthe entry " + near + " is close, but not the same"
	}
	return ""
}

func (c *consent) refuseRemoval(id object.ID, canRelease bool) finding.Finding {
	hint := c.howToAdd("to delete it", id.String())
	if canRelease {
		hint += "\nor, to stop managing it and leave it running:\n  release: [" + id.String() + "]"
	}
	return finding.New(finding.ClusterDestroyed, "%s is removed or renamed, so Argo CD would delete it", id).On(id).
		WithHint("%s", hint+c.nearMiss(id.String()))
}

func (c *consent) refuseEdit(loss fleet.Loss) finding.Finding {
	f := finding.New(finding.ClusterDestroyed, "the change %s, and Argo CD would ask for no confirmation", loss.Text).On(loss.Object).
		WithHint("%s", c.howToAdd("to allow it", loss.Entry())+c.nearMiss(loss.Entry()))
	f.Field = loss.Field
	return f
}

func (c *consent) refuseCredential(id, lost object.ID, user node) finding.Finding {
	advice := "keep it while the cluster exists"
	if user.fate == terminating {
		advice = "keep it until the teardown is over, and remove it together with the destroy entry"
	}
	return finding.New(finding.ClusterDestroyed, "%s is removed, but is needed to delete %s", lost, user.describe()).On(id).
		WithHint("%s\n%s", advice, c.howToAdd("if the Secret reaches the hub in another way", id.String()))
}

func refuseArrival(id, holder object.ID, entries []string) finding.Finding {
	return finding.New(finding.ClusterDestroyed, "%s would be deleted with %s, by the teardown of %s",
		id, holder, english.List(entries)).On(id).
		WithHint("when that teardown is over, remove its entry from destroy")
}

func refuseHolder(holder, held object.ID, user node, folderGone bool) finding.Finding {
	what := user.describe()
	if held != user.ID {
		what = held.String() + ", which is needed to delete " + what
	}
	hint := "keep it while it holds such an object"
	if holder.Kind.IsNamespace() {
		hint = "first move the " + holder.Kind.Name + " to a hub folder, and publish that"
	}
	if holder.Kind.IsNamespace() && folderGone {
		hint = "restore the folder for now\n" + hint
	}
	if user.fate == released {
		hint += "\nif the released object is gone, list it under destroy in place of release"
	}
	return finding.New(finding.ClusterDestroyed, "%s is removed, but holds %s", holder, what).On(holder).WithHint("%s", hint)
}
