package adopt

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/object"
)

const (
	groupArgo     = "argoproj.io"
	trackingID    = "argocd.argoproj.io/tracking-id"
	instanceLabel = "app.kubernetes.io/instance"
)

var (
	kindApplication = object.Kind{Group: groupArgo, Name: "Application"}
	kindSet         = object.Kind{Group: groupArgo, Name: "ApplicationSet"}
)

// argo holds every Application and ApplicationSet on the hub, of any Argo CD instance.
type argo struct {
	// namespace is that of the Argo CD that runs slipway's Applications.
	// If byLabel is set, it tracks objects only by the label labelKey.
	namespace, labelKey string
	byLabel             bool
	// own are slipway's ApplicationSets.
	own  object.Set
	sets map[object.ID]object.Object
	apps map[object.ID]*application
	// named indexes the Applications by each name that they may put on objects.
	// listing indexes them by each object in their status.
	named   map[string][]*application
	listing map[object.ID][]*application
	// ignoreRules are the ignoreDifferences of slipway's Applications.
	ignoreRules []ignoreRule
}

type application struct {
	object.Object

	// set is the ApplicationSet that owns it, if any. own reports whether that is slipway's.
	set object.Object
	own bool
	// resources are the objects on the hub that its status lists.
	resources []object.ID
	outOfSync map[object.ID]bool
}

func readArgo(ctx context.Context, h *hub, namespace string) (*argo, error) {
	a := &argo{
		sets: map[object.ID]object.Object{}, apps: map[object.ID]*application{},
		named: map[string][]*application{}, listing: map[object.ID][]*application{},
	}
	h.forEach(ctx, kindSet, "", "", func(set object.Object) {
		delete(set, "status")
		a.sets[set.ID()] = set
		if isSlipways(set) {
			a.own = append(a.own, set)
			namespace = cmp.Or(namespace, set.Namespace())
		}
	})
	h.forEach(ctx, kindApplication, "", "", a.add)
	settings := map[string]object.Object{}
	h.forEach(ctx, object.ConfigMap, "", "metadata.name=argocd-cm", func(o object.Object) { settings[o.Namespace()] = o })
	a.namespace = cmp.Or(namespace, usualNamespace(settings))
	a.byLabel = settings[a.namespace].String("data", "application.resourceTrackingMethod") == "label"
	a.labelKey = cmp.Or(settings[a.namespace].String("data", "application.instanceLabelKey"), instanceLabel)
	var err error
	a.ignoreRules, err = readIgnoreRules(a.own)
	return a, err
}

func usualNamespace(settings map[string]object.Object) string {
	if settings["argocd"] == nil && settings["openshift-gitops"] != nil {
		return "openshift-gitops"
	}
	if len(settings) == 1 {
		for namespace := range settings {
			return namespace
		}
	}
	return "argocd"
}

// isSlipways reports whether an ApplicationSet generates its Applications from slipway's marker files.
func isSlipways(set object.Object) bool {
	return strings.Contains(asJSON(set.Get("spec", "generators")), argocd.MarkerFile)
}

func (a *argo) add(o object.Object) {
	app := &application{Object: o, outOfSync: map[object.ID]bool{}}
	for _, owner := range o.Maps("metadata", "ownerReferences") {
		if owner.String("kind") == kindSet.Name {
			app.set = a.sets[object.ID{Kind: kindSet, Namespace: o.Namespace(), Name: owner.String("name")}]
			app.own = isSlipways(app.set)
		}
	}
	// An Application that reaches the hub by another address is found by its objects' tracking metadata.
	to := o.Map("spec", "destination")
	if strings.HasPrefix(to.String("server"), "https://kubernetes.default.svc") || to.String("name") == "in-cluster" {
		for _, r := range o.Maps("status", "resources") {
			kind := object.Kind{Group: r.String("group"), Name: r.String("kind")}
			id := object.ID{Kind: kind, Namespace: r.String("namespace"), Name: r.String("name")}
			app.resources = append(app.resources, id)
			app.outOfSync[id] = r.String("status") == "OutOfSync" || r.String("status") == "Unknown"
			a.listing[id] = append(a.listing[id], app)
		}
	}
	delete(o, "status")
	delete(o.Map("metadata"), "managedFields")
	a.apps[o.ID()] = app
	for _, name := range []string{o.Name(), o.Namespace() + "_" + o.Name()} {
		a.named[name] = append(a.named[name], app)
	}
}

// ref returns the ID of slipway's Application with the given name.
func (a *argo) ref(name string) object.ID {
	return object.ID{Kind: kindApplication, Namespace: a.namespace, Name: name}
}

// trackers returns the Applications that may act on an object. It may return too many, because the hub may have several
// Argo CD instances, each with its own tracking method.
func (a *argo) trackers(id object.ID, o object.Object) []*application {
	names := []string{annotatedApp(id, o)}
	if _, has := o.Annotation(trackingID); !has {
		labels := o.Map("metadata", "labels")
		names = []string{labels.String(a.labelKey), labels.String(instanceLabel), labels.String("argocd.argoproj.io/instance")}
	}
	apps := slices.Clone(a.listing[id])
	for _, name := range names {
		for _, app := range a.named[name] {
			if !slices.Contains(apps, app) {
				apps = append(apps, app)
			}
		}
	}
	return apps
}

// ownerName returns the name of the Application that slipway's Argo CD assigns an object to. That Application need not
// exist.
func (a *argo) ownerName(id object.ID, o object.Object) string {
	if a.byLabel {
		return o.String("metadata", "labels", a.labelKey)
	}
	return annotatedApp(id, o)
}

// annotated returns the Application in the tracking annotation, unless that was copied from another object.
func annotatedApp(id object.ID, o object.Object) string {
	text, _ := o.Annotation(trackingID)
	app, rest, _ := strings.Cut(text, ":")
	kind, place, _ := strings.Cut(rest, ":")
	namespace, name, _ := strings.Cut(place, "/")
	if kind != id.Kind.Group+"/"+id.Kind.Name || name != id.Name || id.Namespace != "" && namespace != id.Namespace {
		return ""
	}
	return app
}
