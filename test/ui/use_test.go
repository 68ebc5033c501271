package ui_test

import (
	"fmt"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"slipway.dev/slipway/internal/text/escape"
	"slipway.dev/slipway/test/fixture"
)

const (
	longName = "payments-production-europe-west-frankfurt-availability-zone-b-"
	// fits is true of an element that is on the screen from side to side, and cuts off nothing.
	fits = "e.getBoundingClientRect().right <= innerWidth && e.scrollWidth <= e.clientWidth"
)

func testNextSteps(w world, b browser, _ string) {
	kubeconfig := w.Kubeconfig(w.t)
	url, _ := serve(w.t, w.Hub, "--kubeconfig", kubeconfig)
	b.open(url + "#cluster=west")
	kubectl := "kubectl --kubeconfig " + escape.Shell(kubeconfig) + " -n west "
	b.has("#steps :is(p, pre)", "e.tagName + ':' + e.innerText", "P:Read the log PRE:"+kubectl+"logs -l 'job in (a)' P:Raise the quota")
	b.has("#deleting :is(p, pre)", "e.innerText", "Start again "+kubectl+"delete clusterdeployment west")
	b.shoot("steps")
}

func testNarrow(w world, b browser, _ string) {
	for n := range 40 {
		w.put(sample(n))
	}
	w.put(failedInstall(longName+"1"), upgrading())
	b.says("#count", "42 clusters")
	b.says("#troubled", "5 clusters", "backoff limit")
	b.has("#troubled .wide", fits, "true true true true true")
	b.shoot("wide")
	b.do(chromedp.EmulateViewport(390, 844))
	b.has("#troubled .wide", fits, "true true true true true")
	b.has("#troubled tr:first-child", "e.getBoundingClientRect().bottom < innerHeight", "true")
	b.has("html", fits, "true")
	b.shoot("narrow")
	b.click("#troubled [data-name^=payments]")
	b.has("#cluster .wide", fits, "true true")
	b.has("html", fits, "true")
	b.shoot("narrow-cluster")
}

func testKeyboard(w world, b browser, _ string) {
	w.put(cluster{name: "north", status: "phase: Unreachable, message: no route"})
	b.has("#troubled a", "e.innerText", "west north")
	b.press(kb.Tab + kb.Tab + kb.Enter + kb.Tab)
	b.has("#troubled :focus", "e.innerText", "north")
	for _, back := range []func(){func() { b.press(kb.Enter) }, func() { b.eval("history.back(), ''") }} {
		b.press(kb.Enter)
		b.says("h1", "north")
		back()
		b.has("#troubled :focus", "e.innerText", "north")
	}
	w.put(cluster{name: "north", status: "phase: Failed, message: no quota"})
	b.has("#troubled a", "e.innerText", "north west")
	b.has("#troubled :focus", "e.innerText", "north")

	const looks = "`${e.ariaPressed} ${getComputedStyle(e).outlineStyle} ${getComputedStyle(e).boxShadow != 'none'}`"
	const failed = `[data-key="phase Failed"]`
	b.do(chromedp.Focus(chromedp.CSS(failed)))
	b.press(kb.Enter)
	b.has(failed, looks, "true solid true")
	b.press(kb.Tab)
	b.has(failed, looks, "true none true")
}

func testEveryReason(w world, b browser, _ string) {
	var reasons []string
	for n := range 15 {
		reasons = append(reasons, fmt.Sprint("reason-", n))
		w.put(cluster{name: fmt.Sprintf("edge-%02d", n), status: "phase: Unreachable, message: " + reasons[n]})
	}
	b.says("#troubled", "Show all 15")
	for _, button := range []string{`[data-key="phase Unreachable"]`, "#troubled button"} {
		b.has("#troubled .wide", "e.innerText", strings.Join(reasons[:10], " "))
		b.click(button)
		b.has("#troubled .wide", "e.innerText", strings.Join(reasons, " "))
		b.click(button)
	}
}

func testAges(_ world, b browser, _ string) {
	b.click(".tile")
	b.says("#cluster time", "7 min ago")
	b.eval("Date.now = () => Date.parse(document.querySelector('#cluster time').dateTime) + 15_000, ''")
	b.says("#cluster time", "15 s ago")
}

func testAddress(w world, b browser, _ string) {
	const controls = "#labels, #version"
	b.hasTiles("west lab east web")
	w.put(cluster{name: "old", labels: "tier: prod", status: "phase: Running, version: 4.9.0"})
	b.hasTiles("west lab east old web")
	// In one script, so that no timer runs between the two.
	b.eval(`for (const [e, value] of [[labels, 'tier=prod'], [version, '4.9.0']])
  e.focus(), e.value = value, e.dispatchEvent(new Event('input')); ''`)
	b.hasTiles("old")
	b.has(controls, "e.value", "tier=prod 4.9.0")

	b.eval("labels.focus(), location.hash = 'labels=tier%3Ddev&version=4.9.0'")
	b.hasTiles("lab")
	b.has(controls, "e.value", "tier=dev 4.9.0")

	b.click(".tile:not([hidden])")
	b.says("h1", "lab")
	b.do(chromedp.Reload())
	b.says("h1", "lab")
	b.click("#back")
	b.hasTiles("lab")
	b.has(controls, "e.value", "tier=dev 4.9.0")
	b.has(":focus", "e.dataset.name", "lab")
}

func testLongNames(w world, b browser, _ string) {
	w.put(cluster{name: longName + "1", status: "phase: Running"}, cluster{name: longName + "2", status: "phase: Running"})
	b.has(".tile .name", "e.innerText", longName+"1 "+longName+"2")
	fixture.Same(w.t, "names that are shown in full", "true true", b.each(".tile .name", fits+" && e.scrollHeight <= e.clientHeight"))
}
