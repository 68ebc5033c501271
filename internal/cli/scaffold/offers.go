package scaffold

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/strvals"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/secret"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Offer is a folder that would render one cluster of a chart.
type Offer struct {
	Dir string
	// Files has the text of each file, by its name in Dir.
	Files map[string]string
	// Remote is set if the chart has to be vendored.
	Remote bool
}

// release is a chart with the values of one cluster.
type release struct {
	types.HelmChart
	chart *chart
	// folder is the name for its folder, and origin the file that it was found in.
	folder, origin string
	valueFiles     []string
	values         map[string]any
}

// offers returns a folder for each cluster that comes from a chart which no kustomization renders. They are in a new
// folder, so that nothing that is synced today changes.
func (c *classifier) offers() (offers []Offer) {
	parent := "clusters"
	for i := 0; slices.Contains(c.dirs, parent) || slices.Contains(c.files, parent); i++ {
		parent = "chart-clusters" + strings.Repeat("_", i)
	}
	taken := map[string]int{}
	for _, r := range c.releases() {
		name := cmp.Or(normalized(r.folder), "cluster")
		if taken[name]++; taken[name] > 1 {
			name += "-" + strconv.Itoa(taken[name])
		}
		offers = append(offers, c.offer(parent+"/"+name, r))
	}
	return offers
}

// releases returns what the repo's apps install from its charts of clusters. For a chart that no app installs, it goes
// by the values files.
func (c *classifier) releases() (all []release) {
	installed := map[*chart]bool{}
	for _, a := range c.apps {
		from := cmp.Or(c.charts[a.dir()], c.chartNamed(a.source.String("chart")))
		if from == nil || a.name == "" {
			continue
		}
		installed[from] = true
		r, why := c.releaseOf(a, from)
		if why = cmp.Or(a.off, why); why != "" {
			c.notef("%s of the chart %s is left out: %s.", strings.ReplaceAll(r.folder, unknown, "*"), from.dir, why)
		} else {
			all = append(all, r)
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(c.charts)) {
		from := c.charts[dir]
		files := c.valuesFor(from)
		switch {
		case installed[from] || from.used || c.namedAsSample(dir) || dir == ".":
		case len(files) == 0:
			c.notef("The chart %s holds a cluster, but nothing installs it, and it has no values file for one.", dir)
		case c.hasSyncedClusters() || len(installed) > 0:
			c.notef("The chart %s is left out: no Application installs it.", dir)
		default:
			c.notef("No Application installs the chart %s, so its release names and namespaces below are guesses: check them.", dir)
			for _, file := range files {
				name := nameOfValues(file)
				all = append(all, release{
					HelmChart: types.HelmChart{ReleaseName: normalized(name), Namespace: resid.DefaultNamespace, IncludeCRDs: true},
					chart:     from, folder: name, valueFiles: []string{file},
				})
			}
		}
	}
	return all
}

var valuesAffix = regexp.MustCompile(`^values[-_.]?|[-_.]?values$`)

// nameOfValues returns the cluster's name in values-NAME.yaml, NAME/values.yaml and the like.
func nameOfValues(file string) string {
	return cmp.Or(valuesAffix.ReplaceAllString(strings.TrimSuffix(path.Base(file), path.Ext(file)), ""), path.Base(path.Dir(file)))
}

var userInfo = regexp.MustCompile(`://[^/]*@`)

// releaseOf returns what Argo CD passes to Helm for an app, or says why the repo alone does not show it.
func (c *classifier) releaseOf(a app, from *chart) (r release, why string) {
	helm := a.source.Map("helm")
	r = release{chart: from, folder: a.name, origin: a.file}
	r.ReleaseName, r.Namespace = cmp.Or(helm.String("releaseName"), a.name), cmp.Or(helm.String("namespace"), a.namespace)
	r.IncludeCRDs, r.KubeVersion = helm["skipCrds"] != true, helm.String("kubeVersion")
	if a.dir() == "" {
		r.Repo, r.Version = userInfo.ReplaceAllString(a.source.String("repoURL"), "://"), a.source.String("targetRevision")
		if !strings.Contains(r.Repo, "://") {
			r.Repo = "oci://" + r.Repo
		}
	}
	if helm.Map("valuesObject") != nil {
		r.values = object.Clone(map[string]any(helm.Map("valuesObject"))).(map[string]any)
	} else if text, _ := yamltext.Parse(yamltext.Normalize([]byte(helm.String("values"))), limit.OtherOutput); len(text.Docs) > 0 {
		r.values = object.AsApplied(text.Docs[0])
	}
	if filled := yamltext.ToJSON([]any{a.name, a.namespace, map[string]any(a.source)}); strings.Contains(string(filled), `\u0000`) {
		return r, "the ApplicationSet in " + a.file + " has parameters that init cannot fill in"
	}
	if helm["fileParameters"] != nil || r.Repo == "" && from.dir == "." {
		return r, "a kustomization cannot name the chart or the files as " + a.file + " does"
	}
	if r.values == nil {
		r.values = map[string]any{}
	}
	for _, p := range helm.Maps("parameters") {
		parse := strvals.ParseInto
		if p["forceString"] == true {
			parse = strvals.ParseIntoString
		}
		value := fmt.Sprint(p["value"])
		if !strings.HasPrefix(value, "{") {
			value = strings.ReplaceAll(strings.ReplaceAll(value, `\,`, ","), ",", `\,`)
		}
		if parse(p.String("name")+"="+value, r.values) != nil {
			return r, "Helm cannot read the parameter " + p.String("name") + " in " + a.file
		}
	}
	for _, entry := range helm.List("valueFiles") {
		if scheme, _, isURL := strings.Cut(fmt.Sprint(entry), "://"); isURL { // the rest may hold a login
			return r, a.file + " takes its values from a " + scheme + ":// URL, which init does not read"
		}
		file := valueFile(from.dir, fmt.Sprint(entry))
		if isIn(c.files, file) {
			r.valueFiles = append(r.valueFiles, file)
		} else if helm["ignoreMissingValueFiles"] != true {
			return r, "its values file " + file + " is not in this repo"
		}
	}
	return r, ""
}

// valueFile returns the path of an entry of valueFiles, which may start at the root or at another source.
func valueFile(chart, entry string) string {
	if first, rest, _ := strings.Cut(entry, "/"); first == "" || strings.HasPrefix(first, "$") {
		return path.Join(".", rest)
	}
	return path.Join(chart, entry)
}

func (c *classifier) offer(dir string, r release) Offer {
	const up = "../.."
	offer := Offer{Dir: dir, Files: map[string]string{}, Remote: r.Repo != ""}
	var files []string
	for _, file := range r.valueFiles {
		files = append(files, path.Join(up, file))
	}
	// A file of their own lets the inline values win over the others, as they do in Argo CD.
	if len(r.values) > 0 {
		files = append(files, "values.yaml")
		if secrets, _ := secret.Split(r.values); len(secrets) > 0 {
			c.notef("Copy the Helm values in %s to %s/values.yaml. They are not shown, since they may hold a secret.", r.origin, dir)
		} else {
			offer.Files["values.yaml"] = string(yamltext.Marshal(r.values))
		}
	}
	r.Name, r.SkipTests = path.Base(r.chart.dir), true
	if len(files) > 0 {
		r.ValuesFile, r.AdditionalValuesFiles = files[0], files[1:]
	}
	k := types.Kustomization{HelmCharts: []types.HelmChart{r.HelmChart}}
	if !offer.Remote {
		k.HelmGlobals = &types.HelmGlobals{ChartHome: path.Join(up, path.Dir(r.chart.dir))}
	}
	// Argo CD puts an object with no namespace into the destination's. kustomize's namespace field passes charts over.
	if kinds := c.kindsWithoutNamespace(r); len(kinds) > 0 && isName(r.Namespace) {
		k.Patches = []types.Patch{{
			Target: &types.Selector{ResId: resid.ResId{Gvk: resid.Gvk{Kind: strings.Join(kinds, "|")}, Namespace: resid.DefaultNamespace}},
			Patch:  `[{"op": "add", "path": "/metadata/namespace", "value": "` + r.Namespace + `"}]`,
		}}
	}
	var top yaml.Node
	_ = top.Encode(k) // it has only strings and booleans
	offer.Files["kustomization.yaml"] = string(yamltext.Encode(&top))
	return offer
}

// kindsWithoutNamespace returns the kinds that a release writes with no namespace.
func (c *classifier) kindsWithoutNamespace(r release) (kinds []string) {
	files := append(slices.Clone(r.valueFiles), path.Join(r.chart.dir, "values.yaml"))
	for key, names := range r.chart.noNamespace {
		if r.values[key] == nil && !slices.ContainsFunc(files, func(file string) bool { return slices.Contains(c.values[file], key) }) {
			kinds = append(kinds, names...)
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// Script returns the shell commands that create the folder, from the top of the repo. Dir needs no quotes, and no line of
// the YAML is END.
func (o Offer) Script() string {
	var script strings.Builder
	fmt.Fprintf(&script, "mkdir -p %s\n", o.Dir)
	for _, name := range slices.Sorted(maps.Keys(o.Files)) {
		fmt.Fprintf(&script, "cat > %s/%s <<'END'\n%sEND\n", o.Dir, name, o.Files[name])
	}
	return script.String()
}
