package ui_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/test/fixture"
)

const commit = "9f2c41d7be0a53c68e1f4b9a07d35c2e81b6f0a4"

func TestThePage(t *testing.T) {
	// The tests share an API server and a browser, which are slow to start. Each has its own clusters and no others.
	shared, chromium := start(t), startChromium(t)
	onPage := func(name string, test func(w world, b browser, url string), clusters ...cluster) {
		t.Run(name, func(t *testing.T) {
			w := world{shared.Hub, t}
			fixture.Must(t, w.Client.DeleteAllOf(t.Context(), &v1alpha1.FleetCluster{}))
			w.put(clusters...)
			url, _ := serve(t, w.Hub)
			b := newTab(chromium, t)
			b.open(url)
			test(w, b, url)
		})
	}
	few := []cluster{
		{name: "east", labels: "tier: prod", status: "phase: Running, version: 4.20.1"},
		{name: "lab", kind: "Cluster", labels: "tier: dev", status: "phase: Hibernating, version: 4.9.0"},
		{name: "web", kind: "HostedCluster", labels: "tier: prod", status: "phase: Running, version: 4.20.1"},
		{name: "west", labels: "tier: stage", status: "phase: Failed, message: Quota exceeded"},
	}
	onPage("an empty hub", func(_ world, b browser, _ string) { b.says("#count", "No cluster yet") })
	onPage("every phase has a mark and a colour of its own", testPhases)
	onPage("filters", testFilters, few...)
	onPage("live changes", testLiveChanges, few...)
	onPage("one cluster", testOneCluster, upgrading())
	onPage("Fleets and runs", testFleetsAndRuns)
	onPage("a rollout", testRollout)
	onPage("text stays text", testText)
	onPage("next steps", testNextSteps, failedInstall("west"))
	onPage("a narrow screen", testNarrow)
	onPage("the keyboard", testKeyboard, few...)
	onPage("every reason of a filter", testEveryReason)
	onPage("ages go on", testAges, upgrading())
	onPage("the address holds the filters", testAddress, few...)
	onPage("names that differ at their end", testLongNames)
	onPage("a hub that is cut off or hangs", testSilentHub, few...)
	onPage("a server that comes back", testReconnect, few...)
	onPage("a hub that comes back", testHubRestart, few...)
}

func testPhases(w world, b browser, _ string) {
	var names []string
	for _, phase := range v1alpha1.Phases() {
		names = append(names, strings.ToLower(string(phase)))
		w.put(cluster{name: strings.ToLower(string(phase)), status: "phase: " + string(phase)})
	}
	b.hasTiles(strings.Join(names, " "))
	for _, property := range []string{"e.textContent", "getComputedStyle(e).backgroundColor.replaceAll(' ', '')"} {
		values := strings.Fields(b.each(".tile .mark", property))
		fixture.Same(w.t, "different values of "+property, len(names), len(slices.Compact(slices.Sorted(slices.Values(values)))))
	}
	w.put(cluster{name: "new"}, cluster{name: "odd", status: "phase: OfALaterRelease"})
	b.has(".tile.Unknown", "e.dataset.name", "new odd unknown")
	b.has(".tile.stale", "e.dataset.name", "new")
	b.shoot("phases")
}

func testFilters(_ world, b browser, url string) {
	const all = "west lab east web"
	b.hasTiles(all)
	b.says("#versions", "4.20.1 2 4.9.0 1 none yet 1")
	b.says("#troubled", "west", "Quota exceeded")
	for _, filter := range []struct {
		set  func()
		want string
	}{
		{func() { b.write("#text", "quota EXCEEDED") }, "west"},
		{func() { b.write("#labels", "tier in (prod,dev),tier!=dev") }, "east web"},
		{func() { b.write("#kind", "Hosted") }, "web"},
		{func() { b.write("#version", "4.9") }, "lab"},
		{func() { b.click(`[data-key="version 4.20.1"]`) }, "east web"},
		{func() { b.click(`[data-key="phase Failed"]`) }, "west"},
	} {
		filter.set()
		b.hasTiles(filter.want)
		b.click("#clear")
		b.hasTiles(all)
	}
	b.write("#labels", "tier:prod")
	b.has("#refused", "e.innerText",
		`"tier:prod" is not a label selector: write tier=prod, tier!=dev, ring in (0,1), gpu or !gpu, with commas between several`)

	b.open(url + "#labels=tier%3Dprod&kind=ClusterDeployment")
	b.says("#count", "1 of 4 clusters")
	b.click(".tile:not([hidden])")
	b.says("h1", "east")
	b.click("#cluster > p > a")
	b.hasTiles("east")
	b.has("#labels, #kind", "e.value", "tier=prod ClusterDeployment")
}

func testLiveChanges(w world, b browser, _ string) {
	b.hasTiles("west lab east web")
	b.each(".tile", "e.kept = e.dataset.name")
	w.put(cluster{name: "web", kind: "HostedCluster", status: "phase: Degraded, message: etcd is down"}, cluster{name: "north", status: "phase: Installing"})
	w.remove("west")
	b.hasTiles("web north lab east")
	b.says("#troubled", "etcd is down")
	b.has(".tile", "e.kept ?? 'new'", "web new lab east")

	b.write("#labels", "tier=prod")
	b.hasTiles("east")
	w.put(cluster{name: "east", labels: "tier: dev"}, cluster{name: "lab", kind: "Cluster", labels: "tier: prod"})
	b.hasTiles("lab")
}

func testOneCluster(w world, b browser, _ string) {
	w.migration("prod", "", "the pull request is not merged")
	w.migration("elsewhere", "clusters: [other]", "")
	b.click(".tile")
	b.says("#why", "Why it is not ready", "4 of 10 machines", "backoff limit")
	b.has("[role=progressbar]", "`${e.ariaLabel}:${e.ariaValueNow}/${e.ariaValueMax}:${Math.round(10 * e.firstChild.offsetWidth / e.clientWidth)}`", "infra:3/3:10 workers:4/10:4 batch:0/0:0")
	b.has(".node", "e.dataset.name", "certificates cluster ingress storage database portal dashboards")
	b.has(".node.blocking", "`${e.dataset.name} ${e.lastChild.textContent}`", "database ■ Blocking: ReconciliationError")
	b.has(".edge", "e.classList.contains('waits')", "false false false false true false true")
	b.says("#migration", "Still uses Cluster API v1beta1", "autoscaler", "✓ Propose ▸ Wait Storage", "the pull request is not merged")
	b.has("#migration h3", "e.firstChild.textContent", "prod")
	b.shoot("cluster")

	next := upgrading()
	next.status = strings.Replace(next.status, "updated: 4, old: 6", `updated: 9, old: 1, message: "9 of 10: no drain", cause: no drain`, 1)
	w.put(next)
	b.says(".pool", "9 of 10 machines up to date, 1 old · 4.19.9 → 4.20.1 · no drain")
	w.remove("shop")
	b.says("h1", `there is no cluster "shop"`)
}

func testFleetsAndRuns(w world, b browser, _ string) {
	w.run("prod-8", "slipway-render", commit, "True", "Succeeded", "")
	w.run("prod-9", "slipway-render", commit, "Unknown", "Running", "")
	w.run("foreign", "another", commit, "True", "Succeeded", "")
	b.says("#runs", "prod-9 ▸ Running render 9f2c41d")
	w.run("prod-9", "slipway-render", commit, "False", "Failed", "Tasks Completed: 1 (Failed: 1)")
	w.fleet(fmt.Sprintf(`leftBehind: [clusters/x], conditions: [%s], run: {name: prod-9, revision: %s, attempt: 1, sequence: 9, inputs: a, result: InputInvalid, message: a wrong zone}`,
		condition("Ready", "False", "InputInvalid", "1 error"), commit))
	b.says("#fleets", "prod ✕ InputInvalid 1 error", "1 folder left behind: clusters/x")
	b.says("#runs", "prod-9 ✕ InputInvalid", "a wrong zone", "prod-8 ✓ Succeeded")
	b.has("#runs h3", "e.firstChild.textContent", "prod-9 prod-8")
}

func testText(w world, b browser, url string) {
	const text = `<img src=x onerror=alert(1)></td>"'&amp;<script>alert(2)</script>`
	q, falsely := quote(text), condition("Ready", "False", "Bad", text+"\n\nevent: hub\ndata: {}\n\n")
	w.put(cluster{name: "odd", kind: q, status: fmt.Sprintf(`phase: Failed, version: %[1]s, message: %[1]s, nextSteps: [{text: %[1]s, command: [kubectl, %[1]s]}], conditions: [%[2]s],
  clusters: [{kind: %[1]s, namespace: odd, name: odd, phase: %[1]s, message: %[1]s, controlPlane: {total: 1, done: 0, blocking: %[1]s, pending: [{name: %[1]s, ready: false}]}}],
  pools: [{kind: %[1]s, name: %[1]s, state: %[1]s, message: %[1]s, desired: 1, updated: 0}],
  components: [{name: %[1]s, ready: false, reason: %[1]s, message: %[1]s, dependsOn: [__proto__]}]`, q, falsely)})
	w.fleet("leftBehind: [" + q + "], lastPublishedRevision: " + q + ", conditions: [" + falsely + "]")
	w.run("prod-10", "slipway-render", text, "False", "Failed", text)
	w.migration("prod", "", text)
	w.Applyf(w.t, `{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: odd, namespace: argocd}, spec: {project: slipway},
  status: {operationState: {phase: Running}, resources: [{kind: ClusterDeployment, name: %s, requiresPruning: true, requiresDeletionConfirmation: true}]}}`, q)
	shows := func(places ...string) {
		for _, place := range places {
			b.says(place, text)
		}
		b.has("main", "e.querySelectorAll('img, script').length", "0")
	}
	shows("#grid", "#troubled", "#versions", "#fleets", "#runs", "#migrations", "#deletions")
	b.says("#deletions", "annotate --overwrite applications.argoproj.io odd")
	b.click(".tile")
	shows("h1", "#why", ".pool", "#cluster table")
	b.has("#steps", "e.innerText", "") // while the deletion waits
	w.Applyf(w.t, "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: odd, namespace: argocd}, spec: {project: other}}")
	shows("#steps")
	b.has(".node.blocking", "e.firstChild.textContent.split('\\n')[0]", text+" __proto__")
	b.open(url + "#cluster=<img src=x>")
	b.says("h1", `there is no cluster "<img src=x>"`)
	fixture.Same(w.t, "resources from elsewhere", "", b.eval("performance.getEntriesByType('resource').map(r => r.name).filter(n => !n.startsWith(location.origin)).join()"))
}

func testReconnect(w world, b browser, _ string) {
	url, stop := serve(w.t, w.Hub)
	b.open(url)
	b.hasTiles("west lab east web")
	stop()
	b.says("#notices", "does not answer", "as it was last seen")
	b.says("#link", "Not live")
	w.remove("lab")
	serve(w.t, w.Hub, "--address", strings.Trim(strings.TrimPrefix(url, "http://"), "/"))
	b.hasTiles("west east web")
	b.has("#link, #notices p", "e.innerText", "● Live")
}

func testHubRestart(w world, b browser, _ string) {
	b.hasTiles("west lab east web")
	w.StopAPIServer(w.t)
	b.says("#notices", "Out of touch with the hub", "as it was last seen")
	b.hasTiles("west lab east web")
	w.StartAPIServer(w.t)
	w.remove("lab")
	b.hasTiles("west east web")
	b.says("#link", "● Live")
}
