package cli_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"slipway.dev/slipway/tasks/report"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

func TestAReviewFromTheWrongFolderFails(t *testing.T) {
	repo := drive.Changed(t, fixture.Hive("a", "b"), fixture.Hive("a"))
	for _, command := range []string{"check", "diff"} {
		for _, folder := range []string{"/clusters", "/clusters/a"} {
			drive.Run(t, command, repo.Dir+folder, "--base", "main").Expect(t, 1, "no folder with a kustomization", "not the top of the config repo")
		}
	}
}

func TestSlipsInHoldAndDestroyAreNamed(t *testing.T) {
	repo := drive.Changed(t, fixture.Hive("a", "b"), fixture.Hive("a").With(fixture.Config("hold: [clusters/aa]\ndestroy: [ClusterDeployment/b/bb]")))
	drive.Run(t, "check", repo.Dir).Expect(t, 0, "the hold on clusters/aa matches no folder", "keep it if it holds a removed folder")
	drive.Run(t, "check", repo.Dir, "--base", "main").Expect(t, 1, "keep it if it holds a removed folder", "the entry ClusterDeployment/b/bb is close")
}

func TestOnlyNewErrorsFailAReview(t *testing.T) {
	files := fixture.Hive("a", "b").Edit("clusters/a/install-config.yaml", "us-east-1", "eu-west-1")
	repo := drive.Changed(t, files, fixture.Scaled(files, "b", "5"))
	drive.Run(t, "check", repo.Dir).Expect(t, 1)
	drive.Run(t, "check", repo.Dir, "--base", "main").Expect(t, 0, "existing error", "existing warning: there is no schema", "2 that the base has too")

	files.Edit("clusters/a/install-config.yaml", "apiVersion", "# moved down\napiVersion").Write(t, repo.Dir)
	drive.Run(t, "diff", repo.Dir, "--base", "main").Expect(t, 0, "existing error", "1 folder with an existing error would still not be published")

	files.Edit("bases/hive/kustomization.yaml", "- pool.yaml\n", "").Write(t, repo.Dir)
	drive.Run(t, "check", repo.Dir, "--base", "main").Expect(t, 1, "destroy: [MachinePool/a/a-worker]")

	files.With(files.Move("clusters/b", "clusters/copy")).Write(t, repo.Dir)
	drive.Run(t, "check", repo.Dir, "--base", "main").Expect(t, 1, "object-conflict")
}

func TestMarkdownFitsAndKeepsTextAsText(t *testing.T) {
	before := fixture.Hive("a")
	objects := []string{fixture.ConfigMap("a-first", "\"``` @everyone <img src=x>\"")}
	for i := range 150 {
		objects = append(objects, fixture.ConfigMap(fmt.Sprint("m", i), strings.Repeat("x", 500)))
	}
	out := drive.Run(t, "diff", drive.Changed(t, before, fixture.WithObject(before, "a", strings.Join(objects, "---\n"))).Dir, "--base", "main", "-o", "markdown")
	out.Expect(t, 0, "````diff\n+ apiVersion: v1", "**Cut to fit a comment:**")
	fixture.Same(t, "it fits", true, len(out.Stdout) <= report.CommentLimit)
	shown := strings.Count(out.Stdout, " added`")
	out.Expect(t, 0, fmt.Sprintf("%d changes left out", len(objects)-shown))
	outside := regexp.MustCompile("(?s)\n````diff.*?\n````\n").ReplaceAllString(out.Stdout, "")
	fixture.Same(t, "a mention outside a block", false, strings.Contains(outside, "@everyone"))
}

func TestAnnotations(t *testing.T) {
	repo := drive.NewRepo(t)
	repo.Set(fixture.Hive("a").Edit("clusters/a/install-config.yaml", "us-east-1", "50%").Move("clusters/a", "clusters/a, b").Move("clusters", "my fleet/clusters").Move("bases", "my fleet/bases"))
	drive.Run(t, "check", repo.Dir+"/my fleet", "-o", "github").
		Expect(t, 1, `::error title=install-config-invalid,file=my fleet/clusters/a%2C b/install-config.yaml,line=20::the install-config's region is "50%25"`, "%0AIn clusters/a, b")

	var log struct {
		Version string
		Runs    []struct {
			Tool struct {
				Driver struct{ Rules []struct{ ID string } }
			}
			Results []struct {
				RuleID, Level string
				RuleIndex     int
				Locations     []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine int }
					}
				}
			}
		}
	}
	fixture.Must(t, json.Unmarshal([]byte(drive.Run(t, "check", repo.Dir+"/my fleet", "-o", "sarif").Stdout), &log))
	result := log.Runs[0].Results[0]
	place := result.Locations[0].PhysicalLocation
	fixture.Same(t, "the result", "2.1.0 install-config-invalid install-config-invalid error my%20fleet/clusters/a,%20b/install-config.yaml 20\n",
		fmt.Sprintln(log.Version, result.RuleID, log.Runs[0].Tool.Driver.Rules[result.RuleIndex].ID, result.Level, place.ArtifactLocation.URI, place.Region.StartLine))
}

func TestWriteWaivers(t *testing.T) {
	const waiver = "- {rule: install-config-invalid, cluster: clusters/a, field: /data/install-config.yaml/platform/aws/region}\n"
	files := fixture.Hive("a").Edit("clusters/a/install-config.yaml", "us-east-1", "eu-west-1")
	for _, config := range []fixture.Files{{}, fixture.Config("# mine\nhub:    []"), fixture.Config("# mine\nwaivers: []\nhub: []")} {
		dir := files.With(config).Dir(t)
		drive.Run(t, "check", dir, "--write-waivers").Expect(t, 0, "Added 1 waiver")
		drive.JSON(t, "check", dir).ExpectFindings(t)
		written := fixture.Read(t, dir)["slipway.yaml"]
		if !strings.Contains(config["slipway.yaml"], "waivers") && len(config) > 0 {
			fixture.Same(t, "the file", config["slipway.yaml"]+"waivers:\n"+waiver, written)
		}
		fixture.Same(t, "the comment stays", len(config) > 0, strings.Contains(written, "# mine"))
	}
	drive.Run(t, "check", files.Without("bases/hive/pool.yaml").Dir(t), "--write-waivers").Expect(t, 1, "Added 0 waivers", "build-failed")
}

func TestAWrittenWaiverIsForOneMangledScalar(t *testing.T) {
	files := fixture.WithObject(fixture.Hive("a"), "a", "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: t}\nspec:\n  v: [4.20]\n").
		Append("clusters/a/kustomization.yaml", "- target: {kind: Thing}\n  patch: |\n    - {op: add, path: /spec/p, value: {q: 7.50}}\n")
	dir := files.Dir(t)
	drive.Run(t, "check", dir, "--write-waivers").Expect(t, 0, "Added 2 waivers")
	written := fixture.Read(t, dir)
	for _, field := range []string{"field: /spec/v/0}", "field: /spec/p/q}"} {
		fixture.Same(t, field, true, strings.Contains(written["slipway.yaml"], field))
	}
	drive.Check(t, written.Append("clusters/a/extra.yaml", "  w: 4.30\n")).ExpectFindings(t, "warning scalar-mangled ...4.30")
}

func TestExplain(t *testing.T) {
	drive.Run(t, "explain", "cluster-destroyed").Expect(t, 0, "error, fixed", "`destroy`")
	drive.Run(t, "explain").Expect(t, 0, "schema-invalid", "install-only")
	drive.Run(t, "explain", "schema-invalide").Expect(t, 2, `did you mean "schema-invalid"`)
}
