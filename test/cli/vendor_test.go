package cli_test

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"slipway.dev/slipway/internal/cli"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/vendored"
	"slipway.dev/slipway/tasks/vendoring"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gitserver"
	"slipway.dev/slipway/test/gittest"
)

// naming returns a folder under clusters/ whose resources are these entries.
func naming(folder string, entries ...string) fixture.Files {
	return fixture.Files{"clusters/" + folder + "/kustomization.yaml": "resources:\n- " + strings.Join(entries, "\n- ") + "\n"}
}

// charting returns a folder under clusters/ with one chart.
func charting(folder, repo, chart, more string) fixture.Files {
	return fixture.Files{"clusters/" + folder + "/kustomization.yaml": fmt.Sprintf(
		"helmCharts:\n- {repo: %q, name: %s, releaseName: r, %s}\n", repo, chart, more)}
}

// vendor runs the command, which must succeed, and fails the test unless it did just these actions, in any order.
func vendor(t *testing.T, environ []string, args []string, want ...string) vendoring.Result {
	t.Helper()
	out := drive.RunWith(t, environ, "", append([]string{"vendor", "-o", "json"}, args...)...)
	out.Expect(t, 0)
	var result vendoring.Result
	fixture.Must(t, json.Unmarshal([]byte(out.Stdout), &result))
	var got []string
	for _, c := range result.Inputs {
		if c.Action != vendoring.Unchanged {
			got = append(got, strings.TrimSpace(string(c.Action)+" "+c.Version))
		}
	}
	fixture.Same(t, "the actions", slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got)))
	return result
}

func upstreamOf(t *testing.T, files fixture.Files) *drive.Repo {
	repo := drive.NewRepo(t)
	repo.Set(files)
	return repo
}

func twoBases(a, b string) fixture.Files {
	return fixture.Folder("a", fixture.ConfigMap("a", a)).With(fixture.Folder("b", fixture.ConfigMap("b", b)))
}

func expectNoSecret(t *testing.T, dir string, out drive.Output) {
	t.Helper()
	texts := fixture.Files{"output": out.Stdout + out.Stderr}.With(fixture.Read(t, dir))
	for name, text := range texts {
		if !strings.HasPrefix(name, "clusters/") && strings.Contains(name+text, serverPassword) {
			t.Fatalf("%s has the password:\n%s", name, text)
		}
	}
}

func TestVendoredBasesGiveTheObjectsOfKustomize(t *testing.T) {
	t.Parallel()
	web := newSite(t, httptest.NewServer, "")
	web.put("/cm.yaml", []byte(fixture.ConfigMap("file", "x")))
	web.put("/objects", []byte(fixture.ConfigMap("plain", "x")))
	web.put("/a/b/patch.yaml", []byte(fixture.ConfigMap("file", "patched")))
	web.put("/motd.txt", []byte("one\r\ntwo\r\n"))
	inner := serveGit(t, upstreamOf(t, fixture.Folder("deep", fixture.ConfigMap("inner", "x"))).Dir, gitserver.HTTPOptions{})
	files := fixture.Files{
		"kustomization.yaml":      "resources: [common]\nnamePrefix: top-\n",
		"base/kustomization.yaml": "resources: [../shared, link.yaml, '" + inner.URL + "//deep']\nconfigMapGenerator: [{name: g, files: [dos.txt]}]\n",
		"base/link.yaml":          "-> real/cm.yaml",
		"base/real/cm.yaml":       fixture.ConfigMap("linked", "x"),
		"base/dos.txt":            "a\r\nb\r\n",
		"base/unused.yaml":        fixture.ConfigMap("unused", "x"),
		"shared":                  "-> common",
		"part/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nnameSuffix: -part\n",
		"docs/large.txt":          "unused",
	}
	upstream := upstreamOf(t, files.With(fixture.Folder("common", fixture.ConfigMap("common", "one"))))
	first := upstream.Git("rev-parse", "HEAD")
	upstream.Git("tag", "--annotate", "--message", "v1", "v1")
	upstream.Git("branch", "release/1")
	upstream.Set(files.With(fixture.Folder("common", fixture.ConfigMap("common", "two"))))
	bare := gittest.NewBare(t)
	upstream.Git("push", "--quiet", "--mirror", bare.Dir)
	server := serveGit(t, bare.Dir, gitserver.HTTPOptions{})

	repo := fixture.Files{}
	for i, entry := range []string{
		server.URL, server.URL + "//base", server.URL + "/base?ref=v1", server.URL + "//base/?version=release/1&timeout=90",
		"git::" + server.URL + "//common?ref=" + first, "file://" + bare.Dir + "//common?ref=main", web.URL + "/objects",
	} {
		repo = repo.With(naming(fmt.Sprint("c", i), entry))
	}
	repo = repo.With(naming("mixed", web.URL+"/cm.yaml")).Append("clusters/mixed/kustomization.yaml", fmt.Sprintf(
		"components: ['%s//part']\npatches: [{path: '%s/a/b/patch.yaml'}]\nconfigMapGenerator: [{name: m, files: ['%[2]s/motd.txt']}]\n",
		server.URL, web.URL))
	dir := repo.Dir(t)
	drive.Run(t, "check", dir).Expect(t, 1, "remote-input", "slipway vendor")
	drive.Run(t, "vendor", dir).Expect(t, 0, "10 inputs vendored. Commit vendor/.")
	for name := range fixture.Read(t, dir) {
		if strings.Contains(name, "unused") || strings.Contains(name, "docs") {
			t.Errorf("%s is not read, and was copied", name)
		}
	}
	out := t.TempDir()
	drive.Run(t, "render", dir, "--out", out).Expect(t, 0)
	if os.Getenv("KUSTOMIZE") == "" {
		t.Skip("needs the kustomize program in KUSTOMIZE")
	}
	for name := range repo {
		build := exec.CommandContext(t.Context(), os.Getenv("KUSTOMIZE"), "build", filepath.Join(dir, filepath.Dir(name)))
		build.Env = gittest.Env()
		built, err := build.Output()
		fixture.Must(t, err)
		want, got := map[string]any{}, map[string]any{}
		for _, o := range fixture.Objects(t, string(built)) {
			want[o.String("metadata", "name")] = o
		}
		for _, text := range fixture.Read(t, filepath.Join(out, filepath.Dir(name))) {
			for _, o := range fixture.Objects(t, text) {
				delete(o["metadata"].(map[string]any), "annotations") // slipway's own
				got[o.String("metadata", "name")] = o
			}
		}
		fixture.Same(t, name, want, got)
	}
}

func TestVendorFetchesOnlyTheSubmodulesThatABaseReads(t *testing.T) {
	t.Parallel()
	module := upstreamOf(t, twoBases("linked", "linked"))
	linked := module.Git("rev-parse", "HEAD")
	module.Set(twoBases("later", "later"))
	upstream := upstreamOf(t, fixture.Files{
		"base/kustomization.yaml":   "resources: [../lib/used/a]\n",
		"broken/kustomization.yaml": "resources: [../gone/a]\n",
		".gitmodules": fmt.Sprintf("[submodule \"u\"]\npath = lib/used\nurl = ../%s\n[submodule \"g\"]\npath = gone\nurl = ../gone\n",
			filepath.Base(module.Dir)),
	})
	for _, dir := range []string{"lib/used", "gone"} {
		upstream.Git("update-index", "--add", "--cacheinfo", "160000,"+linked+","+dir)
	}
	upstream.Git("commit", "--quiet", "--message", "Add submodules")
	url := serveGit(t, upstream.Dir, gitserver.HTTPOptions{}).URL // it also serves the repositories beside this one
	dir := naming("a", url+"//base").Dir(t)
	vendor(t, nil, []string{dir}, "added")
	rendered := drive.Render(t, fixture.Read(t, dir))
	fixture.Same(t, "the value", "linked", drive.Object(t, rendered, "clusters/a/configmap-a.yaml").String("data", "key"))
	drive.Run(t, "vendor", naming("a", url+"//gone/a").Dir(t)).Expect(t, 3, "the submodule gone", "not found")

	dir = naming("a", url+"//broken").With(naming("b", url+"//base")).Dir(t)
	drive.Run(t, "vendor", dir).Expect(t, 3, "clusters/a/kustomization.yaml:2", "the submodule gone")
	drive.Run(t, "show", "--repo", dir, "clusters/b").Expect(t, 0, "key: linked")
	drive.Run(t, "show", "--repo", dir, "clusters/a").Expect(t, 1, "not vendored")
}

func TestEverythingWorksOfflineAfterVendorAndACheckout(t *testing.T) {
	t.Parallel()
	web := newSite(t, httptest.NewServer, "")
	web.put("/cm.yaml", []byte(strings.ReplaceAll(fixture.ConfigMap("file", "x"), "\n", "\r\n")))
	web.release("web", "1.0.0", tgz(t, chartOf("web", "1.0.0").With(fixture.Files{
		"web/.gitignore": "*\n", "web/.gitattributes": "* text eol=crlf\n", "web/charts/sub-0.1.0.tgz": string(tgz(t, chartOf("sub", "0.1.0"))),
	})))
	oci, host, push := newRegistry(t, "")
	push("pushed", "2.0.0")
	upstream := upstreamOf(t, twoBases("x", "x").With(fixture.Files{"link": "-> a"}, fixture.Files{
		"b/kustomization.yaml": charting("x", web.URL+"/charts", "web", "")["clusters/x/kustomization.yaml"] + "- {name: own, releaseName: r}\n",
	}, chartOf("own", "3.0.0").Move("own", "b/charts/own")))
	ssh, plain := gitserver.Start(t, "ssh", upstream.Dir), serveGit(t, upstream.Dir, gitserver.HTTPOptions{})
	repo := upstreamOf(t, naming("ssh", ssh.URL+"//link").With(
		naming("http", plain.URL+"//b", web.URL+"/cm.yaml"), charting("oci", "oci://"+host+"/charts", "pushed", "version: 2.0.0"),
		fixture.Files{".gitignore": "*.tgz\ncharts/\nChart.*\n", ".gitattributes": "* text=auto eol=crlf\n"},
		fixture.Config(`clusters: ["**"]`)))
	repo.Git("config", "core.autocrlf", "true")
	vendor(t, ssh.Env, []string{repo.Dir}, "added", "added", "added", "added 1.0.0", "added 2.0.0")
	web.Close()
	oci.Close()
	ssh.Stop()
	plain.Stop()
	drive.JSON(t, "check", repo.Dir).ExpectFindings(t)
	repo.Commit("Vendor", nil)

	clone := repo.Clone("--config", "core.autocrlf=true")
	vendor(t, nil, []string{clone.Dir})
	fixture.Same(t, "the changes", "", clone.Git("status", "--porcelain"))
	drive.JSON(t, "check", clone.Dir).ExpectFindings(t)
	drive.Run(t, "render", clone.Dir, "--out", t.TempDir()).Expect(t, 0)
	drive.Run(t, "diff", clone.Dir, "--base", "HEAD~1").Expect(t, 0)
	drive.JSON(t, "publish", clone.Dir).ExpectStates(t, "clusters/http changed", "clusters/oci changed", "clusters/ssh changed")
	newPod(t, repo.Dir).publish().Expect(t, 0)
	rendered := repo.Rendered()
	fixture.Same(t, "the branch", drive.Branch(t, clone.Dir, "rendered"), rendered)
	for _, want := range []string{"key: v0.1.0", "key: v1.0.0", "key: v2.0.0", "key: v3.0.0", "name: file", "name: a"} {
		if !strings.Contains(fmt.Sprint(rendered), want) {
			t.Errorf("%q was not published", want)
		}
	}
}

func TestAnUpgradedBaseShowsByItsEffect(t *testing.T) {
	t.Parallel()
	hive := fixture.Hive("a")
	files := hive.Without("clusters").With(twoBases("x", "x"))
	upstream := upstreamOf(t, files)
	url := serveGit(t, upstream.Dir, gitserver.HTTPOptions{}).URL
	repo := upstreamOf(t, hive.Without("bases").Edit("clusters/a/kustomization.yaml", "../../bases/hive", url+"//bases/hive?ref=main").
		With(naming("same-repo", url+"//b?ref=main"), fixture.Folder("clusters/local", fixture.ConfigMap("local", "x"))))
	vendor(t, nil, []string{repo.Dir}, "added")
	repo.Commit("Vendor", nil)
	drive.Run(t, "publish", repo.Dir).Expect(t, 0)

	upstream.Set(files.Edit("bases/hive/pool.yaml", "replicas: 3", "replicas: 5"))
	vendor(t, nil, []string{repo.Dir})
	drive.Run(t, "vendor", repo.Dir, "--update").Expect(t, 0, "updated", " -> "+upstream.Git("rev-parse", "--short=7", "HEAD"))
	drive.Run(t, "diff", repo.Dir, "--base", "HEAD").Expect(t, 0, "clusters/a", "3 to 5")
	repo.Commit("Upgrade", nil)
	result := drive.JSON(t, "publish", repo.Dir)
	result.ExpectStates(t, "clusters/a changed")
	for _, c := range result.Clusters {
		fixture.Same(t, "whether "+c.Path+" was rendered", c.Path == "clusters/a", c.Rendered)
	}
}

func TestVendorAddsRestoresAndRemovesAndMovesNoPin(t *testing.T) {
	t.Parallel()
	upstream := upstreamOf(t, twoBases("pinned", "pinned"))
	url := serveGit(t, upstream.Dir, gitserver.HTTPOptions{}).URL
	own := fixture.Files{"vendor/README.md": "mine", "vendor/mine@0123456789ab/a.txt": "mine"}
	repo := upstreamOf(t, naming("a", url+"//a").With(own, fixture.Folder("clusters/local", fixture.ConfigMap("local", "x"))))
	args := []string{repo.Dir}
	root := vendor(t, nil, args, "added").Inputs[0].Path
	upstream.Set(twoBases("moved", "moved").With(fixture.Folder("c", fixture.ConfigMap("c", "x"))))

	repo.Write(naming("b", "../../bases/b").With(fixture.Files{"bases/b/kustomization.yaml": "resources: ['" + url + "//b']\n"}))
	vendor(t, nil, args, "adjusted")
	whole := fixture.Read(t, repo.Dir)
	fixture.Same(t, "the new base", fixture.ConfigMap("b", "pinned"), whole[root+"/b/objects.yaml"])

	for _, damaged := range []fixture.Files{
		whole.Append(root+"/a/objects.yaml", "# edited\n"), whole.With(fixture.Files{root + "/more": ""}), whole.Without(root),
	} {
		damaged.Write(t, repo.Dir)
		drive.Run(t, "check", repo.Dir).Expect(t, 1, "differs from its digest", "slipway vendor")
		kept := vendor(t, nil, args, "restored").Inputs[0].Kept
		fixture.Same(t, "the repo", whole, fixture.Read(t, repo.Dir).Without(cmp.Or(kept, "none")))
		if kept == "" && len(damaged) < len(whole) {
			continue
		}
		fixture.Same(t, "the edited copy", damaged.Under(root).Without(".gitignore"), fixture.Read(t, repo.Dir).Under(kept).Without(".gitignore"))
		fixture.Same(t, "what Git would add of it", "", repo.Git("status", "--porcelain", "--", kept))
		drive.Run(t, "check", repo.Dir).Expect(t, 0)
		vendor(t, nil, args)
		fixture.Read(t, repo.Dir).Append(root+"/a/objects.yaml", "# again\n").Write(t, repo.Dir)
		if next := vendor(t, nil, args, "restored").Inputs[0].Kept; next == kept || fixture.Read(t, repo.Dir)[next+"/a/objects.yaml"] == "" {
			t.Errorf("the first edit is kept in %q, and the second in %q", kept, next)
		}
	}
	whole.Append(root+"/a/objects.yaml", "# edited\n").Without("clusters/a", "clusters/b").Write(t, repo.Dir)
	drive.Run(t, "vendor", repo.Dir).Expect(t, 0, "removed", "kept      any edits to it in vendor/")
	for want, broken := range map[string]fixture.Files{
		"bases/b does not exist":       whole.Without("bases"),
		"bases/b/kustomization.yaml:":  whole.Append("bases/b/kustomization.yaml", "unknown: 1\n"),
		"a/kustomization.yaml:":        whole.Without("clusters/b").Append("clusters/a/kustomization.yaml", "[\n"),
		"unknown":                      whole.With(fixture.Config("unknown: 1")),
		"no folder with":               whole.With(fixture.Config("clusters: [typo/*]")),
		"has no folder c: if it is":    whole.With(naming("a", url+"//c")),
		"no such branch":               whole.With(naming("a", url+"//a?ref=typo")),
		"slipway-index.yaml is damage": whole.Append(vendored.IndexFile, "<<<<<<< HEAD\n"),
	} {
		broken.Write(t, repo.Dir)
		drive.Run(t, "vendor", repo.Dir).Expect(t, 1, want)
		fixture.Same(t, want, broken, fixture.Read(t, repo.Dir))
	}

	const unlisted = "vendor/left@0123456789ab"
	whole.With(fixture.Files{unlisted + "/.gitignore": whole[root+"/.gitignore"]}).Write(t, repo.Dir)
	drive.Run(t, "vendor", repo.Dir).Expect(t, 0, "removed   "+unlisted, "in vendor/left.edited-1@0123456789ab")

	whole.With(fixture.Files{root + "/a/.DS_Store": "the Finder was here"}).Write(t, repo.Dir)
	drive.Run(t, "check", repo.Dir).Expect(t, 0)
	vendor(t, nil, args)

	whole.Without("clusters/b").Write(t, repo.Dir)
	vendor(t, nil, args, "adjusted")
	fixture.Same(t, "the unused base", "", fixture.Read(t, repo.Dir)[root+"/b/objects.yaml"])
	repo.Remove("clusters/a")
	vendor(t, nil, args, "removed")
	fixture.Same(t, "what is left", own, fixture.Read(t, repo.Dir).Without("clusters", "bases"))
}

func TestVendorSendsGitCredentialsOnlyToTheirServer(t *testing.T) {
	t.Parallel()
	upstream := upstreamOf(t, twoBases("x", "x"))
	other := newSite(t, httptest.NewServer, "")
	public := serveGit(t, upstream.Dir, gitserver.HTTPOptions{Wrap: other.noting})
	private := gitserver.Start(t, "https", upstream.Dir)
	withLogin := strings.Replace(private.URL, "://", "://me:"+serverPassword+"@", 1)
	caOnly := []string{"SLIPWAY_GIT_CA_FILE=" + private.Getenv("SLIPWAY_GIT_CA_FILE")}
	home := fixture.Files{".git-credentials": withLogin + "\n"}.Dir(t)
	folder := fixture.Files{"password": serverPassword}.Dir(t)
	other.put("/cm.yaml", []byte(fixture.ConfigMap("file", "x")))
	for _, c := range []struct {
		name, url, origin string
		environ           []string
		code              int
	}{
		{"no login", private.URL, private.URL, caOnly, 3},
		{"the token of the same server", private.URL, private.URL + "-fleet", private.Env, 0},
		{"the token of another server", private.URL, "https://example.com/fleet", private.Env, 3},
		{"a folder for the same server", private.URL, private.URL, append([]string{"SLIPWAY_GIT_CREDENTIALS=" + folder}, caOnly...), 0},
		{"a stored login", private.URL, "https://example.com/fleet", append([]string{"HOME=" + home}, caOnly...), 0},
		{"a login in the URL", withLogin, "https://example.com/fleet", caOnly, 0},
		{"a wrong login in the URL", strings.Replace(withLogin, "@", "x@", 1), "https://example.com/fleet", caOnly, 3},
	} {
		t.Log(c.name)
		repo := upstreamOf(t, naming("a", c.url+"//a", public.URL+"//b", other.URL+"/cm.yaml?token="+serverPassword))
		repo.Git("remote", "add", "origin", c.origin)
		out := drive.RunWith(t, c.environ, "", "vendor", repo.Dir)
		out.Expect(t, c.code, map[int]string{0: "3 inputs vendored", 3: "authentication"}[c.code])
		expectNoSecret(t, repo.Dir, out)
		fixture.Same(t, "the passwords that other servers got", map[string]bool{}, other.passwords)
	}
	ssh := gitserver.Start(t, "ssh", upstream.Dir)
	noKey := []string{"SLIPWAY_SSH_KNOWN_HOSTS=" + ssh.Getenv("SLIPWAY_SSH_KNOWN_HOSTS")}
	drive.RunWith(t, noKey, "", "vendor", naming("a", ssh.URL+"//a").Dir(t)).Expect(t, 3, "clusters/a/kustomization.yaml:2", "key")
}

func TestVendorPinsTheVersionsOfCharts(t *testing.T) {
	t.Parallel()
	web := newSite(t, httptest.NewServer, "")
	_, host, push := newRegistry(t, "")
	for repo, release := range map[string]func(chart, version string){
		web.URL + "/charts/":        func(chart, version string) { web.release(chart, version, tgz(t, chartOf(chart, version))) },
		"oci://" + host + "/charts": push,
	} {
		for _, version := range []string{"1.9.0", "1.10.0", "1.2.0", "2.0.0+build", "3.0.0-rc.1"} {
			release("c", version)
		}
		dir := charting("exact", repo, "c", "version: 1.2.0").With(charting("range", repo, "c", "version: ^1.0"),
			charting("any", repo, "c", ""), charting("devel", repo, "c", "devel: true")).Dir(t)
		result := vendor(t, nil, []string{dir}, "added 1.2.0", "added 1.10.0", "added 2.0.0+build", "added 3.0.0-rc.1")
		release("c", "1.11.0")
		for _, c := range result.Inputs {
			fixture.Must(t, os.RemoveAll(filepath.Join(dir, c.Path)))
		}
		vendor(t, nil, []string{dir}, "restored 1.2.0", "restored 1.10.0", "restored 2.0.0+build", "restored 3.0.0-rc.1")
		vendor(t, nil, []string{dir, "--update"}, "updated 1.11.0")
		drive.Run(t, "vendor", charting("a", repo, "c", "version: ^9").Dir(t)).Expect(t, 1, "none of its 6 versions matches ^9")
		drive.Run(t, "vendor", charting("a", repo, "typo", "").Dir(t)).Expect(t, 1, "cannot vendor the chart typo")
	}
}

func TestVendorUsesTheCredentialsOfHelm(t *testing.T) {
	t.Parallel()
	private, mirror := newSite(t, httptest.NewTLSServer, serverPassword), newSite(t, httptest.NewTLSServer, "")
	private.release("c", "1.0.0", []byte("-> "+mirror.URL+"/c.tgz"))
	mirror.put("/c.tgz", tgz(t, chartOf("c", "1.0.0")))
	_, host, push := newRegistry(t, serverPassword)
	push("c", "1.0.0")
	repositories := fmt.Sprintf("repositories:\n- {name: r, url: '%s/charts/', username: me, password: %s, caFile: '%s'}\n",
		private.URL, serverPassword, private.caFile(t))
	logins := fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, host, base64.StdEncoding.EncodeToString([]byte("me:"+serverPassword)))
	for _, c := range []struct{ repo, file, text, advice string }{
		{private.URL + "/charts", ".config/helm/repositories.yaml", repositories, "helm repo add"},
		{"oci://" + host + "/charts", ".config/helm/registry/config.json", logins, "helm registry login"},
		{"oci://" + host + "/charts", ".docker/config.json", logins, "helm registry login"},
	} {
		dir := charting("a", c.repo, "c", "").Dir(t)
		drive.RunWith(t, []string{"SLIPWAY_GIT_CA_FILE=" + private.caFile(t), "SLIPWAY_GIT_TOKEN=" + serverPassword}, "", "vendor", dir).
			Expect(t, 3, "HTTP 401", c.advice)
		out := drive.RunWith(t, []string{"HOME=" + fixture.Files{c.file: c.text}.Dir(t)}, "", "vendor", dir)
		out.Expect(t, 0, "added", "1.0.0")
		expectNoSecret(t, dir, out)
	}
	fixture.Same(t, "the passwords that the mirror got", map[string]bool{}, mirror.passwords)
}

func TestAHostileInputWritesNothingOutsideItsCopy(t *testing.T) {
	t.Parallel()
	web, chart := newSite(t, httptest.NewServer, ""), chartOf("c", "1.0.0")
	archive := func(version string, more fixture.Files) fixture.Files {
		web.release("c", version, tgz(t, chart.With(more)))
		return charting("a", web.URL+"/charts", "c", "version: "+version)
	}
	url := serveGit(t, upstreamOf(t, fixture.Files{
		"up/kustomization.yaml": "resources: [link.yaml]\n", "up/link.yaml": "-> ../../../secret.yaml",
		"absolute/kustomization.yaml": "resources: [link.yaml]\n", "absolute/link.yaml": "-> /secret.yaml",
		"local/kustomization.yaml": "resources: ['file://" + upstreamOf(t, twoBases("x", "x")).Dir + "//a']\n",
	}).Dir, gitserver.HTTPOptions{}).URL
	for _, c := range []struct {
		files  fixture.Files
		want   string
		copied bool
	}{
		{archive("1.0.1", fixture.Files{"c/../../../../out": "x"}), "parent directory", false},
		{archive("1.0.2", fixture.Files{"c/link": "-> ../../../..", "c/link/out": "x"}), "both a folder and a file or link", false},
		{archive("1.0.3", fixture.Files{"c/bomb": strings.Repeat("0", limit.Vendored+1)}), "limit-exceeded", false},
		{naming("a", url+"//up"), "symlink up/link.yaml", false},
		{naming("a", url+"//absolute"), "symlink absolute/link.yaml", false},
		{naming("a", url+"//local"), "may not name a folder of this machine", true},
		{archive("1.0.4", nil).With(fixture.Files{"vendor": "-> clusters"}), "vendor must be a plain folder", false},
	} {
		parent := t.TempDir()
		c.files.With(fixture.Files{"secret.yaml": fixture.ConfigMap("secret", "x")}).Write(t, filepath.Join(parent, "repo"))
		before := fixture.Read(t, parent)
		drive.Run(t, "vendor", filepath.Join(parent, "repo")).Expect(t, 1, c.want)
		after := fixture.Read(t, parent)
		if c.copied {
			after = after.Without("repo/vendor")
		}
		fixture.Same(t, c.want, before, after)
	}
	dir := archive("1.0.5", fixture.Files{"c/link": "-> ../../../slipway.yaml", "c/.git/config": "x"}).Dir(t)
	root := vendor(t, nil, []string{dir}, "added 1.0.5").Inputs[0].Path
	fixture.Same(t, "the chart", chart.With(fixture.Files{"c/link": ""}),
		fixture.Read(t, filepath.Join(dir, root)).Without(".gitignore", ".gitattributes"))
}

func TestAnInterruptedVendorLeavesTheOldCopyWhole(t *testing.T) {
	t.Parallel()
	upstream := upstreamOf(t, twoBases("old", "old"))
	url := serveGit(t, upstream.Dir, gitserver.HTTPOptions{}).URL
	var midway atomic.Pointer[func()]
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, fixture.ConfigMap("file", "x"))
		if stop := midway.Load(); stop != nil {
			_ = http.NewResponseController(w).Flush()
			(*stop)()
			panic(http.ErrAbortHandler)
		}
	}))
	defer web.Close()
	dir := naming("a", url+"//a", web.URL+"/cm.yaml").Dir(t)
	vendor(t, nil, []string{dir}, "added", "added")
	before := fixture.Read(t, dir)
	upstream.Set(twoBases("new", "new"))

	ctx, signal := context.WithCancel(t.Context())
	defer signal()
	for _, stop := range []func(){func() {}, signal} { // the server hangs up, and then the user interrupts
		midway.Store(&stop)
		env := cli.Env{Stdout: io.Discard, Stderr: io.Discard, Getenv: func(string) string { return "" }}
		fixture.Same(t, "the exit code", 3, cli.Run(ctx, env, []string{"vendor", dir, "--update"}))
		fixture.Same(t, "the repo", before, fixture.Read(t, dir))
	}

	// A write that fails, after another copy has been staged.
	midway.Store(nil)
	site := newSite(t, httptest.NewServer, "")
	site.release("c", "1.0.0", tgz(t, chartOf("c", "1.0.0").With(fixture.Files{"c/" + strings.Repeat("n", 300): "x"})))
	unwritable := before.With(charting("b", site.URL+"/charts", "c", ""))
	unwritable.Write(t, dir)
	drive.Run(t, "vendor", dir, "--update").Expect(t, 3, "writing vendor")
	fixture.Same(t, "the repo", unwritable, fixture.Read(t, dir))

	// What a killed run leaves.
	before.With(fixture.Folder("vendor/.staging@000000000000/new/a", "{")).Write(t, dir)
	vendor(t, nil, []string{dir})
	fixture.Same(t, "the repo", before, fixture.Read(t, dir))
}

func TestVendorRestoresNoOtherContentThanThePinned(t *testing.T) {
	t.Parallel()
	web := newSite(t, httptest.NewServer, "")
	web.put("/cm.yaml", []byte(fixture.ConfigMap("file", "old")))
	dir := naming("a", web.URL+"/cm.yaml").With(fixture.Files{".gitignore": "/vendor/\n"}).Dir(t)
	result := vendor(t, nil, []string{dir}, "added")
	drive.Run(t, "vendor", dir).Expect(t, 0, ".gitignore", "Git ignores vendor/")
	fixture.Must(t, os.RemoveAll(filepath.Join(dir, result.Inputs[0].Path)))
	web.put("/cm.yaml", []byte(fixture.ConfigMap("file", "new")))
	drive.Run(t, "vendor", dir).Expect(t, 1, "other content than the index records", "--update")
	vendor(t, nil, []string{dir, "--update"}, "updated")
	web.put("/cm.yaml", []byte("<!DOCTYPE html><title>Sign in</title>"))
	drive.Run(t, "vendor", dir, "--update").Expect(t, 1, "a web page")
}
