package cli_test

import (
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

func TestFileNamesNeverClash(t *testing.T) {
	role := func(name, namespace string) string {
		return "apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: {name: '" + name + "', namespace: " + namespace + "}\n"
	}
	files := fixture.Folder("clusters/x", role("a:b", "n1"), role("a:b", "n2"), role("a-b", "n2"), role("../myChart", "n1"), role(strings.Repeat("x", 253), "n1"))
	names := drive.Render(t, files).Under("clusters/x").Names()
	fixture.Same(t, "the count", 5, len(names))
	fixture.Same(t, "the names", []string{"role-..-mychart.yaml", "role-a-b_n1.yaml"}, names[:2])
}

func TestRenderOwnsItsFolder(t *testing.T) {
	out := t.TempDir()
	drive.Run(t, "render", fixture.Hive("a", "b").Dir(t), "--out", out).Expect(t, 0, "2 changed")
	fixture.Read(t, out).With(fixture.Files{"notes.txt": "mine"}).Write(t, out)
	drive.Run(t, "render", fixture.Hive("a", "c").Dir(t), "--out", out, "--only", "./clusters/c/").Expect(t, 0, "1 changed; 0 errors")
	fixture.Same(t, "--only keeps the rest", true, len(fixture.Read(t, out).Under("clusters/b")) > 0)
	drive.Run(t, "render", fixture.Hive("a").Dir(t), "--out", out).Expect(t, 0, "2 removed, 1 unchanged")
	fixture.Same(t, "the folder", drive.Render(t, fixture.Hive("a")).With(fixture.Files{"notes.txt": "mine"}), fixture.Read(t, out))

	foreign := fixture.Files{"notes.txt": "mine"}
	dir := foreign.Dir(t)
	drive.Run(t, "render", fixture.Hive("a").Dir(t), "--out", dir).Expect(t, 2, "not empty")
	fixture.Same(t, "a refused folder", foreign, fixture.Read(t, dir))
}

func TestUsage(t *testing.T) {
	dir := fixture.Hive("a").Dir(t)
	for _, args := range [][]string{
		{"nonsense"}, {"check", "--nonsense"}, {"check", dir, "-o", "xml"}, {"check", "a", "b"}, {"render", dir}, {"check", dir + "/absent"},
		{"check", dir, "--only", "clusters/z"}, {"check", dir, "--clusters", "../x"}, {"publish", dir}, {"publish", dir, "--only", "x"},
	} {
		if out := drive.Run(t, args...); out.Code != 2 || out.Stdout != "" || out.Stderr == "" {
			t.Errorf("%v gives %+v, want exit 2 and a message on standard error alone", args, out)
		}
	}
	drive.Run(t, "version").Expect(t, 0, "slipway test")
}

func TestInitGivesARepoThatPasses(t *testing.T) {
	dir := t.TempDir() + "/new"
	drive.Run(t, "init", dir).Expect(t, 0, "slipway.yaml")
	drive.JSON(t, "check", dir).ExpectFindings(t)
	drive.JSON(t, "check", fixture.Root(t, "examples/fleet")).ExpectFindings(t)
}

func TestOneSharedFaultIsPrintedOnce(t *testing.T) {
	out := drive.Run(t, "check", fixture.Hive("a", "b", "c", "d", "e").Append("bases/hive/kustomization.yaml", "- \"gone\\e[2J.yaml\"\n").Dir(t))
	fixture.Same(t, "the text", `bases/hive/kustomization.yaml:6: error: bases/hive/gone\x1b[2J.yaml does not exist [build-failed]
    in 5 clusters: clusters/a, clusters/b, clusters/c and 2 more

Checked 5 folders: 1 error, 0 warnings.
`, out.Stdout)
}

func TestKustomizePrintsNothing(t *testing.T) {
	dir := fixture.Hive("a").Append("clusters/a/kustomization.yaml", "commonLabels: {deprecated: field}\n").Dir(t)
	out, err := drive.Command(t, nil, "check", dir).CombinedOutput()
	fixture.Must(t, err)
	fixture.Same(t, "the output", drive.Run(t, "check", dir).Stdout, string(out))
}
